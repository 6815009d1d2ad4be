//! What concave shapes are made of: convex pieces in a tree, or the blocks of a tile map.

mod border;
mod cells;
mod crossings;
mod edge_pairs;
mod node;
mod oriented;
mod pieces;
mod snap;
mod tiles;
mod triangulate;

pub(super) use border::AreaBorder;
pub use cells::Cells;
pub(super) use crossings::split_and_triangulate;
pub use node::{Node, Split};
pub use oriented::OrientedBox;
pub use pieces::Pieces;
pub use tiles::Tiles;
pub(super) use triangulate::{Fill, triangulate};
