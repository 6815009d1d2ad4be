//! Moving many bodies at once.

use std::sync::atomic::{AtomicBool, Ordering};

use jostle_runtime::{find_first, for_each, worth_threads};

use super::flags::Flags;
use super::parts::Bodies;
use crate::dimension::PoseOps;
use crate::{BodyId, Dimension, Error};

/// A multiple of 64, so that each task has its own words of the set of changed slots.
const CHUNK: usize = 4096;

impl<S: Dimension<D>, const D: usize> Bodies<S, D> {
    /// Moves all bodies, or on an error none.
    pub(crate) fn set_poses<P>(&mut self, ids: &[BodyId], poses: &[P]) -> Result<(), Error>
    where
        P: Into<S::Pose> + Copy + Sync,
    {
        if ids.len() != poses.len() {
            return Err(Error::LengthMismatch {
                ids: ids.len(),
                poses: poses.len(),
            });
        }
        let parallel = worth_threads(ids.len() / 2);
        let is_divisible = self.check_batch(parallel, ids, poses)?;
        if is_divisible && !self.journal.is_on() {
            self.move_in_parallel(ids, poses);
        } else {
            for (id, &pose) in ids.iter().zip(poses) {
                self.move_to(id.slot, pose.into());
            }
        }
        Ok(())
    }

    /// Finds the first error. If there is none, it says whether to divide the batch among threads by
    /// slot, which needs ascending ids and no static body.
    fn check_batch<P>(&self, parallel: bool, ids: &[BodyId], poses: &[P]) -> Result<bool, Error>
    where
        P: Into<S::Pose> + Copy + Sync,
    {
        let is_divisible = AtomicBool::new(parallel);
        let error = find_first(parallel, (0..ids.len()).step_by(CHUNK), |start| {
            let end = ids.len().min(start + CHUNK);
            let mut all_flags = Flags::empty();
            for (&id, &pose) in ids[start..end].iter().zip(&poses[start..end]) {
                match self.store.get(id) {
                    Ok(record) => all_flags |= record.flags,
                    Err(error) => return Some(error),
                }
                if !pose.into().all_finite() {
                    return Some(Error::NonFinitePose(id));
                }
            }
            // From one id earlier, so that the seam between two chunks is checked too.
            let ascend = || ids[start.saturating_sub(1)..end].is_sorted_by_key(|id| id.slot);
            if parallel && (all_flags.contains(Flags::STATIC) || !ascend()) {
                is_divisible.store(false, Ordering::Relaxed);
            }
            None
        });
        error.map_or(Ok(is_divisible.into_inner()), Err)
    }

    /// Each task owns a range of slots, with their records, starts and bits, and so needs no lock.
    fn move_in_parallel<P: Into<S::Pose> + Copy + Sync>(&mut self, ids: &[BodyId], poses: &[P]) {
        debug_assert!(ids.is_sorted_by_key(|id| id.slot) && !self.journal.is_on());
        // Threads cannot tell the tree of each move, and after so many a refit is quicker anyway.
        self.trees.forget_movers();
        let records = self.store.records.chunks_mut(CHUNK);
        let starts = self.changes.starts.chunks_mut(CHUNK);
        let words = self.changes.slots.words_mut().chunks_mut(CHUNK / 64);
        debug_assert!(words.len() >= records.len());
        let tasks = records.zip(starts).zip(words).enumerate();
        for_each(true, tasks, |(number, ((records, starts), words))| {
            let first_of = |chunk: usize| ids.partition_point(|id| id.index() < chunk * CHUNK);
            let range = first_of(number)..first_of(number + 1);
            for (id, &pose) in ids[range.clone()].iter().zip(&poses[range]) {
                let at = id.index() % CHUNK;
                let pose = pose.into();
                let record = &mut records[at];
                let word = &mut words[at / 64];
                let bit = 1 << (at % 64);
                if !record.pose.is_same(&pose) {
                    // As `Changes::note`, on this task's share.
                    if *word & bit == 0 {
                        *word |= bit;
                        starts[at] = record.pose.origin();
                    }
                    record.pose = pose;
                }
            }
        });
    }
}
