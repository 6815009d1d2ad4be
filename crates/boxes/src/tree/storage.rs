//! The tree's memory.

use jostle_runtime::{Scratch, SimdLevel};

use super::node::{ABSENT, Entry, ITEM, Node, WIDTH};
use super::sort::CurveSorter;
use crate::{Aabb, Layers, Wanted, empty_box};

/// The root's index, if there are nodes.
pub(super) const ROOT: usize = 0;

/// Valid boxes with layers and with ids below 2^31. Its memory follows the greatest id.
///
/// A *place* is a lane of a node: `node * WIDTH + lane`.
#[doc(alias = "BVH")]
#[derive(Clone, Default)]
pub struct BoxTree<const D: usize> {
    /// There are none while it has no items.
    pub(super) nodes: Vec<Node<D>>,
    /// For each node, the layers in each lane. They lie apart, since most searches do not read them.
    pub(super) layers: Vec<[Layers; WIDTH]>,
    pub(super) links: Vec<Link<D>>,
    /// Nodes that are no part of the tree.
    pub(super) spare: Vec<u32>,
    /// For each id, its place.
    pub(super) places: Vec<u32>,
    pub(super) len: usize,
    pub(super) simd: SimdLevel,
    pub(super) sorter: Scratch<CurveSorter<D>>,
    /// Working memory of a refit: the new box of each id.
    pub(super) new_boxes: Scratch<Vec<Aabb<D>>>,
}

/// How a node hangs in the tree.
#[derive(Clone, Copy, Default)]
pub(super) struct Link<const D: usize> {
    /// The box that its parent has for it, which may be larger than it need be.
    pub bounds: Aabb<D>,
    /// Its place in its parent. The root has none.
    pub place: u32,
    /// The girth of `bounds` without what moves have added to it, against which swelling is measured.
    pub settled_girth: f64,
}

impl<const D: usize> BoxTree<D> {
    /// The number of items.
    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no item.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Whether it has an item with this id.
    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.place_of(id).is_some()
    }

    /// A box around all items. It is [empty](crate::empty_box) if there are none.
    #[inline]
    pub fn bounds(&self) -> Aabb<D> {
        self.nodes.first().map_or_else(empty_box, Node::bounds)
    }

    /// The union of its items' layers.
    pub fn all_layers(&self) -> Layers {
        let root = self.layers.first().into_iter().flatten();
        root.copied().fold(Layers::default(), Layers::union)
    }

    /// Has the cache fetch the leaf of an item, if there is one.
    #[inline]
    pub fn prefetch_item(&self, id: u32) {
        if let Some(place) = self.place_of(id) {
            self.prefetch((place / WIDTH) as u32);
            jostle_runtime::prefetch_line(&self.links, place / WIDTH);
        }
    }

    pub(super) fn clear(&mut self) {
        self.nodes.clear();
        self.layers.clear();
        self.links.clear();
        self.spare.clear();
        self.len = 0;
    }

    #[inline]
    pub(super) fn place_of(&self, id: u32) -> Option<usize> {
        let place = *self.places.get(id as usize)?;
        (place != ABSENT).then_some(place as usize)
    }

    #[inline]
    pub(super) fn entry_at(&self, place: usize) -> Entry<D> {
        let node = &self.nodes[place / WIDTH];
        Entry {
            aabb: node.box_at(place % WIDTH),
            layers: self.layers[place / WIDTH][place % WIDTH],
            child: node.children[place % WIDTH],
        }
    }

    /// Fills a place, and tells the child where it now is.
    #[inline]
    pub(super) fn put(&mut self, place: usize, entry: &Entry<D>) {
        let node = &mut self.nodes[place / WIDTH];
        node.set_box(place % WIDTH, &entry.aabb);
        node.children[place % WIDTH] = entry.child;
        self.layers[place / WIDTH][place % WIDTH] = entry.layers;
        match entry.child {
            ABSENT => {}
            child if child & ITEM != 0 => self.places[(child & !ITEM) as usize] = place as u32,
            child => self.links[child as usize].place = place as u32,
        }
    }

    /// What the parent of a node should hold for it.
    #[inline]
    pub(super) fn entry_for(&self, node: usize) -> Entry<D> {
        Entry {
            aabb: self.nodes[node].bounds(),
            layers: self.layers[node]
                .into_iter()
                .fold(Layers::default(), Layers::union),
            child: node as u32,
        }
    }

    /// Whether a lane may hold something `wanted`.
    #[inline(always)]
    pub(super) fn admits(&self, wanted: Wanted, node: u32, lane: usize) -> bool {
        matches!(wanted, Wanted::All) || wanted.admits(&self.layers[node as usize][lane % WIDTH])
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, node: u32) {
        let address = self.nodes.as_ptr().wrapping_add(node as usize);
        jostle_runtime::prefetch(address, size_of::<Node<D>>());
    }
}
