//! Sorted candidate pairs to contacts.

use std::ops::Range;

use jostle_narrow::BATCH;
use jostle_runtime::Buffer;

use super::sort::rank;
use super::{Job, Rules, impact};
use crate::body::Flags;
use crate::contacts::Remarks;
use crate::dimension::Dimension;
use crate::store::Store;
use crate::{Contact, Manifold};

/// A pair's records are fetched this many pairs ahead, since the second bodies lie all over memory.
const LOOKAHEAD: usize = 16;

/// Appends, in order, the contacts whose first body is in `slots`: those of `pairs`, and the kept ones.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    job: &Job<'_, S::Vector, D>,
    slots: Range<usize>,
    pairs: &mut [[u32; 2]],
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    let kept = job.kept.unwrap_or_default();
    let first_at = |slot: usize| kept.partition_point(|contact| contact.ids[0].index() < slot);
    let mut kept = &kept[first_at(slots.start)..first_at(slots.end)];
    let pairs = allowed(store, job.rules, pairs);
    let room = contacts.room(pairs.len() + kept.len());
    let mut len = 0;
    let is_stale = job.stale.lookup();
    let mut keep_until = |pair: [u32; 2], room: &mut [Contact<S::Vector>], len: &mut usize| {
        while let [contact, rest @ ..] = kept
            && rank(contact.slots()) < rank(pair)
        {
            room[*len] = *contact;
            *len += usize::from(!(is_stale(contact.ids[0].slot) | is_stale(contact.ids[1].slot)));
            kept = rest;
        }
    };

    let records = &store.records[..];
    let rules = job.rules;
    let least_depth = rules.least_depth();
    let swept = Flags::NONE.with(Flags::SWEPT, job.sweeps);
    let mut manifolds = [Manifold::default(); BATCH];
    for pairs in (0..pairs.len()).step_by(BATCH).map(|start| &pairs[start..]) {
        S::find_contacts(rules.simd, records, pairs, &mut manifolds);
        for (&pair, manifold) in pairs.iter().zip(&manifolds) {
            keep_until(pair, room, &mut len);
            let a = &records[pair[0] as usize];
            let b = &records[pair[1] as usize];
            let contact = &mut room[len];
            let flags = a.flags | b.flags;
            contact.manifold = *manifold;
            contact.ids = [a.id_in(pair[0]), b.id_in(pair[1])];
            contact.remarks = Remarks::new(flags.has(Flags::SENSOR), None);
            if flags.has(swept) {
                impact::follow_paths(store, rules, contact);
            }
            len += usize::from(contact.depth() >= least_depth);
        }
    }
    keep_until([u32::MAX; 2], room, &mut len);
    contacts.advance(len);
}

/// Moves the pairs that the layers and the pair filter allow to the front, and returns them.
fn allowed<'a, S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    rules: &Rules,
    pairs: &'a mut [[u32; 2]],
) -> &'a [[u32; 2]] {
    if store.choosy == 0 && rules.pair_filter.is_none() {
        return pairs;
    }
    let mut len = 0;
    for index in 0..pairs.len() {
        pairs
            .get(index + LOOKAHEAD)
            .into_iter()
            .flatten()
            .for_each(|&slot| store.prefetch(slot));
        let pair = pairs[index];
        let [a, b] = pair.map(|slot| store.records[slot as usize].flags);
        let is_sure = !(a | b).has(Flags::CHOOSY) && rules.pair_filter.is_none();
        let ask = || {
            rules.let_meet(
                pair.map(|slot| store.id_at(slot)),
                pair.map(|slot| &store.details[slot as usize]),
            )
        };
        pairs[len] = pair;
        len += usize::from(is_sure || ask());
    }
    &pairs[..len]
}
