use std::collections::VecDeque;

use crate::store::Store;
use crate::{Body, BodyId, Geometry};

/// What a slot held: the id of its occupant and that body, or if it was empty the id of its last.
pub(crate) type SlotState<S> = (BodyId, Option<Body<S>>);

/// A change that is more than a plain move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    /// The slot was filled or emptied, or its body changed in more than its pose.
    Altered,
    Jumped,
}

/// The way back to one frame from the next.
#[derive(Clone, Default)]
pub(super) struct Step<S: Geometry> {
    /// Each slot that changed, as it was at the frame.
    pub before: Vec<SlotState<S>>,
    pub marks: Vec<(u32, Mark)>,
}

#[derive(Clone, Default)]
pub(crate) struct Log<S: Geometry> {
    capacity: usize,
    /// The newest first, which leads from the present to the last frame.
    steps: VecDeque<Step<S>>,
}

impl<S: Geometry> Log<S> {
    /// How many frames can be reached.
    pub(super) fn len(&self) -> usize {
        self.steps.len()
    }

    #[inline]
    pub(crate) fn is_on(&self) -> bool {
        !self.steps.is_empty()
    }

    pub(super) fn set_capacity(&mut self, frames: usize) {
        self.capacity = frames;
        self.steps.truncate(frames);
    }

    pub(crate) fn begin_frame(&mut self) {
        if self.capacity > 0 {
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
    pub(crate) fn remember<const D: usize>(&mut self, id: BodyId, store: &Store<S, D>) {
        if let Some(step) = self.steps.front_mut() {
            step.before.push((id, store.body_at(id.slot)));
        }
    }

    pub(crate) fn mark(&mut self, slot: u32, mark: Mark) {
        if let Some(step) = self.steps.front_mut() {
            step.marks.push((slot, mark));
        }
    }

    /// The steps from the frame that lies `age` before the last, on to the present.
    pub(super) fn since(&self, age: usize) -> impl Iterator<Item = &Step<S>> {
        self.steps.range(..=age).rev()
    }

    /// Each slot that has changed since that frame, as it was then, sorted.
    pub(super) fn states_at(&self, age: usize) -> Vec<&SlotState<S>> {
        let mut states: Vec<_> = self.since(age).flat_map(|step| &step.before).collect();
        states.sort_by_key(|(id, _)| id.slot);
        states.dedup_by_key(|(id, _)| id.slot);
        states
    }
}

/// The slots that have `mark` in any of `steps`, sorted.
pub(super) fn marked<'a, S: Geometry>(
    steps: impl Iterator<Item = &'a Step<S>>,
    mark: Mark,
) -> Vec<u32> {
    let marks = steps.flat_map(|step| &step.marks);
    let mut slots: Vec<u32> = marks
        .filter(|(_, its)| *its == mark)
        .map(|&(slot, _)| slot)
        .collect();
    slots.sort_unstable();
    slots
}
