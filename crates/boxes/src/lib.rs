//! Axis-aligned boxes, and a tree of them: all that the broad phase needs of geometry.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod aabb;
mod rounding;
mod tree;

pub use aabb::{Aabb, Aabb2, Aabb3, coordinates_of, empty_box};
pub use rounding::two_sum;
pub use tree::BoxTree;
