//! The balls of eight pairs in lanes, and their contacts.

use std::array;

use fearless_simd::{f32x8, prelude::*};
use jostle_narrow::{BALL_LANES, BallContacts, manifold_in};
use jostle_runtime::BitSet;

use crate::bodies::Ball;
use crate::coordinates::Period;
use crate::dimension::{PointOps, VectorOps, Wide, WideOps};
use crate::{Dimension, Manifold, Placement};

/// Centres that are more than so many times their radii apart have lost too much, once the periods are taken out.
const MOST_RADII_APART: f64 = 1e7;

/// A bit for each lane.
pub(super) struct Verdicts {
    pub may_meet: u64,
    /// The balls do not give the contact.
    pub undecided: u64,
    /// The contact cannot be found from the poses in the records.
    pub needs_images: u64,
}

/// Has `found` hold the contacts of the pairs' balls. In a wide world, their points are relative to the first ball.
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
    let mut first = [f32x8::splat(simd, 0.0); D];
    let mut second;
    if P::IS_WIDE {
        let ways: [_; BALL_LANES] = array::from_fn(
            #[inline(always)]
            |lane| a[lane].center.way_to(b[lane].center),
        );
        second = in_lanes::<L, S, D>(
            simd,
            #[inline(always)]
            |lane| ways[lane],
        );
    } else {
        first = in_lanes::<L, S, D>(
            simd,
            #[inline(always)]
            |lane| a[lane].center.to_single(),
        );
        second = in_lanes::<L, S, D>(
            simd,
            #[inline(always)]
            |lane| b[lane].center.to_single(),
        );
    }
    let mut between = second;
    for axis in 0..D {
        between[axis] -= first[axis];
    }

    let mut is_indirect = 0;
    let mut is_blurred = 0;
    if period.wraps() {
        let radii = signed_a.abs() + signed_b.abs();
        let mut longest = between[0].abs();
        for side in &between[1..] {
            longest = longest.max(side.abs());
        }
        is_indirect = longest
            .max(radii)
            .simd_gt(period.direct_reach())
            .to_bitmask();
        // The nearest images decide, since two balls meet there if they do anywhere.
        for lane in BitSet::ones(longest.simd_gt(period.direct_reach()).to_bitmask()) {
            let straight = b[lane].center.to_wide() - a[lane].center.to_wide();
            let way = S::coordinates(S::Vector::narrowed(
                straight - period.nearest_shift(straight),
            ));
            for axis in 0..D {
                if way[axis] != between[axis][lane] {
                    between[axis][lane] = way[axis];
                    second[axis][lane] = first[axis][lane] + way[axis];
                }
            }
            let is_sharp = straight.largest_magnitude() < MOST_RADII_APART * f64::from(radii[lane]);
            is_blurred |= u64::from(!is_sharp) << lane;
        }
    }

    let [may_meet, is_unclear] =
        found.find((first, signed_a.abs()), (second, signed_b.abs()), between);
    let has_other_shape = signed_a.min(signed_b).simd_lt(0.0).to_bitmask();
    Verdicts {
        may_meet: may_meet | is_blurred,
        undecided: is_unclear | has_other_shape | is_blurred,
        needs_images: if P::IS_WIDE {
            u64::from(u8::MAX)
        } else {
            is_indirect
        },
    }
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
