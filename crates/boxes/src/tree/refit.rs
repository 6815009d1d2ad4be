//! Gives the tree new boxes and keeps its shape, which is several times quicker than building it.

use jostle_runtime::SimdLevel;

use super::node::{ABSENT, ITEM, WIDTH};
use super::storage::BoxTree;
use crate::{Aabb, empty_box};

/// The tree is built anew once its nodes' areas have grown by this factor on average.
const MOST_GROWTH: f64 = 1.7;

impl<const D: usize> BoxTree<D> {
    /// Like [`rebuild`](Self::rebuild), but quicker where the items are mostly those of the last
    /// call, near where they were. It must be the only way in which this tree is built.
    pub fn refit_or_rebuild(
        &mut self,
        simd: SimdLevel,
        items: impl IntoIterator<Item = (u32, Aabb<D>)>,
    ) {
        let mut sorter = self.take_sorter(items);
        if !self.refit(&sorter.items) {
            self.build(simd, &mut sorter);
            self.as_built.places.clone_from(&self.places);
            let half_perimeters = &mut self.as_built.half_perimeters;
            half_perimeters.clear();
            half_perimeters.extend(self.node_bounds.iter().map(half_perimeter));
        }
        *self.sorter = sorter;
    }

    /// Puts each item back in the place that it was built into. Returns `false`, and leaves the
    /// tree in disorder, if that does not give a good one.
    fn refit(&mut self, items: &[(u32, Aabb<D>)]) -> bool {
        if items.is_empty() || items.len().abs_diff(self.built_len) > self.built_len / 8 {
            return false;
        }
        self.nodes.truncate(self.node_bounds.len());
        self.overflow_len = 0;
        self.places.fill(ABSENT);
        self.as_built.boxes.clear();
        self.as_built
            .boxes
            .resize(self.as_built.places.len(), empty_box());
        for &(id, aabb) in items {
            match self.as_built.places.get(id as usize) {
                Some(&place) if place != ABSENT => {
                    self.places[id as usize] = place;
                    self.as_built.boxes[id as usize] = aabb;
                }
                // Each query scans the newcomers, so only a few are put up with.
                _ if self.overflow_len >= 2 * WIDTH => return false,
                _ => self.set(id, &aabb),
            }
        }

        // Children come after their parent, so going backward refits each before its bounds are read.
        let mut growth = 0.0;
        for index in (0..self.node_bounds.len()).rev() {
            let node = &mut self.nodes[index];
            let mut bounds = empty_box();
            let children = node.children;
            for (lane, &child) in children
                .iter()
                .take_while(|&&child| child != ABSENT)
                .enumerate()
            {
                let aabb = if child & ITEM == 0 {
                    self.node_bounds[child as usize]
                } else {
                    self.as_built.boxes[(child & !ITEM) as usize]
                };
                node.set(lane, &aabb, child);
                bounds = bounds.union(&aabb);
            }
            self.node_bounds[index] = bounds;
            // The square of the perimeter stands in for the area, which is zero for a flat node.
            growth += (half_perimeter(&bounds) / self.as_built.half_perimeters[index]).powi(2);
        }
        growth <= MOST_GROWTH * self.node_bounds.len() as f64
    }
}

/// The sum of a box's sides. It is above zero, also for a point or an empty box.
fn half_perimeter<const D: usize>(aabb: &Aabb<D>) -> f64 {
    let side = |axis: usize| f64::from(aabb.upper()[axis]) - f64::from(aabb.lower()[axis]);
    (0..D).map(side).sum::<f64>().max(f64::MIN_POSITIVE)
}
