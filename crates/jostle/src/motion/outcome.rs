//! What a character's move reports.

use smallvec::SmallVec;

use super::slopes::{Slope, Slopes};
use crate::dimension::{Position, WideOps};
use crate::{BodyHit, BodyId, Vec2, Vector};

/// A velocity leads into a surface if it does so by more than this angle, in radians. That is far above
/// the rounding of a normal (10⁻⁷), and far below any corner that a level means to have.
const LEAST_ANGLE: f64 = 1e-4;

/// What happened in a [`move_and_slide`](crate::World::move_and_slide).
#[derive(Clone, Debug, PartialEq)]
pub struct SlideOutcome<V: Vector = Vec2, P = V> {
    pub(super) motion: V,
    slopes: Slopes<V::Wide>,
    hits: SmallVec<[BodyHit<V, P>; 4]>,
    /// The surfaces of the last leg that had any. Several are a crease or a corner.
    last_leg: SmallVec<[(BodyId, V); 3]>,
    pub(super) floor: Option<BodyHit<V, P>>,
    pub(super) pushed: SmallVec<[BodyId; 2]>,
    is_crushed: bool,
}

impl<V: Vector, P: Position> SlideOutcome<V, P> {
    pub(super) fn new(slopes: Slopes<V::Wide>, is_crushed: bool) -> Self {
        Self {
            motion: V::default(),
            slopes,
            hits: SmallVec::new(),
            last_leg: SmallVec::new(),
            floor: None,
            pushed: SmallVec::new(),
            is_crushed,
        }
    }

    /// Adds the surfaces that turn or stop one leg, unless the leg before has them.
    pub(super) fn add_hits(&mut self, hits: impl Iterator<Item = BodyHit<V, P>>) {
        let mut leg = SmallVec::<[_; 3]>::new();
        for hit in hits {
            leg.push((hit.id(), hit.normal()));
            if !self.last_leg.contains(&(hit.id(), hit.normal())) {
                self.hits.push(hit);
            }
        }
        if !leg.is_empty() {
            self.last_leg = leg;
        }
    }

    pub(super) fn forget_hits(&mut self, is_void: impl Fn(BodyId) -> bool) {
        self.hits.retain(|hit| !is_void(hit.id()));
    }

    /// How far it really moved, with what it was carried or pushed out.
    pub fn motion(&self) -> V {
        self.motion
    }

    /// What it ran into, in order. Each time is a share of the motion that was then left.
    ///
    /// A corner gives all its surfaces, also where they belong to one body.
    pub fn hits(&self) -> &[BodyHit<V, P>] {
        &self.hits
    }

    /// The floor that it now stands on. It can be steeper than a floor may be, where the character is
    /// wedged between two slopes or is on the edge of a [step](crate::Slide::with_step).
    pub fn floor(&self) -> Option<BodyHit<V, P>> {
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
    pub fn remaining(&self, velocity: V) -> V {
        let up = self.slopes.up;
        let mut velocity = velocity.widened();
        if self.on_floor() {
            velocity -= up * velocity.dot(up).min(0.0);
        }
        for hit in self
            .hits
            .iter()
            .filter(|hit| self.slope_of(hit) != Slope::Floor)
        {
            velocity = self.along_wall(velocity, hit.normal().widened());
        }
        // Adding zero takes the sign off a zero.
        V::narrowed(self.out_of_corner(velocity) + 0.0)
    }

    /// A slide along one wall of a corner may lead into another. Then only the crease between two is left, if any.
    fn out_of_corner(&self, velocity: V::Wide) -> V::Wide {
        let normals = || self.last_leg.iter().map(|(_, normal)| normal.widened());
        let is_free = |velocity: &V::Wide| {
            let mut walls = normals().filter(|&normal| self.slopes.slope(normal) != Slope::Floor);
            walls.all(|normal| velocity.dot(normal) >= -LEAST_ANGLE * velocity.length())
        };
        if self.last_leg.len() < 2 || is_free(&velocity) {
            return velocity;
        }
        let pairs = normals()
            .enumerate()
            .flat_map(|(count, a)| normals().take(count).map(move |b| [a, b]));
        let slides = pairs.filter_map(|pair| self.slopes.along_crease(velocity, pair));
        let fastest = slides
            .filter(is_free)
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        fastest.unwrap_or(WideOps::ZERO)
    }

    fn along_wall(&self, velocity: V::Wide, normal: V::Wide) -> V::Wide {
        let up = self.slopes.up;
        if velocity.dot(normal) >= 0.0 {
            velocity
        } else if self.slopes.steers_into_steep(velocity, normal) {
            // Whoever steers sets the sideways part anew in each frame. A fall that was cut down each
            // time would never gather speed.
            let fall_line = normal.tangents(up).fall_line;
            fall_line * (velocity.dot(up) / fall_line.dot(up))
                + self.slopes.along_contour(velocity, normal)
        } else {
            self.slopes.along(velocity, normal)
        }
    }

    fn slope_of(&self, hit: &BodyHit<V, P>) -> Slope {
        self.slopes.slope(hit.normal().widened())
    }
}
