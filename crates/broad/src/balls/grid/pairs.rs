//! Turns a block's candidates into pairs.
//!
//! 1. **Test.** Each candidate in turn is put in all lanes, and pushes one bit into each probe's
//!    *tally*: 1 if the two meet. Nothing is stored yet.
//! 2. **Drain.** Once a batch of blocks has been tested, each pass takes the lowest bit of every tally,
//!    and keeps for the next pass those that have more. So no loop ends with one tally's bits, which
//!    could not be predicted, and the work follows the hits and not the tests.
//! 3. **Flush.** Hundreds of hits at a time, the candidates' numbers become indices, and so pairs.

use std::mem;
use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use jostle_runtime::{BitSet, Buffer};

use super::neighborhood::{CAPACITY, Neighborhood, Probes};
use crate::balls::input::Question;
use crate::balls::lanes::{LANE_NUMBERS, LANES};
use crate::kernel::{look_up, lowest_bit_numbers};

const TALLY_BITS: usize = 32;
/// How many candidates are tested between two looks at the end.
const STRIDE: usize = 4;
pub(super) const BLOCKS_A_BATCH: usize = 32;
/// The tallies of a batch: each block has one that is not full. And there is a vector to spare.
const MOST_TALLIES: usize = (CAPACITY / TALLY_BITS + BLOCKS_A_BATCH + 1) * LANES;
const HITS_A_FLUSH: usize = 512;

/// Which index of a pair is the probe's.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::balls) enum Side {
    First,
    Second,
    /// Both balls are of one set, and the lower index comes first.
    Either,
}

impl Side {
    #[inline(always)]
    pub(super) fn pair(self, probe: u32, other: u32) -> [u32; 2] {
        match self {
            Self::First => [probe, other],
            Self::Second => [other, probe],
            Self::Either => [probe.min(other), probe.max(other)],
        }
    }
}

/// The tallies that wait for a drain, and the hits that wait for a flush.
pub(super) struct Hits {
    /// Bit `n` of a tally's `bits` says that its probe meets the candidate `last - n`.
    tally_probes: [u32; MOST_TALLIES],
    tally_lasts: [u32; MOST_TALLIES],
    tally_bits: [u32; MOST_TALLIES],
    tallies: usize,
    probes: [u32; HITS_A_FLUSH + MOST_TALLIES],
    /// The number of each hit's candidate in the neighbourhood.
    others: [u32; HITS_A_FLUSH + MOST_TALLIES],
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            tally_probes: [0; _],
            tally_lasts: [0; _],
            tally_bits: [0; _],
            tallies: 0,
            probes: [0; _],
            others: [0; _],
        }
    }
}

impl Hits {
    /// Writes the tallies that are not zero from `len` on, and returns the new length.
    #[inline(always)]
    fn set_aside<S: Simd>(
        &mut self,
        len: usize,
        probes: u32x8<S>,
        lasts: u32x8<S>,
        bits: u32x8<S>,
    ) -> usize {
        // Compress and advance: the next store overwrites the lanes that had no hit.
        let has_hit = bits.simd_ne(0);
        let room = len..len + LANES;
        probes
            .compress(has_hit)
            .store_slice(&mut self.tally_probes[room.clone()]);
        lasts
            .compress(has_hit)
            .store_slice(&mut self.tally_lasts[room.clone()]);
        bits.compress(has_hit)
            .store_slice(&mut self.tally_bits[room]);
        len + has_hit.to_bitmask().count_ones() as usize
    }
}

/// Where a task's pairs go.
pub(super) struct PairWriter<'a, const D: usize> {
    pub question: &'a Question<'a, D>,
    pub side: Side,
    pub hits: &'a mut Hits,
    pub pairs: &'a mut Buffer<[u32; 2]>,
}

impl<const D: usize> PairWriter<'_, D> {
    /// 1. Test one block.
    #[inline(always)]
    pub(super) fn test<S: Simd, const HAS_RADII: bool>(
        &mut self,
        probes: &Probes<S, D>,
        candidates: &Neighborhood<D>,
    ) {
        let simd = probes.powers.simd;
        let Range {
            start: first,
            end: len,
        } = probes.candidates();
        let mut tested = first;
        while tested < len {
            let is_first_tally = tested == first;
            let end = len.min(tested + TALLY_BITS);
            let mut bits = u32x8::splat(simd, 0);
            let mut least = i32x8::splat(simd, 0);
            while tested < end {
                for at in 0..STRIDE {
                    let excess = probes.excess::<HAS_RADII>(
                        candidates,
                        #[inline(always)]
                        |column| f32x8::splat(simd, column[tested + at]),
                    );
                    least = least.min(excess);
                    // A hit has the sign bit, which is shifted into the tally.
                    bits = bits + bits + (excess.bitcast::<u32x8<S>>() >> 31);
                }
                tested += STRIDE;
            }
            if is_first_tally && self.side == Side::Either {
                // The first candidates are the probes themselves, and each takes only the later ones.
                let lane_numbers: u32x8<S> = i32x8::from_slice(simd, &LANE_NUMBERS).bitcast();
                bits &= u32x8::splat(simd, u32::MAX >> (TALLY_BITS + 1 - (tested - first)))
                    >> lane_numbers;
            }
            // The last test is the lowest bit, so bit `n` stands for the candidate `last - n`.
            let last = tested - 1;
            let in_doubt = probes.in_doubt(least);
            if in_doubt != 0 {
                let settled = self.settle(
                    bits.to_array(),
                    in_doubt,
                    probes.indices.to_array(),
                    &candidates.indices[..=last],
                );
                bits = u32x8::from_slice(simd, &settled);
            }
            let lasts = u32x8::splat(simd, last as u32);
            self.hits.tallies = self
                .hits
                .set_aside(self.hits.tallies, probes.indices, lasts, bits);
        }
    }

    /// Clears the bits of false hits, in the tallies of the lanes that are `in_doubt`.
    #[cold]
    #[inline(never)]
    fn settle(
        &self,
        mut tallies: [u32; LANES],
        in_doubt: u64,
        probes: [u32; LANES],
        indices: &[u32],
    ) -> [u32; LANES] {
        for lane in BitSet::ones(in_doubt) {
            for bit in BitSet::ones(tallies[lane].into()) {
                let pair = self
                    .side
                    .pair(probes[lane], indices[indices.len() - 1 - bit]);
                tallies[lane] &= !(u32::from(!self.question.holds(pair)) << bit);
            }
        }
        tallies
    }

    /// 2. Drain the tallies of a batch, whose candidates have `indices`.
    #[inline(always)]
    pub(super) fn drain<S: Simd>(&mut self, simd: S, indices: &[u32]) {
        let mut tallies = mem::take(&mut self.hits.tallies);
        let mut found = 0;
        debug_assert!(tallies + LANES <= MOST_TALLIES);
        while tallies > 0 {
            let hits = &mut *self.hits;
            // The `min` changes nothing, but spares the bounds checks below.
            let count = mem::take(&mut tallies).min(MOST_TALLIES - LANES);
            debug_assert!(found < HITS_A_FLUSH);
            let first_hit = found.min(HITS_A_FLUSH);
            // The last vector reads past `count`, where leftovers must not pass for tallies.
            hits.tally_bits[count..count + LANES].fill(0);
            let mut at = 0;
            while at < count {
                let probes = u32x8::from_slice(simd, &hits.tally_probes[at..at + LANES]);
                let lasts = u32x8::from_slice(simd, &hits.tally_lasts[at..at + LANES]);
                let bits = u32x8::from_slice(simd, &hits.tally_bits[at..at + LANES]);
                let others = lasts - lowest_bit_numbers::<S, _, i32x8<S>, f32x8<S>>(bits);
                let room = first_hit + at..first_hit + at + LANES;
                probes.store_slice(&mut hits.probes[room.clone()]);
                others.store_slice(&mut hits.others[room]);
                // In place: `tallies <= at`, so only those that have been read are overwritten.
                tallies = hits.set_aside(tallies, probes, lasts, bits & (bits - 1));
                at += LANES;
            }
            found += count;
            if found >= HITS_A_FLUSH || tallies == 0 {
                self.flush(simd, indices, mem::take(&mut found));
            }
        }
    }

    /// 3. Flush the first `count` hits.
    #[inline(always)]
    fn flush<S: Simd>(&mut self, simd: S, indices: &[u32], count: usize) {
        let Hits { probes, others, .. } = self.hits;
        look_up(indices, &mut others[..count]);
        let room = self.pairs.room(count.next_multiple_of(LANES));
        let hits = probes.chunks_exact(LANES).zip(others.chunks_exact(LANES));
        for (room, (probes, others)) in room.chunks_exact_mut(LANES).zip(hits) {
            let probes = u32x8::from_slice(simd, probes);
            let others = u32x8::from_slice(simd, others);
            let (front, back) = match self.side {
                Side::First => probes.interleave(others),
                Side::Second => others.interleave(probes),
                Side::Either => probes.min(others).interleave(probes.max(others)),
            };
            front.combine(back).store_slice(room.as_flattened_mut());
        }
        self.pairs.advance(count);
    }
}
