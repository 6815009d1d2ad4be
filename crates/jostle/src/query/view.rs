//! The queries themselves, on the world as it is or as it was.
//!
//! The trees hand over bodies in an order that depends on how they were built, so every answer is
//! sorted, or is the least by time and then id.

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use jostle_boxes::BoxTree;
use jostle_runtime::{for_each, prefetch_line, worth_threads};
use smallvec::SmallVec;

use super::cast::{Cast, as_cast};
use super::overlay::Overlay;
use super::{BodyHit, Filter, Nearby};
use crate::bodies::{Ball, Bodies};
use crate::dimension::{PoseOps, Posed, VectorOps};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Ray};

const FETCHED_TOGETHER: usize = 8;
const RAYS_A_TASK: usize = 64;
/// A ray takes about as long as this many bodies in the broad phase.
const COST_OF_A_RAY: usize = 16;
/// Far more than the rounding of a squared distance between two balls, as a share of it.
const BALL_ROUNDING: f64 = 1e-5;
/// A limit on time or distance that ends a search.
const STOP: f32 = -1.0;

/// The bodies that a query sees.
pub(crate) struct View<'a, S: Dimension<D>, const D: usize> {
    pub(super) bodies: &'a Bodies<S, D>,
    pub(super) rules: &'a Rules,
    /// Bodies as they were, which stand in for the present ones in their slots.
    pub(super) past: Option<&'a Overlay<S, D>>,
    pub(super) filter: Filter<'a>,
}

impl<'a, S: Dimension<D>, const D: usize> View<'a, S, D> {
    /// The present bodies that `filter` accepts.
    #[inline]
    pub(crate) fn new(bodies: &'a Bodies<S, D>, rules: &'a Rules, filter: Filter<'a>) -> Self {
        Self {
            bodies,
            rules,
            past: None,
            filter,
        }
    }

    /// Has `search` go through each tree, and calls `visit` with the wanted bodies that it offers.
    ///
    /// `limit` is the greatest time or distance that is still of interest. `visit` may lower it, and
    /// each offer returns it to `search`, which can then skip what lies further off. A present body
    /// whose ball `is_near` rules out is passed over unseen.
    #[inline]
    fn explore(
        &self,
        mut limit: f32,
        search: impl Fn(&BoxTree<D>, f32, &mut dyn FnMut(u32) -> f32),
        is_near: impl Fn(&Ball<S::Vector>) -> bool,
        mut visit: impl FnMut(BodyId, Posed<'_, S>, &mut f32),
    ) {
        let store = self.bodies.store();
        for tree in self
            .bodies
            .trees_for(self.filter.wanted())
            .into_iter()
            .flatten()
        {
            if tree.is_empty() || limit < 0.0 {
                continue;
            }
            search(tree, limit, &mut |slot| {
                let is_replaced = self.past.is_some_and(|past| past.find(slot).is_some());
                if !is_replaced
                    && is_near(&store.balls()[slot as usize])
                    && self.filter.accepts_slot(store, slot)
                {
                    let record = store.record(slot);
                    visit(record.id_in(slot), record.posed(), &mut limit);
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

    /// Calls `visit` with each body that meets `probe`, in no order, until it breaks.
    #[inline]
    fn for_each_meeting(
        &self,
        probe: Posed<'_, S>,
        mut visit: impl FnMut(BodyId) -> ControlFlow<()>,
    ) {
        if !probe.1.all_finite() {
            return;
        }
        let region = probe.0.bounds_at(probe.1);
        let reach = probe.0.reach();
        let least_relation = self.rules.least_relation();
        self.explore(
            0.0,
            |tree, _, offer| {
                // A few are fetched together, and so waited for once.
                let mut waiting = SmallVec::new();
                let mut offer_all = |waiting: &mut SmallVec<[u32; FETCHED_TOGETHER]>| {
                    let has_stopped = waiting.iter().any(|&item| offer(item) == STOP);
                    waiting.clear();
                    if has_stopped {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                };
                let flow = tree.try_meeting(&region, self.filter.wanted(), &mut |item| {
                    self.bodies.store().prefetch(item);
                    prefetch_line(self.bodies.store().balls(), item as usize);
                    waiting.push(item);
                    if waiting.len() < FETCHED_TOGETHER {
                        ControlFlow::Continue(())
                    } else {
                        offer_all(&mut waiting)
                    }
                });
                if flow.is_continue() {
                    let _ = offer_all(&mut waiting);
                }
            },
            |ball| {
                let way = ball.center - probe.1.origin();
                let squared = way.wide_dot(way);
                squared <= (reach + f64::from(ball.radius())).powi(2) * (1.0 + BALL_ROUNDING)
                    || squared.is_infinite()
            },
            |id, body, limit| {
                if S::relate(probe, body) >= least_relation && visit(id).is_break() {
                    *limit = STOP;
                }
            },
        );
    }

    /// Replaces `found` with the bodies that meet `probe`.
    pub(crate) fn list_meeting(&self, probe: Posed<'_, S>, found: &mut Vec<BodyId>) {
        found.clear();
        self.for_each_meeting(probe, |id| {
            found.push(id);
            ControlFlow::Continue(())
        });
        found.sort_unstable();
    }

    pub(crate) fn meeting(&self, probe: Posed<'_, S>) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.list_meeting(probe, &mut found);
        found
    }

    pub(crate) fn any_meeting(&self, probe: Posed<'_, S>) -> bool {
        let mut any = false;
        self.for_each_meeting(probe, |_| {
            any = true;
            ControlFlow::Break(())
        });
        any
    }

    pub(crate) fn nearest(&self, point: S::Vector, count: usize) -> Vec<Nearby<S::Vector>> {
        if count == 0 || !point.all_finite() {
            return Vec::new();
        }
        let probe = (&S::default(), &S::Pose::from(point));
        let region = probe.0.bounds_at(probe.1);
        // A max-heap of the nearest so far, by distance and then id, each with its index into `points`.
        // The bits of a distance, which is never negative, sort as it does.
        let mut best = BinaryHeap::new();
        let mut points = Vec::new();
        self.explore(
            f32::INFINITY,
            |tree, limit, offer| tree.nearest(&region, self.filter.wanted(), limit, offer),
            |_| true,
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
            |tree, limit, offer| tree.cast(&start, motion, self.filter.wanted(), limit, offer),
            |_| true,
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

    /// Replaces `hits` with the first hit of each ray.
    pub(crate) fn first_hits(
        &self,
        rays: &[Ray<S::Vector>],
        max_t: f32,
        hits: &mut Vec<Option<BodyHit<S::Vector>>>,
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

    pub(crate) fn any_hit(&self, cast: &Cast<'_, S>) -> bool {
        let mut any = false;
        self.for_each_hit(cast, |_, limit| {
            any = true;
            *limit = STOP;
        });
        any
    }

    pub(crate) fn all_hits(&self, cast: &Cast<'_, S>) -> Vec<BodyHit<S::Vector>> {
        let mut hits = Vec::new();
        self.for_each_hit(cast, |hit, _| hits.push(hit));
        hits.sort_unstable_by_key(BodyHit::rank);
        hits
    }
}
