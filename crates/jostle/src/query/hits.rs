//! The queries for what a ray or a moving shape hits.

use std::cell::Cell;

use jostle_narrow::hit_moved_to;
use jostle_runtime::{for_each, worth_threads};

use super::BodyHit;
use super::cast::{Cast, as_cast};
use super::view::{STOP, View};
use crate::coordinates::{Located, MOST_PERIODS, Sweep, cast_at_image};
use crate::dimension::{PointOps, VectorOps};
use crate::{Dimension, Geometry, Placement, Ray};

const RAYS_A_TASK: usize = 64;
/// A ray takes about as long as this many bodies in the broad phase.
const COST_OF_A_RAY: usize = 16;

/// Takes a hit, and may lower the limit on time.
type Visit<'a, S, P> =
    dyn FnMut(BodyHit<<S as Geometry>::Vector, <P as Placement<S>>::Point>, &mut f32) + 'a;

impl<S: Dimension<D>, const D: usize, P: Placement<S>> View<'_, S, D, P> {
    #[inline]
    fn for_each_hit(
        &self,
        cast: &Cast<'_, S, P>,
        mut visit: impl FnMut(BodyHit<S::Vector, P::Point>, &mut f32),
    ) {
        let motion = P::Point::default().way_to(cast.motion);
        if !(cast.pose.is_finite() && motion.all_finite() && cast.max_t >= 0.0) {
            return;
        }
        if self.bodies.store().is_charted() {
            return self.for_each_hit_on_chart(cast, &mut visit);
        }
        let from = (cast.shape, &cast.pose.single());
        let start = from.0.bounds_at(from.1);
        self.explore(
            cast.max_t,
            |tree, limit, offer| {
                tree.cast(
                    &start,
                    S::coordinates(motion),
                    self.filter.wanted(),
                    limit,
                    offer,
                )
            },
            |_| true,
            // Each body gets the whole of `max_t`, so that its hit does not depend on who came before.
            |id, body, limit| {
                if let Some(hit) = S::cast(
                    self.filter.counting,
                    from,
                    motion,
                    cast.max_t,
                    (body.shape, body.turned),
                ) {
                    let hit = hit_moved_to(hit, hit.t(), P::Point::from_single(hit.point()));
                    visit(BodyHit { id, hit }, limit);
                }
            },
        );
    }

    /// A body may come several times, with the hits of its images.
    #[inline(never)]
    fn for_each_hit_on_chart(&self, cast: &Cast<'_, S, P>, visit: &mut Visit<'_, S, P>) {
        let store = self.bodies.store();
        let period = store.period();
        let turned = cast.pose.single();
        let probe = Located::new(cast.shape, &turned, cast.pose.position());
        let motion = cast.motion.to_wide();
        let max_t = cast
            .max_t
            .min((MOST_PERIODS / period.periods_in(motion)) as f32);
        let sweep = Sweep {
            position: probe.position,
            region: probe.region(),
            motion,
            limit: max_t.into(),
        };
        let passed = Cell::new(sweep.region);
        self.explore(
            max_t,
            |tree, limit, offer| {
                let limit = sweep.limit.min(limit.next_up().into());
                store.chart().cast(
                    tree,
                    &Sweep { limit, ..sweep },
                    self.filter.wanted(),
                    &mut |item, leg| {
                        passed.set(*leg);
                        offer(item)
                    },
                );
            },
            |_| true,
            |id, body, limit| {
                for offset in body.images(period, probe.position, passed.get()) {
                    if let Some(hit) = cast_at_image::<S, D, P>(
                        self.filter.counting,
                        [&probe, body],
                        offset,
                        (motion, max_t),
                    ) {
                        visit(BodyHit { id, hit }, limit);
                    }
                }
            },
        );
    }

    #[inline]
    pub(crate) fn first_hit(&self, cast: &Cast<'_, S, P>) -> Option<BodyHit<S::Vector, P::Point>> {
        let mut first: Option<BodyHit<S::Vector, P::Point>> = None;
        self.for_each_hit(cast, |hit, limit| {
            if first.is_none_or(|first| cast.rank(&hit) < cast.rank(&first)) {
                first = Some(hit);
                *limit = hit.t();
            }
        });
        first
    }

    /// Replaces `hits` with the first hit of each ray.
    pub(crate) fn first_hits(
        &self,
        rays: &[Ray<P::Point>],
        max_t: f32,
        hits: &mut Vec<Option<BodyHit<S::Vector, P::Point>>>,
    ) {
        hits.resize(rays.len(), None);
        let parallel = worth_threads(rays.len() * COST_OF_A_RAY);
        let tasks = hits.chunks_mut(RAYS_A_TASK).zip(rays.chunks(RAYS_A_TASK));
        for_each(parallel, tasks, |(hits, rays)| {
            for (hit, &ray) in hits.iter_mut().zip(rays) {
                *hit = as_cast(ray, max_t, |cast| self.first_hit(cast));
            }
        });
    }

    pub(crate) fn any_hit(&self, cast: &Cast<'_, S, P>) -> bool {
        let mut any = false;
        self.for_each_hit(cast, |_, limit| {
            any = true;
            *limit = STOP;
        });
        any
    }

    pub(crate) fn all_hits(&self, cast: &Cast<'_, S, P>) -> Vec<BodyHit<S::Vector, P::Point>> {
        let has_images = self.bodies.store().is_charted();
        let keep_each_bodys_first = |hits: &mut Vec<BodyHit<S::Vector, P::Point>>| {
            hits.sort_by_key(|hit| (hit.id, cast.rank(hit)));
            hits.dedup_by_key(|hit| hit.id);
        };
        let mut hits = Vec::new();
        self.for_each_hit(cast, |hit, _| {
            // A shape that spans many periods meets very many images. So the list is thinned before it grows.
            if has_images && hits.len() == hits.capacity() {
                keep_each_bodys_first(&mut hits);
                hits.reserve(hits.len());
            }
            hits.push(hit);
        });
        if has_images {
            keep_each_bodys_first(&mut hits);
        }
        hits.sort_unstable_by_key(|hit| cast.rank(hit));
        hits
    }
}
