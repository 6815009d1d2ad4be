//! Boxes in a space that may wrap around. They round, but only ever so that a halo grows.

use std::array;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};
use jostle::Real;

/// The share of a length by which it is widened, which is far more than any rounding.
const SLACK: f64 = 1e-12;
const PARTICLES_A_BLOCK: usize = u64::BITS as usize;

/// The period of each axis, which is infinite where the axis is open.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Space<const D: usize> {
    pub periods: [f64; D],
}

impl<const D: usize> Space<D> {
    pub(crate) fn new<T: Real>(period: [Option<T>; D]) -> Self {
        Self {
            periods: period.map(|period| period.map_or(f64::INFINITY, T::into)),
        }
    }

    /// Where a position lies for the cuts: from zero to the period on each axis that has one.
    #[inline]
    pub(crate) fn place<T: Real>(&self, position: [T; D]) -> [f64; D] {
        array::from_fn(|axis| self.wrap(axis, position[axis].into()))
    }

    /// A remainder is slow, and most positions lie within a period of the box.
    #[inline]
    fn wrap(&self, axis: usize, x: f64) -> f64 {
        let period = self.periods[axis];
        if period.is_infinite() || (0.0..period).contains(&x) {
            x
        } else if (-period..0.0).contains(&x) {
            x + period
        } else if (period..2.0 * period).contains(&x) {
            x - period
        } else {
            x.rem_euclid(period)
        }
    }

    /// A little more than `length` along `axis`. Wrapping rounds in proportion to the period.
    #[inline]
    fn widened(&self, axis: usize, length: f64) -> f64 {
        let period = self.periods[axis];
        let wrapping = if period.is_finite() { period } else { 0.0 };
        length + SLACK * length + SLACK * wrapping + f64::MIN_POSITIVE
    }

    /// The box around a ball.
    #[inline]
    pub(crate) fn bounds<T: Real>(&self, position: [T; D], radius: f64) -> Region<D> {
        let place = self.place(position);
        Region(array::from_fn(|axis| {
            let half = self.widened(axis, radius);
            [place[axis] - half, place[axis] + half]
        }))
    }

    /// Whether two boxes meet, or their images. It does not depend on their order.
    #[inline]
    pub(crate) fn meet(&self, a: &Region<D>, b: &Region<D>) -> bool {
        let overlap = |[low, high]: [f64; 2], [other_low, other_high]: [f64; 2], shift: f64| {
            low + shift <= other_high && other_low <= high + shift
        };
        (0..D).all(|axis| {
            let (a, b) = (a.0[axis], b.0[axis]);
            let period = self.periods[axis];
            overlap(a, b, 0.0)
                || (period.is_finite() && (overlap(a, b, period) || overlap(b, a, period)))
        })
    }
}

/// A closed box: the lowest and the highest coordinate on each axis.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Region<const D: usize>(pub [[f64; 2]; D]);

impl<const D: usize> Region<D> {
    pub(crate) const EVERYWHERE: Self = Self([[f64::NEG_INFINITY, f64::INFINITY]; D]);

    /// The smallest that holds them all. Around none, it meets no finite box.
    #[inline]
    pub(crate) fn around(regions: &[Self]) -> Self {
        let mut around = [[f64::INFINITY, f64::NEG_INFINITY]; D];
        for region in regions {
            for (around, [low, high]) in around.iter_mut().zip(region.0) {
                // There is no NaN, for which `min` and `max` would spend instructions.
                around[0] = if low < around[0] { low } else { around[0] };
                around[1] = if high > around[1] { high } else { around[1] };
            }
        }
        Self(around)
    }

    /// The indices of the positions that are not more than `depth` inside this rank's region, in
    /// rising order. Only they can belong to another rank, or be in reach of one.
    pub(crate) fn shell<T: Real>(
        &self,
        space: &Space<D>,
        positions: &[[T; D]],
        depth: f64,
    ) -> Vec<u32> {
        let core = self.core(space, depth);
        if core.0 == Self::EVERYWHERE.0 {
            return Vec::new();
        }
        let mut shell = Vec::new();
        let blocks = positions
            .chunks(PARTICLES_A_BLOCK)
            .zip((0..).step_by(PARTICLES_A_BLOCK));
        dispatch!(Level::new(), _ => {
            for (block, first) in blocks {
                // Most positions lie deep inside and need no wrapping. With no branch, this is vectorised.
                let mut in_doubt = 0_u64;
                for (lane, position) in block.iter().enumerate() {
                    in_doubt |= u64::from(!core.surrounds(position.map(T::into))) << lane;
                }
                while in_doubt != 0 {
                    let lane = in_doubt.trailing_zeros();
                    in_doubt &= in_doubt - 1;
                    if !core.surrounds(space.place(block[lane as usize])) {
                        shell.push(first + lane);
                    }
                }
            }
        });
        shell
    }

    fn core(&self, space: &Space<D>, depth: f64) -> Self {
        Self(array::from_fn(|axis| {
            let [mut low, mut high] = self.0[axis];
            // An axis without a cut has no other rank along it, even if it wraps.
            if [low, high] == Self::EVERYWHERE.0[axis] {
                return [low, high];
            }
            if space.periods[axis].is_finite() {
                low = low.max(0.0);
                high = high.min(space.periods[axis]);
            }
            let depth = space.widened(axis, depth);
            [low + depth, high - depth]
        }))
    }

    /// The comparisons are strict, so they hold for the exact bounds if they do for rounded ones.
    #[inline(always)]
    pub(crate) fn surrounds(&self, point: [f64; D]) -> bool {
        let is_between =
            |axis: usize| (self.0[axis][0] < point[axis]) & (point[axis] < self.0[axis][1]);
        (0..D).fold(true, |all, axis| all & is_between(axis))
    }
}
