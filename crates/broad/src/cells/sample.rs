//! A sample of the boxes, from which cells are laid out.

use jostle_boxes::Aabb;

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

    fn spread(&mut self, axis: usize) -> Spread {
        let count = self.boxes.len();
        let mut quantile = |value: &dyn Fn(&Aabb<D>) -> f32, rank: usize| {
            self.values.clear();
            self.values.extend(self.boxes.iter().map(value));
            f64::from(*self.values.select_nth_unstable_by(rank, f32::total_cmp).1)
        };
        let start_of = |aabb: &Aabb<D>| aabb.lower()[axis];
        let size_of = |aabb: &Aabb<D>| (aabb.upper()[axis] - aabb.lower()[axis]).min(f32::MAX);
        let low = quantile(&start_of, count / 4);
        let high = quantile(&start_of, count - 1 - count / 4);
        // The largest thirty-second of the boxes count as no larger than this.
        let largest = quantile(&size_of, count - 1 - count.div_ceil(32).min(count - 1));

        // Outliers would stretch every step, so those past Tukey's outer fence (three interquartile
        // ranges) are left to the outermost steps.
        let fence = if high > low {
            3.0 * (high - low)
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
        }
    }
}
