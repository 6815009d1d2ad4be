//! Points and boxes in `f64`. In the plane, z is zero.

use jostle::Aabb;
use jostle::glam::{DVec2, DVec3, Vec2, Vec3};

/// A position or direction of any kind of world.
pub(crate) trait Lift: Copy {
    fn lifted(self) -> DVec3;
}

impl Lift for Vec2 {
    fn lifted(self) -> DVec3 {
        self.as_dvec2().extend(0.0)
    }
}

impl Lift for DVec2 {
    fn lifted(self) -> DVec3 {
        self.extend(0.0)
    }
}

impl Lift for Vec3 {
    fn lifted(self) -> DVec3 {
        self.as_dvec3()
    }
}

impl Lift for DVec3 {
    fn lifted(self) -> DVec3 {
        self
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Region {
    pub low: DVec3,
    pub high: DVec3,
}

impl Region {
    pub(crate) fn between(a: DVec3, b: DVec3) -> Self {
        Self {
            low: a.min(b),
            high: a.max(b),
        }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    pub(crate) fn moved(self, by: DVec3) -> Self {
        Self {
            low: self.low + by,
            high: self.high + by,
        }
    }

    pub(crate) fn center(self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    /// Its corners as seen along the third of `axes`.
    pub(crate) fn flat(self, axes: [usize; 3]) -> [DVec2; 2] {
        [self.low, self.high].map(|corner| flat(corner, axes))
    }
}

impl From<Aabb<2>> for Region {
    fn from(aabb: Aabb<2>) -> Self {
        Self {
            low: aabb.min().lifted(),
            high: aabb.max().lifted(),
        }
    }
}

impl From<Aabb<3>> for Region {
    fn from(aabb: Aabb<3>) -> Self {
        Self {
            low: aabb.min().lifted(),
            high: aabb.max().lifted(),
        }
    }
}

/// `point` as seen along the third of `axes`.
pub(crate) fn flat(point: DVec3, axes: [usize; 3]) -> DVec2 {
    DVec2::new(point[axes[0]], point[axes[1]])
}
