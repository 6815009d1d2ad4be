//! Advancing a frame.

use std::mem;

use super::WorldOf;
use crate::dimension::Dimension;
use crate::frame::Job;
use crate::{Contact, Error};

/// # Frames
impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// Finds this frame's contacts. Its cost follows what has changed since the last.
    ///
    /// # Errors
    ///
    /// Past the [pair limit](crate::Options::with_pair_limit), or if an option is invalid. The frame
    /// then does not count, and the last one's contacts and events remain.
    pub fn detect(&mut self) -> Result<(), Error> {
        let may_keep = self.gather_stale();
        let job = Job {
            rules: &self.rules,
            statics: self.indexes.statics(&self.store, self.rules.simd),
            stale: &self.stale,
            kept: may_keep.then_some(&self.contacts[..]),
            statics_changed: self.statics_changed,
            sweeps: true,
        };
        self.pipeline
            .run(&mut self.store, job, &mut self.previous)?;
        mem::swap(&mut self.contacts, &mut self.previous);

        self.last_changed.copy_from(&self.store.changed);
        self.store.changed.clear();
        self.last_swept = self.store.movers.fast > 0;
        self.rules_changed = self.rules.pair_filter.is_some();
        self.statics_changed = false;
        self.reports.begin_frame();
        self.log.begin_frame();
        self.frame += 1;
        Ok(())
    }

    /// The contacts of the last [`detect`](Self::detect), sorted by `a` and then `b`.
    pub fn contacts(&self) -> &[Contact<S::Vector>] {
        &self.contacts
    }

    /// Fills `self.stale`, and says whether the contacts of all other bodies still hold.
    pub(crate) fn gather_stale(&mut self) -> bool {
        self.stale.copy_from(&self.store.changed);
        if self.last_swept {
            // The last frame tested these along paths that now lie behind them.
            let moves = |slot: &usize| self.store.records[*slot].flags.moves();
            for slot in self.last_changed.iter().filter(moves) {
                self.stale.insert(slot);
            }
        }
        !self.rules_changed && self.rules.pair_filter.is_none()
    }
}
