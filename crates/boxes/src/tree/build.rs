//! Builds the tree from boxes sorted along a Z-order curve.

use std::mem;
use std::ops::Range;

use jostle_runtime::{Scratch, SimdLevel, for_each_off_the_pool};

use super::node::{ABSENT, ITEM, Node, WIDTH};
use super::sort::{CurveSorter, is_worth_threads};
use super::storage::{BoxTree, Link, ROOT};
use crate::{Aabb, Layers};

const NODES_A_TASK: usize = 512;

impl<const D: usize> BoxTree<D> {
    /// A tree of `items`, each on all layers, that will not be rebuilt and so keeps no working memory.
    pub fn new(items: impl IntoIterator<Item = (u32, Aabb<D>)>) -> Self {
        let mut tree = Self::default();
        tree.rebuild(SimdLevel::best(), items, &|_| Layers::ALL);
        tree.sorter = Scratch::default();
        tree
    }

    /// Replaces the contents, reusing the memory.
    pub fn rebuild(
        &mut self,
        simd: SimdLevel,
        items: impl IntoIterator<Item = (u32, Aabb<D>)>,
        layers_of: &(dyn Fn(u32) -> Layers + Sync),
    ) {
        self.sorter.load(items);
        self.build(simd, layers_of);
    }

    /// Builds the tree of the sorter's items.
    pub(super) fn build(&mut self, simd: SimdLevel, layers_of: &(dyn Fn(u32) -> Layers + Sync)) {
        let mut sorter = mem::take(&mut *self.sorter);
        let ids = sorter.items.iter().map(|&(id, _)| id as usize + 1).max();
        self.clear();
        self.places.clear();
        self.places.resize(ids.unwrap_or(0), ABSENT);
        self.len = sorter.items.len();
        self.simd = simd;
        if !self.is_empty() {
            sorter.sort();
            self.lay_out(&mut sorter, 0..self.len);
            self.fill_leaves(&sorter, layers_of);
            self.link_up();
        }
        *self.sorter = sorter;
    }

    /// Adds the nodes over a range of the sorter's order, each before its children, and returns the first.
    /// A leaf gets the positions of its items in that order, and no node gets boxes yet.
    fn lay_out(&mut self, sorter: &mut CurveSorter<D>, range: Range<usize>) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::VACANT);
        if range.len() <= WIDTH {
            for (child, at) in self.nodes[index].children.iter_mut().zip(range) {
                *child = at as u32 | ITEM;
            }
        } else {
            for (lane, part) in sorter.divide(range).into_iter().enumerate() {
                self.nodes[index].children[lane] = self.lay_out(sorter, part);
            }
        }
        index as u32
    }

    /// Fetches the items, which lie all over memory.
    fn fill_leaves(&mut self, sorter: &CurveSorter<D>, layers_of: &(dyn Fn(u32) -> Layers + Sync)) {
        self.layers.resize(self.nodes.len(), Default::default());
        let tasks = self
            .nodes
            .chunks_mut(NODES_A_TASK)
            .zip(self.layers.chunks_mut(NODES_A_TASK));
        for_each_off_the_pool(is_worth_threads(self.len), tasks, |(nodes, layers)| {
            for (leaf, layers) in nodes
                .iter_mut()
                .zip(layers)
                .filter(|(node, _)| node.is_leaf())
            {
                for (lane, layers) in layers.iter_mut().enumerate().take(leaf.len()) {
                    let at = (leaf.children[lane] & !ITEM) as usize;
                    sorter.prefetch(at + WIDTH);
                    let (id, aabb) = sorter.item(at);
                    debug_assert!(id < ITEM && aabb.is_valid());
                    leaf.set_box(lane, &aabb);
                    leaf.children[lane] = id | ITEM;
                    *layers = layers_of(id);
                }
            }
        });
    }

    pub(super) fn link_up(&mut self) {
        self.links.resize(self.nodes.len(), Link::default());
        // Children come after their parent, so going backward finishes each before it is read.
        for index in (0..self.nodes.len()).rev() {
            for lane in 0..self.nodes[index].len() {
                let place = index * WIDTH + lane;
                let child = self.nodes[index].children[lane];
                if child & ITEM == 0 {
                    let entry = self.settle(child as usize);
                    self.put(place, &entry);
                } else {
                    let id = (child & !ITEM) as usize;
                    debug_assert_eq!(self.places[id], ABSENT, "an id comes twice");
                    self.places[id] = place as u32;
                }
            }
        }
        self.settle(ROOT);
    }
}
