//! The tolerances that the plane and space share. Each is a ratio, so none assumes a unit of length.

/// Bounds the rounding error of a length in `f64`, as a share of all the lengths that went into it.
///
/// A corner is subtracted, turned, offset and projected: under twenty roundings of half an epsilon.
/// A wider bound only hands more cases to exact arithmetic.
pub(crate) const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// A motion within this angle, in radians, of a surface runs along it. It is eight epsilons of
/// `f32`, which covers a motion that was made from a rounded normal.
pub(crate) const PARALLEL: f64 = 1e-6;
