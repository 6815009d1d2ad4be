//! The boxes and rods by which bodies are paired.

use jostle_boxes::Rod;

use crate::bodies::{Bodies, Flags};
use crate::coordinates::District;
use crate::dimension::{Build, PointOps, PoseOps, VectorOps, Wide, WideOps, grown};
use crate::{Aabb, Dimension, Placement};

/// So many bodies' records stay in the nearest cache between two passes. An index among them fits a byte.
pub(super) const BATCH: usize = 256;
pub(super) const BODIES_A_TASK: usize = 8 * BATCH;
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

pub(super) struct Bounds<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub bodies: &'a Bodies<S, D, P>,
    /// Bodies that are up to this far apart may meet.
    pub margin: f32,
    /// The flag of a body whose path counts, or else no flag.
    pub path_flag: Flags,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bounds<'_, S, D, P> {
    /// The boxes of up to [`BATCH`] bodies, each grown by `growth`.
    ///
    /// They are rounded to nearest, which keeps the order of any two numbers and so loses no pair. A
    /// round polygon gets the box of its ball, which spares fetching its corners.
    #[inline(never)]
    pub(super) fn find_boxes(&self, span: Span, growth: f32, slots: &[u32], boxes: &mut [Aabb<D>]) {
        debug_assert!(slots.len() <= BATCH && slots.len() <= boxes.len());
        let store = self.bodies.store();
        let records = store.records();
        let district = &mut District::default();
        if span == Span::Path {
            debug_assert_eq!(growth, 0.0);
            return boxes
                .iter_mut()
                .zip(slots)
                .for_each(|(aabb, &slot)| *aabb = path_box(self.bodies, slot, district));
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
            *aabb = store.box_of_ball(
                ball.center,
                (ball.radius() + growth) * rounding_up,
                district,
            );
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
            let aabb = store.box_on_chart(slots[usize::from(index)], S::broad_bounds);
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
        store
            .period()
            .way(self.bodies.path_start(slot), ball.center)
            .largest_magnitude()
            > 2.0 * reach
    }

    /// It is on the chart, and grown by half the margin.
    pub(super) fn rod(&self, span: Span, slot: u32) -> Rod<D> {
        let store = self.bodies.store();
        let end = store.pose_on_chart(slot).origin();
        if store.chart().has_gaps() {
            let way = if span == Span::Path {
                self.bodies.motion(slot).length()
            } else {
                0.0
            };
            let reach = f64::from(store.record(slot).reach * REACH_OF_A_TURN + self.margin) + way;
            if !store
                .chart()
                .is_flat_around(store.position(slot).to_wide(), reach)
            {
                // A gap bends it, but takes no part of it further from its position.
                return Rod::new([widened::<S, D>(end); 2], reach.min(GREATEST_REACH))
                    .grown(store.chart().rounding(0.0));
            }
        }
        self.rod_at(span, slot, end)
    }

    /// The same in any coordinates in which the body's position is `end`.
    fn rod_at(&self, span: Span, slot: u32, end: S::Vector) -> Rod<D> {
        let store = self.bodies.store();
        let record = store.record(slot);
        let rod = if span == Span::Path && !self.stands_still(slot) {
            self.ball_on_its_path(slot, end)
        } else if matches!(record.build, Build::Ball | Build::Round) {
            Rod::new(
                [widened::<S, D>(end); 2],
                f64::from(record.reach).min(GREATEST_REACH),
            )
        } else {
            record.shape.rod_at(&record.pose.placed_at(end))
        };
        let rounding = if store.is_charted() {
            store.chart().rounding(end.largest_magnitude())
        } else {
            0.0
        };
        rod.grown(0.5 * self.margin + rounding)
    }

    #[inline]
    fn stands_still(&self, slot: u32) -> bool {
        let store = self.bodies.store();
        let may_turn = store.record(slot).flags.contains(Flags::HAS_PATH)
            && self.bodies.turns().of(slot).is_some();
        !may_turn && self.bodies.path_start(slot) == store.position(slot)
    }

    #[inline]
    fn ball_on_its_path(&self, slot: u32, end: S::Vector) -> Rod<D> {
        let reach = self.bodies.store().record(slot).reach;
        Rod::new(
            [path_start_for(self.bodies, slot, end), end].map(widened::<S, D>),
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
        if span == Span::End && !is_long {
            return true;
        }
        let Some(ends) = self.ends_of_only_image(span, slots) else {
            return true;
        };
        let meet_on_the_way = || {
            let [a, b] = [0, 1].map(|side| self.ball_on_its_path(slots[side], ends[side]));
            a.may_meet_on_the_way(&b)
        };
        let rod = |side: usize| self.rod_at(span, slots[side], ends[side]);
        (span == Span::End || meet_on_the_way()) && (!is_long || rod(0).may_meet(&rod(1)))
    }

    /// The positions of two bodies in coordinates that they share, unless the first may meet several images.
    #[inline(always)]
    fn ends_of_only_image(&self, span: Span, slots: [u32; 2]) -> Option<[S::Vector; 2]> {
        let store = self.bodies.store();
        let [a, b] = slots.map(|slot| store.position(slot));
        if !store.is_charted() {
            return Some([a.to_single(), b.to_single()]);
        }
        let period = store.period();
        let way = period.way(a, b);
        let reach_of = |slot: u32| {
            let gone = self
                .bodies
                .path_start(slot)
                .way_to(store.position(slot))
                .largest_magnitude();
            store.record(slot).reach + if span == Span::Path { gone } else { 0.0 }
        };
        let is_only = !period.wraps()
            || reach_of(slots[0]) + reach_of(slots[1]) + self.margin < period.direct_reach();
        (is_only && way.all_finite()).then_some([S::Vector::default(), way])
    }
}

/// The median width of a few of these bodies' balls. A long body counts as having none.
pub(crate) fn usual_width<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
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

/// Where a body's path begins, in coordinates in which it ends at `end`. In a plain world those are its own.
#[inline(always)]
fn path_start_for<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slot: u32,
    end: S::Vector,
) -> S::Vector {
    if bodies.store().is_charted() {
        S::Vector::narrowed(end.widened() - bodies.motion(slot))
    } else {
        bodies.path_start(slot).to_single()
    }
}

/// The box on the chart around a body's whole motion since the last frame.
#[inline(always)]
fn path_box<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slot: u32,
    district: &mut District<Wide<S>>,
) -> Aabb<D> {
    let store = bodies.store();
    let ball = &store.balls()[slot as usize];
    if !store.is_charted() {
        return box_of_path(
            bodies,
            slot,
            [bodies.path_start(slot), ball.center].map(PointOps::to_single),
        );
    }
    if ball.has_own_box() {
        return charted_path_box_of_shape(bodies, slot);
    }
    let way = store.period().way(bodies.path_start(slot), ball.center);
    store.chart().box_of_ball::<S, D, P>(
        ball.center,
        ball.radius() * REACH_OF_A_TURN,
        Some(way),
        district,
    )
}

#[inline(never)]
fn charted_path_box_of_shape<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slot: u32,
) -> Aabb<D> {
    let end = bodies.store().pose_on_chart(slot).origin();
    let ends = [path_start_for(bodies, slot, end), end];
    let aabb = box_of_path(bodies, slot, ends);
    ends.into_iter().fold(aabb, |aabb, at| {
        bodies.store().chart().padded::<S, D>(&aabb, at)
    })
}

/// The same in any coordinates in which that motion has these `ends`.
#[inline(always)]
pub(crate) fn box_of_path<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slot: u32,
    ends: [S::Vector; 2],
) -> Aabb<D> {
    let ball = &bodies.store().balls()[slot as usize];
    let rounding = MOTION_ROUNDING * ends[0].largest_magnitude().max(ends[1].largest_magnitude());
    let mut reach = ball.radius();
    if ball.has_own_box() {
        if let Some(aabb) = box_of_a_straight_path(bodies, slot, ends) {
            return grown(&aabb, rounding);
        }
        reach = bodies.store().record(slot).reach;
    }
    let reach = reach * REACH_OF_A_TURN + rounding;
    S::ball_bounds(ends[0], reach).union(&S::ball_bounds(ends[1], reach))
}

/// That of a body which does not turn on its way, unless it is a ball.
#[inline(never)]
fn box_of_a_straight_path<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slot: u32,
    [start, end]: [S::Vector; 2],
) -> Option<Aabb<D>> {
    let record = Some(bodies.store().record(slot)).filter(|record| !record.is_ball())?;
    let turned =
        Some(bodies.start_turn(slot)).filter(|turned| turned.turn_to(&record.pose) == 0.0)?;
    let at_start = record.shape.bounds_at(&turned.placed_at(start));
    Some(at_start.union(&record.shape.bounds_at(&record.pose.placed_at(end))))
}
