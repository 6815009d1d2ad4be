//! Space that wraps around on some of its axes.

use std::array;
use std::cmp::Ordering;

use jostle_boxes::two_sum;

use super::exact::compare_lengths;

/// A period for each axis, which is infinite where the axis is open.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Space<const D: usize> {
    /// Each is above zero.
    pub periods: [f64; D],
}

impl<const D: usize> Space<D> {
    /// No axis wraps.
    pub const OPEN: Self = Self {
        periods: [f64::INFINITY; D],
    };

    /// The image of `point` that is nearest to the origin. Nothing is rounded.
    #[inline]
    pub(super) fn wrap(&self, point: [f64; D]) -> [f64; D] {
        array::from_fn(|axis| wrap(point[axis], self.periods[axis]))
    }

    /// The vector from `from` to the nearest image of `to`, each coordinate as an exact sum.
    #[inline]
    pub(super) fn offset(&self, from: [f64; D], to: [f64; D]) -> [[f64; 2]; D] {
        array::from_fn(|axis| nearest_offset(from[axis], to[axis], self.periods[axis]))
    }

    /// The vector from `from` to the nearest image of `to`, rounded once.
    #[inline(always)]
    pub fn displacement(&self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        let mut direct = to;
        let mut is_nearest = true;
        for axis in 0..D {
            direct[axis] -= from[axis];
            is_nearest &= 2.0 * direct[axis].abs() < self.periods[axis];
        }
        if is_nearest {
            direct
        } else {
            self.displacement_across(from, to)
        }
    }

    /// Few pairs lie across a border. Out of line, this leaves the others' numbers in registers.
    #[cold]
    #[inline(never)]
    fn displacement_across(&self, from: [f64; D], to: [f64; D]) -> [f64; D] {
        self.offset(from, to).map(|[high, low]| high + low)
    }

    /// How the distance from `point` to `a` compares with that to `b`, exactly.
    #[inline]
    pub fn compare_distances(&self, point: [f64; D], a: [f64; D], b: [f64; D]) -> Ordering {
        compare_lengths(&self.offset(point, a), &self.offset(point, b))
    }

    /// Whether two points are at most `distance` apart, exactly.
    #[inline]
    pub fn are_within(&self, a: [f64; D], b: [f64; D], distance: f64) -> bool {
        compare_lengths(&self.offset(a, b), &[[distance]]).is_le()
    }
}

#[inline]
fn wrap(x: f64, period: f64) -> f64 {
    let x = if x.abs() <= period {
        x
    } else {
        remainder(x, period)
    };
    if 2.0 * x.abs() > period {
        // Exact, since the two are within a factor of two (Sterbenz's lemma).
        x - period.copysign(x)
    } else {
        x
    }
}

/// The way from `from` to the nearest image of `to` on one axis, as an exact sum.
#[inline]
pub fn nearest_offset(from: f64, to: f64, period: f64) -> [f64; 2] {
    if period.is_infinite() || 2.0 * (to - from).abs() < period {
        return [to, -from];
    }
    let (high, low) = two_sum(wrap(to, period), -wrap(from, period));
    let is_rounded_in = low != 0.0 && (low > 0.0) == (high > 0.0);
    let twice = 2.0 * high.abs();
    if twice > period || (twice == period && is_rounded_in) {
        [high - period.copysign(high), low]
    } else {
        [high, low]
    }
}

/// It is exact, but slow. Inlined, it would be worked out whether needed or not.
#[cold]
#[inline(never)]
fn remainder(x: f64, period: f64) -> f64 {
    x % period
}
