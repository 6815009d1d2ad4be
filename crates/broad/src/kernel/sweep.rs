//! Sweeps boxes that are nearly in order along one axis.
//!
//! Sixteen boxes are tested at once, each against the box one place on, then two places on, and so
//! on. That takes plain loads, and a hit only sets a bit in its box's *tally*. Tallies become pairs
//! later, many at a time, so the work on pairs follows their number and not that of the tests.

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use jostle_runtime::BitSet;

use super::{BATCH, LANE_NUMBERS, Output, Probe, write_pairs};
use crate::lanes::{Block, LaneView, WIDTH};

/// How many places are tried between two looks at whether any box reaches further.
const STRIDE: usize = 4;
/// How many places one tally holds. With fewer than 32 it stays positive.
const TALLY_BITS: usize = 28;
/// After this many places, one more box may be left behind to go on alone; but only so many.
const PLACES_A_STRAGGLER: usize = 8;
const MOST_STRAGGLERS: usize = 4;

/// For each box with hits: its key, the last box that it was tested against, and a bit for each
/// hit, of which the lowest stands for that last box.
pub(super) struct Tallies {
    keys: [u32; BATCH + WIDTH],
    lasts: [u32; BATCH + WIDTH],
    bits: [u32; BATCH + WIDTH],
}

impl Default for Tallies {
    fn default() -> Self {
        let empty = [0; BATCH + WIDTH];
        Self {
            keys: empty,
            lasts: empty,
            bits: empty,
        }
    }
}

impl Tallies {
    /// Writes those of one native vector that have a bit from `len` on, and gives the new length.
    #[inline(always)]
    fn append<S: Simd>(
        &mut self,
        len: usize,
        keys: S::u32s,
        lasts: S::u32s,
        bits: S::u32s,
    ) -> usize {
        let has_hits = bits.simd_ne(0);
        let room = len..len + S::u32s::LEN;
        keys.compress(has_hits)
            .store_slice(&mut self.keys[room.clone()]);
        lasts
            .compress(has_hits)
            .store_slice(&mut self.lasts[room.clone()]);
        bits.compress(has_hits).store_slice(&mut self.bits[room]);
        len + has_hits.to_bitmask().count_ones() as usize
    }
}

impl Output<'_> {
    /// Tests each box against the later ones, for as long as their `floor` is within its `reach`.
    ///
    /// Gives up, returning `false`, once the steps beyond the first for each box outnumber
    /// `patience` plus the hits. A step is sixteen tests.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lanes: LaneView<'_, D>,
        reach: &[f32],
        floor: &[f32],
        patience: usize,
    ) -> bool {
        let reach = &reach[..lanes.keys.len()];
        let floor = &floor[..lanes.keys.len()];
        let hits_before = self.flushed + self.pending;
        let mut tallied = 0;
        let mut extra_steps = 0_usize;
        for first in (0..lanes.len).step_by(WIDTH) {
            let reaches = load(simd, reach, first);
            // The boxes from `first` have been tested against those up to `places` on.
            let mut places = 0;
            let stragglers = loop {
                let block = Block::at(simd, &lanes, first);
                let mut bits = u32x16::splat(simd, 0);
                let full_at = places + TALLY_BITS;
                let (reaching, is_done) = loop {
                    bits = block.tally(&lanes, first + places + 1, bits);
                    places += STRIDE;
                    let reaching = load(simd, floor, first + places + 1)
                        .simd_le(reaches)
                        .to_bitmask();
                    let is_done = reaching.count_ones() as usize
                        <= (places / PLACES_A_STRAGGLER).min(MOST_STRAGGLERS);
                    if is_done | (places == full_at) {
                        break (reaching, is_done);
                    }
                };
                tallied = self.note(
                    simd,
                    &lanes.keys[first..first + WIDTH],
                    first + places,
                    bits,
                    tallied,
                );
                if tallied > BATCH - WIDTH {
                    self.drain(simd, lanes.keys, std::mem::take(&mut tallied));
                }
                if is_done {
                    break reaching;
                }
            };
            if (stragglers == 0) & (places <= WIDTH) {
                continue;
            }
            extra_steps += places.saturating_sub(WIDTH);
            for index in BitSet::ones(stragglers).map(|lane| first + lane) {
                let probe = Probe::new(simd, &lanes, index);
                let mut pending = self.pending;
                let mut next = index + places + 1;
                while floor[next] <= reach[index] {
                    self.step::<S, D, false>(&probe, &lanes, next..0, &mut pending);
                    next += WIDTH;
                    extra_steps += 1;
                }
                self.pending = pending;
            }
            if self.full {
                return true;
            }
            if extra_steps > patience.saturating_add(self.flushed + self.pending - hits_before) {
                return false;
            }
        }
        self.drain(simd, lanes.keys, tallied);
        true
    }

    /// Keeps the tallies of sixteen boxes, of which the first was last tested against `last`.
    #[inline(always)]
    fn note<S: Simd>(
        &mut self,
        simd: S,
        keys: &[u32],
        last: usize,
        bits: u32x16<S>,
        mut tallied: usize,
    ) -> usize {
        let len = S::u32s::LEN;
        for at in (0..WIDTH).step_by(len) {
            let numbers: S::u32s = S::i32s::from_slice(simd, &LANE_NUMBERS[at..at + len]).bitcast();
            let keys = S::u32s::from_slice(simd, &keys[at..at + len]);
            let bits = S::u32s::from_slice(simd, &bits.as_slice()[at..at + len]);
            tallied = self
                .hits
                .tallies
                .append::<S>(tallied, keys, numbers + last as u32, bits);
        }
        tallied
    }

    /// Turns the first `tallied` tallies into pairs. Each pass takes the lowest bit of each.
    #[inline(always)]
    fn drain<S: Simd>(&mut self, simd: S, keys: &[u32], mut tallied: usize) {
        self.flush();
        let len = S::u32s::LEN;
        let before = self.pairs.len();
        let mut taken = 0;
        while tallied > 0 && !self.full {
            let hits = &mut *self.hits;
            let count = std::mem::take(&mut tallied).min(BATCH);
            hits.tallies.bits[count..count + len].fill(0);
            for at in (0..count).step_by(len) {
                let Tallies { keys, lasts, bits } = &hits.tallies;
                let keys = S::u32s::from_slice(simd, &keys[at..at + len]);
                let lasts = S::u32s::from_slice(simd, &lasts[at..at + len]);
                let bits = S::u32s::from_slice(simd, &bits[at..at + len]);
                let others = bits & (bits - 1);
                // A single bit's number is its exponent as a float.
                let lowest: S::i32s = (bits ^ others).bitcast();
                let biased: S::u32s = lowest.to_float::<S::f32s>().bitcast();
                keys.store_slice(&mut hits.first[at..at + len]);
                (lasts + 127 - (biased >> 23)).store_slice(&mut hits.second[at..at + len]);
                tallied = hits.tallies.append::<S>(tallied, keys, lasts, others);
            }
            // A group is read whole before it is written, so that no load waits for a store.
            let (groups, rest) = hits.second[..count].as_chunks_mut::<8>();
            for group in groups {
                let mut found = [0; 8];
                for (key, &index) in found.iter_mut().zip(&*group) {
                    *key = keys[index as usize];
                }
                *group = found;
            }
            rest.iter_mut()
                .for_each(|index| *index = keys[*index as usize]);
            write_pairs(simd, hits, count, self.pairs);
            taken += count;
        }
        self.count(taken, self.pairs.len() - before);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + WIDTH])
}

impl<S: Simd, const D: usize> Block<S, D> {
    #[inline(always)]
    fn at(simd: S, lanes: &LaneView<'_, D>, first: usize) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let mut block = Self {
            min: [zero; D],
            max: [zero; D],
        };
        for axis in 0..D {
            block.min[axis] = load(simd, lanes.min[axis], first);
            block.max[axis] = load(simd, lanes.max[axis], first);
        }
        block
    }

    /// Shifts into `bits` whether each box meets those in its lane of the blocks from `first` on.
    #[inline(always)]
    fn tally(&self, lanes: &LaneView<'_, D>, first: usize, bits: u32x16<S>) -> u32x16<S> {
        let simd = bits.simd;
        let window = first..first + STRIDE + WIDTH;
        let mut bits: i32x16<S> = bits.bitcast();
        for place in 0..STRIDE {
            let mut meets = mask32x16::splat(simd, true);
            for axis in 0..D {
                meets &=
                    self.max[axis].simd_ge(load(simd, &lanes.min[axis][window.clone()], place));
                meets &=
                    self.min[axis].simd_le(load(simd, &lanes.max[axis][window.clone()], place));
            }
            bits = bits + bits - meets.to_vector();
        }
        bits.bitcast()
    }
}
