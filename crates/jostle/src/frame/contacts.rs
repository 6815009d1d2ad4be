//! Sorted candidates to contacts, for one bucket of slots.
//!
//! Two sorted lists are merged: the candidates, which go through the narrow phase, and the earlier
//! contacts, of which those without an outdated body are kept. Where any are kept, every candidate
//! has an outdated body, so no pair comes from both.

use std::ops::Range;

use jostle_narrow::BATCH;
use jostle_runtime::Buffer;

use super::boxes::path_flag;
use super::impacts::follow_paths;
use super::plan::Plan;
use crate::bodies::{Bodies, Flags, Store};
use crate::pair_sorter::rank;
use crate::reports::ImpactAndSensor;
use crate::rules::Rules;
use crate::{Contact, Dimension, Geometry, Manifold};

/// A pair's records are fetched this many pairs ahead, since the second bodies lie all over memory.
const LOOKAHEAD: usize = 16;
/// A pair that sorts after every real one.
const PAST_ALL_PAIRS: [u32; 2] = [u32::MAX; 2];

/// Appends, in order, the contacts whose first body is in `slots`: those of `pairs`, and the kept ones.
#[inline(never)]
pub(super) fn find_contacts<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    plan: &Plan<'_, S::Vector>,
    slots: Range<usize>,
    pairs: &mut [[u32; 2]],
    contacts: &mut Buffer<Contact<S::Vector>>,
) {
    debug_assert!(
        pairs
            .iter()
            .all(|&[a, b]| a < b && slots.contains(&(a as usize)))
    );
    debug_assert!(
        pairs
            .iter()
            .all(|&[a, b]| plan.retests(a) || plan.retests(b))
    );
    let first_at =
        |slot: usize| (plan.earlier).partition_point(|contact| contact.a().index() < slot);
    let mut earlier = &plan.earlier[first_at(slots.start)..first_at(slots.end)];
    let pairs = keep_allowed(bodies.store(), rules, pairs);

    // Whether a pair has a contact cannot be predicted. So both lists are filtered by "write always,
    // advance by a bool": each item is written to `room[len]`, and `len` passes only those that count.
    let room = contacts.room(pairs.len() + earlier.len());
    let mut len = 0;
    let is_outdated = plan.outdated.lookup();
    let mut keep_earlier_until =
        |pair: [u32; 2], room: &mut [Contact<S::Vector>], len: &mut usize| {
            while let [contact, rest @ ..] = earlier
                && rank(contact.slots()) < rank(pair)
            {
                let [a, b] = contact.slots();
                room[*len] = *contact;
                *len += usize::from(!(is_outdated(a) | is_outdated(b)));
                earlier = rest;
            }
        };

    let records = bodies.store().records();
    let least_depth = rules.least_depth();
    // Empty where no paths are followed, so that one test serves both cases.
    let path_mask = path_flag(plan.follows_paths);
    let mut manifolds = [Manifold::default(); BATCH];
    for start in (0..pairs.len()).step_by(BATCH) {
        // The narrow phase tests one batch, and reads the pairs past it only to prefetch them.
        let pairs = &pairs[start..];
        S::find_contacts(rules.simd, records, pairs, &mut manifolds);
        // The batch's records are still in the cache.
        for (&pair, manifold) in pairs.iter().zip(&manifolds) {
            keep_earlier_until(pair, room, &mut len);
            let a = &records[pair[0] as usize];
            let b = &records[pair[1] as usize];
            let flags = a.flags | b.flags;
            let contact = &mut room[len];
            contact.manifold = *manifold;
            contact.ids = [a.id_in(pair[0]), b.id_in(pair[1])];
            contact.impact_and_sensor = ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
            if flags.intersects(path_mask) {
                follow_paths(bodies, rules, contact);
            }
            // Shapes that are apart have a negative depth.
            len += usize::from(contact.depth() >= least_depth);
        }
    }
    keep_earlier_until(PAST_ALL_PAIRS, room, &mut len);
    contacts.advance(len);
}

/// Moves the pairs that the layers and the pair filter allow to the front, and returns them.
fn keep_allowed<'a, S: Geometry>(
    store: &Store<S>,
    rules: &Rules,
    pairs: &'a mut [[u32; 2]],
) -> &'a [[u32; 2]] {
    let has_filter = rules.pair_filter.is_some();
    if !store.has_layered_bodies() && !has_filter {
        return pairs;
    }
    let mut len = 0;
    for index in 0..pairs.len() {
        if let Some(&[a, b]) = pairs.get(index + LOOKAHEAD) {
            store.prefetch(a);
            store.prefetch(b);
        }
        let pair = pairs[index];
        // The flags are in the records, which the narrow phase needs anyway. The layers lie in another
        // cache line, and are read only where they can matter.
        let [a, b] = pair.map(|slot| store.record(slot).flags);
        let must_ask = (a | b).contains(Flags::LAYERED) || has_filter;
        // Write always, advance by a bool.
        pairs[len] = pair;
        len += usize::from(!must_ask || store.may_meet(pair, rules));
    }
    &pairs[..len]
}
