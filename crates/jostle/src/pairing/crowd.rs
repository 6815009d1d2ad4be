//! The pairs of boxes among some movers, by the broad phase.

use jostle_broad::update_within;
use jostle_runtime::{for_each, retained, worth_threads};

use super::bounds::{BATCH, BODIES_A_TASK, Span};
use super::ghosts::add_ghosts;
use super::job::{Job, Stop};
use super::sorter::PairSorter;
use super::spheres::Spheres;
use crate::{Aabb, BroadPhase, Dimension, Placement};

const PAIRS_A_TASK: usize = 32 * BATCH;
/// Fewer spheres than this do not pay for the choice of a search.
const FEWEST_SPHERES: usize = 1024;

#[derive(Default)]
pub(super) struct Crowd<const D: usize> {
    broad: Option<BroadPhase<D>>,
    /// Those of the bodies, and then their ghosts, of which each has the index of its body in `owners`.
    boxes: Vec<Aabb<D>>,
    owners: Vec<u32>,
    spheres: Option<Spheres<D>>,
    /// Whether the last pairs are those of `spheres`.
    took_spheres: bool,
}

impl<const D: usize> Crowd<D> {
    /// Finds the pairs among the bodies in `slots`, if they are at most `limit`.
    pub(super) fn update<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        limit: usize,
    ) -> Result<(), Stop> {
        self.owners.clear();
        self.took_spheres = D == 3
            && span == Span::End
            && job.rules.is_automatic
            && slots.len() >= FEWEST_SPHERES
            && self
                .spheres
                .get_or_insert_with(Spheres::new)
                .update(job, slots, limit)?;
        if self.took_spheres {
            return Ok(());
        }
        self.boxes.resize(slots.len(), Aabb::default());
        let tasks = self
            .boxes
            .chunks_mut(BODIES_A_TASK)
            .zip(slots.chunks(BODIES_A_TASK));
        for_each(worth_threads(slots.len() / 2), tasks, |(boxes, slots)| {
            for (boxes, slots) in boxes.chunks_mut(BATCH).zip(slots.chunks(BATCH)) {
                job.bounds
                    .find_boxes(span, 0.5 * job.bounds.margin, slots, boxes);
            }
        });
        let chart = job.bounds.bodies.store().chart();
        if chart.window().wraps() {
            add_ghosts(chart, &mut self.boxes, &mut self.owners);
        }
        let broad = self.broad.get_or_insert_with(|| job.broad.clone());
        let is_within = update_within(broad, &self.boxes, limit).map_err(Stop::Invalid)?;
        is_within.then_some(()).ok_or(Stop::PastLimit)
    }

    /// Those of the last update, as indices into its slots, or past those of ghosts.
    pub(super) fn pairs(&self) -> &[[u32; 2]] {
        match (&self.spheres, &self.broad) {
            (Some(spheres), _) if self.took_spheres => &spheres.pairs,
            (_, Some(broad)) => broad.pairs(),
            _ => &[],
        }
    }

    /// Hands the sorter those of its pairs that may meet. Layers are looked at only if they can `differ`.
    pub(super) fn hand_over<S: Dimension<D>, P: Placement<S>>(
        &self,
        job: &Job<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        layers_differ: bool,
        sorter: &mut PairSorter,
    ) {
        let store = job.bounds.bodies.store();
        let pairs = self.pairs();
        // Mostly the slots count up, and need not be looked up all over memory.
        let first = slots.first().copied().unwrap_or(0);
        let count_up = (first..)
            .zip(slots)
            .fold(true, |all, (expected, &slot)| all & (slot == expected));
        sorter.add(
            worth_threads(pairs.len()),
            pairs.chunks(PAIRS_A_TASK),
            |pairs, buckets| {
                let mut room = [[0; 2]; BATCH];
                for pairs in pairs.chunks(BATCH) {
                    let mut batch = &mut room[..pairs.len()];
                    batch.copy_from_slice(pairs);
                    if !self.owners.is_empty() {
                        batch = self.without_ghosts(batch, slots.len() as u32);
                    }
                    let indices = batch.as_flattened_mut().iter_mut();
                    if count_up {
                        indices.for_each(|index| *index += first);
                    } else {
                        indices.for_each(|index| *index = slots[*index as usize]);
                    }
                    if layers_differ {
                        batch = retained(batch, |&[a, b]| store.layers(a).meets(store.layers(b)));
                    }
                    job.sift(span, batch)
                        .iter()
                        .for_each(|&pair| buckets.push(pair));
                }
            },
        );
    }

    /// The same pairs with its body in place of each ghost, whose indices begin at `count`. None meets itself.
    #[inline]
    fn without_ghosts<'p>(&self, pairs: &'p mut [[u32; 2]], count: u32) -> &'p mut [[u32; 2]] {
        let indices = pairs.as_flattened_mut();
        if indices.iter().fold(0, |most, &index| index.max(most)) < count {
            return pairs;
        }
        for index in indices.iter_mut().filter(|index| **index >= count) {
            *index = self.owners[(*index - count) as usize];
        }
        retained(pairs, |&[a, b]| a != b)
    }
}
