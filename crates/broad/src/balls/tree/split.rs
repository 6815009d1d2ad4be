//! Puts items in the order of the tree's leaves.
//!
//! The tree's shape follows from the count alone: a run of leaves is halved, again and again. One
//! counting sort along one axis serves up to five halvings. All sorts are stable, so items at one
//! place stay in the order of their indices.

use std::iter;
use std::ops::Range;

use jostle_runtime::{bin_range, counting_sort, for_each, parts, take_front, worth_threads};
use smallvec::SmallVec;

use super::item::{Bounds, Item};
use crate::balls::lanes::{LANES, nearest_whole};

const MOST_HALVINGS: u32 = 5;
const MOST_PARTS: usize = 1 << MOST_HALVINGS;
const MOST_BINS: usize = 1024;

/// Where each part starts, and where the last ends.
pub(super) type Cuts = SmallVec<[u32; MOST_PARTS + 1]>;

/// Halves `0..leaves` so many times. Half of one leaf is none or all of it.
pub(super) fn halve(leaves: usize, halvings: u32) -> Cuts {
    debug_assert!(halvings <= MOST_HALVINGS);
    let count = 1 << halvings;
    let mut cuts = [0; MOST_PARTS + 1];
    cuts[count] = leaves as u32;
    for step in (0..halvings).rev().map(|level| 1 << level) {
        for middle in (step..count).step_by(2 * step) {
            cuts[middle] = cuts[middle - step].midpoint(cuts[middle + step]);
        }
    }
    Cuts::from_buf_and_len(cuts, count + 1)
}

/// `spare` is as long as `items`, and is overwritten.
pub(super) fn put_in_order(items: &mut [Item], spare: &mut [Item]) {
    split(items, spare, true, &mut [0; MOST_BINS]);
}

/// The items go from one buffer to the other with each sort, and must end in `items` if `ends_here`.
fn split(items: &mut [Item], spare: &mut [Item], ends_here: bool, counts: &mut [u32; MOST_BINS]) {
    let len = items.len();
    if len <= LANES {
        if !ends_here {
            spare.copy_from_slice(items);
        }
        return;
    }
    let leaves = len.div_ceil(LANES);
    let bounds = Bounds::of(items);
    let (axis, halvings) = choose_axis(bounds.sides(), leaves);
    let mut cuts = halve(leaves, halvings);
    for cut in &mut cuts {
        *cut = (*cut * LANES as u32).min(len as u32);
    }
    let sort = RoughSort {
        axis,
        cuts: &cuts,
        tolerance: (len >> halvings) / 16 + 2,
    };
    sort.run(items, spare, &bounds, 0, counts);

    let parts = parts((spare, items), &cuts, |(sorted, free), len| {
        (take_front(sorted, len), take_front(free, len))
    });
    if worth_threads(len / 4) {
        for_each(true, parts, |(sorted, free)| {
            split(sorted, free, !ends_here, &mut [0; MOST_BINS]);
        });
    } else {
        parts.for_each(|(sorted, free)| split(sorted, free, !ends_here, counts));
    }
}

/// The longest axis, and how many halvings it gets on the way to leaves that are cubes.
fn choose_axis(mut sides: [f64; 3], leaves: usize) -> (usize, u32) {
    let longest = |sides: [f64; 3]| {
        let axis = usize::from(sides[1] > sides[0]);
        if sides[2] > sides[axis] { 2 } else { axis }
    };
    let axis = longest(sides);
    let mut halvings = 0;
    for _ in 0..leaves.next_power_of_two().ilog2() {
        let next = longest(sides);
        sides[next] *= 0.5;
        halvings += u32::from(next == axis);
    }
    (axis, halvings.min(MOST_HALVINGS))
}

/// Sorts along an axis just so well that few items are on the wrong side of a cut.
struct RoughSort<'a> {
    axis: usize,
    cuts: &'a [u32],
    /// So many items around a cut may be in any order.
    tolerance: usize,
}

impl RoughSort<'_> {
    /// Sorts `items`, the first of which has the place `first` among the cuts, into `sorted`.
    fn run(
        &self,
        items: &mut [Item],
        sorted: &mut [Item],
        bounds: &Bounds,
        first: usize,
        counts: &mut [u32; MOST_BINS],
    ) {
        let axis = self.axis % 4;
        let ends = &mut counts[..items.len().min(MOST_BINS)];
        // Unscaled, the difference of two coordinates may overflow, and so may one over it.
        let side = bounds.high[axis] - bounds.low[axis];
        let factor = if 0.0 < side && side < 1e-200 {
            1e200
        } else {
            0.5
        };
        let low = factor * bounds.low[axis];
        let scale = ((ends.len() - 1) as f64 / (factor * bounds.high[axis] - low)).min(f64::MAX);
        let bin_of = |item: &Item| {
            let bin = (factor * item.0[axis] - low) * scale;
            nearest_whole(bin) as usize
        };
        counting_sort(|| iter::once(items.iter().copied()), bin_of, ends, sorted);

        // A crowded bin that a cut runs through is sorted again, at its own scale.
        let mut crowded = SmallVec::<[Range<usize>; MOST_PARTS]>::new();
        for &cut in self.cuts {
            let place = (cut as usize).wrapping_sub(first);
            if let Some(item) = sorted.get(place) {
                let bin = bin_range(ends, bin_of(item));
                let is_crowded = bin.len() > self.tolerance && bin.len() < items.len();
                if is_crowded && bin.start < place && crowded.last() != Some(&bin) {
                    crowded.push(bin);
                }
            }
        }
        for bin in crowded {
            let again = &mut items[bin.clone()];
            again.copy_from_slice(&sorted[bin.clone()]);
            let bounds = Bounds::of(again);
            self.run(
                again,
                &mut sorted[bin.clone()],
                &bounds,
                first + bin.start,
                counts,
            );
        }
    }
}
