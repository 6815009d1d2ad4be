//! Events, and the contacts of one body. Both are worked out only if someone asks.

use std::cmp::Ordering;

use jostle_runtime::{bin_range, counting_sort};

use crate::bodies::Bodies;
use crate::{BodyId, Contact, Dimension, Event, EventKind, Vector};

/// Replaces `events` with the difference between two frames' contacts.
pub(super) fn list_events<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    before: &[Contact<S::Vector>],
    now: &[Contact<S::Vector>],
    events: &mut Vec<Event>,
) {
    let mut removed: Vec<_> = bodies.changes().recently_removed().collect();
    removed.sort_unstable();
    let tag_of_removed = |id: BodyId| {
        let index = removed.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(removed[index].1)
    };
    let tag_of = |id: BodyId| {
        let tag = bodies.store().tag(id).or_else(|| tag_of_removed(id));
        debug_assert!(tag.is_some(), "body {id} has left no trace");
        tag.unwrap_or_default()
    };
    events.clear();
    for_each_difference(before, now, |kind, contact| {
        events.push(Event {
            kind,
            ids: contact.ids,
            tags: contact.ids.map(tag_of),
            is_sensor: contact.is_sensor(),
        });
    });
}

/// Replaces `indices` with where each contact of `now` is in `before`.
pub(super) fn list_previous_indices<V>(
    before: &[Contact<V>],
    now: &[Contact<V>],
    indices: &mut Vec<Option<usize>>,
) {
    let mut at = 0;
    indices.clear();
    indices.extend(now.iter().map(|contact| {
        at += before[at..]
            .iter()
            .take_while(|old| old.ids < contact.ids)
            .count();
        before
            .get(at)
            .is_some_and(|old| old.ids == contact.ids)
            .then_some(at)
    }));
}

/// A merge of two sorted lists, which visits what only one of them has.
fn for_each_difference<V>(
    mut before: &[Contact<V>],
    mut now: &[Contact<V>],
    mut visit: impl FnMut(EventKind, &Contact<V>),
) {
    loop {
        let order = match (before.first(), now.first()) {
            (Some(old), Some(new)) => old.ids.cmp(&new.ids),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return,
        };
        match order {
            Ordering::Less => visit(EventKind::Ended, &before[0]),
            Ordering::Greater => visit(EventKind::Began, &now[0]),
            Ordering::Equal => {}
        }
        // The list with the lesser contact advances, and both do on a tie.
        before = &before[usize::from(order.is_le())..];
        now = &now[usize::from(order.is_ge())..];
    }
}

/// For each slot, the contacts where it is `b`. Those where it is `a` lie together anyway.
#[derive(Default)]
pub(super) struct BySecondBody {
    /// Indices of contacts, sorted by the slot of `b`.
    order: Vec<usize>,
    /// Where each slot's part of `order` ends.
    ends: Vec<u32>,
}

impl BySecondBody {
    pub(super) fn rebuild<V>(&mut self, contacts: &[Contact<V>]) {
        let indices = || 0..contacts.len();
        let slot_of_b = |&index: &usize| contacts[index].ids[1].index();
        let last_slot = indices().map(|index| slot_of_b(&index)).max();
        self.ends.resize(last_slot.map_or(0, |slot| slot + 1), 0);
        self.order.resize(contacts.len(), 0);
        counting_sort(|| [indices()], slot_of_b, &mut self.ends, &mut self.order);
    }

    /// Those of `contacts` that have the body `id`, each turned so that it is `a`, sorted by `b`.
    pub(super) fn contacts_of<V: Vector>(
        &self,
        id: BodyId,
        contacts: &[Contact<V>],
    ) -> impl Iterator<Item = Contact<V>> {
        debug_assert_eq!(self.order.len(), contacts.len());
        let range = if id.index() < self.ends.len() {
            bin_range(&self.ends, id.index())
        } else {
            0..0
        };
        // Where the body is `b`, the other has the lower id. So those contacts come first.
        let as_second = self.order[range].iter().map(|&at| contacts[at].flipped());
        let first = contacts.partition_point(|contact| contact.a().slot < id.slot);
        let as_first = contacts[first..].iter().copied();
        // This ends at the next slot, or at once if another generation had this one.
        (as_second.chain(as_first)).take_while(move |contact| contact.a() == id)
    }
}
