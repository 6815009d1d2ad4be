//! Methods for two convex shapes.
//!
//! [`Difference`] answers every question for every pairing. It works in `f64`, relative to the
//! shapes themselves, where nothing made of `f32` values overflows and errors are tiny.
//!
//! The rest are quicker ways to the contact of common pairings. Two circles (`circles`) and polygons
//! of few corners (`sat`) are worked in `f32`, and a circle with a capsule (`circles`) in `f64`. Those
//! give up when the shapes are too near touching for their precision. Upright boxes (`boxes`) are exact.

pub(crate) mod boxes;
pub(crate) mod circles;
mod clip;
mod clip_lanes;
mod crossing;
mod difference;
mod exact;
mod nearest;
mod passing;
mod planes;
pub(crate) mod sat;
pub(crate) mod sat_lanes;
mod undecided;
mod vectors;

pub(crate) use crossing::{Graze, half_chord};
pub(crate) use difference::{Difference, points_down};
pub(crate) use nearest::{HalfPlane, Nearest};
pub(crate) use passing::passes_by;
pub(crate) use undecided::Undecided;
