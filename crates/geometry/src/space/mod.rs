//! Shapes and poses in three dimensions.

mod bounds;
mod composite;
mod concave;
mod convex;
mod hull;
mod kind;
mod mass;
mod piece;
mod polytope;
mod pose;
#[cfg(feature = "serde")]
mod serial;
mod shape;
mod shell;
mod small;
mod transform;
mod vectors;
mod wireframe;

pub use bounds::{reach_of, rounded_outward, spine_of};
pub use kind::ShapeKind3;
pub use mass::MassProperties3;
pub use piece::{Piece, corners_of_box};
pub use polytope::{Facet, Polytope};
pub use pose::{Pose3, is_turned, quaternion_of, rotation_of, turn_of, turned_by};
pub use shape::{
    Composite, Shape3, address_of, centered_radius, piece_of, prefetch_faces, prefetch_hull,
    upright_core,
};
pub use shell::Shell;
pub use small::{Block, Edge, MOST_CORNERS, SmallPolytope};
pub use vectors::{normal_of, steady_cross};
pub use wireframe::for_each_wire;
