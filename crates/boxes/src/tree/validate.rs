//! Checks the tree's invariants, for tests.

use std::array;

use super::node::{ABSENT, ITEM, WIDTH};
use super::storage::BoxTree;
use crate::{Aabb, empty_box};

impl<const D: usize> BoxTree<D> {
    /// Each item with its box, in the order of their ids.
    pub fn items(&self) -> impl Iterator<Item = (u32, Aabb<D>)> {
        let ids = 0..self.places.len() as u32;
        ids.filter_map(|id| Some((id, self.box_at(self.place_of(id)?))))
    }

    /// Checks that a search can find each item, once.
    ///
    /// # Panics
    ///
    /// If an invariant is broken. That is a bug in the tree.
    pub fn validate(&self) {
        let built = self.node_bounds.len();
        assert_eq!(self.nodes.len(), built + self.overflow_len.div_ceil(WIDTH));
        let mut parents = vec![0; built];
        let mut items = 0;
        for (index, node) in self.nodes.iter().enumerate() {
            assert!(
                index < built || node.is_leaf(),
                "the overflow has only leaves"
            );
            assert!(node.children.is_sorted_by_key(|&child| child == ABSENT));
            for (lane, &child) in node.children.iter().enumerate() {
                let place = index * WIDTH + lane;
                let aabb = self.box_at(place);
                let bounds = self.node_bounds.get(index);
                assert!(
                    bounds.is_none_or(|bounds| bounds.contains(&aabb)),
                    "lane {place} sticks out of its node"
                );
                if child == ABSENT {
                    assert_eq!(aabb, empty_box());
                } else if !node.is_leaf() {
                    assert!(child as usize > index, "a node follows its parent");
                    assert_eq!(aabb, self.node_bounds[child as usize]);
                    parents[child as usize] += 1;
                } else if aabb != empty_box() {
                    assert!(child & ITEM != 0 && aabb.is_valid());
                    assert_eq!(self.place_of(child & !ITEM), Some(place));
                    items += 1;
                }
            }
        }
        assert!(parents.iter().skip(1).all(|&count| count == 1));
        assert_eq!(items, self.items().count(), "an id's place is empty");
    }

    fn box_at(&self, place: usize) -> Aabb<D> {
        let node = &self.nodes[place / WIDTH];
        let min: [f32; D] = array::from_fn(|axis| node.min[axis][place % WIDTH]);
        let max: [f32; D] = array::from_fn(|axis| node.max[axis][place % WIDTH]);
        Aabb::new(min, max)
    }
}
