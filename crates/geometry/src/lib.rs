//! Poses, rays and validated shapes, in the plane and in space, and exact arithmetic.
//!
//! This crate is a part of `jostle`, which is the one to depend on. It re-exports the items at the
//! root; the modules serve the other parts.

// It comes first, so that the others can use its macro.
#[cfg(feature = "serde")]
#[macro_use]
mod serial;

pub mod borders;
pub mod chain;
mod convert;
mod error;
pub mod exact;
mod mesh_point;
pub mod plane;
mod ray;
mod rounding;

pub mod space;

pub use error::ShapeError;
pub use jostle_boxes::{Aabb, Aabb2, Aabb3};
pub use mesh_point::{MeshPoint, mesh_point};
pub use plane::{Mask, MassProperties, Pose, Shape, ShapeKind, TriangleMesh};
pub use ray::Ray;
pub use space::{MassProperties3, Pose3, Shape3, ShapeKind3};
