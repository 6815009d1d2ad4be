//! Runs a search for pairs: rounds of grids, each on the misfits of the last, and the tree for what is left.

use std::mem;

use jostle_runtime::{Buffer, Collector, SimdLevel};

use super::grid::{Grid, Join, Planner, Side, Sorter, Workspace};
use super::input::{Question, Subset};
use super::lists::Lists;
use super::tree::{Tree, TreePairs};
use crate::kernel::Quota;

const MOST_GRIDS: usize = 10;
/// A grid is given up once its tests that find nothing have cost about as much as the tree would.
const MOST_WASTE_A_BALL: usize = 384;

/// How to search, and when to give up.
#[derive(Clone, Copy)]
pub struct Settings {
    /// The vector instructions.
    pub simd: SimdLevel,
    /// The most pairs that a search may find.
    pub pair_limit: usize,
}

/// There are more pairs than the limit. The output then holds some of them.
#[derive(Debug)]
pub struct PastLimit;

/// The working memory of a search for pairs. It carries nothing from one to the next.
#[derive(Default)]
pub(super) struct Rounds<const D: usize> {
    pub planner: Planner<D>,
    sorter: Sorter,
    workspace: Workspace<D>,
    /// Here and below, one for each of the two sets.
    grids: [Grid<D>; 2],
    pub trees: [Tree<D>; 2],
    /// The balls that no grid has held so far.
    left: [Vec<u32>; 2],
    collector: Collector<[u32; 2], Vec<u32>>,
}

impl<const D: usize> Rounds<D> {
    /// Replaces `pairs` by the answer. With `lists`, those within the first grid go there instead.
    pub(super) fn run(
        &mut self,
        question: &Question<'_, D>,
        settings: Settings,
        pairs: &mut Buffer<[u32; 2]>,
        mut lists: Option<&mut Lists>,
    ) -> Result<(), PastLimit> {
        pairs.clear();
        let mut left = mem::take(&mut self.left);
        let mut quota = settings.pair_limit;
        let mut round = 0;
        let result = loop {
            let subset = |side: usize| match round {
                0 => Subset::all(question.sides()[side]),
                _ => Subset::of(question.sides()[side], &left[side]),
            };
            let first = subset(0);
            let subsets = [first, question.second.map_or(first, |_| subset(1))];
            if subsets.iter().any(|subset| subset.len() == 0) {
                break Ok(());
            }
            let job = Round {
                question,
                subsets,
                simd: settings.simd,
                quota,
            };
            if round == MOST_GRIDS {
                break self.pair_in_trees(&job, pairs);
            }
            match self.pair_in_grids(&job, pairs, lists.take()) {
                Ok(Some(found)) => {
                    quota -= found;
                    round += 1;
                    for (left, grid) in left.iter_mut().zip(&self.grids) {
                        left.clone_from(&grid.misfits);
                    }
                }
                Ok(None) => break self.pair_in_trees(&job, pairs),
                Err(error) => break Err(error),
            }
        };
        self.left = left;
        result
    }

    /// Finds all pairs but those of two misfits, and says how many they are. If no grid suits the
    /// balls, it leaves the output as it was.
    fn pair_in_grids(
        &mut self,
        round: &Round<'_, D>,
        pairs: &mut Buffer<[u32; 2]>,
        mut lists: Option<&mut Lists>,
    ) -> Result<Option<usize>, PastLimit> {
        let Round {
            question,
            subsets,
            simd,
            quota,
        } = *round;
        let larger = subsets[usize::from(subsets[1].len() > subsets[0].len())];
        let Some(layout) = self.planner.plan(larger, question.gap, &question.space) else {
            return Ok(None);
        };
        let sets = if question.second.is_some() { 2 } else { 1 };
        for (subset, grid) in subsets.into_iter().zip(&mut self.grids).take(sets) {
            self.sorter.sort(simd, &layout, subset, grid);
        }

        let waste = Quota::new(MOST_WASTE_A_BALL.saturating_mul(larger.len()));
        let hits = Quota::new(quota);
        let mut join = Join {
            simd,
            question,
            layout: &layout,
            hits: &hits,
            waste: &waste,
        };
        let pairs_before = pairs.len();
        let workspace = &mut self.workspace;
        let [first, second] = &self.grids;
        if question.second.is_some() {
            // The smaller set probes, since each probe costs the same.
            if first.len() <= second.len() {
                join.pair_members([first, second], Side::First, workspace, pairs);
            } else {
                join.pair_members([second, first], Side::Second, workspace, pairs);
            }
            join.pair_misfits(&first.misfits, second, Side::First, workspace, pairs);
            join.pair_misfits(&second.misfits, first, Side::Second, workspace, pairs);
        } else {
            join.pair_misfits(&first.misfits, first, Side::Either, workspace, pairs);
            if let Some(lists) = &mut lists {
                let entries = Quota::new(hits.left().saturating_mul(2));
                join.hits = &entries;
                join.list_members(first, workspace, lists);
                // Each pair is in two lists. A scan that was cut short may have found it in one.
                hits.add(entries.used().div_ceil(2));
            } else {
                join.pair_members([first, first], Side::Either, workspace, pairs);
            }
        }

        if hits.is_exceeded() {
            Err(PastLimit)
        } else if waste.is_exceeded() {
            pairs.truncate(pairs_before);
            lists
                .into_iter()
                .for_each(|lists| lists.reset(question.first.len()));
            Ok(None)
        } else {
            Ok(Some(hits.used()))
        }
    }

    fn pair_in_trees(
        &mut self,
        round: &Round<'_, D>,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> Result<(), PastLimit> {
        let question = round.question;
        let [first, second] = &mut self.trees;
        first.fill_leaves(round.subsets[0], &question.space);
        let (probes, targets) = if question.second.is_some() {
            second.fill_leaves(round.subsets[1], &question.space);
            second.build_nodes(usize::MAX);
            (&*first, &*second)
        } else {
            first.build_nodes(usize::MAX);
            (&*first, &*first)
        };
        let hits = Quota::new(round.quota);
        let search = TreePairs {
            question,
            probes,
            targets,
            hits: &hits,
        };
        search.append_to(round.simd, &mut self.collector, pairs);
        if hits.is_exceeded() {
            Err(PastLimit)
        } else {
            Ok(())
        }
    }
}

/// The part of a question that is still open.
#[derive(Clone, Copy)]
struct Round<'a, const D: usize> {
    question: &'a Question<'a, D>,
    /// The same twice, if the question has one set.
    subsets: [Subset<'a, D>; 2],
    simd: SimdLevel,
    /// How many more pairs there may be.
    quota: usize,
}
