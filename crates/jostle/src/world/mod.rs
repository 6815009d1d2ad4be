//! The world as users see it. Every `impl WorldOf` is here, and each method is its documentation
//! and a call into another folder.

mod batches;
mod debug;
mod edit;
mod frames;
mod history;
#[cfg(test)]
mod invariants;
mod motion;
mod queries;
mod replication;
#[cfg(feature = "save")]
mod saves;
mod setup;
mod wrapping;

pub use setup::{WideWorld, WideWorld3, World, World3, WorldOf};
