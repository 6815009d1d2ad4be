//! The search of a grid that gives lists.

use std::ops::Range;

use fearless_simd::Simd;
use jostle_runtime::worth_threads;

use super::block::{Block, Blocks, Stencil};
use super::join::{Batch, Join, MEMBERS_A_TASK, TESTS_A_BATCH, Workspace};
use super::neighborhood::{MOST_CANDIDATES, Neighborhood};
use super::pairs::Side;
use super::records::write_record;
use super::storage::{Grid, GridView};
use crate::balls::lanes::{LANES, dispatch};
use crate::balls::lists::{ListWriter, Lists};

impl<const D: usize> Join<'_, D> {
    /// Writes the list of the other members that each member of `grid` meets. They must be points.
    pub(in crate::balls) fn list_members(
        &self,
        grid: &Grid<D>,
        workspace: &mut Workspace<D>,
        lists: &mut Lists,
    ) {
        debug_assert!(self.question.first.radii.is_none());

        let parallel = worth_threads(grid.len());
        let rooms = &mut workspace.for_lists;
        lists.write(
            parallel,
            grid.len(),
            MEMBERS_A_TASK,
            rooms,
            |places, neighborhood, writer| {
                dispatch!(self.simd, simd => {
                    self.list_blocks(simd, grid, places, neighborhood, writer);
                });
            },
        );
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
}
