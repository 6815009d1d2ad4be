//! A k-d tree of balls in `f64`, with eight to a leaf and up to eight children to a node.
//!
//! It is cut by count and not by length, so no spread of places or sizes is too wide for it. Searches
//! go leaf by leaf: the eight balls of one share a walk, and have a lane each.

mod frame;
mod item;
mod nearest;
mod node;
mod pairs;
mod ranking;
mod split;
mod storage;
mod walk;

pub(super) use nearest::Nearest;
pub(super) use pairs::TreePairs;
pub(super) use storage::Tree;
