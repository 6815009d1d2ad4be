//! Cuts the searches of a grid into tasks, and counts what they find and what they waste.

use std::ops::Range;

use fearless_simd::Simd;
use jostle_runtime::{Buffer, Collector, SimdLevel, prefetch_line, worth_threads};

use super::block::{Block, Blocks, Stencil};
use super::layout::Layout;

use super::neighborhood::{MOST_CANDIDATES, Neighborhood};
use super::pairs::{BLOCKS_A_BATCH, Hits, PairWriter, Side};
use super::records::write_record;
use super::single::Single;
use super::storage::{Grid, GridView};
use crate::balls::input::Question;
use crate::balls::lanes::{LANES, dispatch};
use crate::balls::lists::{ListWriter, Lists};
use crate::kernel::Quota;

const MEMBERS_A_TASK: usize = 2048;
/// A misfit may be a giant, and so much work.
const MISFITS_A_TASK: usize = 128;
/// The quotas are looked at after about so many tests.
const TESTS_A_BATCH: usize = 16_384;
/// About how many cache lines the pairs of a block fill, in a jam.
const LINES_A_BLOCK: usize = 3;
const PAIRS_A_LINE: usize = 8;
/// So many tests for each probe, and so many more for each hit, are not counted as waste.
const FREE_TESTS: usize = 192;
const FREE_TESTS_A_HIT: usize = 16;

/// The threads' working memory.
#[derive(Default)]
pub(in crate::balls) struct Workspace<const D: usize> {
    for_pairs: Collector<[u32; 2], (Box<Neighborhood<D>>, Box<Hits>)>,
    for_lists: Vec<Box<Neighborhood<D>>>,
}

/// The searches of one layout. They stop early, with their work half done, once a quota is exceeded.
pub(in crate::balls) struct Join<'a, const D: usize> {
    pub simd: SimdLevel,
    pub question: &'a Question<'a, D>,
    pub layout: &'a Layout<D>,
    pub hits: &'a Quota,
    /// Tests that found nothing. Their number depends only on the input.
    pub waste: &'a Quota,
}

/// What some probes have done.
#[derive(Default)]
struct Batch {
    probes: usize,
    tests: usize,
    hits: usize,
}

impl Batch {
    #[inline(always)]
    fn add<const D: usize>(&mut self, block: &Block<D>) {
        self.probes += block.count as usize;
        self.tests += block.count as usize * block.candidates;
    }
}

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
        let tasks = probes.div_ceil(MEMBERS_A_TASK);
        (workspace.for_pairs).collect(worth_threads(probes), tasks, pairs, |task, (neighborhood, hits), pairs| {
            let places = places_of(task, probes);
            let question = self.question;
            let writer = PairWriter { question, side, hits, pairs };
            if question.first.radii.is_some() {
                dispatch!(self.simd, simd => self.pair_blocks::<_, true>(simd, grids, places, neighborhood, writer));
            } else {
                dispatch!(self.simd, simd => self.pair_blocks::<_, false>(simd, grids, places, neighborhood, writer));
            }
        });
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

    /// Searches `own` and the windows of `block` for its probe `index` alone.
    fn search_windows(
        &self,
        index: u32,
        side: Side,
        own: Range<usize>,
        block: &Block<D>,
        targets: &GridView<'_, D>,
        mut found: &mut dyn FnMut(u32),
    ) {
        let Some(probe) = Single::new(self.question, self.layout, side, index) else {
            unreachable!("a member lies within its grid");
        };
        let windows = block
            .windows()
            .iter()
            .map(|&[start, end]| start as usize..end as usize);
        for window in windows.chain([own]) {
            dispatch!(self.simd, simd => probe.scan(simd, targets, window, &mut found));
        }
    }

    /// Writes the list of the other members that each member of `grid` meets. They must be points.
    pub(in crate::balls) fn list_members(
        &self,
        grid: &Grid<D>,
        workspace: &mut Workspace<D>,
        lists: &mut Lists,
    ) {
        debug_assert!(self.question.first.radii.is_none());
        let tasks = grid.len().div_ceil(MEMBERS_A_TASK);
        let parallel = worth_threads(grid.len());
        lists.write(parallel, tasks, &mut workspace.for_lists, |task, neighborhood, writer| {
            let places = places_of(task, grid.len());
            dispatch!(self.simd, simd => self.list_blocks(simd, grid, places, neighborhood, writer));
        });
    }

    #[inline(always)]
    fn list_blocks<S: Simd>(
        &self,
        simd: S,
        grid: &Grid<D>,
        places: Range<usize>,
        neighborhood: &mut Neighborhood<D>,
        writer: &mut ListWriter<'_>,
    ) {
        let grid = grid.view();
        let mut probes_left = places.len();
        let mut blocks = Blocks::new(self.layout, grid, grid, Stencil::Others, places);
        while probes_left > 0 && self.may_go_on() {
            let mut batch = Batch::default();
            while batch.tests < TESTS_A_BATCH
                && let Some(block) = blocks.next(simd)
            {
                let owners = &grid.indices[block.places()];
                owners.iter().for_each(|&owner| writer.expect(owner));
                batch.add(block);
                if block.candidates > MOST_CANDIDATES {
                    batch.hits += self.list_crowded(block, &grid, writer);
                    continue;
                }
                neighborhood.clear();
                let lanes = neighborhood.gather(simd, self.layout, block, [&grid, &grid], true);
                for (lane, &owner) in owners.iter().enumerate() {
                    let room = writer.room(lanes.candidates().len() + LANES);
                    let len = write_record(self.question, &lanes, lane, neighborhood, room);
                    writer.keep(owner, len);
                    batch.hits += len - 1;
                }
            }
            probes_left -= batch.probes;
            self.count(&batch);
        }
    }

    /// Says how many entries it has written.
    #[cold]
    fn list_crowded(
        &self,
        block: &Block<D>,
        grid: &GridView<'_, D>,
        writer: &mut ListWriter<'_>,
    ) -> usize {
        let mut entries = 0;
        for &owner in &grid.indices[block.places()] {
            let record = writer.room(1 + LANES + block.candidates);
            let mut count = 0;
            self.search_windows(
                owner,
                Side::Either,
                block.places(),
                block,
                grid,
                &mut |other| {
                    record[1 + count] = other;
                    count += usize::from(other != owner);
                },
            );
            record[0] = count as u32;
            writer.keep(owner, 1 + count);
            entries += count;
        }
        entries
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
        let tasks = misfits.len().div_ceil(MISFITS_A_TASK);
        let parallel = worth_threads(misfits.len() * (MEMBERS_A_TASK / MISFITS_A_TASK));
        (workspace.for_pairs).collect(parallel, tasks, pairs, |task, _, pairs| {
            let own = misfits[task * MISFITS_A_TASK..].iter().take(MISFITS_A_TASK);
            let mut batch = Batch::default();
            for &index in own.take_while(|_| self.may_go_on()) {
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

    #[inline]
    fn may_go_on(&self) -> bool {
        !self.hits.is_exceeded() && !self.waste.is_exceeded()
    }

    #[inline]
    fn count(&self, batch: &Batch) {
        self.hits.add(batch.hits);
        let free = FREE_TESTS * batch.probes + FREE_TESTS_A_HIT * batch.hits;
        if batch.tests > free {
            self.waste.add(batch.tests - free);
        }
    }
}

fn places_of(task: usize, members: usize) -> Range<usize> {
    let first = task * MEMBERS_A_TASK;
    first..members.min(first + MEMBERS_A_TASK)
}
