//! What has changed since the last frame. These are facts; `frame/plan.rs` decides what follows.

use std::mem;

use jostle_runtime::BitSet;

use crate::BodyId;

#[derive(Clone, Default)]
pub(crate) struct Changes<V> {
    pub(super) slots: BitSet,
    /// For each changed slot, where its motion began. That of any other is from its latest change.
    pub(super) starts: Vec<V>,
    last_slots: BitSet,
    pub(super) relocated: BitSet,
    pub(super) includes_static: bool,
    /// The ids and tags of the bodies that were removed, since their contacts still have to end.
    pub(super) removed: Vec<(BodyId, u64)>,
    last_removed: Vec<(BodyId, u64)>,
}

impl<V: Copy + Default> Changes<V> {
    /// The slots that have changed in any way.
    #[inline]
    pub(crate) fn slots(&self) -> &BitSet {
        &self.slots
    }

    /// The slots that changed on the way to the last frame.
    pub(crate) fn last_slots(&self) -> &BitSet {
        &self.last_slots
    }

    /// The slots of the movers that were given another place.
    pub(crate) fn relocated(&self) -> &BitSet {
        &self.relocated
    }

    /// Whether one of the changed bodies is static.
    pub(crate) fn includes_static(&self) -> bool {
        self.includes_static
    }

    /// Where the latest motion of a slot's body began, in whichever frame that was.
    pub(crate) fn latest_start(&self, slot: u32) -> V {
        self.starts[slot as usize]
    }

    /// The same, if the slot has changed since the frame before the last.
    pub(crate) fn recent_start(&self, slot: u32) -> Option<V> {
        let index = slot as usize;
        (self.slots.contains(index) || self.last_slots.contains(index)).then(|| self.starts[index])
    }

    /// The ids and tags of the bodies removed since the frame before the last.
    pub(crate) fn recently_removed(&self) -> impl Iterator<Item = (BodyId, u64)> {
        self.last_removed.iter().chain(&self.removed).copied()
    }

    pub(super) fn add_slot(&mut self) {
        self.starts.push(V::default());
        // A parallel batch writes the words directly, so they must all be there.
        self.slots.reserve(self.starts.len());
    }

    /// Notes that the body in `slot`, which is at `position`, changes. Says whether that is its first
    /// change since the last frame.
    #[inline(always)]
    pub(super) fn note(&mut self, slot: u32, position: V) -> bool {
        let is_first = self.slots.insert(slot as usize);
        if is_first {
            self.starts[slot as usize] = position;
        }
        is_first
    }

    pub(super) fn end_frame(&mut self) {
        self.last_slots.copy_from(&self.slots);
        self.slots.clear();
        self.relocated.clear();
        self.includes_static = false;
        mem::swap(&mut self.last_removed, &mut self.removed);
        self.removed.clear();
    }
}
