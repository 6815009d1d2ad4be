//! The steps of the counting sort that every box and every pair of a frame goes through.
//!
//! Unlike [`counting_sort`](crate::counting_sort), it takes bins that vector code has worked out, can count
//! two lists into one order, and is tuned for about one bin an item.
//!
//! Each item gets its rank within its bin while the bins are counted, so that placing it changes no
//! counter. Items go in groups whose addresses are all read before the first is written to, since
//! a CPU may hold back every load until it knows where each earlier store goes.

use fearless_simd::{prelude::*, u32x16};

const WIDTH: usize = 16;
const GROUP: usize = 8;

/// Adds each of `bins` to `counts`, and sets its place in `ranks` to the count before.
#[inline(always)]
pub fn count(bins: &[u32], counts: &mut [u32], ranks: &mut [u32]) {
    debug_assert!(ranks.len() >= bins.len());
    let mut rank = |bin: u32| {
        counts[bin as usize] += 1;
        counts[bin as usize] - 1
    };
    let (groups, rest) = bins.as_chunks::<GROUP>();
    let (grouped_ranks, other_ranks) = ranks[..bins.len()].as_chunks_mut::<GROUP>();
    for (&bins, ranks) in groups.iter().zip(grouped_ranks) {
        for (to, bin) in ranks.iter_mut().zip(bins) {
            *to = rank(bin);
        }
    }
    for (to, &bin) in other_ranks.iter_mut().zip(rest) {
        *to = rank(bin);
    }
}

/// Replaces each count by the sum up to and including it, and returns the total.
#[inline(always)]
pub fn running_sum<S: Simd>(simd: S, counts: &mut [u32]) -> u32 {
    let (blocks, rest) = counts.as_chunks_mut::<WIDTH>();
    let mut total = 0;
    for block in blocks {
        let mut sums = u32x16::load_array_ref(simd, block);
        // A prefix sum by doubling: after each line, a lane holds the sum of twice as many counts.
        sums += sums.shift_elements_right::<1>(0);
        sums += sums.shift_elements_right::<2>(0);
        sums += sums.shift_elements_right::<4>(0);
        sums += sums.shift_elements_right::<8>(0);
        (sums + total).store_array(block);
        total += sums[WIDTH - 1];
    }
    for count in rest {
        total += *count;
        *count = total;
    }
    total
}

/// Calls `put` with each of `items`, its index, and its place in the sorted order.
#[inline(always)]
pub fn place<T>(
    items: &[T],
    bins: &[u32],
    starts: &[u32],
    ranks: &[u32],
    mut put: impl FnMut(&T, u32, usize),
) {
    debug_assert!(bins.len() == items.len() && ranks.len() == items.len());
    let place_of = |bin: u32, rank: u32| (starts[bin as usize] + rank) as usize;
    let groups = (items.as_chunks::<GROUP>().0.iter())
        .zip(bins.as_chunks::<GROUP>().0)
        .zip(ranks.as_chunks::<GROUP>().0);
    let mut first = 0;
    for ((items, bins), ranks) in groups {
        let mut places = [0; GROUP];
        for offset in 0..GROUP {
            places[offset] = place_of(bins[offset], ranks[offset]);
        }
        for offset in 0..GROUP {
            put(&items[offset], first + offset as u32, places[offset]);
        }
        first += GROUP as u32;
    }
    for index in first as usize..items.len() {
        put(
            &items[index],
            index as u32,
            place_of(bins[index], ranks[index]),
        );
    }
}
