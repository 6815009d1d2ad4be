//! Sorts pairs of slots, in time that follows their number.
//!
//! Each thread deals its pairs into *buckets*, which are ranges of the lower slot. Whoever works on a bucket
//! then gathers its pieces, counts them into groups by that slot, and puts each group in order.

use std::ops::Range;
use std::{array, mem};

use fearless_simd::{dispatch, i64x4, prelude::*};
use jostle_runtime::{SimdLevel, for_each_with, grown, level_of, prefetch_line, ranked, retained};

const BUCKETS: usize = 64;
/// A bucket is a task, and fewer slots are not worth one.
const NARROWEST_BUCKET: usize = 512;
/// Groups of up to this many pairs are put in order by counting.
const SHORT_GROUP: usize = 16;
const RANKS_AHEAD: usize = 16;
const LANES: usize = 4;

#[derive(Default)]
pub(crate) struct PairSorter {
    slots: usize,
    /// Whether a pair may be dealt more than once, as it can be across a border.
    has_repeats: bool,
    /// One for each thread.
    dealt: Vec<Buckets>,
}

// Aligned so that two threads never write to one cache line.
#[repr(align(128))]
pub(super) struct Buckets {
    /// The logarithm of a bucket's width.
    shift: u32,
    /// The [ranks](rank) of each bucket's pairs.
    ranks: [Vec<i64>; BUCKETS],
}

/// One thread's working memory for sorting buckets.
#[derive(Default)]
pub(crate) struct SortingRoom {
    /// For each pair, its group and how many came before it there.
    groups: Vec<u32>,
    turns: Vec<u32>,
    /// Where each group starts.
    starts: Vec<u32>,
    grouped: Vec<i64>,
    sorted: Vec<[u32; 2]>,
}

impl Default for Buckets {
    fn default() -> Self {
        Self {
            shift: 0,
            ranks: array::from_fn(|_| Vec::new()),
        }
    }
}

impl Buckets {
    /// Takes two slots in either order.
    #[inline(always)]
    pub(super) fn push(&mut self, [a, b]: [u32; 2]) {
        let pair = [a.min(b), a.max(b)];
        // The `%` changes nothing, but shows the compiler that no bounds check is needed.
        let ranks = &mut self.ranks[(pair[0] >> self.shift) as usize % BUCKETS];
        // The cache does not foresee so many streams.
        prefetch_line(ranks, ranks.len() + RANKS_AHEAD);
        ranks.push(rank(pair) as i64);
    }
}

impl PairSorter {
    /// Drops all pairs. Those to come have slots below `slots`.
    pub(super) fn restart(&mut self, slots: usize, has_repeats: bool) {
        self.slots = slots;
        self.has_repeats = has_repeats;
        self.dealt
            .iter_mut()
            .flat_map(|buckets| &mut buckets.ranks)
            .for_each(Vec::clear);
    }

    /// Takes the pairs that `deal` makes of each task. None may come twice, unless that was announced.
    pub(super) fn add<I: DoubleEndedIterator + Send>(
        &mut self,
        parallel: bool,
        tasks: I,
        deal: impl Fn(I::Item, &mut Buckets) + Sync,
    ) {
        let shift = self.bucket_width().ilog2();
        for_each_with(parallel, &mut self.dealt, tasks, |buckets, task| {
            buckets.shift = shift;
            deal(task, buckets);
        });
    }

    /// The number of pairs, with their repeats.
    pub(crate) fn len(&self) -> usize {
        self.dealt
            .iter()
            .flat_map(|buckets| &buckets.ranks)
            .map(Vec::len)
            .sum()
    }

    pub(crate) fn buckets(&self) -> usize {
        self.slots.div_ceil(self.bucket_width())
    }

    fn bucket_width(&self) -> usize {
        self.slots
            .div_ceil(BUCKETS)
            .max(NARROWEST_BUCKET)
            .next_power_of_two()
    }

    pub(crate) fn slots_of(&self, bucket: usize) -> Range<usize> {
        bucket * self.bucket_width()..self.slots.min((bucket + 1) * self.bucket_width())
    }

    /// The pairs of one bucket in order, each with the lower slot first.
    pub(crate) fn sorted<'a>(
        &self,
        simd: SimdLevel,
        bucket: usize,
        room: &'a mut SortingRoom,
    ) -> &'a mut [[u32; 2]] {
        let len: usize = self
            .dealt
            .iter()
            .map(|buckets| buckets.ranks[bucket].len())
            .sum();
        if len == 0 {
            return &mut [];
        }
        dispatch!(level_of(simd), simd => self.sort(simd, bucket, len, room));
        let mut sorted = &mut room.sorted[..len];
        if self.has_repeats {
            sorted = without_repeats(sorted);
        }
        debug_assert!(sorted.is_sorted_by(|a, b| a < b), "a pair came twice");
        sorted
    }

    #[inline(always)]
    fn sort<S: Simd>(&self, simd: S, bucket: usize, len: usize, room: &mut SortingRoom) {
        // Where pairs are few, several slots share a group, so that the cost follows the pairs.
        let slots = self.slots_of(bucket);
        let shift = (slots.len() / len).max(1).ilog2();
        let pieces = || self.dealt.iter().map(|buckets| &buckets.ranks[bucket][..]);
        room.groups.clear();
        for piece in pieces() {
            room.groups.extend(
                piece
                    .iter()
                    .map(|rank| ((rank >> 32) as u32 - slots.start as u32) >> shift),
            );
        }

        // Counts go one place up, so that their running sum gives each group's start.
        let starts = grown(&mut room.starts, slots.len().div_ceil(1 << shift) + 1);
        starts.fill(0);
        let turns = grown(&mut room.turns, len);
        ranked::count(&room.groups, &mut starts[1..], turns);
        let mut longest = starts.iter().copied().max().unwrap_or(0) as usize;
        ranked::running_sum(simd, &mut starts[1..]);

        // The ranks lie between the least and the greatest that there are, as far as any look around goes.
        let padded = grown(&mut room.grouped, len + 2 * SHORT_GROUP + LANES);
        padded[..SHORT_GROUP].fill(i64::MIN);
        padded[SHORT_GROUP + len..].fill(i64::MAX);
        let grouped = &mut padded[SHORT_GROUP..][..len];
        let mut first = 0;
        for piece in pieces() {
            let part = first..first + piece.len();
            ranked::place(
                piece,
                &room.groups[part.clone()],
                starts,
                &turns[part],
                |&rank, _, at| grouped[at] = rank,
            );
            first += piece.len();
        }
        if longest > SHORT_GROUP {
            longest = sort_long_groups(grouped, &starts[1..]);
        }
        place_by_counting(simd, padded, longest, grown(&mut room.sorted, len + LANES));
    }
}

/// Each of sorted `pairs` once.
fn without_repeats(pairs: &mut [[u32; 2]]) -> &mut [[u32; 2]] {
    // No body is paired with itself, so the first pair differs from this.
    let mut last = [0; 2];
    retained(pairs, |&pair| mem::replace(&mut last, pair) != pair)
}

/// Returns the length of the longest group that it has left as it was.
fn sort_long_groups(ranks: &mut [i64], ends: &[u32]) -> usize {
    let mut start = 0;
    let mut longest = 0;
    for &end in ends {
        let group = &mut ranks[start..end as usize];
        if group.len() > SHORT_GROUP {
            group.sort_unstable();
        } else {
            longest = longest.max(group.len());
        }
        start = end as usize;
    }
    longest
}

/// Sorts padded ranks, of which none is `longest` or more places from where it belongs.
///
/// A rank moves up by one for each lesser rank after it, and down for each greater one before. Counting
/// those takes no branch, where an insertion sort mispredicts about one a pair.
#[inline(always)]
fn place_by_counting<S: Simd>(simd: S, padded: &[i64], longest: usize, sorted: &mut [[u32; 2]]) {
    const WINDOW: usize = 2 * SHORT_GROUP + LANES;
    let len = padded.len() - WINDOW;
    for first in (0..len).step_by(LANES) {
        let window = &padded[first..first + WINDOW];
        let lanes = |at: usize| i64x4::from_slice(simd, &window[at..at + LANES]);
        let own = lanes(SHORT_GROUP);
        let mut places = i64x4::from_fn(simd, |lane| lane as i64) + first as i64;
        for step in 1..longest.min(SHORT_GROUP) {
            // A lane that holds is -1.
            places -= lanes(SHORT_GROUP + step).simd_lt(own).to_vector();
            places += lanes(SHORT_GROUP - step).simd_gt(own).to_vector();
        }
        for (&place, &rank) in places.iter().zip(&window[SHORT_GROUP..]) {
            sorted[place as usize] = [(rank >> 32) as u32, rank as u32];
        }
    }
}

/// A number that sorts as the pair does.
#[inline(always)]
pub(crate) fn rank([a, b]: [u32; 2]) -> u64 {
    u64::from(a) << 32 | u64::from(b)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use jostle_scenes::Random;

    use super::*;

    #[test]
    fn it_agrees_with_an_ordered_set() {
        let mut random = Random::new(1);
        let mut sorter = PairSorter::default();
        let mut room = SortingRoom::default();
        for (slots, count) in [
            (2, 1),
            (40, 500),
            (700, 9000),
            (50_000, 300),
            (50_000, 60_000),
        ] {
            let mut slot = || random.below(slots) as u32;
            let pairs = (0..4 * count)
                .map(|_| [slot(), slot()])
                .filter(|[a, b]| a < b);
            let expected: BTreeSet<_> = pairs.take(count).collect();
            let mut shuffled = Vec::from_iter(expected.iter().map(|&[a, b]| [b, a]));
            let has_repeats = count > 500;
            if has_repeats {
                shuffled.extend_from_within(..count / 3);
            }
            random.shuffle(&mut shuffled);
            sorter.restart(slots, has_repeats);
            sorter.add(true, shuffled.iter(), |&pair, buckets| buckets.push(pair));
            for simd in SimdLevel::available() {
                let sorted = (0..sorter.buckets())
                    .flat_map(|bucket| sorter.sorted(simd, bucket, &mut room).to_vec());
                assert!(
                    sorted.eq(expected.iter().copied()),
                    "{count} pairs of {slots} slots"
                );
            }
        }
    }
}
