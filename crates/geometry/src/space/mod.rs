//! Shapes and poses in three dimensions.

mod pose;
mod shape;

pub use pose::Pose3;
pub use shape::{Shape3, ShapeKind3, core_of};
