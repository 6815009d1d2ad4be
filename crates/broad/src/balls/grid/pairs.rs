//! Turns a block's candidates into pairs.
//!
//! 1. **Test.** Each candidate in turn is put in all lanes, and pushes one bit into each probe's
//!    *tally*: 1 if the two meet. Nothing is stored yet.
//! 2. **Drain.** After 32 candidates, each pass takes the lowest bit of every tally, and notes the
//!    probe and the candidate's number. So this work follows the hits, and not the tests.
//! 3. **Flush.** Hundreds of hits at a time, numbers become indices, and the two columns become pairs.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use jostle_runtime::{BitSet, Buffer};

use super::neighborhood::{Neighborhood, Probes};
use crate::balls::input::Question;
use crate::balls::{LANE_NUMBERS, LANES};
use crate::kernel::{look_up, lowest_bit_numbers};

const TALLY_BITS: usize = 32;
/// How many candidates are tested between two looks at the end.
const STRIDE: usize = 4;
const HITS_A_FLUSH: usize = 512;
/// The hits that wait, those of a full tally in each lane, and a vector to spare.
const MOST_HITS: usize = HITS_A_FLUSH + (TALLY_BITS + 1) * LANES;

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

/// Hits that wait for a flush.
pub(super) struct Hits {
    probes: [u32; MOST_HITS],
    /// The place of each hit's candidate among the indices of the neighbourhood.
    others: [u32; MOST_HITS],
    len: usize,
}

impl Default for Hits {
    fn default() -> Self {
        Self {
            probes: [0; MOST_HITS],
            others: [0; MOST_HITS],
            len: 0,
        }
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
    /// How many pairs there are, with those that wait.
    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        self.pairs.len() + self.hits.len
    }

    /// Adds the pairs of one block.
    #[inline(always)]
    pub(super) fn add<S: Simd, const HAS_RADII: bool>(
        &mut self,
        probes: &Probes<S, D>,
        candidates: &Neighborhood<D>,
    ) {
        let simd = probes.powers.simd;
        let indices = candidates.indices();
        let len = candidates.bounded_len();
        let mut tested = 0;
        while tested < len {
            // 1. Test.
            let is_first_tally = tested == 0;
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
                    bits = bits + bits + (excess.bitcast::<u32x8<S>>() >> 31);
                }
                tested += STRIDE;
            }
            if is_first_tally && self.side == Side::Either {
                // The first candidates are the probes themselves, and each takes only the later ones.
                let lane_numbers: u32x8<S> = i32x8::from_slice(simd, &LANE_NUMBERS).bitcast();
                bits &= u32x8::splat(simd, u32::MAX >> (TALLY_BITS + 1 - tested)) >> lane_numbers;
            }
            // The last test is the lowest bit, so bit `n` stands for the candidate `last - n`.
            let last = candidates.first_index + tested - 1;
            let in_doubt = probes.in_doubt(least);
            if in_doubt != 0 {
                let settled = self.settle(
                    bits.to_array(),
                    in_doubt,
                    probes.indices.to_array(),
                    &indices[..=last],
                );
                bits = u32x8::from_slice(simd, &settled);
            }
            self.drain(probes.indices, bits, last);
            if self.hits.len >= HITS_A_FLUSH {
                self.flush(simd, indices);
            }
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

    /// 2. Drain.
    #[inline(always)]
    fn drain<S: Simd>(&mut self, probes: u32x8<S>, mut bits: u32x8<S>, last: usize) {
        let last = u32x8::splat(bits.simd, last as u32);
        let mut len = self.hits.len;
        loop {
            let has_hit = bits.simd_ne(0);
            let others = last - lowest_bit_numbers::<S, _, i32x8<S>, f32x8<S>>(bits);
            // Compress and advance: the next store overwrites the lanes that had no hit.
            probes
                .compress(has_hit)
                .store_slice(&mut self.hits.probes[len..len + LANES]);
            others
                .compress(has_hit)
                .store_slice(&mut self.hits.others[len..len + LANES]);
            len += has_hit.to_bitmask().count_ones() as usize;
            bits &= bits - 1;
            if bits.simd_eq(0).all_true() {
                break;
            }
        }
        self.hits.len = len;
    }

    /// 3. Flush.
    #[inline(always)]
    pub(super) fn flush<S: Simd>(&mut self, simd: S, indices: &[u32]) {
        let count = std::mem::take(&mut self.hits.len);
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
