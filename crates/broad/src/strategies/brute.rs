//! Every box against every later one, in plain code: the reference for all other strategies.

use jostle_boxes::Aabb;

use crate::{PairFinder, PairSink};

const ROWS_PER_TASK: usize = 64;

#[derive(Clone)]
pub(crate) struct BruteForce;

impl<const D: usize> PairFinder<D> for BruteForce {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        boxes.len().div_ceil(ROWS_PER_TASK)
    }

    fn run(&self, task: usize, boxes: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        let rows = boxes.iter().zip(0u32..).skip(task * ROWS_PER_TASK);
        for (aabb, index) in rows.take(ROWS_PER_TASK) {
            for (other, other_index) in boxes[index as usize + 1..].iter().zip(index + 1..) {
                if aabb.intersects(other) {
                    pairs.output.push(index, other_index);
                }
            }
        }
    }
}
