//! Reads the journal: what the slots held in an earlier frame, and what has been done to them since.

use std::collections::{BTreeMap, BTreeSet};

use triomphe::Arc;

use super::journal::Journal;
use super::log::oldest_entries;
use super::step::{Cell, Marks, SlotState, Step};
use super::store::Store;
use crate::{Body, BodyId, Dimension, Error, Geometry, Placement};

/// A slot that has changed since some frame.
pub(crate) struct Earlier<'a, S: Geometry, P: Placement<S>> {
    pub slot: u32,
    /// That of its body then, if it had one.
    pub pose: &'a P,
    /// What it held before its first alteration since, and the age of that step.
    altered: Option<(&'a SlotState<S, P>, u32)>,
}

impl<S: Geometry, P: Placement<S>> Earlier<'_, S, P> {
    /// Whether it held the body `id` then.
    pub(crate) fn held(&self, id: BodyId, store: &Store<S, P>) -> bool {
        match self.altered {
            Some(((then, body), _)) => *then == id && body.is_some(),
            None => store.holds(id),
        }
    }
}

/// A point between two edits of one world.
#[derive(Debug)]
pub(crate) struct Moment {
    timeline: Arc<()>,
    frame: u64,
    edits: u64,
}

/// What has been done since a moment.
pub(crate) struct Since<'a, S: Geometry, P: Placement<S>> {
    /// The slots that have changed, sorted. If the moment lay amid a frame's edits, those of the earlier ones are here too.
    pub slots: Vec<Earlier<'a, S, P>>,
    /// Whether it did not, so that their poses are those of the moment.
    pub is_exact: bool,
    /// Only those that came after it.
    pub marks: BTreeMap<u32, Marks>,
    pub cells: BTreeSet<Cell>,
}

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The steps back to the frame of that `age`, with their ages, the oldest first.
    fn steps_since(&self, age: usize) -> impl DoubleEndedIterator<Item = (u32, &Step<S, P>)> {
        (0..age + 1).rev().map(|age| (age as u32, self.step(age)))
    }

    /// Each slot that has changed since the frame of that `age`, sorted.
    pub(crate) fn earlier(&self, age: usize) -> Vec<Earlier<'_, S, P>> {
        let poses = oldest_entries(self.steps_since(age).map(|(age, step)| (age, &step.poses)));
        let states = oldest_entries(self.steps_since(age).map(|(age, step)| (age, &step.states)));
        let mut states = states.into_iter().peekable();
        let earlier = poses.into_iter().map(|found| Earlier {
            slot: found.slot,
            pose: found.value,
            altered: states
                .next_if(|state| state.slot == found.slot)
                .map(|state| (state.value, state.age)),
        });
        earlier.collect()
    }

    /// The same slots with all that they held then. A map that has been edited since is copied.
    pub(crate) fn states_at<const D: usize>(
        &self,
        age: usize,
        store: &Store<S, P>,
    ) -> Vec<SlotState<S, P>>
    where
        S: Dimension<D>,
    {
        let slots = self.earlier(age);
        let state_of = |earlier: &Earlier<'_, S, P>| {
            let (id, body) = match earlier.altered {
                Some((state, _)) => state.clone(),
                None => (store.id_at(earlier.slot), store.body_at(earlier.slot)),
            };
            (
                id,
                body.map(|body| Body {
                    pose: *earlier.pose,
                    ..body
                }),
            )
        };
        let mut states: Vec<_> = slots.iter().map(state_of).collect();
        for (age, step) in self.steps_since(age).rev() {
            for (&[slot, x, y], edit) in &step.tiles {
                let index = slots.partition_point(|earlier| earlier.slot < slot);
                // A body that an older step has whole never had this edit.
                let has_edit = slots[index]
                    .altered
                    .is_none_or(|(_, altered)| altered <= age);
                if let (true, Some(was_solid), Some(body)) =
                    (has_edit, edit.was_solid, &mut states[index].1)
                {
                    body.shape.set_cell([x, y], was_solid);
                }
            }
        }
        states
    }

    /// Whether a slot's body was teleported on the way from the frame of that `age` to the next.
    pub(crate) fn was_teleported(&self, slot: u32, age: usize) -> bool {
        self.step(age)
            .marks
            .get(&slot)
            .is_some_and(|marks| marks.teleported > 0)
    }

    /// The slots that have changed in more than their poses since the frame of that `age`.
    pub(crate) fn more_than_moved(&self, age: usize) -> BTreeSet<u32> {
        let (marks, cells) = self.edits_after(0, age);
        let altered = marks.into_iter().filter(|(_, marks)| marks.altered > 0);
        altered
            .map(|(slot, _)| slot)
            .chain(cells.into_iter().map(|[slot, ..]| slot))
            .collect()
    }

    /// The present one, unless no frame is kept.
    pub(crate) fn moment(&self) -> Option<Moment> {
        self.is_on().then(|| Moment {
            timeline: Arc::clone(&self.timeline.0),
            frame: self.frame,
            edits: self.edits,
        })
    }

    /// There is nothing for the moment of another world, such as one that this was rolled back from.
    pub(crate) fn since(&self, moment: &Moment) -> Result<Option<Since<'_, S, P>>, Error> {
        if !Arc::ptr_eq(&moment.timeline, &self.timeline.0) {
            return Ok(None);
        }
        let mut age = self.age_of(moment.frame as f64)?;
        // Steps that had all their edits by then have nothing new.
        while age > 0 && self.step(age - 1).edits_before == moment.edits {
            age -= 1;
        }
        let (marks, cells) = self.edits_after(moment.edits, age);
        Ok(Some(Since {
            slots: if self.edits == moment.edits {
                Vec::new()
            } else {
                self.earlier(age)
            },
            is_exact: self.step(age).edits_before == moment.edits,
            marks,
            cells,
        }))
    }

    /// The marks and the cells of the edits after a `number`, in the steps back to that `age`.
    fn edits_after(&self, number: u64, age: usize) -> (BTreeMap<u32, Marks>, BTreeSet<Cell>) {
        let mut all_marks = BTreeMap::<u32, Marks>::new();
        let mut cells = BTreeSet::new();
        let later = |old: u64, new: u64| if new > number { new } else { old };
        for (_, step) in self.steps_since(age) {
            for (&slot, marks) in &step.marks {
                let all = all_marks.entry(slot).or_default();
                all.altered = later(all.altered, marks.altered);
                all.reshaped = later(all.reshaped, marks.reshaped);
                all.teleported = later(all.teleported, marks.teleported);
            }
            cells.extend(
                step.tiles
                    .iter()
                    .filter(|(_, edit)| edit.number > number)
                    .map(|(&cell, _)| cell),
            );
        }
        (all_marks, cells)
    }
}
