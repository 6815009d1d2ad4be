//! The settings of a character's move.

use std::f32::consts::FRAC_PI_2;

use super::slopes::Slopes;
use crate::{Error, Filter, Vec2, Vec3, Vector};

/// How a character [moves and slides](crate::World::move_and_slide).
#[derive(Clone, Copy, Debug)]
pub struct Slide<'a, V = Vec2> {
    pub(super) up: V,
    pub(super) max_slope: f32,
    pub(super) snap: f32,
    pub(super) snaps_from_ground_only: bool,
    pub(super) step: f32,
    pub(super) has_constant_speed: bool,
    pub(super) is_carried: bool,
    pub(super) heaviest_pushed: f32,
    pub(super) drops_through: bool,
    pub(super) filter: Filter<'a>,
}

/// A [`Slide`] in space. It starts from [`walking`](Slide::walking) or [`FLOATING`](Slide::FLOATING), and has the same options.
pub type Slide3<'a> = Slide<'a, Vec3>;

impl Slide<'_> {
    /// For a game seen from above, where every surface is a wall.
    pub const TOP_DOWN: Self = Self::side_view(Vec2::ZERO);

    /// For a game seen from the side, where `up` points away from the ground.
    pub const fn side_view(up: Vec2) -> Self {
        Self::with_up(up)
    }
}

impl Slide<'_, Vec3> {
    /// For what flies or swims, to which every surface is a wall.
    pub const FLOATING: Self = Self::walking(Vec3::ZERO);

    /// For what walks, where `up` points away from the ground.
    pub const fn walking(up: Vec3) -> Self {
        Self::with_up(up)
    }
}

impl<'a, V: Vector> Slide<'a, V> {
    const fn with_up(up: V) -> Self {
        Self {
            up,
            max_slope: 0.8,
            snap: 0.0,
            snaps_from_ground_only: false,
            step: 0.0,
            has_constant_speed: false,
            is_carried: false,
            heaviest_pushed: 0.0,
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
            snaps_from_ground_only: false,
            ..self
        }
    }

    /// In place of [`with_snap`](Self::with_snap): the same, but only for a character that was on the
    /// ground when the move began. The end of a jump or a fall is then not cut short.
    #[must_use]
    pub const fn with_ground_snap(self, distance: f32) -> Self {
        Self {
            snap: distance,
            snaps_from_ground_only: true,
            ..self
        }
    }

    /// Has a character on the ground walk up onto anything up to `height` above its floor, at its full
    /// pace. To keep to the ground on the way down too, [snap](Self::with_ground_snap) by as much.
    #[must_use]
    #[doc(alias = "stairs", alias = "autostep")]
    pub const fn with_step(self, height: f32) -> Self {
        Self {
            step: height,
            ..self
        }
    }

    /// Whether the sideways part of a motion is the distance along a sloping floor. By default it is the
    /// distance on the level, so that a slope is covered faster than flat ground.
    #[must_use]
    pub const fn with_constant_speed(self, has_constant_speed: bool) -> Self {
        Self {
            has_constant_speed,
            ..self
        }
    }

    /// Whether it first goes with the floor on which its last move ended, however that has moved or
    /// turned since. The character itself stays upright, and walls still stop it.
    #[must_use]
    #[doc(alias = "moving platform")]
    pub const fn with_carry(self, is_carried: bool) -> Self {
        Self { is_carried, ..self }
    }

    /// Has it push the bodies that it walks into, up to a total [mass](crate::Body::with_mass) of
    /// `heaviest` in a row. They slide as it does, and stop it when they are stopped.
    ///
    /// Static and one-way bodies, and those of infinite mass, are never pushed. One move pushes 16 at most.
    #[must_use]
    pub const fn with_push(self, heaviest: f32) -> Self {
        Self {
            heaviest_pushed: heaviest,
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

    /// How a body of some `mass` moves when it is pushed. What it can hit is its own affair.
    pub(super) fn of_pushed(&self, mass: f32) -> Slide<'static, V> {
        Slide::with_up(self.up)
            .with_max_slope(self.max_slope)
            .with_push(self.heaviest_pushed - mass)
    }

    pub(super) fn slopes(&self) -> Slopes<V::Wide> {
        Slopes::new(self.up.widened(), self.max_slope, self.has_constant_speed)
    }

    pub(super) fn check(&self) -> Result<(), Error> {
        if !self.up.all_finite() {
            Err(Error::NonFinite("the direction up"))
        } else if !(0.0..FRAC_PI_2).contains(&self.max_slope) {
            Err(Error::OutOfRange("the steepest slope"))
        } else if !(0.0..f32::INFINITY).contains(&self.snap) {
            Err(Error::OutOfRange("the distance to snap"))
        } else if !(0.0..f32::INFINITY).contains(&self.step) {
            Err(Error::OutOfRange("the height of a step"))
        } else if !(0.0..=f32::INFINITY).contains(&self.heaviest_pushed) {
            Err(Error::OutOfRange("the mass to push"))
        } else {
            Ok(())
        }
    }
}
