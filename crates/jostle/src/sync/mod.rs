//! Keeping another world in step with this one.

mod change;
mod delta;

pub use change::Change;
pub(crate) use delta::{apply, changes_since};
