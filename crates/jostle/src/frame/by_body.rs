//! An index of contacts by their second body. Those of a first body lie together anyway.

use std::ops::Range;

use jostle_runtime::{bin_range, counting_sort};

use super::merge::with_first_in;
use crate::dimension::Position;
use crate::{Contact, Vector};

#[derive(Default)]
pub(super) struct BySecondBody {
    /// Indices of contacts, sorted by the slot of `b`.
    order: Vec<usize>,
    /// Where each slot's part of `order` ends.
    ends: Vec<u32>,
}

impl BySecondBody {
    pub(super) fn rebuild<V, P>(&mut self, contacts: &[Contact<V, P>]) {
        let indices = || 0..contacts.len();
        let slot_of_b = |&index: &usize| contacts[index].ids[1].index();
        let last_slot = indices().map(|index| slot_of_b(&index)).max();
        self.ends.resize(last_slot.map_or(0, |slot| slot + 1), 0);
        self.order.resize(contacts.len(), 0);
        counting_sort(|| [indices()], slot_of_b, &mut self.ends, &mut self.order);
    }

    /// Those of `contacts` that have a body in `slots`, each turned so that it is `a`, sorted.
    pub(super) fn contacts_of<V: Vector, P: Position>(
        &self,
        slots: Range<usize>,
        contacts: &[Contact<V, P>],
    ) -> impl Iterator<Item = Contact<V, P>> {
        debug_assert_eq!(self.order.len(), contacts.len());
        let as_first = with_first_in(contacts, slots.clone());
        slots.flat_map(move |slot| {
            let range = if slot < self.ends.len() {
                bin_range(&self.ends, slot)
            } else {
                0..0
            };
            // Where the body is `b`, the other has the lower id. So those contacts come first.
            let as_second = self.order[range].iter().map(|&at| contacts[at].flipped());
            as_second.chain(with_first_in(as_first, slot..slot + 1).iter().copied())
        })
    }
}
