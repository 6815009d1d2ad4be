//! What a quick way finds, and how two shapes lie to each other.

use glam::{Mat3A, Vec3A, Vec3Swizzles};

/// The contact of two shapes, in the coordinates of one of them.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Apart,
    /// They are too near touching to tell.
    Undecided,
    Overlapping {
        /// A unit vector from the first toward the second.
        normal: Vec3A,
        depth: f32,
        /// Midway between the surfaces, unless it takes clipping to find.
        point: Option<Vec3A>,
    },
}

/// Where the second shape lies, in the coordinates of the first.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub rotation: Mat3A,
    pub offset: Vec3A,
    /// Bounds the rounding error of a depth.
    pub error: f32,
}

impl Placement {
    /// Where the first lies, in the coordinates of the second.
    #[inline(always)]
    pub(super) fn inverse(&self) -> Self {
        let rotation = self.rotation.transpose();
        Self {
            rotation,
            offset: -(rotation * self.offset),
            error: self.error,
        }
    }

    #[inline(always)]
    pub(super) fn place(&self, point: Vec3A) -> Vec3A {
        self.offset + self.rotation * point
    }
}

impl Outcome {
    /// That of shapes with this depth, which may be negative. `contact` gives the normal and the point.
    #[inline(always)]
    pub(super) fn of_depth(
        depth: f32,
        error: f32,
        contact: impl FnOnce() -> (Vec3A, Option<Vec3A>),
    ) -> Self {
        if depth > error {
            let (normal, point) = contact();
            Self::Overlapping {
                normal,
                depth,
                point,
            }
        } else if depth < -error {
            Self::Apart
        } else {
            Self::Undecided
        }
    }
}

/// The dot product, summed in the same order on every CPU.
#[inline(always)]
pub(super) fn dot(a: Vec3A, b: Vec3A) -> f32 {
    let [x, y, z] = (a * b).to_array();
    x + y + z
}

/// The cross product. That of `Vec3A` fuses its steps on some CPUs, and so rounds differently there.
#[inline(always)]
pub(super) fn cross(a: Vec3A, b: Vec3A) -> Vec3A {
    (a.zxy() * b - a * b.zxy()).zxy()
}

/// A unit vector square to the unit vector `a` and to `b`, however nearly parallel they are.
#[inline(always)]
pub(super) fn across(a: Vec3A, b: Vec3A) -> Vec3A {
    let normal = cross(a, b - a * dot(a, b));
    normal / dot(normal, normal).sqrt()
}
