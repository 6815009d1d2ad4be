//! The tree's memory, and changes to single items.

use jostle_runtime::{Scratch, SimdLevel};

use super::node::{ABSENT, ITEM, Node, WIDTH};
use super::sort::CurveSorter;
use crate::{Aabb, empty_box};

/// Valid boxes with ids below 2^31. Its memory follows the greatest id.
#[doc(alias = "BVH")]
#[derive(Clone, Default)]
pub struct BoxTree<const D: usize> {
    /// The root first, each node before its children, and the leaves of the overflow last.
    pub(super) nodes: Vec<Node<D>>,
    /// The box around each node before the overflow, as its parent has it.
    pub(super) node_bounds: Vec<Aabb<D>>,
    /// For each id, its *place*: `node * WIDTH + lane`.
    pub(super) places: Vec<u32>,
    /// How many items the last build had.
    pub(super) built_len: usize,
    /// How many lanes of the overflow have been handed out. None is used twice.
    pub(super) overflow_len: usize,
    pub(super) simd: SimdLevel,
    pub(super) sorter: Scratch<CurveSorter<D>>,
    pub(super) as_built: AsBuilt<D>,
}

/// What a refit needs to know of the last build.
#[derive(Clone, Default)]
pub(super) struct AsBuilt<const D: usize> {
    pub places: Vec<u32>,
    /// That of each node.
    pub half_perimeters: Vec<f64>,
    /// Working memory: the new box of each id.
    pub boxes: Vec<Aabb<D>>,
}

impl<const D: usize> BoxTree<D> {
    /// Adds an item or changes its box.
    pub fn set(&mut self, id: u32, aabb: &Aabb<D>) {
        debug_assert!(id < ITEM && aabb.is_valid());
        // A leaf of the overflow has no bounds, so any box fits it.
        let fits = |node: usize| {
            let bounds = self.node_bounds.get(node);
            bounds.is_none_or(|bounds| bounds.contains(aabb))
        };
        let place = match self.place_of(id) {
            Some(place) if fits(place / WIDTH) => place,
            _ => {
                self.remove(id);
                self.place_in_overflow(id)
            }
        };
        self.nodes[place / WIDTH].set(place % WIDTH, aabb, id | ITEM);
    }

    /// Removes an item, if it is there.
    #[inline]
    pub fn remove(&mut self, id: u32) {
        if let Some(place) = self.place_of(id) {
            debug_assert_eq!(self.nodes[place / WIDTH].children[place % WIDTH], id | ITEM);
            // The lane keeps the id, so that a refit can fill it again.
            self.nodes[place / WIDTH].set(place % WIDTH, &empty_box(), id | ITEM);
            self.places[id as usize] = ABSENT;
        }
    }

    /// Whether scanning the overflow now costs enough to pay for a refit or a rebuild.
    pub fn needs_rebuild(&self) -> bool {
        // With a query after each change, k changes cost about k² in scans and a rebuild about n.
        // The two balance where k is a multiple of √n.
        self.overflow_len > 2 * WIDTH + 8 * self.built_len.isqrt()
    }

    /// Whether it has held no item since it was built.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline]
    pub(super) fn place_of(&self, id: u32) -> Option<usize> {
        let place = *self.places.get(id as usize)?;
        (place != ABSENT).then_some(place as usize)
    }

    fn place_in_overflow(&mut self, id: u32) -> usize {
        debug_assert!(self.place_of(id).is_none());
        if self.overflow_len.is_multiple_of(WIDTH) {
            self.nodes.push(Node::VACANT);
        }
        let place = self.node_bounds.len() * WIDTH + self.overflow_len;
        self.overflow_len += 1;
        if self.places.len() <= id as usize {
            self.places.resize(id as usize + 1, ABSENT);
        }
        self.places[id as usize] = place as u32;
        place
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, node: u32) {
        let address = self.nodes.as_ptr().wrapping_add(node as usize);
        jostle_runtime::prefetch(address, size_of::<Node<D>>());
    }

    /// Where a search starts: the root, if there is one, and each leaf of the overflow.
    #[inline(always)]
    pub(super) fn roots(&self) -> impl Iterator<Item = u32> + Clone {
        let built = self.node_bounds.len() as u32;
        (0..built.min(1)).chain(built..self.nodes.len() as u32)
    }
}
