//! Finds the pairs within one cell.
//!
//! A plan comes from a sample of the whole frame, and may suit some cell badly. The sweep notices
//! that it is taking too many steps, and the cell then gets a plan and cells of its own.

use fearless_simd::{Simd, dispatch};
use jostle_runtime::{grown, level_of};

use super::scatter::{Keys, MOST_COPIES, Placing, ScatterSpace, Scattered};
use super::sort::{Sorter, fill_floor};
use super::{Layout, Planner};
use crate::entries::{Entries, EntryList};
use crate::kernel::Output;
use crate::lanes::{Lanes, WIDTH};

/// Up to this many entries, testing all pairs is quicker than sorting.
const UNSORTED_ENTRIES: usize = 3 * WIDTH;
/// A cell with more entries is divided without trying, since it would not fit the cache.
const OVERSIZED_ENTRIES: usize = 24_000;
/// The sweep's budget: how many fruitless steps a box may take on average before its cell is divided.
const STEPS_A_BOX: usize = 5;

/// How much further a cell may be divided. The limits keep time and memory linear.
#[derive(Clone, Copy)]
pub(crate) struct Nesting {
    levels: u32,
    /// By what factor copies may still multiply the entries.
    growth: f32,
}

impl Nesting {
    pub(crate) const FULL: Self = Self {
        levels: 24,
        growth: 8.0,
    };
    const NONE: Self = Self {
        levels: 0,
        growth: 1.0,
    };

    pub(crate) fn is_spent(self) -> bool {
        self.levels == 0
    }
}

/// One thread's working memory.
#[derive(Default)]
pub(crate) struct Workspace<const D: usize> {
    pub gathered: EntryList<D>,
    pub planner: Planner<D>,
    lanes: Lanes<D>,
    floor: Vec<f32>,
    sorter: Sorter,
    scatter_space: ScatterSpace,
    /// Spare memory for divided cells, one for each level of nesting.
    spare: Vec<Scattered<D>>,
}

impl<const D: usize> Workspace<D> {
    /// Finds the pairs of a cell, by a sweep along `axis` if that goes well.
    pub(crate) fn solve(
        &mut self,
        cell: Entries<'_, D>,
        axis: usize,
        nesting: Nesting,
        output: &mut Output<'_>,
    ) {
        if cell.len() <= UNSORTED_ENTRIES {
            return self.test_all_pairs(cell, output);
        }
        if nesting.is_spent() {
            self.sweep(cell, axis, usize::MAX, output);
            return;
        }
        if cell.len() <= OVERSIZED_ENTRIES {
            let mark = output.mark();
            if self.sweep(cell, axis, STEPS_A_BOX * cell.len(), output) {
                return;
            }
            output.take_back(mark);
        }
        // The cell is too large, or the sweep gave up on it.
        let plan = self.planner.plan(cell.boxes);
        self.divide(
            cell,
            plan.layout,
            nesting,
            output,
            &|workspace, part, nesting, output| {
                workspace.solve(part, plan.axis, nesting, output);
            },
        );
    }

    /// Like [`solve`](Self::solve), for a cell that is nearly in order along `axis` already.
    pub(crate) fn solve_ordered(
        &mut self,
        cell: Entries<'_, D>,
        axis: usize,
        output: &mut Output<'_>,
    ) {
        let mark = output.mark();
        dispatch!(level_of(output.simd), simd => {
            self.lanes.fill_in_order(simd, cell);
            self.lay_floor(simd, axis);
        });
        if !self.sweep_lanes(axis, STEPS_A_BOX * cell.len(), output) {
            output.take_back(mark);
            self.solve(cell, axis, Nesting::FULL, output);
        }
    }

    /// Sorts `cell` into the cells of `layout`, and calls `solve` with each.
    pub(crate) fn divide(
        &mut self,
        cell: Entries<'_, D>,
        mut layout: Layout<D>,
        nesting: Nesting,
        output: &mut Output<'_>,
        solve: &SolvePart<'_, D>,
    ) {
        let mut parts = self.spare.pop().unwrap_or_default();
        let most_copies = (nesting.growth - 1.0).clamp(0.0, MOST_COPIES);
        let placing = Placing::Spanned { most_copies };
        let space = &mut self.scatter_space;
        let keys = Keys::Listed(cell.keys);
        while layout.cells() > 1
            && !dispatch!(level_of(output.simd), simd => parts.fill(simd, space, &layout, placing, cell.boxes, keys))
        {
            layout = layout.coarser();
        }
        let cells = layout.cells();
        if cells == 1 {
            solve(self, cell, Nesting::NONE, output);
        } else {
            let growth = parts.starts(cells)[cells] as f32 / cell.len() as f32;
            let inner = Nesting {
                levels: nesting.levels.saturating_sub(1),
                growth: nesting.growth / growth,
            };
            for part in (0..cells).map(|index| parts.cell(index)) {
                if part.len() > 1 && !output.is_full() {
                    // A part that holds every box would only be divided in the same way again.
                    let stuck = part.len() == cell.len();
                    solve(
                        self,
                        part,
                        if stuck { Nesting::NONE } else { inner },
                        output,
                    );
                }
            }
        }
        self.spare.push(parts);
    }

    pub(crate) fn test_all_pairs(&mut self, cell: Entries<'_, D>, output: &mut Output<'_>) {
        dispatch!(level_of(output.simd), simd => {
            self.lanes.fill_in_order(simd, cell);
            output.all_pairs(simd, self.lanes.view(), 0..cell.len());
        });
    }

    /// Sorts and sweeps. Returns `false` if that took more steps than `budget`.
    fn sweep(
        &mut self,
        cell: Entries<'_, D>,
        axis: usize,
        budget: usize,
        output: &mut Output<'_>,
    ) -> bool {
        dispatch!(level_of(output.simd), simd => {
            let order = self.sorter.sort(simd, cell.boxes, axis);
            self.lanes.fill(simd, cell, order, |&index| index as usize);
            self.lay_floor(simd, axis);
        });
        self.sweep_lanes(axis, budget, output)
    }

    fn sweep_lanes(&self, axis: usize, budget: usize, output: &mut Output<'_>) -> bool {
        let lanes = &self.lanes;
        let floor = &self.floor[..];
        dispatch!(level_of(output.simd), simd => {
            let lanes = lanes.view();
            output.sweep(simd, lanes, lanes.max[axis], floor, budget)
        })
    }

    #[inline(always)]
    fn lay_floor<S: Simd>(&mut self, simd: S, axis: usize) {
        let starts = self.lanes.view().min[axis];
        fill_floor(simd, starts, grown(&mut self.floor, starts.len()));
    }
}

type SolvePart<'a, const D: usize> =
    dyn Fn(&mut Workspace<D>, Entries<'_, D>, Nesting, &mut Output<'_>) + 'a;
