//! Sweep and prune over the boxes of one cell, which are nearly in order along one axis.
//!
//! The textbook sweep takes one box, and tests the boxes after it until one starts past its end.
//! Most boxes have only a few such boxes to test, so a vector of them would be mostly wasted. Here
//! each lane has a box of its own instead. A *block* of sixteen boxes is tested against the same
//! arrays loaded one place further on, then two places, and so on (the *shifted compare*):
//!
//! ```text
//! block      0  1  2  3 .. 15
//! shift 1    1  2  3  4 .. 16      each lane tests its box, in the top row, against this one
//! shift 2    2  3  4  5 .. 17
//! shift 3    3  4  5  6 .. 18
//! ```
//!
//! 1. **Test.** Each shift pushes one bit into each lane's *tally*: 1 if the two boxes meet, on all
//!    axes. If box 2 meets 3 and 5, its tally after four shifts is `0b1010`. Nothing is stored yet.
//! 2. **Prune.** `floor[i]` is the least start, along the axis, of box `i` and all later ones. A box
//!    is done when the floor at the next box to test lies past its end. The floor never falls, so the
//!    order need only be rough: a box out of place costs tests, and loses no pair.
//! 3. **Drain.** Tallies that are not zero are set aside, and turned into pairs hundreds at a time.
//!    So the work on pairs follows their number, and not that of the tests.
//! 4. **Finish stragglers.** One long box would keep all sixteen lanes going. So the block stops when
//!    only a few are not done, and each of those goes on alone, as a `Probe`.
//!
//! A box is tested only against later ones, and at each shift once, so no pair comes twice in a cell.
//! Of two boxes that share several cells, all but one cell drop the hit, by the guest bits in their
//! [keys](super::key). No loop looks for the end of the arrays: the padding there meets nothing, and
//! its floor is infinite.

use std::mem;

use fearless_simd::{f32x16, i32x16, mask32x16, prelude::*, u32x16};
use jostle_runtime::BitSet;

use super::hits::{BATCH, Tallies};
use super::output::Output;
use super::probe::Probe;
use super::tally::{look_up, lowest_bit_numbers};
use crate::lanes::{Block, LANE_NUMBERS, LaneView, WIDTH};

/// How many shifts are tested between two looks at the floor.
const STRIDE: usize = 4;
/// How many shifts one tally holds: whole strides, and a bit to spare.
const TALLY_BITS: usize = 28;
const _: () = assert!(TALLY_BITS.is_multiple_of(STRIDE) && TALLY_BITS < 32);
/// A block may stop with one straggler after 8 shifts, with two after 16, and so on up to four: the
/// longer a box has gone on, the likelier it is to go on much further.
const SHIFTS_A_STRAGGLER: usize = 8;
const MOST_STRAGGLERS: usize = 4;

impl Output<'_> {
    /// Finds the pairs among `lanes`. `ends` are their greatest coordinates along the axis.
    ///
    /// A *step* is sixteen tests: one shift of a block, or one turn of a straggler. A block's first
    /// sixteen shifts are free. Once the further steps outnumber `budget` plus the hits drained so
    /// far, the cell suits this axis badly. The sweep then gives up and returns `false`, and the
    /// caller must [take back](Self::take_back) its pairs and divide the cell. Past the pair limit it
    /// stops early too, and returns `true`.
    #[inline(always)]
    pub(crate) fn sweep<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        lanes: LaneView<'_, D>,
        ends: &[f32],
        floor: &[f32],
        budget: usize,
    ) -> bool {
        // With one length for all slices, the compiler checks one bound for all loads.
        let ends = &ends[..lanes.keys.len()];
        let floor = &floor[..lanes.keys.len()];
        debug_assert!(floor.is_sorted());
        debug_assert_eq!(floor[lanes.len], f32::INFINITY);
        let hits_before = self.hit_count();
        let mut tallied = 0;
        let mut extra_steps = 0_usize;
        for first in (0..lanes.len).step_by(WIDTH) {
            let block_ends = load(simd, ends, first);
            // Invariant: box `first + lane` has been tested against the `shifts` boxes after it.
            let mut shifts = 0;
            // One turn for each tally. It takes more than one only where a box needs over 28 shifts.
            let stragglers = loop {
                let block = Block::at(simd, &lanes, first);
                let mut bits = u32x16::splat(simd, 0);
                let full_at = shifts + TALLY_BITS;
                let (unfinished, is_done) = loop {
                    // 1. Test.
                    bits = block.tally(&lanes, first + shifts + 1, bits);
                    shifts += STRIDE;
                    // 2. Prune: a bit for each lane whose box may still meet a later one.
                    let next_floors = load(simd, floor, first + shifts + 1);
                    let unfinished = next_floors.simd_le(block_ends).to_bitmask();
                    let may_leave = (shifts / SHIFTS_A_STRAGGLER).min(MOST_STRAGGLERS);
                    let is_done = unfinished.count_ones() as usize <= may_leave;
                    // `|` and not `||`, so that the loop has one branch to mispredict.
                    if is_done | (shifts == full_at) {
                        break (unfinished, is_done);
                    }
                };
                let keys = &lanes.keys[first..first + WIDTH];
                tallied = self.set_aside(simd, keys, first + shifts, bits, tallied);
                // 3. Drain, if another block might not fit.
                if tallied > BATCH - WIDTH {
                    self.drain(simd, lanes.keys, mem::take(&mut tallied));
                }
                if is_done {
                    break unfinished;
                }
            };
            // The usual block: finished, and within its free steps.
            if (stragglers == 0) & (shifts <= WIDTH) {
                continue;
            }
            extra_steps += shifts.saturating_sub(WIDTH);

            // 4. Each straggler goes on from where its lane stopped, sixteen boxes a step.
            for index in BitSet::ones(stragglers).map(|lane| first + lane) {
                let probe = Probe::new(simd, &lanes, index);
                let mut pending = self.pending;
                let mut next = index + shifts + 1;
                while floor[next] <= ends[index] {
                    // `false`: the range's end is not checked, since the padding meets nothing.
                    self.step::<S, D, false>(&probe, &lanes, next..lanes.len, &mut pending);
                    next += WIDTH;
                    extra_steps += 1;
                }
                self.pending = pending;
            }
            if self.is_full() {
                // The frame will be refused, so there is no point in another try.
                return true;
            }
            if extra_steps > budget.saturating_add(self.hit_count() - hits_before) {
                return false;
            }
        }
        self.drain(simd, lanes.keys, tallied);
        true
    }

    /// Adds a block's tallies to the `tallied` ones, and returns their new number. The block's first
    /// box was last tested against the box at `last`, its second against `last + 1`, and so on.
    #[inline(always)]
    fn set_aside<S: Simd>(
        &mut self,
        simd: S,
        keys: &[u32],
        last: usize,
        bits: u32x16<S>,
        mut tallied: usize,
    ) -> usize {
        debug_assert!(tallied + WIDTH <= BATCH);
        // Compressing works on the CPU's own vectors, of which a block has one, two or four.
        let len = S::u32s::LEN;
        for at in (0..WIDTH).step_by(len) {
            let numbers: S::u32s = S::i32s::from_slice(simd, &LANE_NUMBERS[at..at + len]).bitcast();
            let keys = S::u32s::from_slice(simd, &keys[at..at + len]);
            let bits = S::u32s::from_slice(simd, &bits.as_slice()[at..at + len]);
            let tallies = &mut self.hits.tallies;
            tallied = tallies.append::<S>(tallied, keys, numbers + last as u32, bits);
        }
        tallied
    }

    /// Turns the first `tallied` tallies into pairs.
    ///
    /// A tally's row has its box's key, the index `last` of the last box tested, and its bits. The
    /// last test is the lowest bit, so bit `n` means a hit with the box at `last - n`.
    ///
    /// A loop over one tally's bits would end at an unpredictable point. So each pass takes just the
    /// lowest bit of every tally, and keeps for the next pass those that have more.
    #[inline(always)]
    fn drain<S: Simd>(&mut self, simd: S, cell_keys: &[u32], mut tallied: usize) {
        debug_assert!(tallied <= BATCH);
        // The passes write to `hits.first` and `hits.second`, where the stragglers' hits may wait.
        self.flush();
        let len = S::u32s::LEN;
        let pairs_before = self.pairs.len();
        let mut hit_count = 0;
        while tallied > 0 && !self.is_full() {
            let hits = &mut *self.hits;
            // The `min` changes nothing, but spares the bounds checks below.
            let count = mem::take(&mut tallied).min(BATCH);
            // The last vector reads past `count`, where leftovers must not pass for tallies.
            hits.tallies.bits[count..count + len].fill(0);
            for at in (0..count).step_by(len) {
                let Tallies { keys, lasts, bits } = &hits.tallies;
                let keys = S::u32s::from_slice(simd, &keys[at..at + len]);
                let lasts = S::u32s::from_slice(simd, &lasts[at..at + len]);
                let bits = S::u32s::from_slice(simd, &bits[at..at + len]);
                let other_bits = bits & (bits - 1);
                let partners = lasts - lowest_bit_numbers::<S, _, S::i32s, S::f32s>(bits);
                keys.store_slice(&mut hits.first[at..at + len]);
                partners.store_slice(&mut hits.second[at..at + len]);
                // In place: `tallied <= at`, so only rows that have been read are overwritten.
                tallied = hits.tallies.append::<S>(tallied, keys, lasts, other_bits);
            }
            look_up(cell_keys, &mut hits.second[..count]);
            hits.write_pairs(simd, count, self.pairs);
            hit_count += count;
        }
        self.count(hit_count, self.pairs.len() - pairs_before);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], at: usize) -> f32x16<S> {
    f32x16::from_slice(simd, &values[at..at + WIDTH])
}

impl<S: Simd, const D: usize> Block<S, D> {
    /// The sixteen boxes from `first` on.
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

    /// Makes [`STRIDE`] shifts, and pushes their results into `bits`. In the first of them, the
    /// block's first box is tested against the box at `first`.
    #[inline(always)]
    fn tally(&self, lanes: &LaneView<'_, D>, first: usize, bits: u32x16<S>) -> u32x16<S> {
        let simd = bits.simd;
        // One bounds check, on this window, covers the loads of all shifts.
        let window = first..first + STRIDE + WIDTH;
        let mut bits: i32x16<S> = bits.bitcast();
        for shift in 0..STRIDE {
            let mut meets = mask32x16::splat(simd, true);
            for axis in 0..D {
                let other_min = load(simd, &lanes.min[axis][window.clone()], shift);
                meets &= self.max[axis].simd_ge(other_min);
                let other_max = load(simd, &lanes.max[axis][window.clone()], shift);
                meets &= self.min[axis].simd_le(other_max);
            }
            // `bits << 1 | meets` in two additions: a true lane of a mask is -1.
            bits = bits + bits - meets.to_vector();
        }
        bits.bitcast()
    }
}
