//! A quadtree, which in three dimensions is an octree.
//!
//! Each box lies in the one leaf that holds its centre, so nothing is copied however large it is.
//! Each node knows the bounds of its boxes, and pairs come from walking the tree against itself.
//! The top levels are made in one parallel pass, and each subtree below them is a task.

mod build;
mod join;

use jostle_boxes::Aabb;
use jostle_runtime::{Scratch, for_each_with, worth_threads};

use crate::cells::{Cuts, Layout, Partition, Placing, Sample};
use crate::{Options, PairFinder, PairSink};
use build::{Builder, Subtree};

/// The top levels end where a subtree has about this many boxes.
const BOXES_PER_SUBTREE: usize = 1000;
const MOST_SUBTREES: usize = 1024;

#[derive(Clone)]
pub(crate) struct Quadtree<const D: usize> {
    options: Options,
    memory: Scratch<Memory<D>>,
}

#[derive(Default)]
struct Memory<const D: usize> {
    sample: Sample<D>,
    partition: Partition<D>,
    /// The cells of the top levels that hold a box, each with the subtree of the same index.
    occupied: Vec<usize>,
    subtrees: Vec<Subtree<D>>,
    builders: Vec<Builder<D>>,
}

impl<const D: usize> Quadtree<D> {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            options,
            memory: Scratch::default(),
        }
    }

    /// How many top levels there are, and their cells.
    fn top_levels(&mut self, boxes: &[Aabb<D>]) -> (usize, Layout<D>) {
        let subtrees = (boxes.len() / BOXES_PER_SUBTREE.max(self.options.leaf_capacity))
            .clamp(1, MOST_SUBTREES);
        let most_levels = (subtrees.ilog2() as usize).min(self.options.max_depth);
        if most_levels == 0 {
            return (0, Layout::WHOLE);
        }
        let spreads = self.memory.sample.take(boxes);
        let ranges: [(f64, f64); D] = std::array::from_fn(|axis| match self.options.bounds[axis] {
            Some((min, max)) => (min.into(), f64::from(max) - f64::from(min)),
            None => (
                spreads[axis].start,
                spreads[axis].length + spreads[axis].size,
            ),
        });
        let side = ranges.iter().map(|&(_, length)| length).fold(0.0, f64::max);
        // Only cells within the ranges count, so a thin world gets more levels than a square one.
        let layout_at = |levels: usize| {
            let step = side / f64::from(1 << levels);
            Layout(ranges.map(|(start, length)| {
                let count = ((length / step).ceil() as usize).min(1 << levels);
                Cuts::new(start, step, count)
            }))
        };
        (1..=most_levels)
            .rev()
            .map(|levels| (levels, layout_at(levels)))
            .find(|(_, layout)| layout.cells() <= subtrees)
            .unwrap_or((0, Layout::WHOLE))
    }
}

impl<const D: usize> PairFinder<D> for Quadtree<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        let (levels, mut layout) = self.top_levels(boxes);
        let Memory {
            partition,
            occupied,
            subtrees,
            builders,
            ..
        } = &mut *self.memory;
        partition.fill(
            self.options.simd,
            &mut layout,
            Placing::Centered,
            boxes,
            None,
        );
        occupied.clear();
        occupied.extend((0..layout.cells()).filter(|&cell| partition.len_of(cell) > 0));
        if subtrees.len() < occupied.len() {
            subtrees.resize_with(occupied.len(), Subtree::default);
        }
        let tasks = subtrees.iter_mut().zip(&*occupied);
        for_each_with(
            worth_threads(2 * boxes.len()),
            builders,
            tasks,
            |builder, (subtree, &cell)| {
                partition.copy_cell(cell, &mut builder.entries);
                builder.build(subtree, &self.options, self.options.max_depth - levels);
            },
        );
        occupied.len()
    }

    fn run(&self, task: usize, _: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        let subtrees = &self.memory.subtrees[..self.memory.occupied.len()];
        let ours = &subtrees[task];
        join::within(ours, ours.root(), &mut pairs.output);
        for later in &subtrees[task + 1..] {
            join::between(
                (ours, ours.root()),
                (later, later.root()),
                &mut pairs.output,
            );
        }
    }

    fn regions(&self, _: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        let nodes = self.memory.subtrees[..self.memory.occupied.len()]
            .iter()
            .flat_map(|tree| &tree.nodes);
        regions.extend(nodes.filter(|node| node.is_leaf).map(|node| node.bounds));
    }
}
