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
    let (mut len, is_stale) = (0, job.stale.lookup());
    let mut keep_until = |pair: [u32; 2], room: &mut [Contact<S::Vector>], len: &mut usize| {
        while let [contact, rest @ ..] = kept
            && rank(contact.slots()) < rank(pair)
        {
            room[*len] = *contact;
            *len += usize::from(!(is_stale(contact.ids[0].slot) | is_stale(contact.ids[1].slot)));
            kept = rest;
        }
    };

    let (records, rules) = (&store.records[..], job.rules);
    let least = rules.least_relation();
    for (index, &pair) in pairs.iter().enumerate() {
        if let Some(&[a, b]) = pairs.get(index + 2 * LOOKAHEAD) {
            store.prefetch(a);
            store.prefetch(b);
            records[pairs[index + LOOKAHEAD][1] as usize]
                .shape
                .prefetch();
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
        let contact = &mut room[len];
        (contact.ids, contact.time_of_impact) = (ids, 0.0);
        contact.is_fast = job.sweeps && flags.has(Flags::SWEPT);
        contact.is_sensor = flags.has(Flags::SENSOR);
        let meets = match contact.is_fast {
            true => impact::first_meeting(store, rules, ids)
                .map(|found| (contact.manifold, contact.time_of_impact) = found)
                .is_some(),
            false => S::write_contact(rules.simd, a.posed(), b.posed(), &mut contact.manifold),
        };
        len += usize::from(meets & (contact.manifold.relation() >= least));
    }
    keep_until([u32::MAX; 2], room, &mut len);
    contacts.advance(len);
}

#[inline(always)]
fn rank([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}
