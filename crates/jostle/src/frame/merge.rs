//! Joins new contacts with the earlier ones that still hold.

use std::ops::Range;

use jostle_runtime::{Buffer, SparseBits};

use crate::dimension::Position;
use crate::pairing::rank;
use crate::{Contact, Vector};

/// Appends, in order, all of `fresh` and those of `earlier` that have no `outdated` body. Each fresh one has.
pub(super) fn merge<V: Vector, P: Position>(
    earlier: &[Contact<V, P>],
    outdated: &SparseBits,
    fresh: &[Contact<V, P>],
    merged: &mut Buffer<Contact<V, P>>,
) {
    let is_outdated = outdated.lookup();
    let room = merged.room(earlier.len() + fresh.len());
    let mut len = 0;
    let mut earlier = earlier;
    for next in fresh.iter().map(Some).chain([None]) {
        let until = next.map_or(u64::MAX, |contact| rank(contact.slots()));
        while let [contact, rest @ ..] = earlier
            && rank(contact.slots()) < until
        {
            // Write always, advance by a bool.
            let [a, b] = contact.slots();
            room[len] = *contact;
            len += usize::from(!(is_outdated(a) | is_outdated(b)));
            earlier = rest;
        }
        if let Some(contact) = next {
            room[len] = *contact;
            len += 1;
        }
    }
    merged.advance(len);
}

/// Those of sorted `contacts` whose first body is in `slots`.
pub(super) fn with_first_in<V: Vector, P: Position>(
    contacts: &[Contact<V, P>],
    slots: Range<usize>,
) -> &[Contact<V, P>] {
    let rest = &contacts[contacts.partition_point(|contact| contact.a().index() < slots.start)..];
    let is_within = |contact: &Contact<V, P>| contact.a().index() < slots.end;
    // Mostly they are few, so the end is sought from the start, in steps that double.
    let mut bound = 8;
    while rest.get(bound).is_some_and(is_within) {
        bound *= 2;
    }
    let near = &rest[..bound.min(rest.len())];
    &near[..near.partition_point(is_within)]
}
