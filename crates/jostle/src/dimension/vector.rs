//! What the world needs of a vector.

use std::ops::{Add, Mul, Neg, Sub};

use glam::{DVec2, DVec3, Vec4};
use jostle_narrow::{narrowed, narrowed3};

use super::plain::{Plain, Serial};
use super::wide::WideOps;
use crate::{Aabb, Vec2, Vec3};

/// [`Vec2`] or [`Vec3`]. It cannot be implemented outside jostle.
pub trait Vector: VectorOps {}

impl Vector for Vec2 {}
impl Vector for Vec3 {}

/// How much finer `f64` rounds than `f32` does.
pub(crate) const FINENESS_OF_F64: f64 = f64::EPSILON / f32::EPSILON as f64;

/// How deep a body at `position` can be in another just because that position was rounded.
///
/// Finding where two bodies touch and moving one there rounds a time, a step and a sum, each by up to
/// half a unit in the last place on each axis. Four epsilons cover that, with a margin.
#[inline]
pub(crate) fn rounding_at(position: impl VectorOps) -> f32 {
    4.0 * f32::EPSILON * position.largest_magnitude()
}

#[doc(hidden)]
pub trait VectorOps:
    Plain
    + Serial
    + Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
{
    /// The same in `f64`.
    type Wide: WideOps;

    fn widened(self) -> Self::Wide;
    /// The nearest finite vector.
    fn narrowed(wide: Self::Wide) -> Self;
    /// The nearest, which is infinite after an overflow.
    fn rounded(wide: Self::Wide) -> Self;
    /// The dot product in `f64`, where it cannot overflow.
    fn wide_dot(self, other: Self) -> f64;
    fn all_finite(self) -> bool;
    /// With zeros for the axes that it lacks.
    fn in_lanes(self) -> Vec4;

    fn largest_magnitude(self) -> f32;
    /// The point `share` of the way to `other`.
    fn toward(self, other: Self, share: f64) -> Self;
}

macro_rules! vector_ops {
    ($vector:ty, $wide:ty, $widen:ident, $narrow:ident) => {
        impl VectorOps for $vector {
            type Wide = $wide;

            #[inline]
            fn widened(self) -> $wide {
                self.$widen()
            }

            #[inline]
            fn narrowed(wide: $wide) -> Self {
                $narrow(wide)
            }

            #[inline(always)]
            fn rounded(wide: $wide) -> Self {
                wide.to_array().map(|x| x as f32).into()
            }

            #[inline]
            fn wide_dot(self, other: Self) -> f64 {
                self.$widen().dot(other.$widen())
            }

            #[inline]
            fn all_finite(self) -> bool {
                self.is_finite()
            }

            #[inline(always)]
            fn in_lanes(self) -> Vec4 {
                let axes = self.to_array();
                Vec4::from_array(std::array::from_fn(|axis| *axes.get(axis).unwrap_or(&0.0)))
            }

            #[inline]
            fn largest_magnitude(self) -> f32 {
                self.abs().max_element()
            }

            fn toward(self, other: Self, share: f64) -> Self {
                $narrow(self.$widen() + (other.$widen() - self.$widen()) * share)
            }
        }
    };
}

vector_ops!(Vec2, DVec2, as_dvec2, narrowed);
vector_ops!(Vec3, DVec3, as_dvec3, narrowed3);

/// A box that holds all within `margin` of `aabb`, as far as `f32` reaches.
pub(crate) fn grown<const D: usize>(aabb: &Aabb<D>, margin: f32) -> Aabb<D> {
    let lower = aabb
        .lower()
        .map(|low| (low - margin).next_down().max(f32::MIN));
    let upper = aabb
        .upper()
        .map(|high| (high + margin).next_up().min(f32::MAX));
    Aabb::new(lower, upper)
}
