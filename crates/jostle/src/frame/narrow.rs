//! Sorted candidate pairs to contacts.

use std::ops::Range;

use jostle_runtime::Buffer;

use super::{Job, impact};
use crate::body::Flags;
use crate::dimension::Dimension;
use crate::store::Store;
use crate::{BodyId, Contact};

/// A pair's corners are fetched this many pairs ahead, and its records twice as many, since the
/// second bodies lie all over memory.
const LOOKAHEAD: usize = 8;

/// Appends, in order, the contacts whose first body is in `slots`: those of `pairs`, and the kept ones.
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    job: &Job<'_, S::Vector, D>,
    slots: Range<usize>,
    pairs: &[[u32; 2]],
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    let kept = job.kept.unwrap_or_default();
    let first_at = |slot: usize| kept.partition_point(|contact| contact.ids[0].index() < slot);
    let mut kept = &kept[first_at(slots.start)..first_at(slots.end)];
    let room = contacts.room(pairs.len() + kept.len());
    let mut len = 0;
    let mut keep_until = |pair: [u32; 2], room: &mut [Contact<S::Vector>], len: &mut usize| {
        while let [contact, rest @ ..] = kept
            && contact.slots() < pair
        {
            room[*len] = *contact;
            let [a, b] = contact.ids.map(|id| job.stale.contains(id.index()));
            *len += usize::from(!(a | b));
            kept = rest;
        }
    };

    let (records, rules) = (&store.records[..], job.rules);
    let least = rules.least_relation();
    for (index, &pair) in pairs.iter().enumerate() {
            if let Some(&[a, b]) = pairs.get(index + 2 * LOOKAHEAD) {
                store.prefetch(a);
                store.prefetch(b);
                for slot in pairs[index + LOOKAHEAD] {
                    records[slot as usize].shape.prefetch();
                }
            }
            keep_until(pair, room, &mut len);
            let (a, b) = (&records[pair[0] as usize], &records[pair[1] as usize]);
            let flags = a.flags | b.flags;
let ids = [
                BodyId {
                    slot: pair[0],
                    generation: a.generation,
                },
                BodyId {
                    slot: pair[1],
                    generation: b.generation,
                },
            ];
            if (flags.has(Flags::CHOOSY) || rules.pair_filter.is_some())
                && !rules.let_meet(ids, ids.map(|id| &store.details[id.index()]))
            {
                continue;
            }
            let is_fast = job.sweeps && flags.has(Flags::SWEPT);
            let found = match is_fast {
                true => impact::first_meeting(store, rules, ids),
                false => S::contact(rules.simd, a.posed(), b.posed()).map(|found| (found, 0.0)),
            };
            if let Some((manifold, time_of_impact)) = found {
                let is_sensor = flags.has(Flags::SENSOR);
                room[len] = Contact {
                    ids,
                    manifold,
                    time_of_impact,
                    is_fast,
                    is_sensor,
                };
                len += usize::from(manifold.relation() >= least);
            }
    }
    keep_until([u32::MAX; 2], room, &mut len);
    contacts.advance(len);
}
