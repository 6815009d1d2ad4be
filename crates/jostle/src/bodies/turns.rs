//! The angles from which the bodies whose turns are swept set out.
//!
//! They are noted when a frame ends and not when a body moves, so that moves cost no more for it.

use std::collections::BTreeMap;

/// By slot. Only the rotation of a pose counts.
#[derive(Clone, Default)]
pub(crate) struct Turns<P>(pub(super) BTreeMap<u32, Starts<P>>);

#[derive(Clone, Copy)]
pub(crate) struct Starts<P> {
    pub of_this_frame: P,
    pub of_last_frame: P,
}

impl<P: Copy> Turns<P> {
    #[inline]
    pub(crate) fn of(&self, slot: u32) -> Option<&Starts<P>> {
        self.0.get(&slot)
    }

    /// Has the turn of `slot` begin at `pose`, if it is swept.
    pub(super) fn restart(&mut self, slot: u32, pose: P) {
        if let Some(starts) = self.0.get_mut(&slot) {
            starts.of_this_frame = pose;
        }
    }

    /// Has the turns of `slot` swept, from `pose` if they were not.
    pub(super) fn add(&mut self, slot: u32, pose: P) {
        self.0.entry(slot).or_insert(Starts {
            of_this_frame: pose,
            of_last_frame: pose,
        });
    }

    pub(super) fn remove(&mut self, slot: u32) {
        self.0.remove(&slot);
    }

    pub(super) fn end_frame(&mut self, pose_of: impl Fn(u32) -> P) {
        for (&slot, starts) in &mut self.0 {
            starts.of_last_frame = starts.of_this_frame;
            starts.of_this_frame = pose_of(slot);
        }
    }
}
