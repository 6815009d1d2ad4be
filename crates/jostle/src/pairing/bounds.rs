//! The boxes and rods by which bodies are paired.

use jostle_boxes::Rod;

use crate::bodies::{Bodies, Flags, Store};
use crate::dimension::{Build, PoseOps, VectorOps, grown};
use crate::{Aabb, Dimension};

/// So many bodies' records stay in the nearest cache between two passes. An index among them fits a byte.
pub(super) const BATCH: usize = 256;
/// How many bodies ahead the cache is asked for records and corners.
const LOOKAHEAD: usize = 12;
/// Covers the rounding of a motion, as a share of the coordinates at its ends.
const MOTION_ROUNDING: f32 = 4.0 * f32::EPSILON;
/// A swept turn may find a hit a little early, and so past the body's reach.
const REACH_OF_A_TURN: f32 = 1.001;
/// No shape reaches further, though its reach may be infinite in `f32`.
const GREATEST_REACH: f64 = 4.0 * f32::MAX as f64;

/// How much of a body's way since the last frame is bounded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Span {
    End,
    Path,
}

pub(super) struct Bounds<'a, S: Dimension<D>, const D: usize> {
    pub bodies: &'a Bodies<S, D>,
    /// Bodies that are up to this far apart may meet.
    pub margin: f32,
    /// The flag of a body whose path counts, or else no flag.
    pub path_flag: Flags,
}

impl<S: Dimension<D>, const D: usize> Bounds<'_, S, D> {
    /// The boxes of up to [`BATCH`] bodies, each grown by `growth`.
    ///
    /// They are rounded to nearest, which keeps the order of any two numbers and so loses no pair. A
    /// round polygon gets the box of its ball, which spares fetching its corners.
    #[inline(never)]
    pub(super) fn find_boxes(&self, span: Span, growth: f32, slots: &[u32], boxes: &mut [Aabb<D>]) {
        debug_assert!(slots.len() <= BATCH && slots.len() <= boxes.len());
        let store = self.bodies.store();
        let records = store.records();
        if span == Span::Path {
            debug_assert_eq!(growth, 0.0);
            return boxes
                .iter_mut()
                .zip(slots)
                .for_each(|(aabb, &slot)| *aabb = path_box(self.bodies, slot));
        }
        let rounding_up = if growth > 0.0 {
            1.0 + 2.0 * f32::EPSILON
        } else {
            1.0
        };

        // First pass: take every body for a ball, and list those for which that was wrong. A branch on each
        // shape's kind would often be mispredicted.
        let mut others = [0_u8; BATCH];
        let mut len = 0;
        for (index, (&slot, aabb)) in slots.iter().zip(boxes.iter_mut()).enumerate() {
            let ball = &store.balls()[slot as usize];
            *aabb = S::ball_bounds(ball.center, (ball.radius() + growth) * rounding_up);
            // Write always, advance by a bool. `% BATCH` changes nothing, but spares a bounds check.
            others[len % BATCH] = index as u8;
            len += usize::from(ball.has_own_box());
        }

        // Second pass: those others, whose corners lie behind a pointer and are fetched ahead.
        let others = &others[..len];
        others
            .iter()
            .for_each(|&index| store.prefetch(slots[usize::from(index)]));
        let fetch = |&index: &u8| records[slots[usize::from(index)] as usize].shape.prefetch();
        others.iter().take(LOOKAHEAD).for_each(fetch);
        for (number, &index) in others.iter().enumerate() {
            others.get(number + LOOKAHEAD).inspect(|ahead| fetch(ahead));
            let (shape, pose) = records[slots[usize::from(index)] as usize].posed();
            let aabb = shape.broad_bounds(pose);
            // The step outward in `grown` makes up for the rounding of the box too.
            boxes[usize::from(index)] = if growth > 0.0 {
                grown(&grown(&aabb, 0.0), growth)
            } else {
                aabb
            };
        }
    }

    /// The body's rod, if that is many times narrower than its box, and the box than `least_width`.
    #[inline]
    pub(super) fn slanted_rod(&self, span: Span, slot: u32, least_width: f32) -> Option<Rod<D>> {
        let store = self.bodies.store();
        let is_long = store.has_long_bodies() && store.record(slot).may_slant();
        let may_slant = is_long || (span == Span::Path && self.has_gone_far(slot));
        may_slant
            .then(|| self.rod(span, slot))
            .filter(|rod| rod.is_slanted(least_width))
    }

    /// Whether the body's path is longer than the body is wide.
    #[inline]
    fn has_gone_far(&self, slot: u32) -> bool {
        let store = self.bodies.store();
        let ball = &store.balls()[slot as usize];
        let reach = if ball.has_own_box() {
            store.record(slot).reach
        } else {
            ball.radius()
        };
        (ball.center - self.bodies.path_start(slot)).largest_magnitude() > 2.0 * reach
    }

    /// It is grown by half the margin.
    pub(super) fn rod(&self, span: Span, slot: u32) -> Rod<D> {
        if span == Span::Path && !self.stands_still(slot) {
            return self.ball_on_its_path(slot);
        }
        let record = self.bodies.store().record(slot);
        let rod = if matches!(record.build, Build::Ball | Build::Round) {
            Rod::new(
                [widened::<S, D>(record.pose.origin()); 2],
                f64::from(record.reach).min(GREATEST_REACH),
            )
        } else {
            record.shape.rod_at(&record.pose)
        };
        rod.grown(0.5 * self.margin)
    }

    #[inline]
    fn stands_still(&self, slot: u32) -> bool {
        let record = self.bodies.store().record(slot);
        let may_turn =
            record.flags.contains(Flags::HAS_PATH) && self.bodies.turns().of(slot).is_some();
        !may_turn && self.bodies.path_start(slot) == record.pose.origin()
    }

    #[inline]
    fn ball_on_its_path(&self, slot: u32) -> Rod<D> {
        let (end, reach) = self.bodies.store().record(slot).ball();
        let ends = [self.bodies.path_start(slot), end].map(widened::<S, D>);
        Rod::new(
            ends,
            (f64::from(reach) * f64::from(REACH_OF_A_TURN)).min(GREATEST_REACH),
        )
    }

    /// Whether [`may_meet`](Self::may_meet) can say no to any pair of this `span`.
    pub(super) fn has_rods(&self, span: Span) -> bool {
        span == Span::Path || self.bodies.store().has_long_bodies()
    }

    /// Whether two bodies whose boxes meet may do so too, judging by their rods.
    #[inline]
    pub(super) fn may_meet(&self, slots: [u32; 2]) -> bool {
        let [a, b] = slots.map(|slot| self.bodies.store().record(slot));
        let span = if (a.flags | b.flags).intersects(self.path_flag) {
            Span::Path
        } else {
            Span::End
        };
        let is_long = a.may_slant() | b.may_slant();
        let meet_on_the_way = || {
            self.ball_on_its_path(slots[0])
                .may_meet_on_the_way(&self.ball_on_its_path(slots[1]))
        };
        (span == Span::End || meet_on_the_way())
            && (!is_long || self.rod(span, slots[0]).may_meet(&self.rod(span, slots[1])))
    }
}

/// The median width of a few of these bodies' balls. A long body counts as having none.
pub(crate) fn usual_width<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    slots: &[u32],
) -> f32 {
    const SAMPLES: usize = 15;
    let width = |sample: usize| {
        let record = bodies
            .store()
            .record(*slots.get(sample * slots.len() / SAMPLES)?);
        (record.build != Build::Long).then_some(2.0 * record.reach)
    };
    let mut widths: [f32; SAMPLES] = std::array::from_fn(|sample| width(sample).unwrap_or(0.0));
    *widths.select_nth_unstable_by(SAMPLES / 2, f32::total_cmp).1
}

#[inline(always)]
fn widened<S: Dimension<D>, const D: usize>(point: S::Vector) -> [f64; D] {
    S::coordinates(point).map(f64::from)
}

/// The box around a body's whole motion since the last frame.
#[inline(always)]
pub(crate) fn path_box<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    slot: u32,
) -> Aabb<D> {
    let ball = &bodies.store().balls()[slot as usize];
    let ends = [bodies.path_start(slot), ball.center];
    let rounding = MOTION_ROUNDING * ends[0].largest_magnitude().max(ends[1].largest_magnitude());
    let mut reach = ball.radius();
    if ball.has_own_box() {
        if let Some(aabb) = box_of_a_straight_path(bodies, slot) {
            return grown(&aabb, rounding);
        }
        reach = bodies.store().record(slot).reach;
    }
    let reach = reach * REACH_OF_A_TURN + rounding;
    S::ball_bounds(ends[0], reach).union(&S::ball_bounds(ends[1], reach))
}

/// That of a body which does not turn on its way, unless it is a ball.
#[inline(never)]
fn box_of_a_straight_path<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    slot: u32,
) -> Option<Aabb<D>> {
    let record = Some(bodies.store().record(slot)).filter(|record| !record.is_ball())?;
    let start = Some(bodies.start_pose(slot)).filter(|start| start.turn_to(&record.pose) == 0.0)?;
    Some(
        record
            .shape
            .bounds_at(&start)
            .union(&record.shape.bounds_at(&record.pose)),
    )
}

/// Whether the balls of two bodies may be at most `margin` apart.
#[inline(always)]
pub(crate) fn are_within<S: Dimension<D>, const D: usize>(
    store: &Store<S>,
    [a, b]: [u32; 2],
    margin: f32,
) -> bool {
    /// Far more than the rounding of a few lengths in `f32`, as a share of them.
    const ROUNDING: f32 = 1e-4;
    let a = &store.balls()[a as usize];
    let b = &store.balls()[b as usize];
    let reach = (a.radius() + b.radius() + margin) * (1.0 + ROUNDING);
    // The last term keeps the pairs whose squares underflow.
    squared_distance::<S, D>(a.center, b.center) <= reach * reach + f32::MIN_POSITIVE
}

#[inline(always)]
pub(crate) fn squared_distance<S: Dimension<D>, const D: usize>(a: S::Vector, b: S::Vector) -> f32 {
    S::coordinates(a - b).iter().map(|x| x * x).sum()
}
