//! Checks the tree's invariants, for tests.

use super::node::{ABSENT, ITEM, WIDTH};
use super::storage::{BoxTree, ROOT};
use crate::{Aabb, Layers, empty_box};

impl<const D: usize> BoxTree<D> {
    /// Each item with its box and layers, in the order of their ids.
    pub fn items(&self) -> impl Iterator<Item = (u32, Aabb<D>, Layers)> {
        (0..self.places.len() as u32).filter_map(|id| {
            let entry = self.entry_at(self.place_of(id)?);
            Some((id, entry.aabb, entry.layers))
        })
    }

    /// Checks that a search can find each item, once.
    ///
    /// # Panics
    ///
    /// If an invariant is broken. That is a bug in the tree.
    pub fn validate(&self) {
        assert_eq!(self.items().count(), self.len);
        assert_eq!(self.nodes.is_empty(), self.is_empty());
        let mut waiting = Vec::from_iter((!self.is_empty()).then_some(ROOT));
        let mut nodes = 0;
        let mut items = 0;
        while let Some(index) = waiting.pop() {
            nodes += 1;
            let node = &self.nodes[index];
            assert!(node.len() > 0 && node.children.is_sorted_by_key(|&child| child == ABSENT));
            assert!(
                self.links[index].bounds.contains(&node.bounds()),
                "node {index} sticks out"
            );
            for place in index * WIDTH..(index + 1) * WIDTH {
                let entry = self.entry_at(place);
                if entry.child == ABSENT {
                    assert_eq!((entry.aabb, entry.layers), (empty_box(), Layers::default()));
                } else if node.is_leaf() {
                    assert!(entry.child & ITEM != 0 && entry.aabb.is_valid());
                    assert_eq!(self.place_of(entry.child & !ITEM), Some(place));
                    items += 1;
                } else {
                    let child = entry.child as usize;
                    assert_eq!(self.links[child].place as usize, place);
                    assert_eq!(self.links[child].bounds, entry.aabb);
                    assert_eq!(self.entry_for(child).layers, entry.layers);
                    waiting.push(child);
                }
            }
        }
        assert_eq!(items, self.len);
        assert_eq!(nodes + self.spare.len(), self.nodes.len(), "a node is lost");
    }
}
