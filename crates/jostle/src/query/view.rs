//! The queries themselves, on the world as it is or as it was.
//!
//! The trees hand over bodies in an order that depends on how they were built, so every answer is
//! sorted, or is the least by time and then id.

use std::collections::BinaryHeap;

use jostle_geometry::tree::BoxTree;

use super::{BodyHit, Filter, Nearby};
use crate::dimension::{Dimension, PoseOps, Posed, VectorOps};
use crate::history::Overlay;
use crate::{BodyId, WorldOf};

pub(crate) struct View<'a, S: Dimension<D>, const D: usize> {
    pub world: &'a WorldOf<S, D>,
    /// Bodies as they were, which stand in for the present ones in their slots.
    pub past: Option<&'a Overlay<S, D>>,
    pub filter: Filter<'a>,
}

/// A shape on its way: `t * motion` for `t` up to `max_t`.
pub(crate) struct Cast<'a, S: crate::Geometry> {
    pub from: Posed<'a, S>,
    pub motion: S::Vector,
    pub max_t: f32,
}

/// A visitor's answer that ends a search.
const STOP: f32 = -1.0;

impl<S: Dimension<D>, const D: usize> View<'_, S, D> {
    /// Has `search` go through each tree, and calls `visit` with the wanted bodies that it offers.
    /// `visit` may lower the limit on time or distance, which `search` is given and told of.
    #[inline]
    fn explore(
        &self,
        mut limit: f32,
        search: impl Fn(&BoxTree<D>, f32, &mut dyn FnMut(u32) -> f32),
        mut visit: impl FnMut(BodyId, Posed<'_, S>, &mut f32),
    ) {
        let store = &self.world.store;
        let simd = self.world.rules.simd;
        let indexes = &self.world.indexes;
        for tree in indexes
            .trees_for(&self.filter, store, simd)
            .into_iter()
            .flatten()
        {
            if tree.is_unused() || limit < 0.0 {
                continue;
            }
            search(tree, limit, &mut |slot| {
                let id = store.id_at(slot);
                let record = &store.records[slot as usize];
                if self.past.is_none_or(|past| past.find(slot).is_none())
                    && self
                        .filter
                        .accepts(id, record.flags, &store.details[id.index()])
                {
                    visit(id, record.posed(), &mut limit);
                }
                limit
            });
        }
        if let Some(past) = self.past.filter(|_| limit >= 0.0) {
            search(&past.tree, limit, &mut |index| {
                if let (id, Some(body)) = &past.slots[index as usize]
                    && self.filter.accepts(*id, body.flags, &body.details)
                {
                    visit(*id, (&body.shape, &body.pose), &mut limit);
                }
                limit
            });
        }
    }

    pub(crate) fn meeting(&self, probe: Posed<'_, S>) -> Vec<BodyId> {
        let mut found = Vec::new();
        if probe.1.all_finite() {
            let region = probe.0.bounds_at(probe.1);
            let rules = &self.world.rules;

            self.explore(
                0.0,
                |tree, _, offer| tree.meeting(&region, |item| _ = offer(item)),
                |id, body, _| {
                    found.extend((S::relate(probe, body) >= rules.least_relation()).then_some(id))
                },
            );
        }
        found.sort_unstable();
        found
    }

    pub(crate) fn nearest(&self, point: S::Vector, count: usize) -> Vec<Nearby<S::Vector>> {
        if count == 0 || !point.all_finite() {
            return Vec::new();
        }
        let probe = (&S::default(), &S::Pose::from(point));
        let region = probe.0.bounds_at(probe.1);
        // The bits of a distance sort as it does. The heap holds indices into `points`.
        let mut best = BinaryHeap::new();
        let mut points = Vec::new();
        self.explore(
            f32::INFINITY,
            |tree, limit, offer| tree.nearest(&region, limit, offer),
            |id, body, limit| {
                let Some(closest) = S::distance(probe, body).filter(|c| c.distance() <= *limit)
                else {
                    return;
                };
                best.push((closest.distance().to_bits(), id, points.len()));
                points.push(if closest.distance() > 0.0 {
                    closest.points()[1]
                } else {
                    point
                });
                if best.len() > count {
                    best.pop();
                }
                if let Some(&(farthest, ..)) = best.peek().filter(|_| best.len() == count) {
                    *limit = f32::from_bits(farthest);
                }
            },
        );
        let nearby = |(distance, id, index): (u32, BodyId, usize)| Nearby {
            id,
            distance: f32::from_bits(distance),
            point: points[index],
        };
        best.into_sorted_vec().into_iter().map(nearby).collect()
    }

    #[inline]
    fn for_each_hit(
        &self,
        cast: &Cast<'_, S>,
        mut visit: impl FnMut(BodyHit<S::Vector>, &mut f32),
    ) {
        if !(cast.from.1.all_finite() && cast.motion.all_finite() && cast.max_t >= 0.0) {
            return;
        }
        let start = cast.from.0.bounds_at(cast.from.1);
        let motion = S::coordinates(cast.motion);
        self.explore(
            cast.max_t,
            |tree, limit, offer| tree.cast(&start, motion, limit, offer),
            // Each body gets the whole of `max_t`, so that its hit does not depend on who came before.
            |id, body, limit| {
                if let Some(hit) = S::cast(
                    self.filter.counting,
                    cast.from,
                    cast.motion,
                    cast.max_t,
                    body,
                ) {
                    visit(BodyHit { id, hit }, limit);
                }
            },
        );
    }

    #[inline]
    pub(crate) fn first_hit(&self, cast: &Cast<'_, S>) -> Option<BodyHit<S::Vector>> {
        let mut first: Option<BodyHit<S::Vector>> = None;
        self.for_each_hit(cast, |hit, limit| {
            if first.is_none_or(|first| hit.rank() < first.rank()) {
                first = Some(hit);
                *limit = hit.t();
            }
        });
        first
    }

    pub(crate) fn any_hit(&self, cast: &Cast<'_, S>) -> bool {
        let mut any = false;
        self.for_each_hit(cast, |_, limit| (any, *limit) = (true, STOP));
        any
    }

    pub(crate) fn all_hits(&self, cast: &Cast<'_, S>) -> Vec<BodyHit<S::Vector>> {
        let mut hits = Vec::new();
        self.for_each_hit(cast, |hit, _| hits.push(hit));
        hits.sort_unstable_by_key(BodyHit::rank);
        hits
    }
}

/// Calls `ask` with a ray as a point on its way.
#[inline]
pub(crate) fn as_cast<S: crate::Geometry, R>(
    ray: crate::Ray<S::Vector>,
    max_t: f32,
    ask: impl FnOnce(&Cast<'_, S>) -> R,
) -> R {
    ask(&Cast {
        from: (&S::default(), &ray.origin().into()),
        motion: ray.direction(),
        max_t,
    })
}

impl<'a, S: crate::Geometry> Cast<'a, S> {
    pub(crate) fn sweep(shape: &'a S, pose: &'a S::Pose, motion: S::Vector) -> Self {
        Self {
            from: (shape, pose),
            motion,
            max_t: 1.0,
        }
    }
}
