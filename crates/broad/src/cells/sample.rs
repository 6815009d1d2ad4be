//! A sample of the boxes, from which cells are laid out.

use fearless_simd::{Fallback, f32x16, prelude::*};
use jostle_boxes::Aabb;

use super::Cuts;
use super::runs::Runs;
use crate::lanes::WIDTH;

/// `count` indices below `len`, spread by the golden ratio so that no regular pattern in the boxes'
/// order, such as the rows of a tile map, can line up with them.
pub(crate) fn spread_indices(len: usize, count: usize) -> impl Iterator<Item = usize> {
    let count = count.min(len);
    (0..count).map(move |number| {
        let start = number as u64 * len as u64 / count as u64;
        let end = (number as u64 + 1) * len as u64 / count as u64;
        // The factor is 2^32 over the golden ratio, so this is a fraction of 2^32.
        let fraction = u64::from((number as u32).wrapping_mul(0x9e37_79b9));
        (start + ((fraction * (end - start)) >> 32)) as usize
    })
}

/// A few boxes that stand for all, and what they say about each axis.
#[derive(Default)]
pub(crate) struct Sample<const D: usize> {
    pub boxes: Vec<Aabb<D>>,
    values: Vec<f32>,
}

/// Where most boxes lie along one axis.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    pub start: f64,
    pub length: f64,
    /// The mean size of a box, giants aside.
    pub size: f64,
    /// The start and the length are of coordinates that these have squeezed.
    runs: Runs,
}

impl Spread {
    /// So many even steps across it.
    pub(super) fn cuts(&self, count: usize) -> Cuts {
        Cuts::new(self.start, self.length / count as f64, count).along(self.runs)
    }
}

impl<const D: usize> Sample<D> {
    /// Takes a sample of `boxes`, which must not be empty, and returns the spread on each axis.
    pub(crate) fn take(&mut self, boxes: &[Aabb<D>]) -> [Spread; D] {
        debug_assert!(!boxes.is_empty());
        // With 3√n boxes, the sample holds about nine pairs for each pair a box has.
        let count = (3 * boxes.len().isqrt()).min(4096);
        self.boxes.clear();
        self.boxes
            .extend(spread_indices(boxes.len(), count).map(|index| boxes[index]));
        std::array::from_fn(|axis| self.spread(axis))
    }

    /// Takes the long gaps out of the sample on one axis, whose spread this is, and returns the new spread.
    pub(super) fn squeeze(&mut self, axis: usize, spread: Spread) -> Spread {
        // A sample is small, so any instructions will do.
        let simd = Fallback::new();
        self.values.clear();
        (self.values).extend(self.boxes.iter().map(|aabb| aabb.lower()[axis]));
        let padded = self.values.len().next_multiple_of(WIDTH);
        self.values.resize(padded, self.values[0]);
        let blocks = self.values.as_chunks().0;
        let [low, high] = [spread.start, spread.start + spread.length].map(|end| end as f32);
        let Some(runs) = Runs::among(simd, blocks, low, high) else {
            return spread;
        };
        for (boxes, starts) in self.boxes.chunks_mut(WIDTH).zip(blocks) {
            let starts = runs.squeeze(f32x16::load_array_ref(simd, starts));
            for (aabb, &start) in boxes.iter_mut().zip(starts.iter()) {
                let [mut lower, mut upper] = [*aabb.lower(), *aabb.upper()];
                upper[axis] = (start + (upper[axis] - lower[axis])).min(f32::MAX);
                lower[axis] = start;
                *aabb = Aabb::new(lower, upper);
            }
        }
        Spread {
            start: 0.0,
            length: runs.length().into(),
            runs,
            ..spread
        }
    }

    fn spread(&mut self, axis: usize) -> Spread {
        let count = self.boxes.len();
        let mut quantile = |value: &dyn Fn(&Aabb<D>) -> f32, rank: usize| {
            self.values.clear();
            self.values.extend(self.boxes.iter().map(value));
            f64::from(*self.values.select_nth_unstable_by(rank, f32::total_cmp).1)
        };
        let start_of = |aabb: &Aabb<D>| aabb.lower()[axis];
        let size_of = |aabb: &Aabb<D>| (aabb.upper()[axis] - aabb.lower()[axis]).min(f32::MAX);
        // Octiles, since half of a scene may lie in one narrow band, and the rest be no outliers.
        let low = quantile(&start_of, count / 8);
        let high = quantile(&start_of, count - 1 - count / 8);
        // The largest thirty-second of the boxes count as no larger than this.
        let largest = quantile(&size_of, count - 1 - count.div_ceil(32).min(count - 1));

        // Outliers would stretch every step, so those past a fence, as in Tukey's rule, are left to the
        // outermost steps.
        let fence = if high > low {
            2.0 * (high - low)
        } else {
            f64::INFINITY
        };
        let mut start = low;
        let mut end = high;
        let mut sizes = 0.0;
        for aabb in &self.boxes {
            let at = f64::from(start_of(aabb));
            if low - fence <= at && at <= high + fence {
                start = start.min(at);
                end = end.max(at);
            }
            sizes += f64::from(size_of(aabb)).min(largest);
        }
        Spread {
            start,
            length: end - start,
            size: sizes / count as f64,
            runs: Runs::NONE,
        }
    }
}
