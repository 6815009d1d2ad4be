//! All that differs between the plane and space, so that one world serves both.

mod plain;
mod plane;
mod point;
mod space;
mod traits;
mod vector;
mod wide;

pub(crate) use plain::Position;
pub(crate) use point::PointOps;
pub(crate) use traits::{Build, NarrowPhase, NeighborShapes, PoseOps, Posed, Wide};
pub use traits::{Dimension, Geometry, Placement};
pub use vector::Vector;
pub(crate) use vector::{FINENESS_OF_F64, VectorOps, grown, rounding_at};
pub(crate) use wide::{Tangents, WideOps};
