//! A uniform grid: square cells of one size, and all pairs tested within each.
//!
//! Boxes are sorted into rows in parallel, and each task sorts its rows into cells, which keeps
//! both passes in the cache. A crowded cell gets a finer grid of its own.

use std::mem;

use jostle_boxes::Aabb;
use jostle_runtime::Scratch;

use crate::cells::{Cuts, Layout, MOST_COPIES, Nesting, Partition, Placing, Sample, Workspace};
use crate::entries::Entries;
use crate::kernel::Output;
use crate::{Options, PairFinder, PairSink};

/// How many boxes an average cell should be home to.
const BOXES_PER_CELL: f64 = 14.0;
/// A cell's side is at least this many mean box sizes, so that few boxes span several.
const SIZES_PER_SIDE: f64 = 3.0;
/// A cell with more entries than this is crowded.
const CROWDED: usize = 128;

#[derive(Clone)]
pub(crate) struct Grid<const D: usize> {
    options: Options,
    /// The cuts on every axis but the first, and on the first alone.
    rows: Layout<D>,
    columns: Layout<D>,
    sample: Scratch<Sample<D>>,
    partition: Scratch<Partition<D>>,
}

impl<const D: usize> Grid<D> {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            options,
            rows: Layout::WHOLE,
            columns: Layout::WHOLE,
            sample: Scratch::default(),
            partition: Scratch::default(),
        }
    }
}

/// A grid for `boxes`, which must not be empty.
fn lay_out<const D: usize>(
    sample: &mut Sample<D>,
    boxes: &[Aabb<D>],
    options: Option<&Options>,
) -> Layout<D> {
    let mut spreads = sample.take(boxes);
    for (spread, bounds) in spreads
        .iter_mut()
        .zip(options.map_or([None; 3], |o| o.bounds))
    {
        if let Some((min, max)) = bounds {
            spread.start = min.into();
            spread.length = f64::from(max) - f64::from(min);
        }
    }
    let longest = spreads
        .iter()
        .map(|spread| spread.length)
        .fold(0.0, f64::max);
    if longest == 0.0 {
        return Layout::WHOLE;
    }
    let len = boxes.len() as f64;
    // The side grows until the cells are few enough: by doubling if the user chose it, else by a tenth.
    let (mut side, growth, most_cells) = match options.and_then(|options| options.cell_size) {
        Some(side) => (f64::from(side), 2.0, 2.0 * len),
        None => {
            let size = spreads.iter().map(|spread| spread.size).fold(0.0, f64::max);
            (
                (SIZES_PER_SIDE * size).max(longest / len),
                1.1,
                (len / BOXES_PER_CELL).max(1.0),
            )
        }
    };
    loop {
        let counts = spreads.map(|spread| (spread.length / side).ceil().max(1.0));
        let fits = counts
            .iter()
            .all(|&count| count <= Layout::<D>::MOST_STEPS as f64);
        if fits && counts.iter().product::<f64>() <= most_cells {
            return Layout(std::array::from_fn(|axis| {
                Cuts::new(spreads[axis].start, side, counts[axis] as usize)
            }));
        }
        side *= growth;
    }
}

fn solve_cell<const D: usize>(
    workspace: &mut Workspace<D>,
    cell: Entries<'_, D>,
    nesting: Nesting,
    output: &mut Output<'_>,
) {
    if cell.len() <= CROWDED {
        return workspace.test_all_pairs(cell, output);
    }
    let finer = lay_out(&mut workspace.planner.sample, cell.boxes, None);
    if nesting.is_spent() || finer.cells() < 1 << D {
        // The boxes are as large as the cell, or heaped, so no grid can part them.
        return workspace.solve(cell, 0, Nesting::FULL, output);
    }
    workspace.divide(cell, finer, nesting, output, &solve_cell);
}

impl<const D: usize> PairFinder<D> for Grid<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        if boxes.is_empty() {
            return 0;
        }
        self.rows = lay_out(&mut self.sample, boxes, Some(&self.options));
        self.columns = Layout::WHOLE;
        mem::swap(&mut self.rows.0[0], &mut self.columns.0[0]);
        self.partition.fill(
            self.options.simd,
            &mut self.rows,
            Placing::Spanned {
                most_copies: MOST_COPIES,
            },
            boxes,
            None,
        );
        self.partition.tasks()
    }

    fn run(&self, task: usize, _: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        let PairSink {
            workspace, output, ..
        } = pairs;
        let mut gathered = mem::take(&mut workspace.gathered);
        for row in self
            .partition
            .cells_of(task)
            .filter(|&row| self.partition.len_of(row) > 1)
        {
            let entries = self.partition.cell(row, &mut gathered);
            // A row that lies in one cell has not yet had its chance of a finer grid.
            workspace.divide(
                entries,
                self.columns,
                Nesting::FULL,
                output,
                &|workspace, cell, _, output| {
                    solve_cell(workspace, cell, Nesting::FULL, output);
                },
            );
        }
        workspace.gathered = gathered;
    }

    fn regions(&self, boxes: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        let mut layout = self.rows;
        layout.0[0] = self.columns.0[0];
        layout.regions(boxes, regions);
    }
}
