//! Groups pairs by their first slot in two counting sorts, both parallel.
//!
//! Each chunk of the pairs is first sorted into *buckets*, which are ranges of slots. Whoever works
//! on a bucket then gathers its pieces from all chunks. Chunks and buckets follow the number of
//! slots alone, so the order is the same on any number of threads.

use std::ops::Range;

use jostle_runtime::{Buffer, bin_range, counting_sort, for_each_with, grown};

/// A bucket is a task, and fewer slots are not worth one.
const NARROWEST_BUCKET: usize = 512;
const SLOTS_A_CHUNK: usize = 8192;
const MOST_CHUNKS: usize = 256;
/// Groups of up to this many pairs are sorted by insertion.
const SHORT_GROUP: u32 = 24;

#[derive(Default)]
pub(crate) struct PairSorter {
    slots: usize,
    offered: usize,
    /// The logarithm of a bucket's width.
    shift: u32,
    chunks: Vec<Chunk>,
    staging: Vec<Staging>,
}

// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Staging(Buffer<[u32; 2]>);

#[derive(Default)]
struct Chunk {
    pairs: Vec<[u32; 2]>,
    /// Where each bucket's pairs end.
    ends: Vec<u32>,
}

impl PairSorter {
    pub(crate) const MOST_BUCKETS: usize = 64;

    /// Takes the pairs that `fill` makes of each range of `0..count`. Their first numbers must be below `slots`.
    pub(crate) fn distribute(
        &mut self,
        parallel: bool,
        slots: usize,
        count: usize,
        fill: impl Fn(Range<usize>, &mut Buffer<[u32; 2]>) + Sync,
    ) {
        let width = slots
            .div_ceil(PairSorter::MOST_BUCKETS)
            .max(NARROWEST_BUCKET);
        self.slots = slots;
        self.offered = count;
        self.shift = width.next_power_of_two().ilog2();
        let chunks = (slots / SLOTS_A_CHUNK).clamp(1, MOST_CHUNKS);
        self.chunks.resize_with(chunks, Chunk::default);
        let shift = self.shift;
        let share = count.div_ceil(chunks);
        let tasks = self.chunks.iter_mut().enumerate();
        for_each_with(
            parallel,
            &mut self.staging,
            tasks,
            |Staging(staged), (number, chunk)| {
                staged.clear();
                fill(
                    count.min(number * share)..count.min((number + 1) * share),
                    staged,
                );
                debug_assert!(staged.iter().all(|pair| (pair[0] as usize) < slots));
                chunk.take(staged, shift);
            },
        );
    }

    /// The last `count`, of which `fill` may have dropped some.
    pub(crate) fn offered(&self) -> usize {
        self.offered
    }

    pub(crate) fn buckets(&self) -> usize {
        self.slots.div_ceil(self.bucket_width())
    }

    pub(crate) fn bucket_width(&self) -> usize {
        1 << self.shift
    }

    pub(crate) fn slots_of(&self, bucket: usize) -> Range<usize> {
        bucket << self.shift..self.slots.min((bucket + 1) << self.shift)
    }

    pub(crate) fn len_of(&self, bucket: usize) -> usize {
        self.chunks
            .iter()
            .map(|chunk| chunk.piece(bucket).len())
            .sum()
    }

    /// Fills `grouped` with the pairs of one bucket.
    pub(crate) fn group(&self, bucket: usize, grouped: &mut Grouped) {
        self.gather(bucket, 0, grouped);
    }

    /// The pairs of one bucket in the order of both slots, in the memory of `grouped`.
    pub(crate) fn sorted<'a>(&self, bucket: usize, grouped: &'a mut Grouped) -> &'a mut [[u32; 2]] {
        // Where pairs are few, several slots share a group, so that the cost follows the pairs.
        let slots_a_pair = self.bucket_width() / self.len_of(bucket).max(1);
        self.gather(bucket, slots_a_pair.max(1).ilog2(), grouped);
        let Grouped {
            pairs,
            ends,
            longest,
        } = grouped;
        if *longest > SHORT_GROUP {
            let mut start = 0;
            for &end in ends.iter() {
                pairs[start..end as usize].sort_unstable_by_key(|&pair| rank(pair));
                start = end as usize;
            }
        } else {
            // No pair leaves its group, so one pass over all groups is short for each.
            finish_sorting(pairs);
        }
        debug_assert!(pairs.is_sorted_by(|a, b| a < b), "a pair came twice");
        pairs
    }

    /// A counting sort of a bucket's pairs into groups of `1 << shift` first slots.
    #[inline(always)]
    fn gather(&self, bucket: usize, shift: u32, grouped: &mut Grouped) {
        let slots = self.slots_of(bucket);
        let pairs = || {
            self.chunks
                .iter()
                .map(|chunk| chunk.piece(bucket).iter().copied())
        };
        let group_of = |pair: &[u32; 2]| (pair[0] as usize - slots.start) >> shift;
        let len = self.len_of(bucket);
        grouped.ends.resize(slots.len().div_ceil(1 << shift), 0);
        grouped.pairs.clear();
        let room = grouped.pairs.room(len);
        grouped.longest = counting_sort(pairs, group_of, &mut grouped.ends, room);
        grouped.pairs.advance(len);
    }
}

/// An insertion sort, for pairs that are nearly in order.
fn finish_sorting(pairs: &mut [[u32; 2]]) {
    for index in 1..pairs.len() {
        let pair = pairs[index];
        let mut at = index;
        while at > 0 && rank(pairs[at - 1]) > rank(pair) {
            pairs[at] = pairs[at - 1];
            at -= 1;
        }
        pairs[at] = pair;
    }
}

impl Chunk {
    fn take(&mut self, pairs: &[[u32; 2]], shift: u32) {
        // The `%` changes nothing, but shows the compiler that no bounds check is needed.
        let bucket_of = |pair: &[u32; 2]| (pair[0] >> shift) as usize % PairSorter::MOST_BUCKETS;
        let mut ends = [0; PairSorter::MOST_BUCKETS];
        let sorted = grown(&mut self.pairs, pairs.len());
        counting_sort(|| [pairs.iter().copied()], bucket_of, &mut ends, sorted);
        ends[..].clone_into(&mut self.ends);
    }

    fn piece(&self, bucket: usize) -> &[[u32; 2]] {
        &self.pairs[bin_range(&self.ends, bucket)]
    }
}

/// The pairs of one bucket, in the order of their first slots.
#[derive(Default)]
pub(crate) struct Grouped {
    pairs: Buffer<[u32; 2]>,
    /// Where each group ends.
    ends: Vec<u32>,
    /// The most pairs in one group.
    longest: u32,
}

impl Grouped {
    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// Where the pairs of the bucket's slot number `index` lie.
    #[inline]
    pub(crate) fn range_of(&self, index: usize) -> Range<usize> {
        bin_range(&self.ends, index)
    }
}

/// A number that sorts as the pair does.
#[inline(always)]
pub(crate) fn rank([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}
