//! Picks the true pairs out of candidates, eight at a time, straight from the caller's arrays.
//!
//! The two positions of a pair are subtracted in their own precision. Only the difference is rounded
//! to `f32`, so the error follows the distance and not the coordinates.

use fearless_simd::{f32x8, mask32x8, prelude::*, u32x16};
use jostle_runtime::{
    Buffer, Collector, Scratch, SimdLevel, for_each, for_each_axis, grown, prefetch_line,
    worth_threads,
};

use super::differences::{CANDIDATES_A_BATCH, Coordinate, Differences};
use super::input::{Numbers, Question};
use super::lanes::{LANES, dispatch, squares};

const CANDIDATES_A_TASK: usize = 8192;

/// Bounds the relative error of a squared distance less a squared reach, in the lanes.
const LANE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares of less may have underflowed, and those of a longer reach may overflow.
const LEAST_SQUARE: f32 = 1e-36;
const LONGEST_REACH: f64 = 1e18;

/// Candidate pairs, and what it takes to test them.
#[derive(Clone, Default)]
pub struct Sifter {
    /// After a change to these, call [`set_radii`](Self::set_radii).
    pub candidates: Buffer<[u32; 2]>,
    /// The sum of each candidate's radii; none for points.
    reaches: Vec<f32>,
    collector: Scratch<Collector<[u32; 2], ()>>,
}

impl Sifter {
    /// Notes the radii of `question` for each candidate, so that a test need not look them up.
    pub fn set_radii<const D: usize>(&mut self, question: &Question<'_, D>) {
        let [first, second] = question.sides();
        if first.radii.is_none() {
            return;
        }
        let reaches = grown(&mut self.reaches, self.candidates.len()).chunks_mut(CANDIDATES_A_TASK);
        let tasks = reaches.zip(self.candidates.chunks(CANDIDATES_A_TASK));
        for_each(
            is_worth_threads(&self.candidates),
            tasks,
            |(reaches, candidates)| match [first.radii, second.radii] {
                [Some(Numbers::Single(a)), Some(Numbers::Single(b))] => {
                    add_radii([a, b], candidates, reaches)
                }
                [Some(Numbers::Double(a)), Some(Numbers::Double(b))] => {
                    add_radii([a, b], candidates, reaches)
                }
                _ => unreachable!("both sets have radii of one precision"),
            },
        );
    }

    /// Replaces `pairs` by those candidates for which `question` holds.
    pub(super) fn sift<const D: usize>(
        &mut self,
        question: &Question<'_, D>,
        simd: SimdLevel,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let candidates = &self.candidates[..];
        let tasks = candidates.len().div_ceil(CANDIDATES_A_TASK);
        pairs.clear();
        self.collector.collect(
            is_worth_threads(candidates),
            tasks,
            pairs,
            |task, (), pairs| {
                let first = task * CANDIDATES_A_TASK;
                let range = first..candidates.len().min(first + CANDIDATES_A_TASK);
                let room = pairs.room(range.len());
                let task = Task {
                    question,
                    candidates: &candidates[range.clone()],
                    reaches: (question.first.radii).map_or(&[], |_| &self.reaches[range]),
                };
                let kept = match question.sides().map(|balls| balls.coordinates) {
                    [Numbers::Single(a), Numbers::Single(b)] => {
                        dispatch!(simd, simd => task.sift(simd, [a, b], room))
                    }
                    [Numbers::Double(a), Numbers::Double(b)] => {
                        dispatch!(simd, simd => task.sift(simd, [a, b], room))
                    }
                    _ => unreachable!("both sets have one precision"),
                };
                pairs.advance(kept);
            },
        );
    }
}

fn is_worth_threads(candidates: &[[u32; 2]]) -> bool {
    worth_threads(candidates.len() / 8)
}

fn add_radii<T: Coordinate>(
    [first, second]: [&[T]; 2],
    candidates: &[[u32; 2]],
    reaches: &mut [f32],
) {
    for (reach, &[a, b]) in reaches.iter_mut().zip(candidates) {
        *reach = first[a as usize].narrow() + second[b as usize].narrow();
    }
}

struct Task<'a, const D: usize> {
    question: &'a Question<'a, D>,
    candidates: &'a [[u32; 2]],
    /// Empty for points.
    reaches: &'a [f32],
}

impl<const D: usize> Task<'_, D> {
    /// Writes the true pairs to `room`, and says how many they are.
    #[inline(always)]
    fn sift<S: Simd, T: Coordinate>(
        &self,
        simd: S,
        coordinates: [&[T]; 2],
        room: &mut [[u32; 2]],
    ) -> usize {
        let [first, second] = self.question.sides();
        let reach = first.largest_radius + second.largest_radius + self.question.gap;
        let in_lanes = if reach < LONGEST_REACH {
            self.candidates.len() / LANES * LANES
        } else {
            0
        };
        let (whole, rest) = self.candidates.split_at(in_lanes);
        let test = Test::new(simd, self.question);
        let mut differences = Differences::<D>::default();
        let mut kept = 0;
        for (number, batch) in whole.chunks(CANDIDATES_A_BATCH).enumerate() {
            differences.fill(simd, coordinates, batch);
            for (at, group) in batch.as_chunks::<LANES>().0.iter().enumerate() {
                let first = number * CANDIDATES_A_BATCH + at * LANES;
                // Fetching positions keeps the CPU too busy to read ahead by itself.
                prefetch_line(whole, first + CANDIDATES_A_BATCH);
                prefetch_line(self.reaches, first + CANDIDATES_A_BATCH);
                prefetch_line(room, kept + CANDIDATES_A_BATCH);
                let reaches = match self.reaches.get(first..first + LANES) {
                    Some(radii) => f32x8::from_slice(simd, radii) + test.gap,
                    None => test.gap,
                };
                let (excess, is_sure) = test.excess(differences.group(simd, at), reaches);
                let is_pair = excess.simd_lt(0.0);
                let room = &mut room[kept..kept + LANES];
                if !is_sure.all_true() {
                    kept +=
                        self.keep_exactly(group, is_pair.to_bitmask(), is_sure.to_bitmask(), room);
                    continue;
                }
                // Compress and advance, on the two columns of the pairs.
                let (front, back) = u32x16::from_slice(simd, group.as_flattened()).split();
                let (firsts, seconds) = front.deinterleave(back);
                let (front, back) = firsts
                    .compress(is_pair)
                    .interleave(seconds.compress(is_pair));
                front.combine(back).store_slice(room.as_flattened_mut());
                kept += is_pair.to_bitmask().count_ones() as usize;
            }
        }
        for group in rest.chunks(LANES) {
            kept += self.keep_exactly(group, 0, 0, &mut room[kept..]);
        }
        kept
    }

    /// Where a bit of `are_sure` is set, that of `are_pairs` is the answer.
    #[cold]
    #[inline(never)]
    fn keep_exactly(
        &self,
        group: &[[u32; 2]],
        are_pairs: u64,
        are_sure: u64,
        room: &mut [[u32; 2]],
    ) -> usize {
        let mut kept = 0;
        for (lane, &pair) in group.iter().enumerate() {
            let is_sure = are_sure >> lane & 1 != 0;
            room[kept] = pair;
            kept += usize::from(if is_sure {
                are_pairs >> lane & 1 != 0
            } else {
                self.question.holds(pair)
            });
        }
        kept
    }
}

/// The question, in lanes.
struct Test<S: Simd, const D: usize> {
    gap: f32x8<S>,
    /// A pair whose squared distance is below this needs no wrapping. None in open space.
    near_square: Option<f32>,
    /// Both are zero on an open axis.
    periods: [f32; D],
    inverse_periods: [f32; D],
}

impl<S: Simd, const D: usize> Test<S, D> {
    #[inline(always)]
    fn new(simd: S, question: &Question<'_, D>) -> Self {
        let periods = question.space.periods;
        let shortest = periods.into_iter().fold(f64::INFINITY, f64::min);
        Self {
            gap: f32x8::splat(simd, question.gap as f32),
            // A little under half the period, squared, so that rounding cannot hide a crossing.
            near_square: shortest
                .is_finite()
                .then_some((0.24 * shortest * shortest) as f32),
            periods: periods.map(|period| {
                if period.is_finite() {
                    period as f32
                } else {
                    0.0
                }
            }),
            inverse_periods: periods.map(|period| period.recip() as f32),
        }
    }

    /// The squared distance less the squared reach, and whether its sign is sure. NaN is not.
    #[inline(always)]
    fn excess(&self, mut apart: [f32x8<S>; 3], reach: f32x8<S>) -> (f32x8<S>, mask32x8<S>) {
        let square = reach * reach;
        let mut doubt = square.mul_add(LANE_ROUNDING, LEAST_SQUARE);
        let mut apart_square = squares(&apart[..D]);
        // Few pairs lie across a seam, and they come in runs.
        if self
            .near_square
            .is_some_and(|near| !apart_square.simd_lt(near).all_true())
        {
            // Taking off whole periods cancels, and so lays bare what was rounded before.
            let mut error = f32x8::splat(reach.simd, 0.0);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    let shift = (apart[axis] * self.inverse_periods[axis]).round_ties_even()
                        * self.periods[axis];
                    apart[axis] -= shift;
                    error = shift.abs().mul_add(LANE_ROUNDING, error);
                },
            );
            doubt = reach.mul_add(2.0, error).mul_add(error, doubt);
            apart_square = squares(&apart[..D]);
        }
        let excess = apart_square - square;
        (excess, excess.abs().simd_gt(doubt))
    }
}
