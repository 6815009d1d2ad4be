//! What the world needs of a position, which is in `f32` or in `f64`.

use glam::{DVec2, DVec3};

use super::plain::{Position, Serial};
use super::vector::{VectorOps, rounding_at};
use crate::{Vec2, Vec3};

/// A position among shapes whose vectors are `V`. It is public only so that it may bound public items.
#[doc(hidden)]
pub trait PointOps<V: VectorOps>: Position + Serial {
    fn to_wide(self) -> V::Wide;
    /// The nearest finite point.
    fn from_wide(wide: V::Wide) -> Self;
    /// The nearest point of `f32`.
    fn to_single(self) -> V;
    fn from_single(single: V) -> Self;
    fn is_finite_point(self) -> bool;
    /// The straight way to `other`, rounded once.
    fn way_to(self, other: Self) -> V;
    /// It is not finite after an overflow.
    fn moved_by(self, way: V) -> Self;
    /// How deep a body here can be in another just because its position was rounded.
    fn rounding(self) -> f32;
}

impl<V: VectorOps> PointOps<V> for V {
    #[inline(always)]
    fn to_wide(self) -> V::Wide {
        self.widened()
    }

    #[inline(always)]
    fn from_wide(wide: V::Wide) -> Self {
        Self::narrowed(wide)
    }

    #[inline(always)]
    fn to_single(self) -> V {
        self
    }

    #[inline(always)]
    fn from_single(single: V) -> Self {
        single
    }

    #[inline(always)]
    fn is_finite_point(self) -> bool {
        self.all_finite()
    }

    #[inline(always)]
    fn way_to(self, other: Self) -> V {
        other - self
    }

    #[inline(always)]
    fn moved_by(self, way: V) -> Self {
        self + way
    }

    #[inline(always)]
    fn rounding(self) -> f32 {
        rounding_at(self)
    }
}

macro_rules! wide_point_ops {
    ($point:ty, $vector:ty) => {
        impl PointOps<$vector> for $point {
            #[inline(always)]
            fn to_wide(self) -> Self {
                self
            }

            #[inline(always)]
            fn from_wide(wide: Self) -> Self {
                wide.clamp(Self::MIN, Self::MAX)
            }

            #[inline(always)]
            fn to_single(self) -> $vector {
                <$vector>::narrowed(self)
            }

            #[inline(always)]
            fn from_single(single: $vector) -> Self {
                single.widened()
            }

            #[inline(always)]
            fn is_finite_point(self) -> bool {
                // `x * 0.0` is NaN unless `x` is finite.
                (self * 0.0).element_sum() == 0.0
            }

            #[inline(always)]
            fn way_to(self, other: Self) -> $vector {
                <$vector>::rounded(other - self)
            }

            #[inline(always)]
            fn moved_by(self, way: $vector) -> Self {
                self + way.widened()
            }

            #[inline(always)]
            fn rounding(self) -> f32 {
                (4.0 * f64::EPSILON * self.abs().max_element()).min(f32::MAX.into()) as f32
            }
        }
    };
}

wide_point_ops!(DVec2, Vec2);
wide_point_ops!(DVec3, Vec3);
