//! A wide tree of boxes, for rays and region queries. `jostle` does not re-export this.
//!
//! Each node holds sixteen boxes, one array a coordinate, so a visit is a few vector instructions.
//! Boxes that change after the build stay in place if they still fit there, and otherwise go to
//! a short list of *loose* nodes that every query scans.

mod build;
mod cast;
mod nearest;
mod refit;
mod region;

use jostle_runtime::{Scratch, SimdLevel};

use crate::{Aabb, empty_box};

const WIDTH: usize = 16;
/// Marks a child as an item's id, not a node's index.
const ITEM: u32 = 1 << 31;
const ABSENT: u32 = u32::MAX;

#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Node<const D: usize> {
    min: [[f32; WIDTH]; D],
    max: [[f32; WIDTH]; D],
    children: [u32; WIDTH],
}

impl<const D: usize> Node<D> {
    /// Each lane holds an [`empty_box`].
    const VACANT: Self = Self {
        min: [[f32::INFINITY; WIDTH]; D],
        max: [[f32::NEG_INFINITY; WIDTH]; D],
        children: [ABSENT; WIDTH],
    };

    #[inline]
    fn set(&mut self, lane: usize, aabb: &Aabb<D>, child: u32) {
        for axis in 0..D {
            self.min[axis][lane] = aabb.lower()[axis];
            self.max[axis][lane] = aabb.upper()[axis];
        }
        self.children[lane] = child;
    }
}

/// Valid boxes with ids below 2^31. Its memory follows the greatest id.
#[derive(Clone, Default)]
pub struct BoxTree<const D: usize> {
    /// The root first, and the loose nodes last.
    nodes: Vec<Node<D>>,
    /// The box around each node that is not loose.
    node_bounds: Vec<Aabb<D>>,
    /// For each id, `node * WIDTH + lane`.
    places: Vec<u32>,
    built_len: usize,
    loose_len: usize,
    simd: SimdLevel,
    builder: Scratch<build::Builder<D>>,
    original: refit::Original<D>,
}

impl<const D: usize> BoxTree<D> {
    /// A tree of `items` that will not be rebuilt, and so keeps no working memory.
    pub fn new(items: impl IntoIterator<Item = (u32, Aabb<D>)>) -> Self {
        let mut tree = Self::default();
        tree.rebuild(SimdLevel::best(), items);
        tree.builder = Scratch::default();
        tree.nodes.shrink_to_fit();
        tree
    }

    /// Adds an item or changes its box.
    pub fn set(&mut self, id: u32, aabb: &Aabb<D>) {
        let fits = |node: usize| {
            self.node_bounds
                .get(node)
                .is_none_or(|bounds| bounds.contains(aabb))
        };
        let place = match self.place_of(id) {
            Some(place) if fits(place / WIDTH) => place,
            _ => {
                self.remove(id);
                self.new_loose_place(id)
            }
        };
        self.nodes[place / WIDTH].set(place % WIDTH, aabb, id | ITEM);
    }

    /// Removes an item, if it is there.
    #[inline]
    pub fn remove(&mut self, id: u32) {
        if let Some(place) = self.place_of(id) {
            // The lane keeps the id, so that a refit can fill it again.
            self.nodes[place / WIDTH].set(place % WIDTH, &empty_box(), id | ITEM);
            self.places[id as usize] = ABSENT;
        }
    }

    /// Whether scanning the loose boxes now costs enough to pay for a rebuild.
    pub fn is_worn(&self) -> bool {
        self.loose_len > 2 * WIDTH + 8 * self.built_len.isqrt()
    }

    /// Whether it has held no item since it was built.
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.nodes.is_empty()
    }

    #[inline]
    fn place_of(&self, id: u32) -> Option<usize> {
        let place = *self.places.get(id as usize)?;
        (place != ABSENT).then_some(place as usize)
    }

    fn new_loose_place(&mut self, id: u32) -> usize {
        if self.loose_len.is_multiple_of(WIDTH) {
            self.nodes.push(Node::VACANT);
        }
        let place = self.node_bounds.len() * WIDTH + self.loose_len;
        self.loose_len += 1;
        if self.places.len() <= id as usize {
            self.places.resize(id as usize + 1, ABSENT);
        }
        self.places[id as usize] = place as u32;
        place
    }

    #[inline(always)]
    fn prefetch(&self, node: u32) {
        jostle_runtime::prefetch(
            self.nodes.as_ptr().wrapping_add(node as usize),
            size_of::<Node<D>>(),
        );
    }

    /// Where a search starts: the root, and each loose node.
    #[inline(always)]
    fn roots(&self) -> impl Iterator<Item = u32> + Clone {
        let built = self.node_bounds.len() as u32;
        (0..built.min(1)).chain(built..self.nodes.len() as u32)
    }
}
