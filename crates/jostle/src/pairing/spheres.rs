//! The pairs among spheres that lie evenly, by the search of `Particles`.
//!
//! In space, half of the boxes of spheres that meet have spheres that do not. In the plane the sweep is quicker all the same.

use std::sync::atomic::{AtomicBool, Ordering};

use jostle_broad::balls::{
    BallSearch, Balls, Numbers, Question, Settings, largest_if_valid, new_search,
};
use jostle_runtime::{Buffer, for_each, grown, worth_threads};

use super::bounds::BODIES_A_TASK;
use super::job::{Job, Stop};
use crate::coordinates::District;
use crate::dimension::PointOps;
use crate::{Dimension, Placement};

/// Spheres are paired up to this share of the largest radius apart. Exact touches, of which a lattice is
/// full, then need no exact arithmetic here.
const SPHERE_GAP: f64 = 1e-4;

pub(super) struct Spheres<const D: usize> {
    search: Box<dyn BallSearch<D>>,
    centers: Vec<f32>,
    radii: Vec<f32>,
    pub pairs: Buffer<[u32; 2]>,
}

impl<const D: usize> Spheres<D> {
    pub(super) fn new() -> Self {
        Self {
            search: new_search(),
            centers: Vec::new(),
            radii: Vec::new(),
            pairs: Buffer::default(),
        }
    }

    /// Finds the pairs if the bodies are all spheres and lie evenly, and says whether they do.
    pub(super) fn update<S: Dimension<D>, P: Placement<S>>(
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
