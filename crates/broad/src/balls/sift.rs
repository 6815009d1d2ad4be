//! Picks the true pairs out of candidates, eight at a time, straight from the caller's arrays.
//!
//! The two positions of a pair are subtracted in their own precision. Only the difference is rounded
//! to `f32`, so the error follows the distance and not the coordinates.
//!
//! A batch is fetched, judged and kept in three loops. Each is short, and so keeps all that it needs
//! in registers.

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8, u64x4};
use jostle_runtime::{
    Buffer, Collector, Scratch, SimdLevel, for_each, grown, prefetch_line, worth_threads,
};

use super::differences::{CANDIDATES_A_BATCH, Coordinate, Differences, Group, prefetch_balls};
use super::excess::{LONGEST_REACH, Test};
use super::input::{Numbers, Question};
use super::lanes::{LANES, dispatch};

const CANDIDATES_A_TASK: usize = 8192;
/// The positions of candidates are worth prefetching if they are spread over more bytes than this.
const WIDEST_CACHED_SPREAD: usize = 256 << 10;

/// For each candidate of a batch, a number that is negative if it is a pair.
type Verdicts = [[i32; LANES]; CANDIDATES_A_BATCH / LANES];
/// Whole vectors are stored, so the pairs of a batch need more room than they fill.
const ROOM_A_BATCH: usize = CANDIDATES_A_BATCH + LANES;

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
    /// Notes the radii of both sides for each candidate, so that a test need not look them up.
    pub fn set_radii(&mut self, radii: [Option<Numbers<'_>>; 2]) {
        let [Some(first), Some(second)] = radii else {
            return;
        };
        let reaches = grown(&mut self.reaches, self.candidates.len()).chunks_mut(CANDIDATES_A_TASK);
        let tasks = reaches.zip(self.candidates.chunks(CANDIDATES_A_TASK));
        for_each(
            is_worth_threads(&self.candidates),
            tasks,
            |(reaches, candidates)| match [first, second] {
                [Numbers::Single(a), Numbers::Single(b)] => add_radii([a, b], candidates, reaches),
                [Numbers::Double(a), Numbers::Double(b)] => add_radii([a, b], candidates, reaches),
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
        pairs.clear();
        self.collector.collect_ranges(
            is_worth_threads(candidates),
            candidates.len(),
            CANDIDATES_A_TASK,
            pairs,
            |range, (), pairs| {
                let task = Task {
                    question,
                    candidates: &candidates[range.clone()],
                    reaches: (question.first.radii).map(|_| &self.reaches[range]),
                };
                let room = pairs.room(task.candidates.len() + ROOM_A_BATCH);
                let kept = match question.sides().map(|balls| balls.coordinates) {
                    [Numbers::Single(a), Numbers::Single(b)] => task.sift(simd, [a, b], room),
                    [Numbers::Double(a), Numbers::Double(b)] => task.sift(simd, [a, b], room),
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

/// The longest step in index among the first few candidates. It is short for balls in spatial order.
fn spread(candidates: &[[u32; 2]]) -> usize {
    let sample = &candidates[..candidates.len().min(LANES)];
    let steps = sample
        .array_windows()
        .flat_map(|[[a, b], [next_a, next_b]]| [a.abs_diff(*next_a), b.abs_diff(*next_b)]);
    steps.max().unwrap_or(0) as usize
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
    /// None for points.
    reaches: Option<&'a [f32]>,
}

impl<const D: usize> Task<'_, D> {
    /// Writes the true pairs to `room`, and says how many they are.
    fn sift<T: Coordinate>(
        &self,
        simd: SimdLevel,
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
        debug_assert!(self.reaches.is_none() || self.question.gap == 0.0);
        let gaps = [self.question.gap as f32; CANDIDATES_A_BATCH];
        let test = Test::new(self.question);
        let mut differences = Differences::<D>::default();
        let mut verdicts: Verdicts = [[0; _]; _];
        let is_scattered = spread(whole) * size_of::<[T; D]>() > WIDEST_CACHED_SPREAD;
        let mut kept = 0;
        for (number, batch) in whole.chunks(CANDIDATES_A_BATCH).enumerate() {
            let groups = batch.as_chunks::<LANES>().0;
            dispatch!(simd, simd => differences.fill(simd, coordinates, groups));
            let start = number * CANDIDATES_A_BATCH;
            let end = start + batch.len();
            let later = if is_scattered { &whole[end..] } else { &[] };
            let batch = Batch {
                groups,
                differences: &differences,
                reaches: self.reaches.map_or(&gaps[..], |all| &all[start..]),
                later: later.as_chunks().0,
                coordinates,
            };
            if test.wraps {
                dispatch!(simd, simd => self.judge::<_, T, true>(simd, test, batch, &mut verdicts));
            } else {
                dispatch!(simd, simd => self.judge::<_, T, false>(simd, test, batch, &mut verdicts));
            }
            let room = room[kept..].first_chunk_mut().expect("room for a batch");
            kept += dispatch!(simd, simd => keep(simd, groups, &verdicts, room));
        }
        for &pair in rest {
            room[kept] = pair;
            kept += usize::from(self.question.holds(pair));
        }
        kept
    }

    #[inline(always)]
    fn judge<S: Simd, T, const WRAPS: bool>(
        &self,
        simd: S,
        test: Test<D>,
        batch: Batch<'_, T, D>,
        verdicts: &mut Verdicts,
    ) {
        let groups = batch.groups.iter().zip(batch.reaches.as_chunks().0);
        let groups = groups.zip(verdicts).zip(batch.differences.groups());
        let mut later = batch.later.iter();
        for (((group, reaches), verdicts), rows) in groups {
            // This loop waits for no memory, so the next batch's positions can arrive meanwhile.
            if let Some(later) = later.next() {
                prefetch_balls::<T, D>(batch.coordinates, later);
            }
            // Fetching positions keeps the CPU too busy to read ahead by itself.
            prefetch_line(group, 2 * CANDIDATES_A_BATCH);
            prefetch_line(reaches, CANDIDATES_A_BATCH);
            let apart = Differences::<D>::in_lanes(simd, rows);
            let reach = f32x8::load_array_ref(simd, reaches);
            let (excess, is_sure) = test.excess::<S, WRAPS>(apart, reach);
            excess.bitcast::<i32x8<S>>().store_array(verdicts);
            if !is_sure.all_true() {
                self.settle(group, is_sure.to_bitmask(), verdicts);
            }
        }
    }

    /// Judges exactly those of `group` whose bit is not set in `are_sure`.
    #[cold]
    #[inline(never)]
    fn settle(&self, group: &Group, are_sure: u64, verdicts: &mut [i32; LANES]) {
        for lane in (0..LANES).filter(|lane| are_sure >> lane & 1 == 0) {
            verdicts[lane] = -i32::from(self.question.holds(group[lane]));
        }
    }
}

/// Some candidates, with their vectors fetched.
#[derive(Clone, Copy)]
struct Batch<'a, T, const D: usize> {
    groups: &'a [Group],
    differences: &'a Differences<D>,
    reaches: &'a [f32],
    /// The candidates that follow, if their positions are worth prefetching.
    later: &'a [Group],
    coordinates: [&'a [T]; 2],
}

/// Writes the true pairs of `groups` to `room`, and says how many they are.
#[inline(always)]
fn keep<S: Simd>(
    simd: S,
    groups: &[Group],
    verdicts: &Verdicts,
    room: &mut [[u32; 2]; ROOM_A_BATCH],
) -> usize {
    let mut kept = 0;
    for (group, verdicts) in groups.iter().zip(verdicts) {
        prefetch_line(room, kept + CANDIDATES_A_BATCH);
        let (in_front, in_back) = i32x8::load_array_ref(simd, verdicts).simd_lt(0).widen();
        for (four, is_pair) in group.as_chunks::<4>().0.iter().zip([in_front, in_back]) {
            let candidates: u64x4<S> = u32x8::from_slice(simd, four.as_flattened()).bitcast();
            let pairs: u32x8<S> = candidates.compress(is_pair).bitcast();
            // The remainder changes nothing, but spares a bounds check.
            debug_assert!(kept < CANDIDATES_A_BATCH);
            pairs.store_slice(room[kept % CANDIDATES_A_BATCH..][..4].as_flattened_mut());
            kept += is_pair.to_bitmask().count_ones() as usize;
        }
    }
    kept
}
