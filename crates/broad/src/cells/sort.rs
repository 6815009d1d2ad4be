//! Puts a cell's boxes nearly in order along one axis.
//!
//! One counting sort over the cell's own range is enough, since the sweep only needs a *floor*
//! under all later boxes to know when to stop. A few long gaps are squeezed out of that range. Bins that
//! come out crowded all the same are sorted again over their own.

use std::ops::Range;

use fearless_simd::{f32x16, prelude::*, u32x16};
use jostle_boxes::Aabb;
use jostle_runtime::ranked::{self, running_sum};
use jostle_runtime::{BitSet, grown};

use super::Cuts;
use super::runs::Runs;
use crate::lanes::WIDTH;

/// A bin with more boxes than this is sorted again.
const CROWDED: u32 = 14;
/// After this many rounds a bin is sorted by comparison, so that no input is slow.
const MOST_ROUNDS: u32 = 4;

/// Fewer boxes are sorted again in less time than it takes to find their runs.
const FEWEST_FOR_RUNS: usize = 128;

/// An `f32` tells no more steps apart, with room for rounding.
const MOST_BINS: usize = 1 << 22;
/// A range has outliers if it is this many times as long as the part that every lane spans.
const OUTLIER_STRETCH: f64 = 16.0;

#[derive(Default)]
pub(crate) struct Sorter {
    order: Vec<u32>,
    items: Vec<u32>,
    bins: Bins,
    /// Parts of `order` to sort again, each with the number of its round.
    crowded: Vec<(Range<usize>, u32)>,
}

#[derive(Default)]
struct Bins {
    coordinates: Vec<f32>,
    of_item: Vec<u32>,
    ranks: Vec<u32>,
    starts: Vec<u32>,
}

impl Sorter {
    /// The indices of `boxes`, nearly in order of their least coordinate on `axis`.
    #[inline(always)]
    pub(crate) fn sort<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        boxes: &[Aabb<D>],
        axis: usize,
    ) -> &[u32] {
        debug_assert!(axis < D && !boxes.is_empty());
        // The `min` changes nothing, but spares a bounds check for each box.
        let axis = axis.min(D - 1);
        let order = grown(&mut self.order, boxes.len());
        self.crowded.reserve(64);
        self.crowded.push((0..boxes.len(), 0));
        while let Some((range, round)) = self.crowded.pop() {
            let part = &mut order[range.clone()];
            let coordinate = |index: u32| boxes[index as usize].lower()[axis];
            if round == MOST_ROUNDS {
                part.sort_unstable_by(|&a, &b| {
                    coordinate(a).total_cmp(&coordinate(b)).then(a.cmp(&b))
                });
                continue;
            }
            let coordinates = grown(&mut self.bins.coordinates, part.len());
            let items = grown(&mut self.items, part.len());
            // The first round takes the boxes as they lie, with no look-up through `order`.
            if round == 0 {
                coordinates
                    .iter_mut()
                    .zip(boxes)
                    .for_each(|(to, aabb)| *to = aabb.lower()[axis]);
                items
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(to, index)| *to = index);
            } else {
                coordinates
                    .iter_mut()
                    .zip(&*part)
                    .for_each(|(to, &index)| *to = coordinate(index));
                items.copy_from_slice(part);
            }
            self.bins.sort(simd, items, part, |bin| {
                self.crowded
                    .push((range.start + bin.start..range.start + bin.end, round + 1));
            });
        }
        order
    }
}

impl Bins {
    /// Writes `items` to `sorted` by their `coordinates`, and reports the crowded parts of it.
    #[inline(always)]
    fn sort<S: Simd>(
        &mut self,
        simd: S,
        items: &[u32],
        sorted: &mut [u32],
        mut crowded: impl FnMut(Range<usize>),
    ) {
        let len = items.len();
        let padded = items.len().next_multiple_of(WIDTH);
        let coordinates = grown(&mut self.coordinates, padded);
        let first = coordinates[0];
        // Padding with a real coordinate leaves the range as it is.
        coordinates[len..].fill(first);
        let blocks = coordinates.as_chunks::<WIDTH>().0;
        let mut low = f32x16::splat(simd, first);
        let mut high = f32x16::splat(simd, first);
        for block in blocks {
            let block = f32x16::load_array_ref(simd, block);
            low = low.min(block);
            high = high.max(block);
        }
        let (low, high) = range_without_outliers(low, high);
        if low == high {
            return sorted.copy_from_slice(items);
        }

        let count = padded.min(MOST_BINS);
        let mut runs = None;
        if len >= FEWEST_FOR_RUNS {
            runs = Runs::among(simd, blocks, low as f32, high as f32);
        }
        let cuts = match runs {
            Some(runs) => {
                Cuts::new(0.0, f64::from(runs.length()) / count as f64, count).along(runs)
            }
            None => Cuts::new(low, (high - low) / count as f64, count),
        };
        let of_item = grown(&mut self.of_item, padded);
        for (to, block) in of_item.as_chunks_mut::<WIDTH>().0.iter_mut().zip(blocks) {
            cuts.locate(f32x16::load_array_ref(simd, block))
                .store_array(to);
        }
        let of_item = &of_item[..len];

        // Counts go one place up, so that their running sum gives each bin's start.
        let starts = grown(&mut self.starts, count + 1);
        starts.fill(0);
        let counts = &mut starts[1..];
        let ranks = grown(&mut self.ranks, len);
        ranked::count(of_item, counts, ranks);
        let mut most = u32x16::splat(simd, 0);
        for block in counts.as_chunks::<WIDTH>().0 {
            most = most.max(u32x16::load_array_ref(simd, block));
        }
        running_sum(simd, counts);
        // Seldom taken, so the bins are searched only once the fullest is known to be crowded.
        if most.reduce_max() > CROWDED {
            for at in (0..count).step_by(WIDTH) {
                let from = u32x16::from_slice(simd, &starts[at..at + WIDTH]);
                let to = u32x16::from_slice(simd, &starts[at + 1..at + 1 + WIDTH]);
                for lane in BitSet::ones((to - from).simd_gt(CROWDED).to_bitmask()) {
                    crowded(starts[at + lane] as usize..starts[at + lane + 1] as usize);
                }
            }
        }
        ranked::place(items, of_item, starts, ranks, |&item, _, at| {
            sorted[at] = item
        });
    }
}

/// The range to cut into bins, from the least and the greatest coordinate in each lane.
///
/// Most boxes lie near the part that every lane spans. A few far ones would crowd the rest into one bin.
#[inline(always)]
fn range_without_outliers<S: Simd>(lows: f32x16<S>, highs: f32x16<S>) -> (f64, f64) {
    let low = f64::from(lows.reduce_min());
    let high = f64::from(highs.reduce_max());
    let core_low = f64::from(lows.reduce_max());
    let core_high = f64::from(highs.reduce_min());
    let core = core_high - core_low;
    if core > 0.0 && high - low > OUTLIER_STRETCH * core {
        (
            low.max(core_low - 0.5 * core),
            high.min(core_high + 0.5 * core),
        )
    } else {
        (low, high)
    }
}

/// Sets each `floor` to the least of `starts` from there on: a suffix minimum. Both hold whole blocks.
#[inline(always)]
pub(crate) fn fill_floor<S: Simd>(simd: S, starts: &[f32], floor: &mut [f32]) {
    debug_assert!(starts.len() == floor.len() && starts.len().is_multiple_of(WIDTH));
    let blocks = starts
        .as_chunks::<WIDTH>()
        .0
        .iter()
        .zip(floor.as_chunks_mut::<WIDTH>().0);
    let mut later = f32x16::splat(simd, f32::INFINITY);
    for (starts, floor) in blocks.rev() {
        let mut least = f32x16::load_array_ref(simd, starts);
        // By doubling: after each line, a lane holds the least of twice as many starts.
        least = least.min(least.shift_elements_left::<1>(f32::INFINITY));
        least = least.min(least.shift_elements_left::<2>(f32::INFINITY));
        least = least.min(least.shift_elements_left::<4>(f32::INFINITY));
        least = least.min(least.shift_elements_left::<8>(f32::INFINITY));
        least.min(later).store_array(floor);
        later = later.min(least[0]);
    }
}
