//! Groups pairs by their first slot in two counting sorts, both parallel.
//!
//! Each chunk of the pairs is first sorted into *buckets*, which are ranges of slots. Whoever works
//! on a bucket then gathers its pieces from all chunks. Chunks and buckets follow the number of
//! slots alone, so the order is the same on any number of threads.

use std::ops::Range;

use jostle_runtime::{Buffer, for_each_with, grown};

const NARROWEST_BUCKET: usize = 512;
const SLOTS_A_CHUNK: usize = 8192;
const MOST_CHUNKS: usize = 256;
/// Groups of up to this many pairs are sorted by insertion.
const SHORT_GROUP: u32 = 24;

#[derive(Default)]
pub(crate) struct PairSorter {
    slots: usize,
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
    ends: Vec<usize>,
}

impl PairSorter {
    pub(crate) const MOST_BUCKETS: usize = 64;

    /// Takes the pairs that `fill` makes of each range of `0..count`. They must be below `slots`.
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
        (self.slots, self.shift) = (slots, width.next_power_of_two().ilog2());
        let chunks = (slots / SLOTS_A_CHUNK).clamp(1, MOST_CHUNKS);
        self.chunks.resize_with(chunks, Chunk::default);
        let (shift, share) = (self.shift, count.div_ceil(chunks));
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
                chunk.take(staged, shift);
            },
        );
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
        let slots = self.slots_of(bucket);
        let pieces = || self.chunks.iter().map(|chunk| chunk.piece(bucket));
        let next = grown(&mut grouped.next, slots.len());
        next.fill(0);
        for piece in pieces() {
            piece
                .iter()
                .for_each(|pair| next[pair[0] as usize - slots.start] += 1);
        }
        grouped.longest = next.iter().copied().max().unwrap_or(0);
        let mut total = 0;
        for count in next.iter_mut() {
            (*count, total) = (total, total + *count);
        }
        grouped.pairs.clear();
        let pairs = grouped.pairs.room(total as usize);
        for piece in pieces() {
            for pair in piece {
                let next = &mut next[pair[0] as usize - slots.start];
                pairs[*next as usize] = *pair;
                *next += 1;
            }
        }
        grouped.pairs.advance(total as usize);
    }
}

impl Chunk {
    fn take(&mut self, pairs: &[[u32; 2]], shift: u32) {
        let bucket = |pair: &[u32; 2]| (pair[0] >> shift) as usize % PairSorter::MOST_BUCKETS;
        let mut next = [0; PairSorter::MOST_BUCKETS];
        pairs.iter().for_each(|pair| next[bucket(pair)] += 1);
        let mut total = 0;
        for count in &mut next {
            (*count, total) = (total, total + *count);
        }
        let sorted = grown(&mut self.pairs, total);
        for pair in pairs {
            let next = &mut next[bucket(pair)];
            sorted[*next] = *pair;
            *next += 1;
        }
        next[..].clone_into(&mut self.ends);
    }

    fn piece(&self, bucket: usize) -> &[[u32; 2]] {
        let start = bucket.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.pairs[start..self.ends[bucket]]
    }
}

/// The pairs of one bucket, in the order of their first slots.
#[derive(Default)]
pub(crate) struct Grouped {
    pairs: Buffer<[u32; 2]>,
    next: Vec<u32>,
    /// The most pairs that share a first slot.
    longest: u32,
}

impl Grouped {
    pub(crate) fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// Where the pairs of the bucket's slot number `index` lie.
    #[inline]
    pub(crate) fn range_of(&self, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(0, |before| self.next[before]);
        start as usize..self.next[index] as usize
    }

    /// The pairs in the order of both slots.
    pub(crate) fn sorted(&mut self) -> &mut [[u32; 2]] {
        let pairs = &mut self.pairs[..];
        if self.longest > SHORT_GROUP {
            for group in pairs.chunk_by_mut(|x, y| x[0] == y[0]) {
                group.sort_unstable_by_key(|pair| pair[1]);
            }
            return pairs;
        }
        for index in 1..pairs.len() {
            let (pair, mut at) = (pairs[index], index);
            while at > 0 && rank(pairs[at - 1]) > rank(pair) {
                pairs[at] = pairs[at - 1];
                at -= 1;
            }
            pairs[at] = pair;
        }
        pairs
    }
}

/// A number that sorts as the pair does.
#[inline(always)]
pub(super) fn rank([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}
