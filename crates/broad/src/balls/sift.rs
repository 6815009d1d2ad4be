//! Picks the true pairs out of candidates, eight at a time, straight from the caller's arrays.
//!
//! The two positions of a pair are subtracted in their own precision. Only the difference is rounded
//! to `f32`, so the error follows the distance and not the coordinates.

use fearless_simd::{dispatch, f32x4, f32x8, f64x4, prelude::*, u32x8};
use jostle_runtime::{
    BitSet, Buffer, Collector, Scratch, for_each, grown, level_of, prefetch_line, worth_threads,
};

use super::LANES;
use super::input::{Numbers, Question};
use super::search::Settings;

const CANDIDATES_A_TASK: usize = 8192;
const GROUPS_AHEAD: usize = 16;
/// Bounds the relative error of a squared distance or a squared reach in the lanes.
const LANE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares of less may have underflowed.
const LEAST_SQUARE: f32 = 1e-36;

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
            |(reaches, candidates)| {
                for (reach, &[a, b]) in reaches.iter_mut().zip(candidates) {
                    *reach = (first.radius(a) + second.radius(b)) as f32;
                }
            },
        );
    }

    /// Replaces `pairs` by those candidates for which `question` holds.
    pub fn sift<const D: usize>(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let parallel = is_worth_threads(&self.candidates);
        let candidates = &self.candidates[..];
        let tasks = candidates.len().div_ceil(CANDIDATES_A_TASK);
        pairs.clear();
        self.collector
            .collect(parallel, tasks, pairs, |task, (), pairs| {
                let first = task * CANDIDATES_A_TASK;
                let range = first..candidates.len().min(first + CANDIDATES_A_TASK);
                let room = pairs.room(range.len());
                let batch = Batch {
                    question,
                    candidates: &candidates[range.clone()],
                    reaches: (question.first.radii).map(|_| &self.reaches[range]),
                };
                let level = level_of(settings.simd);
                let kept = match question.sides().map(|balls| balls.coordinates) {
                    [Numbers::Single(a), Numbers::Single(b)] => {
                        dispatch!(level, simd => batch.sift(simd, [a, b], room))
                    }
                    [Numbers::Double(a), Numbers::Double(b)] => {
                        dispatch!(level, simd => batch.sift(simd, [a, b], room))
                    }
                    _ => unreachable!("both sets have one precision"),
                };
                pairs.advance(kept);
            });
    }
}

fn is_worth_threads(candidates: &[[u32; 2]]) -> bool {
    worth_threads(candidates.len() / 8)
}

struct Batch<'a, const D: usize> {
    question: &'a Question<'a, D>,
    candidates: &'a [[u32; 2]],
    reaches: Option<&'a [f32]>,
}

impl<const D: usize> Batch<'_, D> {
    /// Writes the true pairs to `room`, and says how many they are.
    #[inline(always)]
    fn sift<S: Simd, T: Coordinate>(
        &self,
        simd: S,
        coordinates: [&[T]; 2],
        room: &mut [[u32; 2]],
    ) -> usize {
        let periods = self.question.space.periods.map(|period| period as f32);
        let wraps = self.question.space.periods.map(f64::is_finite);
        let gap = f32x8::splat(simd, self.question.gap as f32);
        let reaches = self
            .reaches
            .map_or(&[][..], |all| all.as_chunks::<LANES>().0);
        let (groups, rest) = self.candidates.as_chunks::<LANES>();
        let mut kept = 0;
        for (number, group) in groups.iter().enumerate() {
            // Fetching positions keeps the CPU too busy to read ahead by itself.
            prefetch_line(groups, number + GROUPS_AHEAD);
            prefetch_line(reaches, number + GROUPS_AHEAD);
            prefetch_line(room, kept + GROUPS_AHEAD * LANES);
            let Some(mut apart) = differences::<S, T, D>(simd, coordinates, group) else {
                kept += self.keep_exactly(group, &mut room[kept..]);
                continue;
            };
            let reach = match reaches.get(number) {
                Some(reaches) => f32x8::from_slice(simd, reaches) + gap,
                None => gap,
            };
            // How far wrapping may have put the distance off: it cancels what was rounded before.
            let mut error = f32x8::splat(simd, 0.0);
            let mut square = f32x8::splat(simd, 0.0);
            for axis in 0..D {
                if wraps[axis] {
                    let shift =
                        (apart[axis] * periods[axis].recip()).round_ties_even() * periods[axis];
                    apart[axis] -= shift;
                    error = shift.abs().mul_add(LANE_ROUNDING, error);
                }
                square = apart[axis].mul_add(apart[axis], square);
            }
            let outer = reach.mul_add(1.0 + LANE_ROUNDING, error);
            let inner = reach.mul_sub(1.0 - LANE_ROUNDING, error);
            let is_out =
                square.simd_gt(outer.mul_add(outer, LEAST_SQUARE)) & square.simd_lt(f32::MAX);
            let is_in =
                square.simd_lt(inner.mul_sub(inner.abs(), LEAST_SQUARE).min(f32::MAX / 2.0));
            if !(is_in | is_out).all_true() {
                kept += self.keep_some_exactly(
                    group,
                    is_in.to_bitmask(),
                    is_out.to_bitmask(),
                    &mut room[kept..],
                );
                continue;
            }
            // Compress and advance. A pair takes two lanes, so each lane of the mask is doubled.
            let mask = is_in.to_vector();
            let (front, back) = mask.interleave(mask);
            for (half, mask) in group.chunks_exact(LANES / 2).zip([front, back]) {
                let mask = mask.simd_ne(0);
                let pairs = u32x8::from_slice(simd, half.as_flattened()).compress(mask);
                pairs.store_slice(room[kept..kept + LANES / 2].as_flattened_mut());
                kept += mask.to_bitmask().count_ones() as usize / 2;
            }
        }
        kept + self.keep_exactly(rest, &mut room[kept..])
    }

    fn keep_exactly(&self, candidates: &[[u32; 2]], room: &mut [[u32; 2]]) -> usize {
        self.keep_some_exactly(candidates, 0, 0, room)
    }

    /// The bits say which candidates are known to be pairs, and which not to be.
    #[cold]
    #[inline(never)]
    fn keep_some_exactly(
        &self,
        candidates: &[[u32; 2]],
        are_in: u64,
        are_out: u64,
        room: &mut [[u32; 2]],
    ) -> usize {
        let mut kept = 0;
        for lane in BitSet::ones(!are_out & ((1 << candidates.len()) - 1)) {
            room[kept] = candidates[lane];
            kept += usize::from(are_in >> lane & 1 != 0 || self.question.holds(candidates[lane]));
        }
        kept
    }
}

/// The vector between the balls of each pair, with a pair in each lane.
///
/// In space, four numbers are loaded for a ball, so there is none if one is at the end of its array.
#[inline(always)]
fn differences<S: Simd, T: Coordinate, const D: usize>(
    simd: S,
    [first, second]: [&[T]; 2],
    pairs: &[[u32; 2]; LANES],
) -> Option<[f32x8<S>; 3]> {
    if D == 2 {
        let [first, second] = [first.as_chunks().0, second.as_chunks().0];
        let mut rows = [f32x4::splat(simd, 0.0); LANES / 2];
        for (row, two) in rows.iter_mut().zip(pairs.chunks_exact(2)) {
            let from: [[T; 2]; 2] = [
                *first.get(two[0][0] as usize)?,
                *first.get(two[1][0] as usize)?,
            ];
            let to: [[T; 2]; 2] = [
                *second.get(two[0][1] as usize)?,
                *second.get(two[1][1] as usize)?,
            ];
            *row = T::difference(simd, from.as_flattened(), to.as_flattened());
        }
        let front = rows[0].deinterleave(rows[1]);
        let back = rows[2].deinterleave(rows[3]);
        return Some([
            front.0.combine(back.0),
            front.1.combine(back.1),
            f32x8::splat(simd, 0.0),
        ]);
    }
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for (row, &[a, b]) in rows.iter_mut().zip(pairs) {
        let from = first.get(a as usize * D..a as usize * D + 4)?;
        let to = second.get(b as usize * D..b as usize * D + 4)?;
        *row = T::difference(simd, from, to);
    }
    let front = transposed([rows[0], rows[1], rows[2], rows[3]]);
    let back = transposed([rows[4], rows[5], rows[6], rows[7]]);
    Some([
        front[0].combine(back[0]),
        front[1].combine(back[1]),
        front[2].combine(back[2]),
    ])
}

/// The first three columns.
#[inline(always)]
fn transposed<S: Simd>(rows: [f32x4<S>; 4]) -> [f32x4<S>; 3] {
    let even = rows[0].interleave(rows[2]);
    let odd = rows[1].interleave(rows[3]);
    let (x, y) = even.0.interleave(odd.0);
    [x, y, even.1.zip_low(odd.1)]
}

trait Coordinate: Copy {
    /// `to - from`, for slices of four.
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S>;
}

impl Coordinate for f32 {
    #[inline(always)]
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S> {
        f32x4::from_slice(simd, to) - f32x4::from_slice(simd, from)
    }
}

impl Coordinate for f64 {
    #[inline(always)]
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S> {
        let difference = f64x4::from_slice(simd, to) - f64x4::from_slice(simd, from);
        difference.narrow(difference).split().0
    }
}
