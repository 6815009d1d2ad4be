//! The tolerances that the plane and space share. Each is a ratio, so none assumes a unit of length.

/// Bounds the rounding error of a length in `f64`, as a share of all the lengths that went into it.
///
/// A corner is subtracted, turned, offset and projected: under twenty roundings of half an epsilon.
/// A wider bound only hands more cases to exact arithmetic.
pub(crate) const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// A motion within this angle, in radians, of a surface runs along it. It is eight epsilons of
/// `f32`, which covers a motion that was made from a rounded normal.
pub(crate) const PARALLEL: f64 = 1e-6;

/// A graze cuts off at most this share of a shape's width. Far from the origin, rounding is as large
/// as small shapes are, and without this limit every hit on one would be a graze.
pub(crate) const DEEPEST_GRAZE: f64 = 1.0 / 64.0;

/// How far rounding to `f32` can put a body of some `size` into a surface, at coordinates of some
/// `magnitude`.
#[inline]
pub fn sinking(magnitude: f64, size: f64) -> f64 {
    /// Half an epsilon each for its motion, its position, its own corner and the surface's.
    const POSITION_ROUNDING: f64 = 2.0 * f32::EPSILON as f64;
    /// The way by which it came is rounded too. This allows for one of so many times its size.
    const APPROACH: f64 = 16.0;
    POSITION_ROUNDING * (magnitude + APPROACH * size)
}
