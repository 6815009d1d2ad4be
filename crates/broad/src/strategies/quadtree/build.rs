//! Builds one subtree.

use std::array;
use std::ops::Range;

use fearless_simd::dispatch;
use jostle_boxes::{Aabb, empty_box};
use jostle_runtime::{grown, level_of};

use crate::Options;
use crate::entries::EntryList;
use crate::lanes::Lanes;

#[derive(Clone, Default)]
pub(super) struct Node<const D: usize> {
    /// The box around all boxes below, which may extend beyond the node's own quadrant.
    pub bounds: Aabb<D>,
    /// A leaf's boxes in the lanes, or another node's children.
    pub contents: Range<usize>,
    pub is_leaf: bool,
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Subtree<const D: usize> {
    pub nodes: Vec<Node<D>>,
    pub lanes: Lanes<D>,
}

impl<const D: usize> Subtree<D> {
    pub(super) fn root(&self) -> &Node<D> {
        &self.nodes[0]
    }
}

#[derive(Default)]
#[repr(align(128))]
pub(super) struct Builder<const D: usize> {
    pub entries: EntryList<D>,
    /// The centre and index of each entry, in the order of the leaves once built.
    items: Vec<Item<D>>,
}

#[derive(Clone, Copy)]
struct Item<const D: usize> {
    center: [f32; D],
    index: u32,
}

impl<const D: usize> Default for Item<D> {
    fn default() -> Self {
        Self {
            center: [0.0; D],
            index: 0,
        }
    }
}

impl<const D: usize> Builder<D> {
    /// Builds `tree` from `entries`, at most `levels` deep.
    pub(super) fn build(&mut self, tree: &mut Subtree<D>, options: &Options, levels: usize) {
        let len = self.entries.boxes.len();
        for ((item, aabb), index) in grown(&mut self.items, len)
            .iter_mut()
            .zip(&self.entries.boxes)
            .zip(0..)
        {
            let center = array::from_fn(|axis| aabb.lower()[axis] * 0.5 + aabb.upper()[axis] * 0.5);
            *item = Item { center, index };
        }
        tree.nodes.clear();
        tree.nodes.reserve(len / 4);
        tree.nodes.push(Node::default());
        tree.nodes[0] = self.build_node(&mut tree.nodes, 0..len, options.leaf_capacity, levels);

        let items = &self.items[..len];
        let entries = &self.entries;
        dispatch!(level_of(options.simd), simd => tree.lanes.fill(simd, entries.entries(), items, |item| item.index as usize));
    }

    fn build_node(
        &mut self,
        nodes: &mut Vec<Node<D>>,
        range: Range<usize>,
        capacity: usize,
        levels: usize,
    ) -> Node<D> {
        let splits = range.len() > capacity && levels > 0;
        let Some(counts) = splits.then(|| self.split(range.clone())).flatten() else {
            let boxes = self.items[range.clone()]
                .iter()
                .map(|item| &self.entries.boxes[item.index as usize]);
            return Node {
                bounds: around(boxes.map(|aabb| (*aabb.lower(), *aabb.upper()))),
                contents: range,
                is_leaf: true,
            };
        };
        let occupied = counts.into_iter().filter(|&count| count > 0);
        let children = nodes.len()..nodes.len() + occupied.clone().count();
        nodes.resize_with(children.end, Node::default);
        let mut start = range.start;
        let mut bounds = empty_box();
        for (child, count) in children.clone().zip(occupied) {
            nodes[child] = self.build_node(nodes, start..start + count, capacity, levels - 1);
            bounds = bounds.union(&nodes[child].bounds);
            start += count;
        }
        Node {
            bounds,
            contents: children,
            is_leaf: false,
        }
    }

    /// Sorts `range` by quadrant and returns their sizes, unless all centres coincide.
    ///
    /// It splits the box around the centres, and not the parent's quadrant, so that empty space
    /// costs no levels and every split parts something.
    fn split(&mut self, range: Range<usize>) -> Option<[usize; 8]> {
        let items = &mut self.items[range];
        let centers = around(items.iter().map(|item| (item.center, item.center)));
        let low = centers.lower();
        let high = centers.upper();
        let length = |axis: usize| f64::from(high[axis]) - f64::from(low[axis]);
        let longest = (0..D).map(length).fold(0.0, f64::max);
        if longest == 0.0 {
            return None;
        }
        let mut counts = [0; 8];
        counts[0] = items.len();
        // Halving a short side too would keep the leaves as thin as the node.
        let halved = (0..D).filter(|&axis| length(axis) >= longest / 2.0);
        for (round, axis) in halved.enumerate() {
            // Below the greatest centre even where the midpoint rounds up, so that both halves get a box.
            let middle = low[axis].midpoint(high[axis]).min(high[axis].next_down());
            let mut end = items.len();
            // From the back, so that no count is overwritten before it is read.
            for part in (0..1 << round).rev() {
                let count = counts[part];
                let lower = halve(&mut items[end - count..end], axis, middle);
                counts[2 * part] = lower;
                counts[2 * part + 1] = count - lower;
                end -= count;
            }
        }
        Some(counts)
    }
}

/// The box around boxes, given by their corners.
///
/// It takes the least of the negated upper corners. A mix of least and greatest would compile to
/// a chain of selects, where this is one vector minimum.
fn around<const D: usize>(corners: impl Iterator<Item = ([f32; D], [f32; D])>) -> Aabb<D> {
    let least = |a: [f32; D], b: [f32; D]| {
        array::from_fn(|axis| if a[axis] < b[axis] { a[axis] } else { b[axis] })
    };
    let negated = |corner: [f32; D]| corner.map(|value| -value);
    let [lower, upper] = corners.fold([[f32::INFINITY; D]; 2], |[low, high], (lower, upper)| {
        [least(low, lower), least(high, negated(upper))]
    });
    Aabb::new(lower, negated(upper))
}

/// Moves the items up to `middle` to the front, and counts them. Swapping every item is quicker
/// than a branch that cannot be predicted.
fn halve<const D: usize>(items: &mut [Item<D>], axis: usize, middle: f32) -> usize {
    let mut lower = 0;
    for at in 0..items.len() {
        let is_lower = items[at].center[axis] <= middle;
        // Write always, advance by a bool.
        items.swap(at, lower);
        lower += usize::from(is_lower);
    }
    lower
}
