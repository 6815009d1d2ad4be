//! Poses to boxes: one for each mover, kept from frame to frame.

use jostle_runtime::{BitSet, Scratch, for_each, worth_threads};

use super::plan::{Plan, Scope};
use crate::bodies::{Bodies, Flags};
use crate::dimension::{PoseOps, VectorOps};
use crate::{Aabb, Dimension};

/// A multiple of 64, so that each task has whole words of the set of refreshed places.
const CHUNK: usize = 2048;
/// So many bodies' records stay in the nearest cache between two passes.
const BATCH: usize = 256;
const _: () = assert!(CHUNK - 1 <= u16::MAX as usize && BATCH - 1 <= u8::MAX as usize);
/// How many bodies ahead the cache is asked for corners.
const LOOKAHEAD: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Boxes<const D: usize> {
    by_place: Vec<Aabb<D>>,
    /// The places of the outdated movers, unless the plan was to refresh all.
    outdated_places: Scratch<BitSet>,
}

impl<const D: usize> Boxes<D> {
    pub(super) fn by_place(&self) -> &[Aabb<D>] {
        &self.by_place
    }

    pub(super) fn outdated_places(&self) -> &BitSet {
        &self.outdated_places
    }

    pub(super) fn refresh<S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        plan: &Plan<'_, S::Vector>,
    ) {
        // A new place has an outdated mover, so no placeholder is left.
        self.by_place
            .resize(bodies.movers().slots().len(), Aabb::default());
        if plan.scope == Scope::All {
            self.refresh_all(bodies, plan.follows_paths);
        } else {
            self.refresh_some(bodies, plan.follows_paths, plan.outdated);
        }
    }

    fn refresh_all<S: Dimension<D>>(&mut self, bodies: &Bodies<S, D>, follows_paths: bool) {
        let slots = bodies.movers().slots();
        let chunks = self.by_place.chunks_mut(CHUNK).zip(slots.chunks(CHUNK));
        for_each(worth_threads(slots.len() / 2), chunks, |(boxes, slots)| {
            for (boxes, slots) in boxes.chunks_mut(BATCH).zip(slots.chunks(BATCH)) {
                find_boxes(bodies, follows_paths, slots, boxes);
            }
        });
    }

    fn refresh_some<S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        follows_paths: bool,
        outdated: &BitSet,
    ) {
        let store = bodies.store();
        let slots = bodies.movers().slots();
        // A body here and there waits for memory, and so costs several times as much as one of many.
        let parallel = worth_threads(2 * outdated.count() + slots.len() / 32);
        self.outdated_places.clear();
        self.outdated_places.reserve(slots.len());
        let words = self.outdated_places.words_mut().chunks_mut(CHUNK / 64);
        let chunks = self.by_place.chunks_mut(CHUNK).zip(slots.chunks(CHUNK));
        for_each(parallel, chunks.zip(words), |((boxes, slots), words)| {
            // First list the chunk's outdated places, and have the cache fetch their records meanwhile.
            let mut places = [0_u16; CHUNK];
            let mut len = 0;
            for (number, (word, slots)) in words.iter_mut().zip(slots.chunks(64)).enumerate() {
                *word = outdated.contains_each(slots);
                for bit in BitSet::ones(*word) {
                    store.prefetch(slots[bit]);
                    places[len] = (number * 64 + bit) as u16;
                    len += 1;
                }
            }
            // Then gather them into batches, and scatter the boxes back.
            for places in places[..len].chunks(BATCH) {
                let mut batch = [0; BATCH];
                let mut found = [Aabb::default(); BATCH];
                for (slot, &place) in batch.iter_mut().zip(places) {
                    *slot = slots[usize::from(place)];
                }
                find_boxes(bodies, follows_paths, &batch[..places.len()], &mut found);
                for (&place, aabb) in places.iter().zip(&found) {
                    boxes[usize::from(place)] = *aabb;
                }
            }
        });
    }
}

/// The boxes of up to [`BATCH`] bodies, in two passes, since a branch on each shape's kind would
/// often be mispredicted.
#[inline(never)]
fn find_boxes<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    follows_paths: bool,
    slots: &[u32],
    boxes: &mut [Aabb<D>],
) {
    debug_assert!(slots.len() <= BATCH && slots.len() <= boxes.len());
    let records = bodies.store().records();
    let has_path = path_flag(follows_paths);

    // First pass: take every body for a ball, and list those for which that was wrong.
    let mut others = [0_u8; BATCH];
    let mut len = 0;
    for (index, (&slot, aabb)) in slots.iter().zip(boxes.iter_mut()).enumerate() {
        let record = &records[slot as usize];
        debug_assert!(record.flags.is_mover());
        *aabb = S::ball_bounds(record.pose.origin(), record.radius);
        // Write always, advance by a bool. `% BATCH` changes nothing, but spares a bounds check.
        others[len % BATCH] = index as u8;
        len += usize::from(record.radius.is_sign_negative() | record.flags.intersects(has_path));
    }

    // Second pass: those others, whose corners lie behind a pointer and are fetched ahead.
    let others = &others[..len];
    let fetch = |&index: &u8| records[slots[usize::from(index)] as usize].shape.prefetch();
    others.iter().take(LOOKAHEAD).for_each(fetch);
    for (number, &index) in others.iter().enumerate() {
        if let Some(ahead) = others.get(number + LOOKAHEAD) {
            fetch(ahead);
        }
        let slot = slots[usize::from(index)];
        let record = &records[slot as usize];
        let aabb = &mut boxes[usize::from(index)];
        if record.flags.intersects(has_path) {
            *aabb = path_box(bodies, slot);
        } else {
            *aabb = record.shape.broad_bounds(&record.pose);
        }
    }
}

/// The flag of a body whose path is followed, or else no flag, so that a loop tests both at once.
#[inline(always)]
pub(super) fn path_flag(follows_paths: bool) -> Flags {
    if follows_paths {
        Flags::HAS_PATH
    } else {
        Flags::empty()
    }
}

/// The box around a body's whole motion since the last frame.
#[inline(never)]
pub(super) fn path_box<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    slot: u32,
) -> Aabb<D> {
    let (shape, end) = bodies.store().record(slot).posed();
    let start = bodies.start_pose(slot);
    if start.turn_to(end) > 0.0 {
        let reach = reach_of(shape);
        return S::ball_bounds(start.origin(), reach).union(&S::ball_bounds(end.origin(), reach));
    }
    shape.bounds_at(end).union(&shape.bounds_at(&start))
}

/// A distance from its origin that `shape` stays within, however it turns.
pub(super) fn reach_of<S: Dimension<D>, const D: usize>(shape: &S) -> f32 {
    let bounds = shape.bounds_at(&S::Vector::default().into());
    let furthest = S::vector(std::array::from_fn(|axis| {
        bounds.upper()[axis].max(-bounds.lower()[axis])
    }));
    (furthest.wide_dot(furthest).sqrt() as f32)
        .next_up()
        .min(f32::MAX)
}
