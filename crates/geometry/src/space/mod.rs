//! Shapes and poses in three dimensions.

mod mass;
mod pose;
mod shape;

pub use mass::MassProperties3;
pub use pose::Pose3;
pub use shape::{Shape3, ShapeKind3, core_of};
