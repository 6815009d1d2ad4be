//! What has changed since the last frame. These are facts; `frame/plan.rs` decides what follows.

use std::mem;

use jostle_runtime::SparseBits;

use crate::BodyId;

#[derive(Clone, Default)]
pub(crate) struct Changes<V> {
    pub(super) slots: SparseBits,
    /// For each changed slot, where its motion began. That of any other is from its latest change.
    pub(super) starts: Vec<V>,
    pub(super) last_slots: SparseBits,
    /// The slots that have been filled or emptied. Their present bodies have no contacts to end.
    pub(super) replaced: SparseBits,
    pub(super) includes_static: bool,
    pub(super) last_included_static: bool,
    pub(super) are_only_moves: bool,
    /// The ids and tags of the last frame's bodies that were removed, since their contacts still have to end.
    pub(super) removed: Vec<(BodyId, u64)>,
    pub(super) last_removed: Vec<(BodyId, u64)>,
}

impl<V: Copy + Default> Changes<V> {
    /// The slots that have changed in any way.
    #[inline]
    pub(crate) fn slots(&self) -> &SparseBits {
        &self.slots
    }

    /// The slots that changed on the way to the last frame.
    pub(crate) fn last_slots(&self) -> &SparseBits {
        &self.last_slots
    }

    /// Whether one of the changed bodies is static.
    pub(crate) fn includes_static(&self) -> bool {
        self.includes_static
    }

    /// The same for the [last slots](Self::last_slots).
    pub(crate) fn last_included_static(&self) -> bool {
        self.last_included_static
    }

    /// Whether nothing has changed but the poses of movers.
    pub(crate) fn are_only_moves(&self) -> bool {
        self.are_only_moves && !self.includes_static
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

    /// Notes that a slot gets another body or none, in place of `occupant` with its tag.
    pub(super) fn note_replacement(&mut self, slot: u32, occupant: Option<(BodyId, u64)>) {
        if self.replaced.insert(slot as usize) {
            self.removed.extend(occupant);
        }
    }

    pub(super) fn end_frame(&mut self) {
        mem::swap(&mut self.last_slots, &mut self.slots);
        self.slots.clear();
        self.replaced.clear();
        self.are_only_moves = true;
        self.last_included_static = mem::take(&mut self.includes_static);
        mem::swap(&mut self.last_removed, &mut self.removed);
        self.removed.clear();
    }
}
