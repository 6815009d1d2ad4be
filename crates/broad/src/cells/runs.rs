//! Squeezes the long empty gaps out of an axis.
//!
//! Even steps across two far clusters would put each cluster in a single step. So steps are laid along the *runs*,
//! the stretches in which the boxes lie, as if those were joined end to end.

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use jostle_runtime::BitSet;

use crate::lanes::WIDTH;

/// A range is probed in so many parts, which have a bit each in a word.
const PARTS: u32 = u32::BITS;
/// Each run costs each coordinate four instructions.
const MOST_RUNS: usize = 8;
/// Runs are sought only if at most so many parts hold something.
const MOST_OCCUPIED: u32 = 12;
/// The room at each end of a run, as a share of their mean length. It is for boxes that a sample has missed.
const MARGIN: f32 = 1.0 / 32.0;

/// Stretches of an axis, in ascending order. With none, the axis stays as it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Runs {
    count: usize,
    starts: [f32; MOST_RUNS],
    lengths: [f32; MOST_RUNS],
}

impl Runs {
    pub(crate) const NONE: Self = Self {
        count: 0,
        starts: [0.0; MOST_RUNS],
        lengths: [0.0; MOST_RUNS],
    };

    /// Those of some coordinates, if they leave most of the range from `low` to `high` empty. Any outside it count
    /// as lying at its ends.
    #[inline(always)]
    pub(crate) fn among<S: Simd>(
        simd: S,
        blocks: &[[f32; WIDTH]],
        low: f32,
        high: f32,
    ) -> Option<Self> {
        let per_unit = PARTS as f32 / (high - low);
        if !per_unit.is_normal() {
            return None;
        }
        let parts = Parts {
            simd,
            low,
            high,
            per_unit,
        };
        let mut occupied = 0;
        // The first two blocks mostly show that there are no long gaps.
        let (first, rest) = blocks.split_at(blocks.len().min(2));
        for some in [first, rest] {
            let mut bits = u32x16::splat(simd, 0);
            for block in some {
                bits |= u32x16::splat(simd, 1) << parts.of(parts.within(block));
            }
            occupied = bits.iter().fold(occupied, |all, lane| all | lane);
            if occupied.count_ones() > MOST_OCCUPIED {
                return None;
            }
        }
        // A run begins at an occupied part that follows an empty one.
        let first_parts = occupied & !(occupied << 1);
        let count = first_parts.count_ones() as usize;
        if !(2..=MOST_RUNS).contains(&count) {
            return None;
        }

        let mut runs = Self {
            count,
            ..Self::NONE
        };
        for (run, first_part) in BitSet::ones(first_parts.into()).enumerate() {
            let width = (occupied >> first_part).trailing_ones();
            let mut least = f32x16::splat(simd, high);
            let mut greatest = f32x16::splat(simd, low);
            for block in blocks {
                let coordinates = parts.within(block);
                // The difference wraps around for an earlier part, so one comparison tests both ends.
                let is_in_run = (parts.of(coordinates) - first_part as u32).simd_lt(width);
                least = is_in_run.select(least.min(coordinates), least);
                greatest = is_in_run.select(greatest.max(coordinates), greatest);
            }
            runs.starts[run] = least.reduce_min();
            runs.lengths[run] = greatest.reduce_max() - runs.starts[run];
        }
        debug_assert!(runs.starts[..count].is_sorted());
        debug_assert!(runs.lengths.iter().all(|&length| length >= 0.0));
        runs.with_margins()
    }

    /// There are none if all are single points, which would be joined into one.
    fn with_margins(mut self) -> Option<Self> {
        let margin = MARGIN * self.length() / self.count as f32;
        for run in 0..self.count {
            self.starts[run] = (self.starts[run] - margin).max(f32::MIN);
            self.lengths[run] += 2.0 * margin;
        }
        margin.is_normal().then_some(self)
    }

    /// That of all runs together.
    pub(crate) fn length(&self) -> f32 {
        self.lengths[..self.count].iter().sum()
    }

    /// How much of the runs lies below each coordinate. No term falls as a coordinate grows, and so no sum does.
    #[inline(always)]
    pub(crate) fn squeeze<S: Simd>(&self, coordinates: f32x16<S>) -> f32x16<S> {
        if self.count == 0 {
            return coordinates;
        }
        let mut squeezed = f32x16::splat(coordinates.simd, 0.0);
        for (&start, &length) in self.starts.iter().zip(&self.lengths).take(self.count) {
            squeezed += (coordinates - start).max(0.0).min(length);
        }
        squeezed
    }

    /// A coordinate that is squeezed to about this one.
    pub(crate) fn unsqueeze(&self, mut squeezed: f32) -> f32 {
        for run in 0..self.count {
            if squeezed <= self.lengths[run] || run + 1 == self.count {
                return self.starts[run] + squeezed;
            }
            squeezed -= self.lengths[run];
        }
        squeezed
    }
}

/// A range that is cut into [`PARTS`].
struct Parts<S: Simd> {
    simd: S,
    low: f32,
    high: f32,
    per_unit: f32,
}

impl<S: Simd> Parts<S> {
    #[inline(always)]
    fn within(&self, block: &[f32; WIDTH]) -> f32x16<S> {
        f32x16::load_array_ref(self.simd, block)
            .max(self.low)
            .min(self.high)
    }

    /// The part of each coordinate, which must lie [within](Self::within) the range.
    #[inline(always)]
    fn of(&self, coordinates: f32x16<S>) -> u32x16<S> {
        let parts = ((coordinates - self.low) * self.per_unit).min((PARTS - 1) as f32);
        parts.to_int::<i32x16<S>>().bitcast()
    }
}
