//! Divides boxes into groups that lie near each other, by sorting them along a Z-order (Morton) curve.

use std::array;
use std::ops::Range;

use jostle_runtime::{counting_sort, for_each_off_the_pool, parts, prefetch_line, take_front};
use smallvec::{SmallVec, smallvec};

use super::node::WIDTH;
use crate::Aabb;

/// The first sort deals the keys into buckets by so many leading bits.
const BUCKET_BITS: u32 = 10;
const FEWEST_ITEMS_FOR_BUCKETS: usize = 2048;
const ITEMS_A_TASK: usize = 8192;

/// Whether a tree of so many items pays for starting threads.
pub(super) fn is_worth_threads(items: usize) -> bool {
    items >= 4 * ITEMS_A_TASK
}

#[derive(Default)]
pub(super) struct CurveSorter<const D: usize> {
    pub items: Vec<(u32, Aabb<D>)>,
    /// A Morton code in the upper half, and an index into `items` in the lower.
    order: Vec<u64>,
    unsorted: Vec<u64>,
}

impl<const D: usize> CurveSorter<D> {
    pub(super) fn load(&mut self, items: impl IntoIterator<Item = (u32, Aabb<D>)>) {
        self.items.clear();
        self.items.extend(items);
    }

    /// Lays a curve over all items.
    pub(super) fn sort(&mut self) {
        self.order.clear();
        self.order.extend(0..self.items.len() as u64);
        self.sort_along_curve(0..self.items.len());
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, at: usize) {
        if let Some(&key) = self.order.get(at) {
            prefetch_line(&self.items, key as u32 as usize);
        }
    }

    /// The item at a position of the order.
    #[inline]
    pub(super) fn item(&self, at: usize) -> (u32, Aabb<D>) {
        self.items[self.order[at] as u32 as usize]
    }

    /// Halves the largest part until the node is full or each part fits a leaf.
    pub(super) fn divide(&mut self, range: Range<usize>) -> SmallVec<[Range<usize>; WIDTH]> {
        let mut parts: SmallVec<[Range<usize>; WIDTH]> = smallvec![range];
        while parts.len() < WIDTH
            && let Some(largest) = (0..parts.len()).max_by_key(|&i| parts[i].len())
            && parts[largest].len() > WIDTH
        {
            let Range { start, end } = parts[largest];
            let middle = start + self.halve(start..end);
            parts[largest].end = middle;
            parts.insert(largest + 1, middle..end);
        }
        parts
    }

    /// How many items of `range` lie before the curve's coarsest step within it.
    fn halve(&mut self, range: Range<usize>) -> usize {
        debug_assert!(range.len() > 1);
        // The codes are sorted, so the first and the last differ in the highest bit in which any do.
        let differing = |order: &[u64]| (order[range.start] ^ order[range.end - 1]) >> 32;
        if differing(&self.order) == 0 {
            // The curve is too coarse here, so lay a new one over just these items. This is what
            // keeps a few far bodies from spoiling the tree.
            self.sort_along_curve(range.clone());
        }
        match differing(&self.order).checked_ilog2() {
            Some(bit) => self.order[range].partition_point(|key| key >> (32 + bit) & 1 == 0),
            // All centres coincide, so any cut is as good.
            None => range.len() / 2,
        }
    }

    fn sort_along_curve(&mut self, range: Range<usize>) {
        let items = &self.items;
        let order = &mut self.order[range];
        let doubled_center = |key: u64| -> [f64; D] {
            let aabb = &items[key as u32 as usize].1;
            array::from_fn(|axis| f64::from(aabb.lower()[axis]) + f64::from(aabb.upper()[axis]))
        };
        let mut low = [f64::MAX; D];
        let mut high = [f64::MIN; D];
        for center in order.iter().map(|&key| doubled_center(key)) {
            for axis in 0..D {
                low[axis] = low[axis].min(center[axis]);
                high[axis] = high[axis].max(center[axis]);
            }
        }
        let side = (0..D)
            .map(|axis| high[axis] - low[axis])
            .fold(0.0, f64::max);
        if side == 0.0 {
            return;
        }
        // Each axis gets an equal share of the code's 32 bits.
        let scale = f64::from((1u32 << (32 / D)) - 1) / side;
        let parallel = is_worth_threads(order.len());
        for_each_off_the_pool(parallel, order.chunks_mut(ITEMS_A_TASK), |keys| {
            for key in keys {
                let center = doubled_center(*key);
                let step = |axis: usize| ((center[axis] - low[axis]) * scale) as u32;
                let code = (0..D).fold(0, |code, axis| code | spread_bits::<D>(step(axis)) << axis);
                *key = u64::from(code) << 32 | u64::from(*key as u32);
            }
        });
        if order.len() < FEWEST_ITEMS_FOR_BUCKETS {
            return order.sort_unstable();
        }
        order.clone_into(&mut self.unsorted);
        let shift = 32 + (32 / D * D) as u32 - BUCKET_BITS;
        let mut bounds = [0; (1 << BUCKET_BITS) + 1];
        let keys = || [self.unsorted.iter().copied()];
        counting_sort(keys, |key| (key >> shift) as usize, &mut bounds[1..], order);
        for_each_off_the_pool(
            parallel,
            parts(order, &bounds, take_front),
            <[u64]>::sort_unstable,
        );
    }
}

/// Puts `D - 1` zeros between the bits of a number of `32 / D` bits.
#[inline]
fn spread_bits<const D: usize>(bits: u32) -> u32 {
    debug_assert!(bits >> (32 / D) == 0);
    // Each step moves the upper half of every group of bits up, and masks off what it leaves behind.
    let steps = match D {
        2 => [
            (8, 0x00ff_00ff),
            (4, 0x0f0f_0f0f),
            (2, 0x3333_3333),
            (1, 0x5555_5555),
        ],
        _ => [
            (16, 0x0300_00ff),
            (8, 0x0300_f00f),
            (4, 0x030c_30c3),
            (2, 0x0924_9249),
        ],
    };
    steps
        .iter()
        .fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
