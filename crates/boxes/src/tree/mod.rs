//! A bounding volume hierarchy (BVH) with sixteen boxes a node, for rays and region queries.
//!
//! A node has one array for each coordinate, so a visit is a few vector instructions. It is built
//! from boxes sorted along a curve, and then takes edits one by one, as an R-tree does. One that never changes
//! can be packed instead.

mod build;
mod cast;
mod descend;
mod edit;
mod nearest;
mod node;
mod pack;
mod refit;
mod region;
mod sort;
mod storage;
mod validate;
mod walk;

pub use pack::half_area;
pub use storage::BoxTree;
