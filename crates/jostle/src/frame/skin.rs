//! Keeps the candidates while all bodies move slowly, as a Verlet list does.
//!
//! They are found with a margin, the *skin*, and hold until some body has drifted half of that. This changes
//! the speed of a frame and never its contacts.

use std::mem;

use jostle_runtime::{Buffer, Collector, Stamp, find_first, retained, worth_threads};

use crate::bodies::{Bodies, Store};
use crate::dimension::{PointOps, PoseOps, VectorOps};
use crate::pairing::{PairSearch, Request, SortingRoom, usual_width};
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension, Geometry, Placement};

/// A skin is made to last so many steps of the fastest body, as far as its greatest thickness allows.
const STEPS_TO_LAST: f32 = 16.0;
/// As a share of a usual body's width.
const GREATEST_THICKNESS: f32 = 0.2;
/// A skin that serves fewer frames does not pay for itself.
const FEWEST_FRAMES: u32 = 4;
/// After such a skin, so many frames go without.
const FRAMES_TO_WAIT: u32 = 64;
const FEWEST_MOVERS: usize = 256;
/// Far more than the rounding of a few lengths in `f32`, as a share of them.
const ROUNDING: f32 = 1e-4;
/// Squares of smaller lengths lose their precision.
const THINNEST: f32 = 1e-12;
const MOVERS_A_TASK: usize = 8192;
/// So many movers are looked at first, which spares a brisk scene the pass over all.
const SAMPLES: usize = 32;

#[derive(Default)]
pub(super) struct Skin<S: Geometry, P: Placement<S>> {
    /// It is zero while there are no candidates.
    thickness: f32,
    pairs: Buffer<[u32; 2]>,
    /// By place, where each mover was when they were found.
    anchors: Vec<P::Point>,
    /// The slots and the poses of those whose turns count too, since they were paired by their own boxes.
    posed_anchors: Vec<(u32, P)>,
    stamp: Stamp,
    frames_served: u32,
    frames_to_wait: u32,
    collector: Collector<[u32; 2], SortingRoom>,
}

impl<S: Geometry, P: Placement<S>> Skin<S, P> {
    /// Every frame must tell it the stamp of all but the movers' poses, before it asks for candidates.
    pub(super) fn note(&mut self, stamp: Stamp) {
        if mem::replace(&mut self.stamp, stamp) != stamp {
            self.shed();
        }
    }

    /// Sorted candidates of all bodies, if they are slow enough for a skin.
    pub(super) fn candidates<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        search: &mut PairSearch<D>,
    ) -> Result<Option<&[[u32; 2]]>, BroadError>
    where
        S: Dimension<D>,
    {
        let movers = bodies.movers();
        if !rules.is_automatic
            || rules.pair_filter.is_some()
            || movers.fast_count() > 0
            || movers.slots().len() < FEWEST_MOVERS
        {
            return Ok(None);
        }
        if self.thickness > 0.0 && self.holds(bodies) {
            self.frames_served = self.frames_served.saturating_add(1);
            return Ok(Some(&self.pairs));
        }
        self.shed();
        self.frames_to_wait = self.frames_to_wait.saturating_sub(1);
        let is_due = self.frames_to_wait == 0 && bodies.changes().are_only_moves();
        let Some(thickness) = is_due.then(|| thickness_for(bodies)).flatten() else {
            return Ok(None);
        };
        let request = Request::all(rules, thickness);
        if !search.find_within_limit(bodies, rules, broad, request)? {
            self.frames_to_wait = FRAMES_TO_WAIT;
            return Ok(None);
        }
        self.keep(bodies, rules, search, thickness);
        Ok(Some(&self.pairs))
    }

    fn shed(&mut self) {
        if self.thickness > 0.0 && self.frames_served < FEWEST_FRAMES {
            self.frames_to_wait = FRAMES_TO_WAIT;
        }
        self.thickness = 0.0;
    }

    fn keep<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        search: &PairSearch<D>,
        thickness: f32,
    ) where
        S: Dimension<D>,
    {
        let store = bodies.store();
        let balls = store.balls();
        let candidates = search.candidates();
        // Boxes also meet in their corners, which balls do not reach.
        let is_near = |&pair: &[u32; 2]| are_within(store, pair, thickness);
        self.pairs.clear();
        self.collector.collect(
            worth_threads(candidates.len()),
            candidates.buckets(),
            &mut self.pairs,
            |bucket, sorting, pairs| {
                pairs.extend_from_slice(retained(
                    candidates.sorted(rules.simd, bucket, sorting),
                    is_near,
                ));
            },
        );

        let slots = bodies.movers().slots();
        self.anchors.clear();
        self.anchors
            .extend(slots.iter().map(|&slot| balls[slot as usize].center));
        self.posed_anchors.clear();
        let boxed = slots
            .iter()
            .filter(|&&slot| balls[slot as usize].has_own_box());
        self.posed_anchors
            .extend(boxed.map(|&slot| (slot, store.pose(slot))));
        self.thickness = thickness;
        self.frames_served = 1;
    }

    fn holds<const D: usize>(&self, bodies: &Bodies<S, D, P>) -> bool
    where
        S: Dimension<D>,
    {
        let store = bodies.store();
        let slots = bodies.movers().slots();
        debug_assert_eq!(slots.len(), self.anchors.len());
        let leeway = 0.5 * self.thickness * (1.0 - ROUNDING);
        let tasks = slots
            .chunks(MOVERS_A_TASK)
            .zip(self.anchors.chunks(MOVERS_A_TASK));
        let has_left = find_first(worth_threads(slots.len() / 8), tasks, |(slots, anchors)| {
            let is_near = |(&slot, &anchor): (&u32, &P::Point)| {
                let center = store.balls()[slot as usize].center;
                let is_short = |way: S::Vector| squared_length::<S, D>(way) <= leeway * leeway;
                is_short(anchor.way_to(center)) || is_short(store.period().way(anchor, center))
            };
            (!slots.iter().zip(anchors).all(is_near)).then_some(())
        });
        let stays_near = |(slot, anchor): &(u32, P)| {
            let record = store.record(*slot);
            let swing = record.reach * anchor.single().turn_to(&record.pose) as f32;
            let way = store.period().way(anchor.position(), store.position(*slot));
            squared_length::<S, D>(way).sqrt() + swing <= leeway
        };
        has_left.is_none() && self.posed_anchors.iter().all(stays_near)
    }
}

/// That which suits the steps since the last frame, if they are short enough.
fn thickness_for<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
) -> Option<f32> {
    let slots = bodies.movers().slots();
    let store = bodies.store();
    let greatest = GREATEST_THICKNESS * usual_width(bodies, slots);
    let longest_step = |stride: usize| {
        let steps = slots.iter().step_by(stride).map(|&slot| {
            store
                .period()
                .way(bodies.path_start(slot), store.balls()[slot as usize].center)
        });
        let longest = steps
            .map(|step| step.wide_dot(step))
            .fold(0.0, f64::max)
            .sqrt() as f32;
        (2.0 * FEWEST_FRAMES as f32 * longest <= greatest).then_some(longest)
    };
    longest_step(slots.len() / SAMPLES)?;
    // Bodies that only turn have no step, and need some skin all the same.
    let thickness = (2.0 * STEPS_TO_LAST * longest_step(1)?)
        .max(greatest / STEPS_TO_LAST)
        .min(greatest);
    (THINNEST..THINNEST.recip())
        .contains(&thickness)
        .then_some(thickness)
}

/// Whether the balls of two bodies may be at most `margin` apart.
#[inline(always)]
fn are_within<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    [a, b]: [u32; 2],
    margin: f32,
) -> bool {
    let a = &store.balls()[a as usize];
    let b = &store.balls()[b as usize];
    let reach = (a.radius() + b.radius() + margin) * (1.0 + ROUNDING);
    // The last term keeps the pairs whose squares underflow.
    squared_length::<S, D>(store.period().way(a.center, b.center))
        <= reach * reach + f32::MIN_POSITIVE
}

#[inline(always)]
fn squared_length<S: Dimension<D>, const D: usize>(way: S::Vector) -> f32 {
    S::coordinates(way).iter().map(|x| x * x).sum()
}
