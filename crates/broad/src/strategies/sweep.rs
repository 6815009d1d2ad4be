//! Cuts the world into strips, sorts each along its length, and sweeps it with vectors.

use std::mem;

use jostle_boxes::Aabb;
use jostle_runtime::{Scratch, SimdLevel};

use crate::cells::{MOST_COPIES, Nesting, Partition, Placing, Plan, Planner};
use crate::entries::Entries;
use crate::{PairFinder, PairSink};

/// A plan serves this many frames. An outdated one costs time, never a pair.
const FRAMES_PER_PLAN: u32 = 16;
/// Fewer boxes than this need no plan.
const FEWEST_BOXES_FOR_PLAN: usize = 64;

#[derive(Clone)]
pub(crate) struct Sweep<const D: usize> {
    simd: SimdLevel,
    plan: Plan<D>,
    planned_len: usize,
    frames_per_plan: u32,
    frames_left: u32,
    /// Whether to order the strips as they are filled. It is tried with each plan, until it fails.
    orders: bool,
    planner: Scratch<Planner<D>>,
    partition: Scratch<Partition<D>>,
    /// 0, 1, 2 and so on: the keys of boxes that are swept as one cell, straight from the input.
    indices: Scratch<Vec<u32>>,
}

impl<const D: usize> Sweep<D> {
    pub(crate) fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            plan: Plan::default(),
            planned_len: 0,
            frames_per_plan: FRAMES_PER_PLAN,
            frames_left: 0,
            orders: false,
            planner: Scratch::default(),
            partition: Scratch::default(),
            indices: Scratch::default(),
        }
    }

    /// One that plans each frame anew, so that the order of its pairs follows from that frame alone.
    pub(crate) fn without_memory(simd: SimdLevel) -> Self {
        Self {
            frames_per_plan: 1,
            ..Self::new(simd)
        }
    }

    /// Like `prepare`, for boxes that are reported by `keys` and not by their indices.
    pub(crate) fn prepare_keyed(&mut self, boxes: &[Aabb<D>], keys: Option<&[u32]>) -> usize {
        if boxes.len() < FEWEST_BOXES_FOR_PLAN {
            self.plan = Plan::default();
            self.frames_left = 0;
        } else if self.frames_left == 0
            || boxes.len().abs_diff(self.planned_len) > self.planned_len / 8
        {
            self.plan = self.planner.plan(boxes);
            self.planned_len = boxes.len();
            self.frames_left = self.frames_per_plan;
            self.orders = true;
        }
        self.frames_left = self.frames_left.saturating_sub(1);

        if self.plan.layout.cells() > 1 {
            let placing = if self.orders && boxes.len() <= Partition::<D>::MOST_TO_ORDER {
                Placing::Ordered {
                    most_copies: MOST_COPIES,
                    along: self.plan.fine_steps(boxes.len()),
                }
            } else {
                Placing::Spanned {
                    most_copies: MOST_COPIES,
                }
            };
            self.partition
                .fill(self.simd, &mut self.plan.layout, placing, boxes, keys);
            self.orders = self.partition.is_ordered();
        }
        // No `else`: filling may have made the layout coarser, down to one cell.
        if self.plan.layout.cells() == 1 {
            let known = self.indices.len() as u32;
            self.indices.extend(known..boxes.len() as u32);
            return usize::from(boxes.len() > 1);
        }
        let fullest = (0..self.plan.layout.cells())
            .map(|cell| self.partition.len_of(cell))
            .max();
        if fullest > Some(boxes.len() * 3 / 4) {
            // Most boxes lie in one outer cell: the scene has left the range that was planned for.
            self.frames_left = 0;
        }
        self.partition.tasks()
    }

    pub(crate) fn run_keyed(
        &self,
        task: usize,
        boxes: &[Aabb<D>],
        keys: Option<&[u32]>,
        pairs: &mut PairSink<'_, D>,
    ) {
        let PairSink {
            workspace, output, ..
        } = pairs;
        if self.plan.layout.cells() == 1 {
            let all = Entries {
                boxes,
                keys: keys.unwrap_or(&self.indices[..boxes.len()]),
            };
            return workspace.solve(all, self.plan.axis, Nesting::FULL, output);
        }
        let mut gathered = mem::take(&mut workspace.gathered);
        for cell in self.partition.cells_of(task) {
            if self.partition.len_of(cell) > 1 && !output.is_full() {
                let entries = self.partition.cell(cell, &mut gathered);
                if self.orders {
                    workspace.solve_ordered(entries, self.plan.axis, output)
                } else {
                    workspace.solve(entries, self.plan.axis, Nesting::FULL, output)
                }
            }
        }
        workspace.gathered = gathered;
    }
}

impl<const D: usize> PairFinder<D> for Sweep<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        self.prepare_keyed(boxes, None)
    }

    fn run(&self, task: usize, boxes: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        self.run_keyed(task, boxes, None, pairs);
    }

    fn regions(&self, boxes: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        self.plan.layout.regions(boxes, regions);
    }
}
