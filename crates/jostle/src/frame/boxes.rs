//! Poses to boxes.

use std::mem;

use jostle_runtime::{BitSet, for_each, worth_threads};

use crate::Aabb;
use crate::body::Flags;
use crate::dimension::{Dimension, PoseOps};
use crate::store::Store;

/// A multiple of 64, so that each task has whole words of the set of stale places.
const CHUNK: usize = 2048;
/// So many bodies' records stay in the nearest cache between two passes. An index fits a byte.
const BATCH: usize = 256;
/// How many bodies ahead the cache is asked for corners.
const LOOKAHEAD: usize = 12;

/// Brings the boxes of all movers up to date.
pub(super) fn refresh_all<S: Dimension<D>, const D: usize>(store: &mut Store<S, D>, sweeps: bool) {
    let mut boxes = mem::take(&mut store.movers.boxes);
    let parallel = worth_threads(boxes.len() / 2);
    let chunks = boxes
        .chunks_mut(CHUNK)
        .zip(store.movers.slots.chunks(CHUNK));
    for_each(parallel, chunks, |(boxes, slots)| {
        for (boxes, slots) in boxes.chunks_mut(BATCH).zip(slots.chunks(BATCH)) {
            find_boxes(store, sweeps, slots, boxes);
        }
    });
    store.movers.boxes = boxes;
}

/// Brings the boxes of the `stale` slots up to date, and fills `stale_places` with their places.
pub(super) fn refresh_some<S: Dimension<D>, const D: usize>(
    store: &mut Store<S, D>,
    sweeps: bool,
    stale: &BitSet,
    stale_places: &mut BitSet,
) {
    let mut boxes = mem::take(&mut store.movers.boxes);
    // A body here and there waits for memory, and so costs several times as much as one of many.
    let parallel = worth_threads(2 * stale.count() + boxes.len() / 32);
    stale_places.clear();
    stale_places.reserve(boxes.len());
    let chunks = boxes
        .chunks_mut(CHUNK)
        .zip(store.movers.slots.chunks(CHUNK));
    let chunks = chunks.zip(stale_places.words_mut().chunks_mut(CHUNK / 64));
    for_each(parallel, chunks, |((boxes, slots), words)| {
        let mut places = [0_u16; CHUNK];
        let mut len = 0;
        for (number, (word, slots)) in words.iter_mut().zip(slots.chunks(64)).enumerate() {
            *word = stale.contains_each(slots);
            for bit in BitSet::ones(*word) {
                store.prefetch(slots[bit]);
                places[len] = (number * 64 + bit) as u16;
                len += 1;
            }
        }
        for places in places[..len].chunks(BATCH) {
            let mut batch = [0; BATCH];
            let mut found = [Aabb::default(); BATCH];
            for (slot, &place) in batch.iter_mut().zip(places) {
                *slot = slots[usize::from(place)];
            }
            find_boxes(store, sweeps, &batch[..places.len()], &mut found);
            for (&place, aabb) in places.iter().zip(&found) {
                boxes[usize::from(place)] = *aabb;
            }
        }
    });
    store.movers.boxes = boxes;
}

/// The boxes of up to [`BATCH`] bodies. All are first taken for balls, and then the others are
/// done again, since a branch on each shape's kind would often be mispredicted.
#[inline(never)]
fn find_boxes<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    sweeps: bool,
    slots: &[u32],
    boxes: &mut [Aabb<D>],
) {
    let records = &store.records[..];
    let swept = Flags::NONE.with(Flags::SWEPT, sweeps);
    let mut others = [0_u8; BATCH];
    let mut len = 0;
    for (index, (&slot, aabb)) in slots.iter().zip(boxes.iter_mut()).enumerate() {
        let record = &records[slot as usize];
        *aabb = S::ball_bounds(record.pose.origin(), record.radius);
        others[len % BATCH] = index as u8;
        len += usize::from(record.radius.is_sign_negative() | record.flags.has(swept));
    }

    let others = &others[..len];
    let fetch = |&index: &u8| records[slots[usize::from(index)] as usize].shape.prefetch();
    others.iter().take(LOOKAHEAD).for_each(fetch);
    for (number, &index) in others.iter().enumerate() {
        others.get(number + LOOKAHEAD).inspect(|index| fetch(index));
        let slot = slots[usize::from(index)] as usize;
        let record = &records[slot];
        let aabb = &mut boxes[usize::from(index)];
        if record.flags.has(swept) {
            *aabb = swept_box(store, slot);
        } else {
            *aabb = record.shape.pairing_bounds(&record.pose);
        }
    }
}

/// The box around a body's whole motion since the last frame.
#[inline(never)]
pub(super) fn swept_box<S: Dimension<D>, const D: usize>(
    store: &Store<S, D>,
    slot: usize,
) -> Aabb<D> {
    let (shape, end) = store.records[slot].posed();
    let start = end.placed_at(store.start_of(slot));
    shape.bounds_at(end).union(&shape.bounds_at(&start))
}
