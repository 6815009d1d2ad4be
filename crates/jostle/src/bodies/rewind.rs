//! Reads from the journal what the slots held in an earlier frame.

use super::journal::Journal;
use super::log::oldest_entries;
use super::step::{SlotState, Step};
use super::store::Store;
use crate::{Body, BodyId, Dimension, Geometry, Placement};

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

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The steps back to the frame of that `age`, with their ages, the oldest first.
    pub(super) fn steps_since(
        &self,
        age: usize,
    ) -> impl DoubleEndedIterator<Item = (u32, &Step<S, P>)> {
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
}
