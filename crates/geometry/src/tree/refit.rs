//! Gives the tree new boxes and keeps its shape, which is several times quicker than building it.

use jostle_runtime::SimdLevel;

use super::{ABSENT, BoxTree, ITEM, WIDTH};
use crate::{Aabb, empty_box};

/// The tree is built anew once its nodes' areas have grown by this factor on average.
const MOST_GROWTH: f64 = 1.7;

/// What a refit needs to know of the last build.
#[derive(Clone, Default)]
pub(super) struct Original<const D: usize> {
    places: Vec<u32>,
    girths: Vec<f64>,
    /// Working memory: the new box of each id.
    boxes: Vec<Aabb<D>>,
}

impl<const D: usize> BoxTree<D> {
    /// Like [`rebuild`](Self::rebuild), but quicker where the items are mostly those of the last
    /// call, near where they were. It must be the only way in which this tree is built.
    pub fn renew(&mut self, simd: SimdLevel, items: impl IntoIterator<Item = (u32, Aabb<D>)>) {
        let mut builder = self.take_builder(items);
        if !self.refit(&builder.items) {
            self.build(simd, &mut builder);
            let Original { places, girths, .. } = &mut self.original;
            places.clone_from(&self.places);
            girths.clear();
            girths.extend(self.node_bounds.iter().map(girth_of));
        }
        *self.builder = builder;
    }

    /// Puts each item back in the place that it was built into. Returns `false`, and leaves the
    /// tree in disorder, if that does not give a good one.
    fn refit(&mut self, items: &[(u32, Aabb<D>)]) -> bool {
        if items.is_empty() || items.len().abs_diff(self.built_len) > self.built_len / 8 {
            return false;
        }
        self.nodes.truncate(self.node_bounds.len());
        self.loose_len = 0;
        self.places.fill(ABSENT);
        self.original.boxes.clear();
        self.original
            .boxes
            .resize(self.original.places.len(), empty_box());
        for &(id, aabb) in items {
            match self.original.places.get(id as usize) {
                Some(&place) if place != ABSENT => {
                    self.places[id as usize] = place;
                    self.original.boxes[id as usize] = aabb;
                }
                // Each query scans the newcomers, so only a few are put up with.
                _ if self.loose_len >= 2 * WIDTH => return false,
                _ => self.set(id, &aabb),
            }
        }

        // Children come after their parent.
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
                let aabb = match child & ITEM {
                    0 => self.node_bounds[child as usize],
                    _ => self.original.boxes[(child & !ITEM) as usize],
                };
                node.set(lane, &aabb, child);
                bounds = bounds.union(&aabb);
            }
            self.node_bounds[index] = bounds;
            growth += (girth_of(&bounds) / self.original.girths[index]).powi(2);
        }
        growth <= MOST_GROWTH * self.node_bounds.len() as f64
    }
}

/// The sum of a box's sides. It is above zero, also for a point or an empty box.
fn girth_of<const D: usize>(aabb: &Aabb<D>) -> f64 {
    let side = |axis: usize| f64::from(aabb.upper()[axis]) - f64::from(aabb.lower()[axis]);
    (0..D).map(side).sum::<f64>().max(f64::MIN_POSITIVE)
}
