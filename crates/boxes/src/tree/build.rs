//! Builds the tree from boxes sorted along a Z-order curve.

use std::mem;
use std::ops::Range;

use jostle_runtime::{Scratch, SimdLevel};

use super::node::{ABSENT, ITEM, Node, WIDTH};
use super::sort::CurveSorter;
use super::storage::BoxTree;
use crate::Aabb;

impl<const D: usize> BoxTree<D> {
    /// A tree of `items` that will not be rebuilt, and so keeps no working memory.
    pub fn new(items: impl IntoIterator<Item = (u32, Aabb<D>)>) -> Self {
        let mut tree = Self::default();
        tree.rebuild(SimdLevel::best(), items);
        tree.sorter = Scratch::default();
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Replaces the contents, reusing the memory.
    pub fn rebuild(&mut self, simd: SimdLevel, items: impl IntoIterator<Item = (u32, Aabb<D>)>) {
        let mut sorter = self.take_sorter(items);
        self.build(simd, &mut sorter);
        *self.sorter = sorter;
    }

    /// The working memory, filled with `items`.
    pub(super) fn take_sorter(
        &mut self,
        items: impl IntoIterator<Item = (u32, Aabb<D>)>,
    ) -> CurveSorter<D> {
        let mut sorter = mem::take(&mut *self.sorter);
        sorter.items.clear();
        sorter.items.extend(items);
        sorter
    }

    pub(super) fn build(&mut self, simd: SimdLevel, sorter: &mut CurveSorter<D>) {
        let len = sorter.items.len();
        sorter.restart();

        let ids = sorter.items.iter().map(|&(id, _)| id as usize + 1).max();
        self.places.clear();
        self.places.resize(ids.unwrap_or(0), ABSENT);
        self.nodes.clear();
        self.node_bounds.clear();
        self.built_len = len;
        self.overflow_len = 0;
        self.simd = simd;
        if len > 0 {
            self.build_node(sorter, 0..len);
        }
    }

    /// Adds the subtree over a range of the sorter's order, and returns its root and its bounds.
    fn build_node(&mut self, sorter: &mut CurveSorter<D>, range: Range<usize>) -> (u32, Aabb<D>) {
        let index = self.nodes.len();
        self.nodes.push(Node::VACANT);
        self.node_bounds.push(Aabb::default());
        let mut bounds = sorter.item(range.start).1;
        let mut add = |tree: &mut Self, lane: usize, (child, aabb): (u32, Aabb<D>)| {
            tree.nodes[index].set(lane, &aabb, child);
            bounds = bounds.union(&aabb);
        };
        if range.len() <= WIDTH {
            for (lane, at) in range.enumerate() {
                let (id, aabb) = sorter.item(at);
                debug_assert!(id < ITEM && aabb.is_valid());
                debug_assert_eq!(self.places[id as usize], ABSENT, "an id comes twice");
                self.places[id as usize] = (index * WIDTH + lane) as u32;
                add(self, lane, (id | ITEM, aabb));
            }
        } else {
            for (lane, part) in sorter.divide(range).into_iter().enumerate() {
                let child = self.build_node(sorter, part);
                add(self, lane, child);
            }
        }
        self.node_bounds[index] = bounds;
        (index as u32, bounds)
    }
}
