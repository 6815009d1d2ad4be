//! Methods for two convex shapes.
//!
//! [`Difference`] answers every question for every pairing. `circles`, `boxes` and `small` are
//! quicker ways to the contact of common pairings. All but `small` work in `f64`, relative to the
//! shapes themselves, where nothing made of `f32` values overflows and errors are tiny.

pub(crate) mod boxes;
pub(crate) mod circles;
mod clip;
mod crossing;
mod difference;
mod exact;
mod nearest;
mod passing;
pub(crate) mod small;

pub(crate) use crossing::Flank;
pub(crate) use difference::{Difference, points_down};
pub(crate) use nearest::HalfPlane;
pub(crate) use passing::passes_by;

/// A quick method does not apply, or the shapes are too close to touching for it to tell.
pub(crate) struct Undecided;

/// Bounds the rounding error of a length, as a share of all the lengths that went into it.
pub(crate) const ROUNDING: f64 = 32.0 * f64::EPSILON;

/// A motion within this angle of a surface runs along it. It covers a direction's rounding to `f32`.
pub(crate) const PARALLEL: f64 = 1e-6;
