//! The world as it is or as it was, and the queries for what lies in a region or near a point.
//!
//! The trees hand over bodies in an order that depends on how they were built, so every answer is
//! sorted, or is the least by time and then id.

use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use jostle_boxes::BoxTree;
use jostle_narrow::closest_at;
use jostle_runtime::prefetch_line;
use smallvec::SmallVec;

use super::cast::FAR;
use super::overlay::Overlay;
use super::{Filter, Nearby};
use crate::bodies::{Ball, Bodies, BodyRef, Flags};
use crate::coordinates::{Located, Region, closest, meet, nearest_image};
use crate::dimension::{PointOps, PoseOps, VectorOps, WideOps};
use crate::rules::Rules;
use crate::{BodyId, Closest, Dimension, Error, Placement, ShapeError};

const FETCHED_TOGETHER: usize = 8;
/// Far more than the rounding of a squared distance between two balls, as a share of it.
const BALL_ROUNDING: f64 = 1e-5;
/// A limit on time or distance that ends a search.
pub(super) const STOP: f32 = -1.0;

/// The bodies that a query sees.
pub(crate) struct View<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub(super) bodies: &'a Bodies<S, D, P>,
    pub(super) rules: &'a Rules,
    /// Bodies as they were, which stand in for the present ones in their slots.
    pub(super) past: Option<&'a Overlay<S, D, P>>,
    pub(super) filter: Filter<'a>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> View<'a, S, D, P> {
    /// The present bodies that `filter` accepts.
    #[inline]
    pub(crate) fn new(bodies: &'a Bodies<S, D, P>, rules: &'a Rules, filter: Filter<'a>) -> Self {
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
    pub(super) fn explore(
        &self,
        mut limit: f32,
        search: impl Fn(&BoxTree<D>, f32, &mut dyn FnMut(u32) -> f32),
        is_near: impl Fn(&Ball<P::Point>) -> bool,
        mut visit: impl FnMut(BodyId, &Located<'_, S>, &mut f32),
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
                let is_replaced = self.past.is_some_and(|past| past.replaces(slot));
                if !is_replaced
                    && is_near(&store.balls()[slot as usize])
                    && self.filter.accepts_slot(store, slot)
                {
                    visit(store.id_at(slot), &store.located(slot), &mut limit);
                }
                limit
            });
        }
        if let Some(past) = self.past.filter(|_| limit >= 0.0) {
            search(&past.tree, limit, &mut |index| {
                if let Some(body) = past.body(index as usize, store)
                    && self.filter.accepts(body.id, body.flags, body.details)
                {
                    visit(
                        body.id,
                        &Located::new(body.shape, &body.pose.single(), body.pose.position()),
                        &mut limit,
                    );
                }
                limit
            });
        }
    }

    /// Calls `visit` with each body that meets a shape, in no order, until it breaks.
    #[inline]
    fn for_each_meeting(
        &self,
        shape: &S,
        pose: P,
        mut visit: impl FnMut(BodyId) -> ControlFlow<()>,
    ) {
        if !pose.is_finite() {
            return;
        }
        let store = self.bodies.store();
        let turned = pose.single();
        let probe = Located::new(shape, &turned, pose.position());
        // In a charted world it is relative to the position.
        let bounds = shape.bounds_at(&if store.is_charted() {
            turned.placed_at(S::Vector::default())
        } else {
            turned
        });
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
                let mut fetch = |item: u32| {
                    store.prefetch(item);
                    prefetch_line(store.balls(), item as usize);
                    waiting.push(item);
                    if waiting.len() < FETCHED_TOGETHER {
                        ControlFlow::Continue(())
                    } else {
                        offer_all(&mut waiting)
                    }
                };
                let wanted = self.filter.wanted();
                let flow = if store.is_charted() {
                    store.chart().meeting(
                        tree,
                        (probe.position, Region::of(&bounds)),
                        wanted,
                        &mut fetch,
                    )
                } else {
                    tree.try_meeting(&bounds, wanted, &mut fetch)
                };
                if flow.is_continue() {
                    let _ = offer_all(&mut waiting);
                }
            },
            |ball| {
                let way = store.period().way(pose.position(), ball.center);
                let squared = way.wide_dot(way);
                squared
                    <= (f64::from(probe.reach) + f64::from(ball.radius())).powi(2)
                        * (1.0 + BALL_ROUNDING)
                    || squared.is_infinite()
            },
            #[inline(always)]
            |id, body, limit| {
                let meets = if store.is_charted() {
                    meet::<S, D, P>(store.period(), [&probe, body], least_relation)
                } else {
                    S::relate((shape, &turned), (body.shape, body.turned)) >= least_relation
                };
                if meets && visit(id).is_break() {
                    *limit = STOP;
                }
            },
        );
    }

    /// Replaces `found` with the bodies that meet a shape.
    pub(crate) fn list_meeting(&self, shape: &S, pose: P, found: &mut Vec<BodyId>) {
        found.clear();
        self.for_each_meeting(shape, pose, |id| {
            found.push(id);
            ControlFlow::Continue(())
        });
        found.sort_unstable();
    }

    pub(crate) fn meeting(&self, shape: &S, pose: P) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.list_meeting(shape, pose, &mut found);
        found
    }

    pub(crate) fn any_meeting(&self, shape: &S, pose: P) -> bool {
        let mut any = false;
        self.for_each_meeting(shape, pose, |_| {
            any = true;
            ControlFlow::Break(())
        });
        any
    }

    pub(crate) fn nearest(&self, point: P::Point, count: usize) -> Vec<Nearby<P::Point>> {
        if count == 0 || !point.is_finite_point() {
            return Vec::new();
        }
        let store = self.bodies.store();
        let wanted = self.filter.wanted();
        let shape = S::default();
        let turned = P::from(point).single();
        let probe = Located::new(&shape, &turned, point);
        let way_to = |body: &Located<'_, S>| {
            if store.is_charted() {
                let (distance, nearest, _) =
                    nearest_image::<S, D, P>(store.period(), [&probe, body])?;
                return Some((distance, nearest));
            }
            let closest = S::distance((&shape, &turned), (body.shape, body.turned))?;
            Some((
                closest.distance(),
                P::Point::from_single(closest.points()[1]),
            ))
        };
        // A max-heap of the nearest so far, by distance and then id, each with its index into `points`.
        // The bits of a distance, which is never negative, sort as it does.
        let mut best = BinaryHeap::new();
        let mut points = Vec::new();
        self.explore(
            f32::INFINITY,
            |tree, limit, offer| {
                if store.is_charted() {
                    store
                        .chart()
                        .nearest(tree, probe.position, wanted, limit, offer);
                } else {
                    tree.nearest(&shape.bounds_at(&turned), wanted, limit, offer);
                }
            },
            |_| true,
            |id, body, limit| {
                let Some((distance, nearest)) = way_to(body) else {
                    return;
                };
                let distance = if P::IS_WIDE && f64::from(distance) > FAR {
                    (nearest.to_wide() - probe.position).length()
                } else {
                    distance.into()
                };
                if distance as f32 > *limit {
                    return;
                }
                best.push((distance.to_bits(), id, points.len()));
                points.push(if distance > 0.0 { nearest } else { point });
                if best.len() > count {
                    best.pop();
                }
                if let Some(&(farthest, ..)) = best.peek().filter(|_| best.len() == count) {
                    *limit = f64::from_bits(farthest) as f32;
                }
            },
        );
        let nearby = |(distance, id, index): (u64, BodyId, usize)| Nearby {
            id,
            distance: f64::from_bits(distance) as f32,
            point: points[index],
        };
        best.into_sorted_vec().into_iter().map(nearby).collect()
    }

    pub(crate) fn distance(&self, a: BodyId, b: BodyId) -> Result<Closest<P::Point>, Error> {
        let store = self.bodies.store();
        let bodies = [self.body(a)?, self.body(b)?];
        let turned = bodies.each_ref().map(|body| body.pose.single());
        let way = if store.is_charted() {
            let [a, b] = [0, 1].map(|side| {
                Located::new(
                    bodies[side].shape,
                    &turned[side],
                    bodies[side].pose.position(),
                )
            });
            closest::<S, D, P>(store.period(), [&a, &b])
        } else {
            S::distance((bodies[0].shape, &turned[0]), (bodies[1].shape, &turned[1]))
                .map(|way| closest_at(way.distance(), way.points().map(P::Point::from_single)))
        };
        Ok(way.ok_or(ShapeError::Empty)?)
    }

    /// The body in a slot, whatever the filter says.
    #[inline(always)]
    pub(super) fn body_in(&self, slot: u32) -> Option<BodyRef<'a, S, P>> {
        let store = self.bodies.store();
        match self.past.filter(|past| past.replaces(slot)) {
            Some(past) => past.body(past.rewound.index_of(slot), store),
            None => store.body_in(slot),
        }
    }

    pub(super) fn body(&self, id: BodyId) -> Result<BodyRef<'a, S, P>, Error> {
        let in_its_slot =
            (id.index() < self.bodies.store().slot_count()).then(|| self.body_in(id.slot));
        in_its_slot
            .flatten()
            .filter(|body| body.id == id)
            .ok_or(Error::StaleId(id))
    }

    /// The id and the position of a slot's body, if it is active and the filter accepts it.
    #[inline(always)]
    pub(super) fn accepted(&self, slot: u32) -> Option<(BodyId, P::Point)> {
        let body = self.body_in(slot)?;
        let is_accepted = body.flags.contains(Flags::ACTIVE)
            && self.filter.accepts(body.id, body.flags, body.details);
        is_accepted.then(|| (body.id, body.pose.position()))
    }
}
