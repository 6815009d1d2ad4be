//! Finds which of a run of resting boxes are awake.

use fearless_simd::{dispatch, mask32x16, prelude::*};
use jostle_geometry::Aabb;
use jostle_runtime::{BitSet, SimdLevel, level_of};

use crate::cells::EntryList;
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
    /// Looks at the `remembered` boxes from `first` on. One is awake if it is no longer among `boxes`
    /// as it was, or is in either set.
    pub(super) fn take(
        &mut self,
        simd: SimdLevel,
        first: usize,
        remembered: &[Aabb<D>],
        boxes: &[Aabb<D>],
        [awake, woken]: [&BitSet; 2],
    ) {
        let before = &remembered[first..remembered.len().min(first + BOXES_PER_SURVEY)];
        let now = boxes.get(first..).unwrap_or_default();
        let mut words = [0; BOXES_PER_SURVEY / 64];
        dispatch!(level_of(simd), simd => mark_differing(simd, before, now, &mut words));

        self.movers.clear();
        self.newly_awake.clear();
        for (number, (differing, before)) in
            (first / 64..).zip(words.into_iter().zip(before.chunks(64)))
        {
            let in_run = u64::MAX >> (64 - before.len());
            let was = awake.word(number);
            let is = differing | (woken.word(number) & in_run);
            let indices = |word: u64| BitSet::ones(word).map(move |bit| number * 64 + bit);
            self.newly_awake
                .extend(indices(is & !was).map(|index| index as u32));
            for index in indices(is | was) {
                if let Some(&aabb) = boxes.get(index) {
                    self.movers.push(aabb, index as u32);
                }
            }
        }
    }
}

/// Sets a bit for each box of `before` that `now` lacks or has otherwise, as far as `words` go.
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
