//! A stable counting sort.

use std::mem;
use std::ops::Range;

/// Writes items to `sorted` by bin, and keeps their order within each. It leaves in `ends` where
/// each bin ends, and returns the size of the fullest.
///
/// `runs` is called twice, and must yield exactly as many items as `sorted` holds. They come in runs
/// since two plain loops take a fifth fewer instructions than one over a flattened iterator.
#[inline(always)]
pub fn counting_sort<T, R: IntoIterator<Item: Iterator<Item = T>>>(
    runs: impl Fn() -> R,
    bin_of: impl Fn(&T) -> usize,
    ends: &mut [u32],
    sorted: &mut [T],
) -> u32 {
    assert!(sorted.len() <= u32::MAX as usize);
    ends.fill(0);
    for run in runs() {
        for item in run {
            ends[bin_of(&item)] += 1;
        }
    }
    let fullest = ends.iter().copied().max().unwrap_or(0);

    // An exclusive prefix sum turns each count into its bin's start.
    let mut total = 0;
    for count in ends.iter_mut() {
        total += mem::replace(count, total);
    }
    debug_assert_eq!(total as usize, sorted.len());

    // Each start serves as its bin's cursor, and so comes to rest on the bin's end.
    for run in runs() {
        for item in run {
            let cursor = &mut ends[bin_of(&item)];
            sorted[*cursor as usize] = item;
            *cursor += 1;
        }
    }
    fullest
}

/// Where the items of `bin` lie, by the `ends` that [`counting_sort`] left.
#[inline]
pub fn bin_range(ends: &[u32], bin: usize) -> Range<usize> {
    let start = bin.checked_sub(1).map_or(0, |before| ends[before]);
    start as usize..ends[bin] as usize
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_stable_sort() {
        let items: Vec<(usize, usize)> = (0..500).map(|at| (at * at % 37, at)).collect();
        let mut ends = [9; 40];
        let mut sorted = [(0, 0); 500];
        let all = || items.iter().copied();
        let runs = || items.chunks(70).map(|run| run.iter().copied());
        let fullest = counting_sort(runs, |item| item.0, &mut ends, &mut sorted);

        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        assert_eq!(sorted[..], expected);
        let size_of = |bin| all().filter(|item| item.0 == bin).count();
        for bin in 0..40 {
            let found = &sorted[bin_range(&ends, bin)];
            assert!(found.len() == size_of(bin) && found.iter().all(|item| item.0 == bin));
        }
        assert_eq!(Some(fullest as usize), (0..40).map(size_of).max());
    }
}
