//! Events, and where contacts were in the frame before. Both are worked out only if someone asks.

use std::cmp::Ordering;

use crate::bodies::Bodies;
use crate::{BodyId, Contact, Dimension, Event, EventKind, Placement};

/// Replaces `events` with what only one of two frames has, of the contacts in which they may differ.
pub(super) fn list_events<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    differences: [&[Contact<S::Vector, P::Point>]; 2],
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
    for_each_difference(differences, |kind, contact| {
        events.push(Event {
            kind,
            ids: contact.ids,
            tags: contact.ids.map(tag_of),
            is_sensor: contact.is_sensor(),
        });
    });
}

/// Replaces `indices` with where each of a frame's `contacts` was in the frame before.
pub(super) fn list_previous_indices<V, P>(
    differences: [&[Contact<V, P>]; 2],
    contacts: &[Contact<V, P>],
    indices: &mut Vec<Option<u32>>,
) {
    let mut previous = 0..;
    indices.clear();
    for_each_difference(differences, |kind, differing| {
        // Those before it are in both frames.
        let lasting = contacts[indices.len()..]
            .iter()
            .take_while(|contact| contact.ids < differing.ids);
        indices.extend(lasting.map(|_| previous.next()));
        match kind {
            EventKind::Began => indices.push(None),
            EventKind::Ended => previous.start += 1,
        }
    });
    indices.extend((indices.len()..contacts.len()).map(|_| previous.next()));
}

/// A merge of two sorted lists, which visits what only one of them has.
pub(super) fn for_each_difference<V, P>(
    [mut before, mut now]: [&[Contact<V, P>]; 2],
    mut visit: impl FnMut(EventKind, &Contact<V, P>),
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
