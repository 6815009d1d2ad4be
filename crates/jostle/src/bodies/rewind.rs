//! Reads from the journal what the slots held in an earlier frame.

use super::body::BodyRef;
use super::journal::Journal;
use super::log::oldest_entries;
use super::step::SlotState;
use super::store::Store;
use crate::{Dimension, Geometry, Placement};

/// The slots that have changed since some frame, as they were then. Most have only moved, and take the rest from the store.
pub(crate) struct Rewound<S: Geometry, P: Placement<S>> {
    /// Sorted by slot.
    pub slots: Vec<Earlier<P>>,
    /// Of those that have changed in more. The poses here have no meaning.
    states: Vec<SlotState<S, P>>,
}

pub(crate) struct Earlier<P> {
    pub slot: u32,
    /// That of its body, if it had one.
    pub pose: P,
    /// Its index among the states.
    state: Option<u32>,
}

impl<S: Geometry, P: Placement<S>> Rewound<S, P> {
    /// The body that one of its slots held, if any.
    #[inline(always)]
    pub(crate) fn body<'a>(
        &'a self,
        earlier: &Earlier<P>,
        store: &'a Store<S, P>,
    ) -> Option<BodyRef<'a, S, P>> {
        let pose = earlier.pose;
        let Some(state) = earlier.state else {
            return store
                .body_in(earlier.slot)
                .map(|body| BodyRef { pose, ..body });
        };
        let (id, body) = &self.states[state as usize];
        body.as_ref().map(|body| BodyRef {
            id: *id,
            shape: &body.shape,
            pose,
            flags: body.flags,
            details: &body.details,
        })
    }

    /// The index of a slot that it has.
    pub(crate) fn index_of(&self, slot: u32) -> usize {
        let index = self.slots.partition_point(|earlier| earlier.slot < slot);
        debug_assert_eq!(self.slots[index].slot, slot);
        index
    }

    /// Gives a slot a state of its own, if it has none yet.
    fn state_mut(&mut self, slot: u32, store: &Store<S, P>) -> &mut SlotState<S, P> {
        let index = self.index_of(slot);
        let state = *self.slots[index].state.get_or_insert_with(|| {
            self.states.push((store.id_at(slot), store.body_at(slot)));
            self.states.len() as u32 - 1
        });
        &mut self.states[state as usize]
    }
}

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The frame of that `age`, for those who read no tiles. It copies no map.
    pub(crate) fn rewound_but_for_tiles(&self, age: usize) -> Rewound<S, P> {
        self.rewound_with_ages(age).0
    }

    /// The frame of that `age`. A map that has been edited since is copied.
    pub(crate) fn rewound<const D: usize>(&self, age: usize, store: &Store<S, P>) -> Rewound<S, P>
    where
        S: Dimension<D>,
    {
        let (mut rewound, ages) = self.rewound_with_ages(age);
        for (age, step) in self.steps_since(age).rev() {
            for (&[slot, x, y], edit) in &step.tiles {
                // A body that an older step has whole never had this edit.
                let state = rewound.slots[rewound.index_of(slot)].state;
                let age_of_state = state.and_then(|state| ages.get(state as usize));
                if let Some(was_solid) = edit.was_solid
                    && age_of_state.is_none_or(|&older| older <= age)
                    && let (_, Some(body)) = rewound.state_mut(slot, store)
                {
                    body.shape.set_cell([x, y], was_solid);
                }
            }
        }
        rewound
    }

    /// With the age of the step that each state is from.
    fn rewound_with_ages(&self, age: usize) -> (Rewound<S, P>, Vec<u32>) {
        let poses = oldest_entries(self.steps_since(age).map(|(age, step)| (age, &step.poses)));
        let states = oldest_entries(self.steps_since(age).map(|(age, step)| (age, &step.states)));
        let mut numbered = (0..).zip(&states).peekable();
        let slots = poses.iter().map(|found| Earlier {
            slot: found.slot,
            pose: *found.value,
            state: numbered
                .next_if(|(_, state)| state.slot == found.slot)
                .map(|(index, _)| index),
        });
        let rewound = Rewound {
            slots: slots.collect(),
            states: states.iter().map(|state| state.value.clone()).collect(),
        };
        (rewound, states.iter().map(|state| state.age).collect())
    }

    /// Whether a slot's body was teleported on the way from the frame of that `age` to the next.
    #[inline]
    pub(crate) fn was_teleported(&self, slot: u32, age: usize) -> bool {
        self.step(age)
            .marks
            .get(&slot)
            .is_some_and(|marks| marks.teleported > 0)
    }
}
