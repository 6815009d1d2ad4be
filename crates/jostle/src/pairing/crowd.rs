//! The pairs of boxes among some movers, by the broad phase.

use std::sync::atomic::{AtomicBool, Ordering};

use jostle_broad::balls::{
    BallSearch, Balls, Numbers, Question, Settings, largest_if_valid, new_search,
};
use jostle_broad::update_within;
use jostle_runtime::{Buffer, for_each, grown, retained, worth_threads};

use super::bounds::{BATCH, Span};
use super::ghosts::add_ghosts;
use super::job::{Job, Stop};
use super::sorter::PairSorter;
use crate::coordinates::District;
use crate::dimension::PointOps;
use crate::{Aabb, BroadPhase, Dimension, Placement};

const BODIES_A_TASK: usize = 8 * BATCH;
const PAIRS_A_TASK: usize = 32 * BATCH;
/// Fewer spheres than this do not pay for the choice of a search.
const FEWEST_SPHERES: usize = 1024;
/// Spheres are paired up to this share of the largest radius apart. Exact touches, of which a lattice is
/// full, then need no exact arithmetic here.
const SPHERE_GAP: f64 = 1e-4;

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

/// In space, half of the boxes of spheres that meet have spheres that do not. So spheres that lie evenly go
/// through the search of `Particles`. In the plane the sweep is quicker all the same.
struct Spheres<const D: usize> {
    search: Box<dyn BallSearch<D>>,
    centers: Vec<f32>,
    radii: Vec<f32>,
    pairs: Buffer<[u32; 2]>,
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

impl<const D: usize> Spheres<D> {
    fn new() -> Self {
        Self {
            search: new_search(),
            centers: Vec::new(),
            radii: Vec::new(),
            pairs: Buffer::default(),
        }
    }

    /// Finds the pairs if the bodies are all spheres and lie evenly, and says whether they do.
    fn update<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        slots: &[u32],
        limit: usize,
    ) -> Result<bool, Stop> {
        let store = job.bounds.bodies.store();
        let centers = grown(&mut self.centers, D * slots.len());
        let radii = grown(&mut self.radii, slots.len());
        let are_balls = AtomicBool::new(true);
        let columns = centers
            .as_chunks_mut::<D>()
            .0
            .chunks_mut(BODIES_A_TASK)
            .zip(radii.chunks_mut(BODIES_A_TASK));
        for_each(
            worth_threads(slots.len() / 2),
            columns.zip(slots.chunks(BODIES_A_TASK)),
            |((centers, radii), slots)| {
                let district = &mut District::default();
                let mut all = are_balls.load(Ordering::Relaxed);
                for ((center, radius), &slot) in centers.iter_mut().zip(radii).zip(slots) {
                    let ball = &store.balls()[slot as usize];
                    all &= !ball.has_own_box();
                    if !all {
                        return are_balls.store(false, Ordering::Relaxed);
                    }
                    let (at, reach) = if P::IS_WIDE {
                        store
                            .chart()
                            .ball_of::<S, D, P>(ball.center, ball.radius(), district)
                    } else {
                        (S::coordinates(ball.center.to_single()), ball.radius())
                    };
                    *center = at;
                    *radius = reach.min(f32::MAX);
                }
            },
        );
        if !are_balls.into_inner() {
            return Ok(false);
        }
        let radii = Numbers::Single(radii);
        let Ok(largest_radius) = largest_if_valid(job.rules.simd, radii) else {
            unreachable!("the radii are those of shapes");
        };
        let question = Question {
            first: Balls {
                coordinates: Numbers::Single(centers),
                radii: Some(radii),
                largest_radius,
            },
            second: None,
            gap: f64::from(job.bounds.margin) + SPHERE_GAP * largest_radius,
            space: store.chart().window().space(),
        };
        let meets_one_image = !store.period().wraps()
            || 2.0 * largest_radius + question.gap < store.chart().window().direct_reach().into();
        if !(meets_one_image && self.search.is_even(&question)) {
            return Ok(false);
        }
        let settings = Settings {
            simd: job.rules.simd,
            pair_limit: limit,
        };
        let found = self.search.find_pairs(&question, settings, &mut self.pairs);
        found.map(|()| true).map_err(|_| Stop::PastLimit)
    }
}
