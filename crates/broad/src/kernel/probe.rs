//! Tests one box, the *probe*, against sixteen others at a time.
//!
//! It serves small cells, the quadtree's leaves, and those boxes of a sweep that are much longer
//! than the ones around them.

use std::ops::Range;

use fearless_simd::prelude::*;
use jostle_boxes::Aabb;

use super::hits::BATCH;
use super::output::Output;
use crate::lanes::{LANE_NUMBERS, LaneView, WIDTH};

/// One box and its key, in every lane.
pub(crate) struct Probe<S: Simd, const D: usize> {
    min: [S::f32s; D],
    max: [S::f32s; D],
    key: S::u32s,
}

impl<S: Simd, const D: usize> Probe<S, D> {
    #[inline(always)]
    pub(crate) fn new(simd: S, lanes: &LaneView<'_, D>, index: usize) -> Self {
        debug_assert!(index < lanes.len);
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

impl Output<'_> {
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
            if self.is_full() {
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
        debug_assert!(range.end <= lanes.len);
        let mut pending = self.pending;
        while range.start < range.end {
            self.step::<S, D, true>(probe, &lanes, range.clone(), &mut pending);
            range.start += WIDTH;
        }
        self.pending = pending;
    }

    /// Tests `probe` against sixteen boxes from `range.start`, and stores the hits without a branch.
    ///
    /// The end of the range counts only if `BOUNDED`; otherwise any box up to the padding may be hit.
    /// `pending` stands in for `self.pending`, so that the caller's loop can hold it in a register.
    #[inline(always)]
    pub(super) fn step<S: Simd, const D: usize, const BOUNDED: bool>(
        &mut self,
        probe: &Probe<S, D>,
        lanes: &LaneView<'_, D>,
        range: Range<usize>,
        pending: &mut usize,
    ) {
        let simd = probe.key.token();
        // A step is sixteen lanes on every CPU, and so one, two or four of its own vectors.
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
            // Compress and advance. The probe's key is in every lane, so it needs no compressing.
            probe
                .key
                .store_slice(&mut self.hits.first[*pending..*pending + len]);
            keys.compress(meets)
                .store_slice(&mut self.hits.second[*pending..*pending + len]);
            *pending += meets.to_bitmask().count_ones() as usize;
        }
    }
}
