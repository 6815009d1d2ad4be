//! Tests eight vectors against their reaches in `f32`, and says where rounding leaves a doubt.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use jostle_boxes::ROUNDER_F32;
use jostle_runtime::for_each_axis;

use super::input::Question;
use super::lanes::squares;

/// Bounds the relative error of a squared distance less a squared reach, in the lanes.
const LANE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares of less may have underflowed.
const LEAST_SQUARE: f32 = 1e-36;
/// The square of a longer reach may overflow.
pub(super) const LONGEST_REACH: f64 = 1e18;

/// Bounds the error that wrapping leaves in a vector, as a share of its length before.
const WRAP_ROUNDING: f32 = 5.0 * f32::EPSILON;
/// An error `e` in a length `l` is one of `2 l e` in its square. That is at most `s l² + e² / s` for any
/// share `s`, and needs no root. This one is tight for a box some tens of reaches wide.
const WRAP_SHARE: f32 = 3e-5;

/// The question, in lanes.
#[derive(Clone, Copy)]
pub(super) struct Test<const D: usize> {
    /// Whether any axis is periodic.
    pub wraps: bool,
    /// Finite on an open axis too, so that no turns of it make zero.
    periods: [f32; D],
    /// Zero on an open axis.
    inverse_periods: [f32; D],
}

impl<const D: usize> Test<D> {
    pub(super) fn new(question: &Question<'_, D>) -> Self {
        let periods = question.space.periods;
        Self {
            wraps: periods.iter().any(|period| period.is_finite()),
            periods: periods.map(|period| period.min(f32::MAX.into()) as f32),
            inverse_periods: periods.map(|period| period.recip() as f32),
        }
    }

    /// The squared distance less the squared reach, and whether its sign is sure. After an overflow,
    /// or with NaN, it is not.
    #[inline(always)]
    pub(super) fn excess<S: Simd, const WRAPS: bool>(
        &self,
        mut apart: [f32x8<S>; 3],
        reach: f32x8<S>,
    ) -> (f32x8<S>, mask32x8<S>) {
        let mut least_doubt = f32x8::splat(reach.simd, LEAST_SQUARE);
        let mut doubt_share = LANE_ROUNDING;
        if WRAPS {
            let weight = WRAP_ROUNDING * WRAP_ROUNDING / WRAP_SHARE;
            least_doubt = squares(&apart[..D]).mul_add(weight, least_doubt);
            doubt_share += WRAP_SHARE;
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    // From 2²² periods on this fails, but there all is in doubt.
                    let turns =
                        apart[axis].mul_add(self.inverse_periods[axis], ROUNDER_F32) - ROUNDER_F32;
                    apart[axis] = turns.mul_add(-self.periods[axis], apart[axis]);
                },
            );
        }
        let square = squares(&apart[..D]);
        let excess = (-reach).mul_add(reach, square);
        let doubt = square.mul_add(doubt_share, least_doubt);
        (excess, excess.abs().simd_gt(doubt))
    }
}
