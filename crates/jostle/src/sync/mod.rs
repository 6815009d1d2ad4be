//! Saving a world, and keeping another in step with it.
//!
//! A `feed` makes each `delta`, with a `reporter` and a `digest`. A `follower` takes it as `orders`, and gives
//! `view_changes`. `changes` does a simpler job with a bare list of `change`s. A `save` is the saved forms of the other
//! folders, and an `envelope` goes around its bytes and those of a delta.

mod change;
mod changes;
mod delta;
mod digest;
#[cfg(feature = "save")]
mod envelope;
mod feed;
mod follower;
#[cfg(feature = "save")]
mod load_options;
mod orders;
mod reporter;
#[cfg(feature = "save")]
mod save;
mod view_changes;

pub use change::Change;
pub(crate) use changes::{apply, changes_since};
pub use delta::Delta;
#[cfg(feature = "save")]
pub use envelope::LoadError;
pub use feed::Feed;
pub(crate) use follower::Follower;

#[cfg(feature = "save")]
pub use load_options::LoadOptions;
#[cfg(feature = "save")]
pub(crate) use save::Save;
pub use view_changes::ViewChanges;
