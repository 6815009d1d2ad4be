//! Boxes, poses, rays, validated shapes and exact arithmetic.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod aabb;
mod bounds;
pub mod composite;
mod error;
pub mod exact;
pub mod form;
mod hull;
mod mask;
mod mesh;
mod outline;
mod pose;
mod ray;
mod shape;
mod space;
pub mod trace;
mod transform;
pub mod tree;

pub use aabb::{Aabb, Aabb2, Aabb3, coordinates_of, empty_box};
pub use bounds::{pairing_bounds, pairing_bounds_of_ball};
pub use error::ShapeError;
pub use hull::{Hull, edges_of};
pub use mask::Mask;
pub use mesh::{MeshPoint, TriangleMesh};
pub use pose::Pose;
pub use ray::Ray;
pub use shape::{Shape, ShapeKind};
pub use space::{Pose3, Shape3, ShapeKind3};
