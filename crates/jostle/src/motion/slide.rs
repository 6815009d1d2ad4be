//! The settings and the outcome of a character's move.

use std::f32::consts::FRAC_PI_2;

use smallvec::SmallVec;

use crate::response::stop;
use crate::{BodyHit, Error, Filter, Vec2};

/// How a character [moves and slides](crate::World::move_and_slide).
#[derive(Clone, Copy, Debug)]
pub struct Slide<'a> {
    pub(super) up: Vec2,
    pub(super) max_slope: f32,
    pub(super) snap: f32,
    pub(super) drops_through: bool,
    pub(super) filter: Filter<'a>,
}

impl<'a> Slide<'a> {
    /// For a game seen from above, where every surface is a wall.
    pub const TOP_DOWN: Self = Self::side_view(Vec2::ZERO);

    /// For a game seen from the side, where `up` points away from the ground.
    pub const fn side_view(up: Vec2) -> Self {
        Self {
            up,
            max_slope: 0.8,
            snap: 0.0,
            drops_through: false,
            filter: Filter::ALL,
        }
    }

    /// The steepest floor, in radians from 0 to below π/2; by default 0.8, a little over 45°.
    ///
    /// A character stands still on a floor and walks up it. Anything steeper is a wall.
    #[must_use]
    pub const fn with_max_slope(self, radians: f32) -> Self {
        Self {
            max_slope: radians,
            ..self
        }
    }

    /// Has a character that is not moving up drop onto a floor within `distance` below, so that it
    /// walks down slopes and steps without leaving the ground.
    #[must_use]
    pub const fn with_snap(self, distance: f32) -> Self {
        Self {
            snap: distance,
            ..self
        }
    }

    /// Whether it passes through [one-way](crate::Body::with_one_way) bodies from their solid side too.
    #[must_use]
    pub const fn with_drop_through(self, drops_through: bool) -> Self {
        Self {
            drops_through,
            ..self
        }
    }

    /// Narrows what can block it, beyond its own layers and mask. Sensors never do.
    #[must_use]
    pub const fn with_filter(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if !self.up.is_finite() {
            Err(Error::NonFinite("the direction up"))
        } else if !(0.0..FRAC_PI_2).contains(&self.max_slope) {
            Err(Error::OutOfRange("the steepest slope"))
        } else if !(0.0..f32::INFINITY).contains(&self.snap) {
            Err(Error::OutOfRange("the distance to snap"))
        } else {
            Ok(())
        }
    }
}

/// What happened in a [`move_and_slide`](crate::World::move_and_slide).
#[derive(Clone, Debug, PartialEq)]
pub struct SlideOutcome {
    pub(super) motion: Vec2,
    pub(super) up: Vec2,
    pub(super) hits: SmallVec<[BodyHit; 4]>,
    pub(super) surfaces: SmallVec<[Surface; 4]>,
    pub(super) floor: Option<BodyHit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Surface {
    Floor,
    Wall,
    Ceiling,
}

impl SlideOutcome {
    /// How far it really moved.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// What it ran into, in order. Each time is a share of the motion that was then left.
    pub fn hits(&self) -> &[BodyHit] {
        &self.hits
    }

    /// The floor that it now stands on.
    pub fn floor(&self) -> Option<BodyHit> {
        self.floor
    }

    /// Whether it now stands on a floor.
    pub fn on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether it ran into a wall.
    pub fn on_wall(&self) -> bool {
        self.surfaces.contains(&Surface::Wall)
    }

    /// Whether it ran into a ceiling.
    pub fn on_ceiling(&self) -> bool {
        self.surfaces.contains(&Surface::Ceiling)
    }

    /// What is left of `velocity` for the next frame: no fall on a floor, and none into a wall or ceiling.
    pub fn remaining(&self, mut velocity: Vec2) -> Vec2 {
        if self.on_floor() {
            velocity = stop(velocity, self.up);
        }
        let others = self
            .hits
            .iter()
            .zip(&self.surfaces)
            .filter(|(_, surface)| **surface != Surface::Floor);
        others.fold(velocity, |velocity, (hit, _)| {
            along_wall(velocity, hit.normal(), self.up)
        })
    }
}

/// `motion` along a wall, which it may slide down but not climb.
pub(super) fn along_wall(motion: Vec2, normal: Vec2, up: Vec2) -> Vec2 {
    let slid = stop(motion, normal);
    let rise = motion.dot(up).max(0.0);
    if slid.dot(up) > rise {
        slid * (rise / slid.dot(up))
    } else {
        slid
    }
}
