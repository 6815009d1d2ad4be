//! Axis-aligned boxes and rods, and a tree of each: all that the broad phase needs of geometry.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod aabb;
mod layers;
mod rod;
mod rod_tree;
mod rounding;
#[cfg(feature = "serde")]
mod serial;
mod tree;

pub use aabb::{Aabb, Aabb2, Aabb3, coordinates_of, empty_box};
pub use layers::{Layers, Wanted};
pub use rod::Rod;
pub use rod_tree::RodTree;
pub use rounding::{ROUNDER_F32, ROUNDER_F64, two_sum};
pub use tree::{BoxTree, half_area};
