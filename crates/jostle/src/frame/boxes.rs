//! Poses to boxes.

use std::mem;

use jostle_runtime::{for_each, worth_threads};

use super::Job;
use crate::Aabb;
use crate::body::Flags;
use crate::dimension::{Dimension, PoseOps};
use crate::store::Store;

const CHUNK: usize = 2048;
/// How many bodies ahead the cache is asked for corners.
const LOOKAHEAD: usize = 12;

/// Brings the boxes of the movers up to date, of which `stale` at most are not.
pub(super) fn refresh<S: Dimension<D>, const D: usize>(
    store: &mut Store<S, D>,
    job: &Job<'_, S::Vector, D>,
    stale: usize,
) {
    let mut boxes = mem::take(&mut store.movers.boxes);
    let (parallel, movers) = (worth_threads(stale / 2), &store.movers);
    let box_of = |slot: usize| {
        let record = &store.records[slot];
        if job.sweeps && record.flags.has(Flags::SWEPT) {
            swept_box(store, slot)
        } else {
            record.shape.bounds_at(&record.pose)
        }
    };
    if stale < boxes.len() / 4 && !parallel {
        for slot in job.stale.iter() {
            if store.records[slot].flags.moves() {
                boxes[movers.places[slot] as usize] = box_of(slot);
            }
        }
    } else {
        let chunks = boxes.chunks_mut(CHUNK).zip(movers.slots.chunks(CHUNK));
        for_each(parallel, chunks, |(boxes, slots)| {
            let (records, is_stale) = (&store.records[..], job.stale.lookup());
            for (aabb, &slot) in boxes.iter_mut().zip(slots) {
                if is_stale(slot) {
                    // Movers mostly follow the order of their slots.
                    if let Some(ahead) = records.get(slot as usize + LOOKAHEAD) {
                        ahead.shape.prefetch();
                    }
                    *aabb = box_of(slot as usize);
                }
            }
        });
    }
    store.movers.boxes = boxes;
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
