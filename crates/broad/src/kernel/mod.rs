//! The innermost loops of the sweep, the grid and the quadtree: sixteen tests at a time.
//!
//! A box travels with a *key*: its index, and above that one *guest* bit for each axis. A box that
//! spans several cells is copied to each, and is a guest on an axis wherever it started in an
//! earlier cell. Two boxes that meet share exactly one cell in which they are not both guests on
//! any axis, and that cell reports them.

mod sweep;

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{dispatch, prelude::*};
use jostle_geometry::Aabb;
use jostle_runtime::{Buffer, SimdLevel, level_of};

use crate::lanes::{LaneView, WIDTH};

pub(crate) const INDEX_BITS: u32 = 29;
const INDEX_MASK: u32 = (1 << INDEX_BITS) - 1;

pub(crate) const fn guest_bit(axis: usize) -> u32 {
    1 << (INDEX_BITS + axis as u32)
}

/// How many hits gather before they are turned into pairs.
const BATCH: usize = 512;

/// The keys of boxes that met, in two arrays so that whole vectors can be stored.
pub(crate) struct Hits {
    first: [u32; BATCH + WIDTH],
    second: [u32; BATCH + WIDTH],
    tallies: sweep::Tallies,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            first: [0; BATCH + WIDTH],
            second: [0; BATCH + WIDTH],
            tallies: sweep::Tallies::default(),
        }
    }
}

/// Counts a frame's pairs across threads.
pub(crate) struct Quota {
    limit: usize,
    used: AtomicUsize,
}

impl Quota {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            limit,
            used: AtomicUsize::new(0),
        }
    }

    pub(crate) fn is_exceeded(&self) -> bool {
        self.used.load(Ordering::Relaxed) > self.limit
    }
}

/// Where one task's hits go.
pub(crate) struct Output<'a> {
    pub simd: SimdLevel,
    hits: &'a mut Hits,
    pending: usize,
    /// All hits that were flushed, whether they became pairs or not.
    flushed: usize,
    pairs: &'a mut Buffer<[u32; 2]>,
    quota: &'a Quota,
    full: bool,
}

impl<'a> Output<'a> {
    pub(crate) fn new(
        simd: SimdLevel,
        hits: &'a mut Hits,
        pairs: &'a mut Buffer<[u32; 2]>,
        quota: &'a Quota,
    ) -> Self {
        Self {
            simd,
            hits,
            pending: 0,
            flushed: 0,
            pairs,
            quota,
            full: quota.is_exceeded(),
        }
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.full
    }

    /// Adds one hit, by its two keys.
    #[inline(always)]
    pub(crate) fn push(&mut self, a: u32, b: u32) {
        if self.pending >= BATCH {
            self.flush();
        }
        self.hits.first[self.pending] = a;
        self.hits.second[self.pending] = b;
        self.pending += 1;
    }

    /// Appends finished pairs by way of `append`.
    pub(crate) fn extend(&mut self, append: impl FnOnce(&mut Buffer<[u32; 2]>)) {
        if self.full {
            return;
        }
        let before = self.pairs.len();
        append(self.pairs);
        self.count(0, self.pairs.len() - before);
    }

    /// Notes that `hits` have become `added` pairs.
    #[inline]
    fn count(&mut self, hits: usize, added: usize) {
        self.flushed += hits;
        self.full = self.quota.used.fetch_add(added, Ordering::Relaxed) + added > self.quota.limit;
    }

    /// Turns the pending hits into pairs.
    #[inline(never)]
    pub(crate) fn flush(&mut self) {
        let count = std::mem::take(&mut self.pending);
        if count == 0 || self.full {
            return;
        }
        let hits = &mut *self.hits;
        let pairs = &mut *self.pairs;
        let added = dispatch!(level_of(self.simd), simd => write_pairs(simd, hits, count, pairs));
        self.count(count, added);
    }

    /// A point to which [`take_back`](Self::take_back) can return.
    pub(crate) fn mark(&mut self) -> usize {
        self.flush();
        self.pairs.len()
    }

    /// Drops every pair since `mark`, unless the frame is refused anyway.
    pub(crate) fn take_back(&mut self, mark: usize) {
        self.pending = 0;
        if !self.full {
            self.quota
                .used
                .fetch_sub(self.pairs.len() - mark, Ordering::Relaxed);
            self.pairs.truncate(mark);
        }
    }

    /// Tests each box of `range` against the later ones in it.
    #[inline(always)]
    pub(crate) fn all_pairs<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lanes: LaneView<'_, D>,
        range: Range<usize>,
    ) {
        for index in range.clone() {
            self.one_against(
                &Probe::new(simd, &lanes, index),
                lanes,
                index + 1..range.end,
            );
            if self.full {
                return;
            }
        }
    }

    /// Tests one box against those of `range`.
    #[inline(always)]
    pub(crate) fn one_against<S: Simd, const D: usize>(
        &mut self,
        probe: &Probe<S, D>,
        lanes: LaneView<'_, D>,
        mut range: Range<usize>,
    ) {
        let mut pending = self.pending;
        while range.start < range.end {
            self.step::<S, D, true>(probe, &lanes, range.clone(), &mut pending);
            range.start += WIDTH;
        }
        self.pending = pending;
    }

    /// Tests `probe` against sixteen boxes from `range.start`, and stores the hits without a branch.
    /// The end of the range counts only if `BOUNDED`. The caller holds `pending` in a register.
    #[inline(always)]
    fn step<S: Simd, const D: usize, const BOUNDED: bool>(
        &mut self,
        probe: &Probe<S, D>,
        lanes: &LaneView<'_, D>,
        range: Range<usize>,
        pending: &mut usize,
    ) {
        let simd = probe.key.token();
        let len = S::u32s::LEN;
        for part in 0..WIDTH / len {
            if *pending > BATCH {
                self.pending = *pending;
                self.flush();
                *pending = 0;
            }
            let at = range.start + part * len;
            let mut meets = probe.meets(lanes, at);
            if BOUNDED {
                let left = range.end as i32 - at as i32;
                meets &= S::i32s::from_slice(simd, &LANE_NUMBERS[..len]).simd_lt(left);
            }
            let keys = S::u32s::from_slice(simd, &lanes.keys[at..at + len]);
            probe
                .key
                .store_slice(&mut self.hits.first[*pending..*pending + len]);
            keys.compress(meets)
                .store_slice(&mut self.hits.second[*pending..*pending + len]);
            *pending += meets.to_bitmask().count_ones() as usize;
        }
    }
}

const LANE_NUMBERS: [i32; WIDTH] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// One box and its key, in every lane.
pub(crate) struct Probe<S: Simd, const D: usize> {
    min: [S::f32s; D],
    max: [S::f32s; D],
    key: S::u32s,
}

impl<S: Simd, const D: usize> Probe<S, D> {
    #[inline(always)]
    pub(crate) fn new(simd: S, lanes: &LaneView<'_, D>, index: usize) -> Self {
        let mut probe = Self::of(simd, &Aabb::default(), lanes.keys[index]);
        for axis in 0..D {
            probe.min[axis] = S::f32s::splat(simd, lanes.min[axis][index]);
            probe.max[axis] = S::f32s::splat(simd, lanes.max[axis][index]);
        }
        probe
    }

    #[inline(always)]
    pub(crate) fn of(simd: S, aabb: &Aabb<D>, key: u32) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        let mut probe = Self {
            min: [zero; D],
            max: [zero; D],
            key: S::u32s::splat(simd, key),
        };
        for axis in 0..D {
            probe.min[axis] = S::f32s::splat(simd, aabb.lower()[axis]);
            probe.max[axis] = S::f32s::splat(simd, aabb.upper()[axis]);
        }
        probe
    }

    /// Which boxes it meets, of the one native vector from `at`.
    #[inline(always)]
    pub(crate) fn meets(&self, lanes: &LaneView<'_, D>, at: usize) -> S::mask32s {
        let simd = self.key.token();
        let range = at..at + S::f32s::LEN;
        let mut meets = S::mask32s::splat(simd, true);
        for axis in 0..D {
            meets &=
                self.max[axis].simd_ge(S::f32s::from_slice(simd, &lanes.min[axis][range.clone()]));
            meets &=
                self.min[axis].simd_le(S::f32s::from_slice(simd, &lanes.max[axis][range.clone()]));
        }
        meets
    }
}

/// Drops the hits that another cell reports, and appends the rest with the lower index first.
#[inline(always)]
fn write_pairs<S: Simd>(simd: S, hits: &Hits, count: usize, pairs: &mut Buffer<[u32; 2]>) -> usize {
    let len = S::u32s::LEN;
    let room = pairs.room(count + WIDTH).as_flattened_mut();
    let numbers = S::i32s::from_slice(simd, &LANE_NUMBERS[..len]);
    let mut written = 0;
    for at in (0..count).step_by(len) {
        let a = S::u32s::from_slice(simd, &hits.first[at..at + len]);
        let b = S::u32s::from_slice(simd, &hits.second[at..at + len]);
        let ours = (a & b & !INDEX_MASK).simd_eq(0) & numbers.simd_lt((count - at) as i32);
        let a = a & INDEX_MASK;
        let b = b & INDEX_MASK;
        let (low, high) = a.min(b).compress(ours).interleave(a.max(b).compress(ours));
        let (low_room, high_room) = room[2 * written..2 * (written + len)].split_at_mut(len);
        low.store_slice(low_room);
        high.store_slice(high_room);
        written += ours.to_bitmask().count_ones() as usize;
    }
    pairs.advance(written);
    written
}
