//! The pairs of points in `f32`, by the sweep over their boxes.
//!
//! It is slower than a grid, but where the points suit none it is twice as quick as the tree.

use jostle_boxes::Aabb;
use jostle_runtime::{Buffer, Collector, SimdLevel, worth_threads};

use super::exact::is_clear;
use super::input::{Numbers, Question};
use super::rounds::{PastLimit, Settings};
use super::space::Space;
use crate::strategies::Sweep;
use crate::{BroadPhase, Options, update_within};

const PAIRS_A_TASK: usize = 8192;

#[derive(Default)]
pub(super) struct Swept<const D: usize> {
    /// With the level that it was made for.
    sweep: Option<(SimdLevel, BroadPhase<D>)>,
    boxes: Vec<Aabb<D>>,
    collector: Collector<[u32; 2], ()>,
}

impl<const D: usize> Swept<D> {
    /// Replaces `pairs` by the answer to `question`. The limit is one on the pairs of boxes.
    pub(super) fn run(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> Result<(), PastLimit> {
        debug_assert!(question.first.radii.is_none() && question.second.is_none());
        debug_assert!(
            question
                .space
                .periods
                .iter()
                .all(|period| period.is_infinite())
        );
        let Numbers::Single(coordinates) = question.first.coordinates else {
            unreachable!("only points in f32 are swept");
        };
        let points = coordinates.as_chunks::<D>().0;
        // Rounding to nearest keeps the order of any two numbers, and so loses no pair.
        let half = ((0.5 * question.gap) as f32).next_up();
        let box_of = |point: &[f32; D]| {
            Aabb::new(
                point.map(|x| (x - half).max(f32::MIN)),
                point.map(|x| (x + half).min(f32::MAX)),
            )
        };
        self.boxes.clear();
        self.boxes.extend(points.iter().map(box_of));

        let simd = settings.simd;
        self.sweep.take_if(|(made_for, _)| *made_for != simd);
        let (_, sweep) = self.sweep.get_or_insert_with(|| {
            (
                simd,
                BroadPhase::with_finder(
                    Sweep::without_memory(simd),
                    Options::default().with_simd(simd),
                ),
            )
        });
        if update_within(sweep, &self.boxes, settings.pair_limit) != Ok(true) {
            return Err(PastLimit);
        }

        let reach_square = question.gap * question.gap;
        let is_near = |pair: &[u32; 2]| {
            let [a, b] = pair.map(|index| points[index as usize].map(f64::from));
            let square: f64 = (0..D)
                .map(|axis| b[axis] - a[axis])
                .map(|side| side * side)
                .sum();
            // The branch is on the rare doubt alone, since the answer cannot be predicted.
            if is_clear(square, reach_square) {
                square < reach_square
            } else {
                Space::OPEN.are_within(a, b, question.gap)
            }
        };
        let candidates = sweep.pairs();
        pairs.clear();
        self.collector.collect_ranges(
            worth_threads(candidates.len() / 4),
            candidates.len(),
            PAIRS_A_TASK,
            pairs,
            |own, (), pairs| pairs.extend_where(candidates[own].iter().copied(), is_near),
        );
        Ok(())
    }
}
