//! The frame count, and a bounded history of frames, kept as the [steps](Step) back from the present.
//!
//! `rewind` and `since` read it.

use std::collections::VecDeque;
use std::mem;

use jostle_runtime::Stamp;
use triomphe::Arc;

use super::step::{Cell, Step, TileEdit};
use super::store::Store;
use crate::{Error, Geometry, Placement};

/// A frame's *age* is how many frames it lies before the last one.
#[derive(Clone, Default)]
pub(crate) struct Journal<S: Geometry, P: Placement<S>> {
    pub(super) frame: u64,
    pub(super) capacity: usize,
    /// The step from the present to the last frame. There is none while no frame is kept.
    pub(super) open: Option<Step<S, P>>,
    /// The others, from age 1 on. Clones share them.
    pub(super) closed: VecDeque<Arc<Step<S, P>>>,
    /// Counts the edits while frames are kept, and so numbers them from 1.
    pub(super) edits: u64,
    /// That count as of the last frame.
    pub(super) edits_by_the_last_frame: u64,
    pub(super) timeline: Timeline,
}

/// Tells one world from all others, its clones too: from the moment of cloning, their frames may differ.
#[derive(Default)]
pub(super) struct Timeline(pub Stamp);

impl Clone for Timeline {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The number of the last frame.
    pub(crate) fn frame(&self) -> u64 {
        self.frame
    }

    /// How many frames it is to keep.
    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    /// The age of the frame at or before `time`, if the history goes back so far.
    pub(crate) fn age_of(&self, time: f64) -> Result<usize, Error> {
        let newest = self.frame;
        let oldest = newest + 1 - (usize::from(self.is_on()) + self.closed.len()) as u64;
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

    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.open.is_some()
    }

    /// The step back to the frame of that `age`, which must be kept.
    pub(super) fn step(&self, age: usize) -> &Step<S, P> {
        match age.checked_sub(1) {
            Some(index) => &self.closed[index],
            None => self.open.as_ref().expect("the last frame is kept"),
        }
    }

    /// The steps back to the frame of that `age`, with their ages, the oldest first.
    pub(super) fn steps_since(
        &self,
        age: usize,
    ) -> impl DoubleEndedIterator<Item = (u32, &Step<S, P>)> {
        (0..age + 1).rev().map(|age| (age as u32, self.step(age)))
    }

    pub(super) fn set_capacity(&mut self, frames: usize) {
        self.capacity = frames;
        self.closed.truncate(frames.saturating_sub(1));
        self.open.take_if(|_| frames == 0);
    }

    pub(super) fn end_frame(&mut self) {
        self.frame += 1;
        self.edits_by_the_last_frame = self.edits;
        if self.capacity == 0 {
            return;
        }
        if let Some(mut step) = mem::take(&mut self.open) {
            step.close(self.closed.front().map(|older| &**older));
            self.closed.push_front(Arc::new(step));
        }
        // The oldest step's memory serves the newest, unless a clone has it too.
        let oldest = (self.closed.len() == self.capacity).then(|| self.closed.pop_back());
        let unshared = oldest.flatten().and_then(|step| Arc::try_unwrap(step).ok());
        self.open.insert(unshared.unwrap_or_default()).clear();
    }

    /// Counts an edit that is about to change a slot, and before its `first` since the last frame saves its pose.
    #[inline]
    pub(super) fn note(&mut self, slot: u32, is_first: bool, store: &Store<S, P>) {
        if let Some(step) = &mut self.open {
            self.edits += 1;
            if is_first {
                step.poses.push(slot, store.pose(slot));
            }
        }
    }

    /// Says that the edit which was last noted will change more than the pose, and perhaps the id or the shape.
    pub(super) fn note_alteration(&mut self, slot: u32, is_reshaped: bool, store: &Store<S, P>) {
        let Some(step) = &mut self.open else { return };
        let marks = step.marks.entry(slot).or_default();
        if marks.altered == 0 {
            step.states
                .push(slot, (store.id_at(slot), store.body_at(slot)));
        }
        marks.altered = self.edits;
        if is_reshaped {
            marks.reshaped = self.edits;
        }
    }

    /// Says that it will flip one cell. The map itself is not kept, or that edit would have to copy it.
    pub(super) fn note_tile(&mut self, cell: Cell, was_solid: bool) {
        let Some(step) = &mut self.open else { return };
        let is_altered = step
            .marks
            .get(&cell[0])
            .is_some_and(|marks| marks.altered > 0);
        let first = TileEdit {
            was_solid: (!is_altered).then_some(was_solid),
            number: 0,
        };
        step.tiles.entry(cell).or_insert(first).number = self.edits;
    }

    pub(super) fn note_teleport(&mut self, slot: u32) {
        if let Some(step) = &mut self.open {
            self.edits += 1;
            step.marks.entry(slot).or_default().teleported = self.edits;
        }
    }
}
