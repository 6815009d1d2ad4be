//! What a follower learns from a delta.

use crate::BodyId;

/// The bodies that one [`follow`](crate::WorldOf::follow) has added and removed, by the follower's ids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ViewChanges {
    pub(super) entered: Vec<BodyId>,
    pub(super) left: Vec<BodyId>,
}

impl ViewChanges {
    /// Those that are new, or have come into view.
    pub fn entered(&self) -> &[BodyId] {
        &self.entered
    }

    /// Those that the leader has removed, or that have gone out of view. These ids are stale now.
    pub fn left(&self) -> &[BodyId] {
        &self.left
    }
}
