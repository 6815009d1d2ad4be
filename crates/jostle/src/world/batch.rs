//! Moving many bodies at once.

use std::sync::atomic::{AtomicBool, Ordering};

use jostle_runtime::{find_first, for_each, worth_threads};

use super::WorldOf;
use crate::body::Flags;
use crate::dimension::{Dimension, PoseOps};
use crate::{BodyId, Error};

/// A multiple of 64, so that each task has its own words of the set of changed slots.
const CHUNK: usize = 4096;

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// Gives each of `ids` the pose, or plain position, at the same index.
    ///
    /// A plain position sets the angle to 0; [`Pose::with_position`](crate::Pose::with_position) keeps it.
    /// It runs in parallel where the ids ascend, none is static and no history is kept.
    ///
    /// # Errors
    ///
    /// If the lengths differ, an id is stale or a pose not finite. No body is moved then.
    pub fn set_poses<P>(&mut self, ids: &[BodyId], poses: &[P]) -> Result<(), Error>
    where
        P: Into<S::Pose> + Copy + Sync,
    {
        if ids.len() != poses.len() {
            let ids = ids.len();
            let poses = poses.len();
            return Err(Error::LengthMismatch { ids, poses });
        }
        let parallel = worth_threads(ids.len() / 2);
        let divisible = self.check_batch(parallel, ids, poses)?;
        if parallel && divisible && !self.log.is_on() {
            self.move_in_parallel(ids, poses);
        } else {
            for (id, &pose) in ids.iter().zip(poses) {
                self.move_checked(id.index(), pose.into());
            }
        }
        Ok(())
    }

    /// Says whether the batch can be divided among threads by slot.
    fn check_batch<P>(&self, parallel: bool, ids: &[BodyId], poses: &[P]) -> Result<bool, Error>
    where
        P: Into<S::Pose> + Copy + Sync,
    {
        let divisible = AtomicBool::new(true);
        let error = find_first(parallel, (0..ids.len()).step_by(CHUNK), |start| {
            let end = ids.len().min(start + CHUNK);
            let mut flags = Flags::default();
            for (&id, &pose) in ids[start..end].iter().zip(&poses[start..end]) {
                match self.check_move(id, &pose.into()) {
                    Ok(more) => flags = flags | more,
                    Err(error) => return Some(error),
                }
            }
            let ascend = || ids[start.saturating_sub(1)..end].is_sorted_by_key(|id| id.slot);
            if !parallel || flags.has(Flags::STATIC) || !ascend() {
                divisible.store(false, Ordering::Relaxed);
            }
            None
        });
        error.map_or(Ok(divisible.into_inner()), Err)
    }

    fn move_in_parallel<P: Into<S::Pose> + Copy + Sync>(&mut self, ids: &[BodyId], poses: &[P]) {
        self.indexes.forget_movers();
        let store = &mut self.store;
        let chunks = (store
            .records
            .chunks_mut(CHUNK)
            .zip(store.starts.chunks_mut(CHUNK)))
        .zip(store.changed.words_mut().chunks_mut(CHUNK / 64));
        for_each(
            true,
            chunks.enumerate(),
            |(number, ((records, starts), changed))| {
                let first_of = |chunk: usize| ids.partition_point(|id| id.index() < chunk * CHUNK);
                let range = first_of(number)..first_of(number + 1);
                for (id, &pose) in ids[range.clone()].iter().zip(&poses[range]) {
                    let at = id.index() % CHUNK;
                    let pose = pose.into();
                    let record = &mut records[at];
                    let word = &mut changed[at / 64];
                    let bit = 1 << (at % 64);
                    if !record.pose.is_same(&pose) {
                        if *word & bit == 0 {
                            *word |= bit;
                            starts[at] = record.pose.origin();
                        }
                        record.pose = pose;
                    }
                }
            },
        );
    }
}
