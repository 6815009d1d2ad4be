//! The searches of a grid that give pairs.

use std::ops::Range;

use fearless_simd::Simd;
use jostle_runtime::{Buffer, prefetch_line, worth_threads};

use super::block::{Block, Blocks, Stencil};
use super::join::{Batch, Join, MEMBERS_A_TASK, TESTS_A_BATCH, Workspace};
use super::neighborhood::{MOST_CANDIDATES, Neighborhood};
use super::pairs::{BLOCKS_A_BATCH, PairWriter, Side};
use super::single::Single;
use super::storage::{Grid, GridView};
use crate::balls::lanes::dispatch;

/// A misfit may be a giant, and so much work.
const MISFITS_A_TASK: usize = 128;
/// About how many cache lines the pairs of a block fill, in a jam.
const LINES_A_BLOCK: usize = 3;
const PAIRS_A_LINE: usize = 8;

impl<const D: usize> Join<'_, D> {
    /// Appends the pairs of the members of one grid with those of another, which for [`Side::Either`]
    /// is the same.
    pub(in crate::balls) fn pair_members(
        &self,
        grids: [&Grid<D>; 2],
        side: Side,
        workspace: &mut Workspace<D>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let probes = grids[0].len();
        let parallel = worth_threads(probes);
        let question = self.question;
        let collector = &mut workspace.for_pairs;
        collector.collect_ranges(
            parallel,
            probes,
            MEMBERS_A_TASK,
            pairs,
            |places, room, pairs| {
                let (neighborhood, hits) = room;
                let writer = PairWriter {
                    question,
                    side,
                    hits,
                    pairs,
                };
                if question.first.radii.is_some() {
                    dispatch!(self.simd, simd => {
                        self.pair_blocks::<_, true>(simd, grids, places, neighborhood, writer);
                    });
                } else {
                    dispatch!(self.simd, simd => {
                        self.pair_blocks::<_, false>(simd, grids, places, neighborhood, writer);
                    });
                }
            },
        );
    }

    #[inline(always)]
    fn pair_blocks<S: Simd, const HAS_RADII: bool>(
        &self,
        simd: S,
        [probes, targets]: [&Grid<D>; 2],
        places: Range<usize>,
        neighborhood: &mut Neighborhood<D>,
        mut writer: PairWriter<'_, D>,
    ) {
        let is_one_grid = writer.side == Side::Either;
        let stencil = if is_one_grid {
            Stencil::Half
        } else {
            Stencil::All
        };
        let [probes, targets] = [probes.view(), targets.view()];
        let mut probes_left = places.len();
        let mut blocks = Blocks::new(self.layout, probes, targets, stencil, places);
        let mut gathered = [None; BLOCKS_A_BATCH];
        while probes_left > 0 && self.may_go_on() {
            let mut batch = Batch::default();
            let pairs_before = writer.pairs.len();
            // Each step is done for the whole batch, so that none waits for the one before.
            let mut count = 0;
            neighborhood.clear();
            while count < BLOCKS_A_BATCH
                && !neighborhood.is_full()
                && let Some(block) = blocks.next(simd)
            {
                batch.add(block);
                if block.candidates > MOST_CANDIDATES {
                    self.pair_crowded(block, [&probes, &targets], &mut writer);
                    break;
                }
                gathered[count] = Some(neighborhood.gather(
                    simd,
                    self.layout,
                    block,
                    [&probes, &targets],
                    is_one_grid,
                ));
                count += 1;
            }
            for (number, lanes) in gathered[..count].iter().flatten().enumerate() {
                // The pairs will go where the cache has not been for long.
                for line in 0..LINES_A_BLOCK {
                    prefetch_line(
                        writer.pairs,
                        pairs_before + (number * LINES_A_BLOCK + line) * PAIRS_A_LINE,
                    );
                }
                writer.test::<S, HAS_RADII>(lanes, neighborhood);
            }
            writer.drain(simd, &neighborhood.indices);
            batch.hits = writer.pairs.len() - pairs_before;
            probes_left -= batch.probes;
            self.count(&batch);
        }
    }

    #[cold]
    fn pair_crowded(
        &self,
        block: &Block<D>,
        [probes, targets]: [&GridView<'_, D>; 2],
        writer: &mut PairWriter<'_, D>,
    ) {
        let side = writer.side;
        for place in block.places() {
            let index = probes.indices[place];
            let own = if side == Side::Either {
                place + 1..block.places().end
            } else {
                0..0
            };
            self.search_windows(index, side, own, block, targets, &mut |other| {
                writer.pairs.push(side.pair(index, other))
            });
        }
    }

    /// Appends the pairs of `misfits` with the members of `targets`.
    pub(in crate::balls) fn pair_misfits(
        &self,
        misfits: &[u32],
        targets: &Grid<D>,
        side: Side,
        workspace: &mut Workspace<D>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let parallel = worth_threads(misfits.len() * (MEMBERS_A_TASK / MISFITS_A_TASK));
        let collector = &mut workspace.for_pairs;
        collector.collect_ranges(parallel, misfits.len(), MISFITS_A_TASK, pairs, |own, _, pairs| {
            let mut batch = Batch::default();
            for &index in misfits[own].iter().take_while(|_| self.may_go_on()) {
                let pairs_before = pairs.len();
                if let Some(misfit) = Single::new(self.question, self.layout, side, index) {
                    let found = &mut |other| pairs.push(side.pair(index, other));
                    batch.tests +=
                        dispatch!(self.simd, simd => misfit.search(simd, &targets.view(), found));
                }
                batch.probes += 1;
                batch.hits += pairs.len() - pairs_before;
                if batch.tests >= TESTS_A_BATCH {
                    self.count(&std::mem::take(&mut batch));
                }
            }
            self.count(&batch);
        });
    }
}
