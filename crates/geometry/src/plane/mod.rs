//! Shapes and poses in two dimensions.

mod bounds;
mod composite;
mod concave;
mod convex;
mod forgiving;
mod hierarchy;
mod hull;
mod kind;
mod mask;
mod mass;
mod mesh;
mod outline;
mod polygon;
mod pose;
#[cfg(feature = "serde")]
mod serial;
mod shape;
mod spine;
mod trace;
mod transform;
mod union;

pub use bounds::{broad_bounds, broad_bounds_of_circle};
pub use composite::{Cells, Node, OrientedBox, Pieces, Split, Tiles};
pub use forgiving::forgiving_polygon;
pub use hierarchy::Hierarchy;
pub use hull::{Hull, edges_of};
pub use kind::ShapeKind;
pub use mask::Mask;
pub use mass::MassProperties;
pub use mesh::TriangleMesh;
pub use outline::MOST_SIMPLE_CORNERS;
pub use polygon::{Polygon, SmallPolygon, is_origin};
pub use pose::{Pose, rotation_of, rounded_rotation_of, turn_of, turned_by};
pub use shape::{
    Composite, Form, Shape, address_of, form_of, hull_of, prefetch_corners, prefetch_edges,
};
pub use spine::{reach_of, spine_of};
pub use trace::{Border, trace};
