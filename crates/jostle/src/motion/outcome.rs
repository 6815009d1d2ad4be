//! What a character's move reports.

use glam::DVec2;
use smallvec::SmallVec;

use super::slopes::{Slope, Slopes};
use crate::{BodyHit, BodyId, Vec2};

/// A velocity leads into a surface if it does so by more than this angle, in radians. That is far above
/// the rounding of a normal (10⁻⁷), and far below any corner that a level means to have.
const LEAST_ANGLE: f64 = 1e-4;

/// What happened in a [`move_and_slide`](crate::World::move_and_slide).
#[derive(Clone, Debug, PartialEq)]
pub struct SlideOutcome {
    pub(super) motion: Vec2,
    slopes: Slopes,
    hits: SmallVec<[BodyHit; 4]>,
    /// The normals of the two surfaces that last held it together, if it ended in a corner.
    corner: Option<[Vec2; 2]>,
    pub(super) floor: Option<BodyHit>,
    pub(super) pushed: SmallVec<[BodyId; 2]>,
    is_crushed: bool,
}

impl SlideOutcome {
    pub(super) fn new(slopes: Slopes, is_crushed: bool) -> Self {
        Self {
            motion: Vec2::ZERO,
            slopes,
            hits: SmallVec::new(),
            corner: None,
            floor: None,
            pushed: SmallVec::new(),
            is_crushed,
        }
    }

    /// Adds the surfaces that turn or stop one leg, unless the leg before has them.
    pub(super) fn add_hits(&mut self, hits: impl Iterator<Item = BodyHit>) {
        let last = self.hits.last().map(|hit| (hit.id(), hit.normal()));
        let mut first = None;
        for hit in hits {
            self.corner = first.map(|first| [first, hit.normal()]);
            first.get_or_insert(hit.normal());
            if last != Some((hit.id(), hit.normal())) {
                self.hits.push(hit);
            }
        }
    }

    pub(super) fn forget_hits(&mut self, is_void: impl Fn(BodyId) -> bool) {
        self.hits.retain(|hit| !is_void(hit.id()));
    }

    /// How far it really moved, with what it was carried or pushed out.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// What it ran into, in order. Each time is a share of the motion that was then left.
    ///
    /// A corner gives both its surfaces, also where they belong to one body.
    pub fn hits(&self) -> &[BodyHit] {
        &self.hits
    }

    /// The floor that it now stands on. It can be steeper than a floor may be, where the character is
    /// wedged between two slopes or is on the edge of a [step](crate::Slide::with_step).
    pub fn floor(&self) -> Option<BodyHit> {
        self.floor
    }

    /// Whether it now stands on a floor.
    pub fn on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether it ran into a wall.
    pub fn on_wall(&self) -> bool {
        self.hits
            .iter()
            .any(|hit| self.slope_of(hit) == Slope::Wall)
    }

    /// Whether it ran into a ceiling.
    pub fn on_ceiling(&self) -> bool {
        self.hits
            .iter()
            .any(|hit| self.slope_of(hit) == Slope::Ceiling)
    }

    /// Whether it is in something and has no way out but through a wall, as under a press. It stays on
    /// its side of the wall, and can move only where that takes it no deeper.
    #[doc(alias = "squished")]
    pub fn is_crushed(&self) -> bool {
        self.is_crushed
    }

    /// The bodies that it [pushed](crate::Slide::with_push), directly or by way of others.
    pub fn pushed(&self) -> &[BodyId] {
        &self.pushed
    }

    /// What is left of `velocity` for the next frame: no fall on a floor, and none into a wall or ceiling.
    pub fn remaining(&self, velocity: Vec2) -> Vec2 {
        let up = self.slopes.up;
        let mut velocity = velocity.as_dvec2();
        if self.on_floor() {
            velocity -= up * velocity.dot(up).min(0.0);
        }
        for hit in self
            .hits
            .iter()
            .filter(|hit| self.slope_of(hit) != Slope::Floor)
        {
            velocity = self.along_wall(velocity, hit.normal().as_dvec2());
        }
        let leads_into = |normal: Vec2| {
            let normal = normal.as_dvec2();
            self.slopes.slope(normal) != Slope::Floor
                && velocity.dot(normal) < -LEAST_ANGLE * velocity.length()
        };
        if self
            .corner
            .is_some_and(|corner| corner.into_iter().any(leads_into))
        {
            return Vec2::ZERO;
        }
        // Adding zero takes the sign off a zero.
        (velocity + 0.0).as_vec2()
    }

    fn along_wall(&self, velocity: DVec2, normal: DVec2) -> DVec2 {
        let up = self.slopes.up;
        if velocity.dot(normal) >= 0.0 {
            velocity
        } else if self.slopes.steers_into_steep(velocity, normal) {
            // Whoever steers sets the sideways part anew in each frame. A fall that was cut down each
            // time would never gather speed.
            normal.perp() * (velocity.dot(up) / normal.perp().dot(up))
        } else {
            self.slopes.along(velocity, normal)
        }
    }

    fn slope_of(&self, hit: &BodyHit) -> Slope {
        self.slopes.slope(hit.normal().as_dvec2())
    }
}
