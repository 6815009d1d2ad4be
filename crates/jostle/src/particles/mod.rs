//! Searches among round particles on plain slices. It knows no world.
//!
//! This folder checks the input and keeps what lasts from call to call. The searches themselves are
//! in `balls/` of `jostle-broad`.

mod input;
mod lists;
mod metric;
mod search;
mod skin;
mod tracker;

pub use lists::NeighborLists;
pub use metric::Metric;
pub use search::Particles;
pub use tracker::PairTracker;
