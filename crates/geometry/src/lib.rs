//! Boxes, poses, rays, validated shapes and exact arithmetic.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod aabb;
mod bounds;
mod error;
pub mod exact;
pub mod form;
mod outline;
mod pose;
mod ray;
mod shape;
mod space;
pub mod tree;

pub use aabb::{Aabb, Aabb2, Aabb3};
pub use error::ShapeError;
pub use pose::Pose;
pub use ray::Ray;
pub use shape::{Shape, ShapeKind};
pub use space::{Pose3, Shape3, ShapeKind3};
