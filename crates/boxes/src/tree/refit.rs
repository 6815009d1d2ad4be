//! Gives the tree new boxes and keeps its shape, which is several times quicker than building it.

use std::mem;

use jostle_runtime::{SimdLevel, grown};

use super::node::{ITEM, girth};
use super::storage::{BoxTree, ROOT};
use crate::{Aabb, Layers};

/// The tree is built anew once its nodes' areas have grown by this factor on average.
const MOST_GROWTH: f64 = 1.7;
/// Inserting an item costs about as much as building so many.
const COST_OF_AN_INSERT: usize = 8;

impl<const D: usize> BoxTree<D> {
    /// Like [`rebuild`](Self::rebuild), but quicker where most of `items` are in the tree, near where they
    /// were. Each item that the tree has must be among them, with the same layers.
    pub fn refit_or_rebuild(
        &mut self,
        simd: SimdLevel,
        items: impl IntoIterator<Item = (u32, Aabb<D>)>,
        layers_of: &(dyn Fn(u32) -> Layers + Sync),
    ) {
        self.sorter.load(items);
        let count = self.sorter.items.len();
        let newcomers = count - self.len;
        if self.is_empty() || COST_OF_AN_INSERT * newcomers > count || !self.refit() {
            return self.build(simd, layers_of);
        }
        for index in 0..count {
            if self.len == count {
                break;
            }
            let (id, aabb) = self.sorter.items[index];
            if self.place_of(id).is_none() {
                self.insert(id, &aabb, layers_of(id));
            }
        }
    }

    /// Gives each item its box from the sorter. Says whether the tree is still a good one.
    fn refit(&mut self) -> bool {
        let mut by_id = mem::take(&mut *self.new_boxes);
        let boxes = grown(&mut by_id, self.places.len());
        for &(id, aabb) in &self.sorter.items {
            if let Some(own) = boxes.get_mut(id as usize) {
                *own = aabb;
            }
        }
        let growth = self.refit_below(ROOT, boxes);
        *self.new_boxes = by_id;
        growth <= MOST_GROWTH * (self.nodes.len() - self.spare.len()) as f64
    }

    /// Returns the sum of the factors by which the areas of a subtree's nodes have grown.
    fn refit_below(&mut self, node: usize, boxes: &[Aabb<D>]) -> f64 {
        let mut growth = 0.0;
        for lane in 0..self.nodes[node].len() {
            let child = self.nodes[node].children[lane];
            let aabb = if child & ITEM == 0 {
                growth += self.refit_below(child as usize, boxes);
                self.links[child as usize].bounds
            } else {
                boxes[(child & !ITEM) as usize]
            };
            self.nodes[node].set_box(lane, &aabb);
        }
        let link = &mut self.links[node];
        link.bounds = self.nodes[node].bounds();
        growth + (girth(&link.bounds) / link.settled_girth).powi(2)
    }
}
