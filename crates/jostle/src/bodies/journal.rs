//! The frame count, and a bounded history of frames, kept as what each changed body was before.

use std::collections::VecDeque;
use std::ops::RangeInclusive;

use jostle_runtime::SparseBits;

use super::body::Body;
use super::store::Store;
use crate::{BodyId, Error, Geometry, Placement};

/// What a slot held: the id of its occupant and that body, or if it was empty the id of its last.
pub(crate) type SlotState<S, P> = (BodyId, Option<Body<S, P>>);

/// A change that is more than a plain move.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mark {
    /// The slot was filled or emptied, or its body changed in more than its pose.
    Altered,
    Teleported,
}

/// The way back to one frame from the next.
#[derive(Clone, Default)]
struct Step<S: Geometry, P: Placement<S>> {
    /// Each slot that changed, as it was at the frame.
    before: Vec<SlotState<S, P>>,
    marks: Vec<(u32, Mark)>,
}

/// A frame's *age* is how many frames it lies before the last one.
#[derive(Clone, Default)]
pub(crate) struct Journal<S: Geometry, P: Placement<S>> {
    frame: u64,
    capacity: usize,
    /// By age. The first leads from the present to the last frame.
    steps: VecDeque<Step<S, P>>,
    /// For each kind of mark, the slots that have it in the first step. None gets it twice.
    marked: [SparseBits; 2],
}

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The number of the last frame.
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    /// The age of the frame at or before `time`, if the history goes back so far.
    pub(crate) fn age_of(&self, time: f64) -> Result<usize, Error> {
        let newest = self.frame;
        let oldest = newest + 1 - self.steps.len() as u64;
        if (oldest as f64..=newest as f64).contains(&time) {
            Ok((newest - time as u64) as usize)
        } else {
            Err(Error::NotInHistory {
                asked: time,
                oldest,
                newest,
            })
        }
    }

    /// Each slot that has changed since the frame of that `age`, as it was then, sorted.
    pub(crate) fn states_at(&self, age: usize) -> Vec<&SlotState<S, P>> {
        let oldest_first = self.steps.range(..=age).rev();
        let mut states: Vec<_> = oldest_first.flat_map(|step| &step.before).collect();
        // The sort is stable, so each slot's oldest state comes first and stays.
        states.sort_by_key(|(id, _)| id.slot);
        states.dedup_by_key(|(id, _)| id.slot);
        states
    }

    /// The slots that got `mark` on the way from any frame of these `ages` to the next, sorted.
    pub(crate) fn marked(&self, mark: Mark, ages: RangeInclusive<usize>) -> Vec<u32> {
        let marks = self.steps.range(ages).flat_map(|step| &step.marks);
        let wanted = marks.filter(|(_, other)| *other == mark);
        let mut slots: Vec<u32> = wanted.map(|&(slot, _)| slot).collect();
        slots.sort_unstable();
        slots
    }

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        !self.steps.is_empty()
    }

    pub(super) fn set_capacity(&mut self, frames: usize) {
        self.capacity = frames;
        self.steps.truncate(frames);
    }

    pub(super) fn end_frame(&mut self) {
        debug_assert!(self.steps.len() <= self.capacity);
        self.frame += 1;
        self.marked.iter_mut().for_each(SparseBits::clear);
        if self.capacity > 0 {
            // The oldest step's memory serves the newest.
            let is_full = self.steps.len() == self.capacity;
            let oldest = is_full.then(|| self.steps.pop_back());
            let mut step = oldest.flatten().unwrap_or_default();
            step.before.clear();
            step.marks.clear();
            self.steps.push_front(step);
        }
    }

    /// Saves a slot before its first change since the last frame.
    #[inline(never)]
    pub(super) fn remember(&mut self, slot: u32, store: &Store<S, P>) {
        if let Some(step) = self.steps.front_mut() {
            step.before.push((store.id_at(slot), store.body_at(slot)));
        }
    }

    pub(super) fn mark(&mut self, slot: u32, mark: Mark) {
        if let Some(step) = self.steps.front_mut()
            && self.marked[mark as usize].insert(slot as usize)
        {
            step.marks.push((slot, mark));
        }
    }
}
