//! Keeping another world in step with this one.

mod change;
mod changes;

pub use change::Change;
pub(crate) use changes::{apply, changes_since};
