//! The balls of eight pairs in lanes, and their contacts.

use std::array;

use fearless_simd::{f32x8, f64x8, prelude::*};
use jostle_boxes::ROUNDER_F32;
use jostle_narrow::{BALL_LANES, BallContacts, manifold_in};
use jostle_runtime::narrowed_lanes;

use crate::bodies::Ball;
use crate::coordinates::{Period, SinglePeriod};
use crate::dimension::{PointOps, Wide};
use crate::{Dimension, Manifold, Placement};

/// Wide centres that are more than so many times their radii apart have lost too much, once the periods are taken out.
const MOST_RADII_APART: f32 = 1e7;

/// Up to so many periods, a multiple of half of a period's bits fits `f32`.
const MOST_EXACT_PERIODS: f32 = 1024.0;

/// A bit for each lane.
pub(super) struct Verdicts {
    pub may_meet: u64,
    /// The balls do not give the contact.
    pub undecided: u64,
    /// The contact cannot be found from the poses in the records.
    pub needs_images: u64,
}

/// Has `found` hold the contacts of the pairs' balls. In a wide world, their points are relative to the first ball.
///
/// Where the world wraps the nearest images decide, since two balls meet there if they do anywhere.
#[inline(always)]
pub(super) fn test_lanes<L: Simd, S: Dimension<D>, const D: usize, P: Placement<S>>(
    simd: L,
    balls: &[Ball<P::Point>],
    period: &Period<Wide<S>>,
    pairs: &[[u32; 2]; BALL_LANES],
    found: &mut BallContacts<D>,
) -> Verdicts {
    let a: [_; BALL_LANES] = array::from_fn(
        #[inline(always)]
        |lane| &balls[pairs[lane][0] as usize],
    );
    let b: [_; BALL_LANES] = array::from_fn(
        #[inline(always)]
        |lane| &balls[pairs[lane][1] as usize],
    );
    let signed_a = f32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| a[lane].signed_radius,
    );
    let signed_b = f32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| b[lane].signed_radius,
    );
    let reach = signed_a.abs() + signed_b.abs();
    let centers = if P::IS_WIDE {
        Centers::of_wide::<S, P>(simd, [&a, &b], period, reach)
    } else {
        Centers::of_single::<S, P>(simd, [&a, &b], period, reach)
    };

    let [may_meet, is_unclear] = found.find(
        (centers.first, signed_a.abs()),
        (centers.second, signed_b.abs()),
        centers.between,
    );
    let has_other_shape = signed_a.min(signed_b).simd_lt(0.0).to_bitmask();
    Verdicts {
        may_meet: may_meet | centers.is_blurred,
        undecided: is_unclear | has_other_shape | centers.is_blurred,
        needs_images: centers.needs_images,
    }
}

/// The centres of the pairs in `f32`, each second one at its nearest image.
struct Centers<L: Simd, const D: usize> {
    first: [f32x8<L>; D],
    second: [f32x8<L>; D],
    /// The way from the first to the second, rounded once.
    between: [f32x8<L>; D],
    needs_images: u64,
    /// Taking out the periods has lost too much for the balls to decide.
    is_blurred: u64,
}

impl<L: Simd, const D: usize> Centers<L, D> {
    /// Relative to each first ball. `reach` is the sum of a pair's radii.
    #[inline(always)]
    fn of_wide<S: Dimension<D>, P: Placement<S>>(
        simd: L,
        [a, b]: [&[&Ball<P::Point>; BALL_LANES]; 2],
        period: &Period<Wide<S>>,
        reach: f32x8<L>,
    ) -> Self {
        let zero = [f32x8::splat(simd, 0.0); D];
        let mut between = zero;
        let mut furthest = f64x8::splat(simd, 0.0);
        for (axis, between) in between.iter_mut().enumerate() {
            let from = f64x8::from_fn(
                simd,
                #[inline(always)]
                |lane| a[lane].center.to_wide()[axis],
            );
            let to = f64x8::from_fn(
                simd,
                #[inline(always)]
                |lane| b[lane].center.to_wide()[axis],
            );
            let mut way = to - from;
            if period.wraps() {
                furthest = furthest.max(way.abs());
                way -= (way * period.inverses()[axis]).round_ties_even() * period.lengths()[axis];
            }
            *between = narrowed_lanes(way);
        }
        let mut is_blurred = 0;
        if period.wraps() {
            let is_far = narrowed_lanes(furthest).simd_ge(reach * MOST_RADII_APART);
            is_blurred = is_far.to_bitmask();
        }
        Self {
            first: zero,
            second: between,
            between,
            needs_images: u8::MAX.into(),
            is_blurred,
        }
    }

    /// In the world's own coordinates.
    #[inline(always)]
    fn of_single<S: Dimension<D>, P: Placement<S>>(
        simd: L,
        [a, b]: [&[&Ball<P::Point>; BALL_LANES]; 2],
        period: &Period<Wide<S>>,
        reach: f32x8<L>,
    ) -> Self {
        let first = in_lanes::<L, S, D>(
            simd,
            #[inline(always)]
            |lane| a[lane].center.to_single(),
        );
        let mut second = in_lanes::<L, S, D>(
            simd,
            #[inline(always)]
            |lane| b[lane].center.to_single(),
        );
        let mut between = second;
        for axis in 0..D {
            between[axis] -= first[axis];
        }
        let mut needs_images = 0;
        let mut is_blurred = 0;
        if period.wraps() {
            let mut periods = f32x8::splat(simd, 0.0);
            for axis in 0..D {
                periods += take_the_nearest(
                    period.in_single(axis),
                    first[axis],
                    &mut second[axis],
                    &mut between[axis],
                )
                .abs();
            }
            let are_small = reach.simd_le(period.direct_reach());
            needs_images = (!(periods.simd_eq(0.0) & are_small)).to_bitmask();
            is_blurred = periods.simd_gt(MOST_EXACT_PERIODS).to_bitmask();
        }
        Self {
            first,
            second,
            between,
            needs_images,
            is_blurred,
        }
    }
}

/// On one axis, makes `second` its image nearest to `first`, and `between` the way there, rounded once. It returns
/// the number of periods by which that has moved.
#[inline(always)]
fn take_the_nearest<L: Simd>(
    period: SinglePeriod,
    first: f32x8<L>,
    second: &mut f32x8<L>,
    between: &mut f32x8<L>,
) -> f32x8<L> {
    // What rounding took from the difference, by Knuth's two-sum.
    let part = *between - *second;
    let lost = (*second - (*between - part)) - (first + part);
    let periods = (*between * period.inverse + ROUNDER_F32) - ROUNDER_F32;
    // Each product and each difference is exact.
    let [high, low] = [periods * period.halves[0], periods * period.halves[1]];
    *between = ((*between - high) - low) + lost;
    *second -= high + low;
    periods
}

/// The manifold in one lane, given the first ball of its pair.
#[inline(always)]
pub(super) fn manifold_of<S: Dimension<D>, const D: usize, P: Placement<S>>(
    found: &BallContacts<D>,
    lane: usize,
    first: &Ball<P::Point>,
) -> Manifold<S::Vector, P::Point> {
    manifold_in(
        found.manifold(lane, S::vector),
        #[inline(always)]
        |point| {
            if P::IS_WIDE {
                first.center.moved_by(point)
            } else {
                P::Point::from_single(point)
            }
        },
    )
}

#[inline(always)]
fn in_lanes<L: Simd, S: Dimension<D>, const D: usize>(
    simd: L,
    vector: impl Fn(usize) -> S::Vector,
) -> [f32x8<L>; D] {
    let mut axes = [f32x8::splat(simd, 0.0); D];
    for (axis, lanes) in axes.iter_mut().enumerate() {
        *lanes = f32x8::from_fn(
            simd,
            #[inline(always)]
            |lane| S::coordinates(vector(lane))[axis],
        );
    }
    axes
}
