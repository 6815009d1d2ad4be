//! Finds items by a test of the caller's own, such as against another tree.

use std::ops::ControlFlow;

use smallvec::SmallVec;

use super::node::{ITEM, WIDTH, center};
use super::storage::{BoxTree, ROOT};
use crate::Aabb;

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each item whose nodes' boxes all pass `is_wanted`, until it breaks. Those near `point` come
    /// mostly first. A box is tested only when its turn has come, so the test may grow stricter on the way.
    pub fn descend(
        &self,
        point: [f64; D],
        is_wanted: &mut dyn FnMut(&Aabb<D>) -> bool,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) {
        let distance = |aabb: &Aabb<D>| {
            (0..D)
                .map(|axis| (center(aabb, axis) - point[axis]).powi(2))
                .sum::<f64>()
        };
        let mut pending = SmallVec::<[(f64, Aabb<D>, u32); 4 * WIDTH]>::new();
        let mut opened = (!self.is_empty()).then_some(ROOT);
        while let Some(node) = opened.take().map(|index| &self.nodes[index]) {
            let start = pending.len();
            let children = (0..node.len()).map(|lane| (node.box_at(lane), node.children[lane]));
            pending.extend(children.map(|(aabb, child)| (distance(&aabb), aabb, child)));
            pending[start..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
            while opened.is_none()
                && let Some((_, aabb, child)) = pending.pop()
            {
                if child & ITEM == 0 {
                    opened = is_wanted(&aabb).then_some(child as usize);
                } else if visit(child & !ITEM).is_break() {
                    return;
                }
            }
        }
    }
}
