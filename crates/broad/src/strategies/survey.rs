//! Finds which of a run of resting boxes are awake.

use std::ops::Range;

use fearless_simd::{dispatch, mask32x16, prelude::*};
use jostle_boxes::Aabb;
use jostle_runtime::{BitSet, SimdLevel, level_of};

use crate::entries::EntryList;
use crate::lanes::{Block, WIDTH};

/// A multiple of 64, and few enough that the boxes are still in the cache when they are picked out.
pub(super) const BOXES_PER_SURVEY: usize = 2048;

// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Survey<const D: usize> {
    /// The awake boxes that are still there.
    pub movers: EntryList<D>,
    pub newly_awake: Vec<u32>,
}

impl<const D: usize> Survey<D> {
    /// Looks at the indices of `run`. A box is awake if it was so already, has changed or is gone.
    pub(super) fn take(
        &mut self,
        simd: SimdLevel,
        run: Range<usize>,
        boxes: &[Aabb<D>],
        awake: &BitSet,
        remembered: &[Aabb<D>],
    ) {
        debug_assert!(run.start.is_multiple_of(64) && run.len() <= BOXES_PER_SURVEY);
        let first_word = run.start / 64;
        let mut changed = [0; BOXES_PER_SURVEY / 64];
        let changed = &mut changed[..run.len().div_ceil(64)];
        let before = &remembered[run.clone()];
        let now = boxes.get(run.start..).unwrap_or_default();
        dispatch!(level_of(simd), simd => mark_differing(simd, before, now, changed));

        self.movers.clear();
        self.newly_awake.clear();
        for (number, &changed) in (first_word..).zip(&*changed) {
            let was_awake = awake.word(number);
            let indices = |word: u64| BitSet::ones(word).map(move |bit| number * 64 + bit);
            self.newly_awake
                .extend(indices(changed & !was_awake).map(|index| index as u32));
            for index in indices(changed | was_awake) {
                if let Some(&aabb) = boxes.get(index) {
                    self.movers.push(aabb, index as u32);
                }
            }
        }
    }
}

/// Sets a bit in `words` for each box of `before` that is missing from `now` or differs there.
#[inline(always)]
fn mark_differing<S: Simd, const D: usize>(
    simd: S,
    before: &[Aabb<D>],
    now: &[Aabb<D>],
    words: &mut [u64],
) {
    for (number, (word, before)) in words.iter_mut().zip(before.chunks(64)).enumerate() {
        let now = now.get(number * 64..).unwrap_or(&[]);
        *word = 0;
        if before.len() < 64 || now.len() < 64 {
            for (bit, aabb) in before.iter().enumerate() {
                *word |= u64::from(now.get(bit) != Some(aabb)) << bit;
            }
            continue;
        }
        let before = before.as_chunks::<WIDTH>().0;
        let now = now.as_chunks::<WIDTH>().0;
        for (part, (before, now)) in before.iter().zip(now).enumerate() {
            let before = Block::load(simd, before);
            let now = Block::load(simd, now);
            let mut differs = mask32x16::splat(simd, false);
            for axis in 0..D {
                differs |= before.min[axis].simd_ne(now.min[axis])
                    | before.max[axis].simd_ne(now.max[axis]);
            }
            *word |= differs.to_bitmask() << (part * WIDTH);
        }
    }
}
