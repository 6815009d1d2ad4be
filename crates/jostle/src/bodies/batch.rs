//! Inserting, removing, moving and reading many bodies at once. Each call changes all of them, or on an error none.

use std::sync::atomic::{AtomicBool, Ordering};

use jostle_runtime::{PAGE, find_first, for_each, prefetch_line, worth_threads};

use super::chunk::{CHUNK, Chunk};
use super::flags::Flags;
use super::parts::Bodies;
use crate::{Body, BodyId, BroadError, Dimension, Error, Placement};

/// A batch with fewer than one slot in so many is not worth a pass over all chunks.
const MOST_SLOTS_AN_ID: usize = 32;
/// Values are fetched so far ahead, since the CPU's own foresight ends with each page of memory.
const VALUES_AHEAD: usize = 256;

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    pub(crate) fn insert_all(&mut self, bodies: Vec<Body<S, P>>) -> Result<Vec<BodyId>, Error> {
        for (index, body) in bodies.iter().enumerate() {
            let reason = match self.check(None, body) {
                Ok(()) => continue,
                Err(Error::InvalidMass(_)) => "its mass is not above zero",
                Err(Error::InvalidRotation) => "its quaternion is zero or not finite",
                Err(Error::TooLargeForPeriod { .. }) => "it is too large for the period",
                Err(_) if body.pose.is_finite() => "its solid side is not finite",
                Err(_) => "its pose is not finite",
            };
            return Err(Error::InvalidBody { index, reason });
        }
        if !self.store.has_room_for(bodies.len()) {
            return Err(BroadError::TooManyBoxes.into());
        }
        bodies
            .into_iter()
            .map(|body| self.insert_checked(body))
            .collect()
    }

    pub(crate) fn remove_all(&mut self, ids: &[BodyId]) -> Result<(), Error> {
        self.in_batch.clear();
        for &id in ids {
            self.store.get(id)?;
            if !self.in_batch.insert(id.index()) {
                return Err(Error::RepeatedId(id));
            }
        }
        ids.iter().for_each(|&id| self.put(id, None));
        Ok(())
    }

    /// Writes what `read` makes of each body's pose to `values`.
    pub(crate) fn read_all<T>(
        &self,
        ids: &[BodyId],
        values: &mut [T],
        read: impl Fn(P) -> T,
    ) -> Result<(), Error> {
        check_lengths(ids, values)?;
        if let Some(&stale) = ids.iter().find(|&&id| !self.store.holds(id)) {
            return Err(Error::StaleId(stale));
        }
        for (value, id) in values.iter_mut().zip(ids) {
            *value = read(self.store.pose(id.slot));
        }
        Ok(())
    }

    /// Gives each of `ids` the pose that `posed` makes of its present one and of its item of `values`.
    /// Whether that is finite must depend on the item alone.
    pub(crate) fn move_all<T: Copy + Sync>(
        &mut self,
        ids: &[BodyId],
        values: &[T],
        posed: impl Fn(&P, T) -> P + Sync,
    ) -> Result<(), Error> {
        check_lengths(ids, values)?;
        let is_finite = |value: T| posed(&P::default(), value).is_finite();
        let ascend = self.check_batch(is_worth_threads(ids), ids, values, is_finite)?;
        if self.store.period().wraps() && self.movers.slots().len() < self.store.len() {
            for (&id, &value) in ids
                .iter()
                .zip(values)
                .filter(|(id, _)| !self.movers.holds(id.slot))
            {
                self.check_turn(id, posed(&self.store.pose(id.slot), value))?;
            }
        }
        self.move_checked(ids, ascend, values, posed);
        Ok(())
    }

    /// The same for bodies that are here, and poses that they may take. `ascend` says whether their slots do.
    pub(crate) fn move_checked<T: Copy + Sync>(
        &mut self,
        ids: &[BodyId],
        ascend: bool,
        values: &[T],
        posed: impl Fn(&P, T) -> P + Sync,
    ) {
        if ascend
            && !self.journal.is_on()
            && MOST_SLOTS_AN_ID * ids.len() >= self.store.slot_count().max(CHUNK)
        {
            self.move_by_chunks(is_worth_threads(ids), ids, values, posed);
            self.count_edits(ids.len());
        } else {
            for (id, &value) in ids.iter().zip(values) {
                self.move_to(id.slot, posed(&self.store.pose(id.slot), value));
            }
        }
    }

    /// Finds the first error. If there is none, it says whether the ids ascend.
    fn check_batch<T: Copy + Sync>(
        &self,
        parallel: bool,
        ids: &[BodyId],
        values: &[T],
        is_finite: impl Fn(T) -> bool + Sync,
    ) -> Result<bool, Error> {
        let is_here = |id: &BodyId| self.store.holds(*id);
        let ascend = AtomicBool::new(true);
        let error = find_first(parallel, (0..ids.len()).step_by(CHUNK), |start| {
            let end = ids.len().min(start + CHUNK);
            // From one id earlier, so that the seam between two chunks is checked too.
            if !ids[start.saturating_sub(1)..end].is_sorted_by_key(|id| id.slot) {
                ascend.store(false, Ordering::Relaxed);
            }
            // With no early exit, this loop is the quickest. Only a chunk with a fault is searched.
            let mut are_valid = true;
            for (index, (id, &value)) in
                (start..).zip(ids[start..end].iter().zip(&values[start..end]))
            {
                prefetch_line(values, index + VALUES_AHEAD);
                are_valid &= is_here(id) & is_finite(value);
            }
            if are_valid {
                return None;
            }
            ids[start..end]
                .iter()
                .zip(&values[start..end])
                .find_map(|(id, &value)| {
                    let error = if is_here(id) {
                        Error::NonFinitePose(*id)
                    } else {
                        Error::StaleId(*id)
                    };
                    (!is_here(id) || !is_finite(value)).then_some(error)
                })
        });
        error.map_or(Ok(ascend.into_inner()), Err)
    }

    /// Each task owns a range of slots, with their records, starts and bits, and so needs no lock.
    fn move_by_chunks<T: Copy + Sync>(
        &mut self,
        parallel: bool,
        ids: &[BodyId],
        values: &[T],
        posed: impl Fn(&P, T) -> P + Sync,
    ) {
        debug_assert!(ids.is_sorted_by_key(|id| id.slot) && !self.journal.is_on());
        let slot_count = self.store.slot_count();
        let records = self
            .store
            .records
            .pages_mut()
            .chunks_mut(CHUNK / PAGE)
            .zip(self.store.balls.chunks_mut(CHUNK));
        let starts = self.changes.starts.chunks_mut(CHUNK);
        let changed = self
            .changes
            .slots
            .words_mut(slot_count)
            .chunks_mut(CHUNK / 64);
        let mut all_moved = std::mem::take(&mut *self.in_batch);
        all_moved.clear();
        let moved = all_moved.words_mut(slot_count).chunks_mut(CHUNK / 64);
        let has_static = AtomicBool::new(false);
        let tasks = records.zip(starts).zip(changed.zip(moved)).enumerate();
        for_each(
            parallel,
            tasks,
            |(number, (((pages, balls), starts), (changed, moved)))| {
                let first_of = |chunk: usize| ids.partition_point(|id| id.index() < chunk * CHUNK);
                let range = first_of(number)..first_of(number + 1);
                let mut chunk = Chunk {
                    pages,
                    balls,
                    starts,
                    changed,
                    moved,
                };
                let flags = chunk.move_all(&ids[range.clone()], &values[range], &posed);
                has_static.fetch_or(flags.contains(Flags::STATIC), Ordering::Relaxed);
            },
        );

        // Threads cannot tell the trees of each move.
        let has_static = has_static.into_inner();
        for slot in all_moved.iter() {
            if !has_static && !self.trees.follows_movers() {
                break;
            }
            self.reindex(slot as u32);
        }
        *self.in_batch = all_moved;
    }
}

fn is_worth_threads(ids: &[BodyId]) -> bool {
    worth_threads(ids.len() / 4)
}

fn check_lengths<T>(ids: &[BodyId], values: &[T]) -> Result<(), Error> {
    if ids.len() == values.len() {
        return Ok(());
    }
    Err(Error::LengthMismatch {
        ids: ids.len(),
        poses: values.len(),
    })
}
