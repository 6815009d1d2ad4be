//! A bounding volume hierarchy (BVH) with sixteen boxes a node, for rays and region queries.
//!
//! A node has one array for each coordinate, so a visit is a few vector instructions. A box that
//! changes after the build stays in its leaf if it still fits there, and otherwise goes to the
//! *overflow*: a short list of leaves that every query scans.

mod build;
mod cast;
mod nearest;
mod node;
mod refit;
mod region;
mod sort;
mod storage;
mod validate;
mod walk;

pub use storage::BoxTree;
