//! A convex shape, or a convex part of another.

use glam::{BVec3, Vec3};
use jostle_boxes::Aabb3;

use super::polytope::{Polytope, box_around};

/// The hull of some corners, its *core*, grown by a radius.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Piece<'a> {
    /// A sphere, or a point where the radius is zero.
    Sphere(Vec3, f32),
    /// A capsule of two different ends, or a segment where the radius is zero.
    Capsule([Vec3; 2], f32),
    /// A box, which may be flat.
    Box(Aabb3),
    /// A triangle. That of a mesh may have no area.
    Triangle([Vec3; 3]),
    /// Any other hull.
    Hull(&'a Polytope),
}

impl Piece<'_> {
    /// By how much the core is grown.
    #[inline(always)]
    pub fn radius(&self) -> f32 {
        match *self {
            Self::Sphere(_, radius) | Self::Capsule(_, radius) => radius,
            _ => 0.0,
        }
    }

    /// How many corners the core has.
    #[inline]
    pub fn corner_count(&self) -> usize {
        match self {
            Self::Sphere(..) => 1,
            Self::Capsule(..) => 2,
            Self::Triangle(_) => 3,
            Self::Box(_) => 8,
            Self::Hull(hull) => hull.corners().len(),
        }
    }

    /// One corner of the core. The bits of a box's index say on which axes it is the greater.
    #[inline]
    pub fn corner(&self, index: usize) -> Vec3 {
        match self {
            Self::Sphere(center, _) => *center,
            Self::Capsule(ends, _) => ends[index],
            Self::Triangle(corners) => corners[index],
            Self::Box(aabb) => {
                let is_high = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
                Vec3::select(is_high, aabb.max(), aabb.min())
            }
            Self::Hull(hull) => hull.corners()[index],
        }
    }

    /// All of them.
    pub fn corners(&self) -> impl Iterator<Item = Vec3> {
        (0..self.corner_count()).map(|index| self.corner(index))
    }

    /// The smallest box around the core.
    #[inline(always)]
    pub fn core_bounds(&self) -> Aabb3 {
        match self {
            &Self::Sphere(center, _) => Aabb3::new(center, center),
            Self::Capsule(ends, _) => box_around(ends),
            Self::Triangle(corners) => box_around(corners),
            Self::Box(aabb) => *aabb,
            Self::Hull(hull) => *hull.bounds(),
        }
    }

    /// A length that it is at least as wide as in every direction. It is zero just if it has no volume.
    pub fn thickness(&self) -> f64 {
        match self {
            Self::Box(aabb) => (aabb.max().as_dvec3() - aabb.min().as_dvec3()).min_element(),
            Self::Hull(hull) => hull.thickness(),
            _ => 2.0 * f64::from(self.radius()),
        }
    }
}

/// The [corners](Piece::corner) of the face of a box across `axis`, counter-clockwise from outside.
pub fn corners_of_box(axis: usize, is_high: bool) -> [u32; 4] {
    let first = u32::from(is_high) << axis;
    let u = 1 << ((axis + 1) % 3);
    let v = 1 << ((axis + 2) % 3);
    let steps = if is_high {
        [0, u, u | v, v]
    } else {
        [0, v, u | v, u]
    };
    steps.map(|step| first | step)
}
