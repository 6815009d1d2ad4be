//! Builds the tree's items and nodes.

use std::ops::Range;

use jostle_runtime::{for_each, grown, worth_threads};

use super::item::{Bounds, Item, Leaf};
use super::node::Node;
use super::split::{Cuts, halve, put_in_order};
use crate::balls::input::Subset;
use crate::balls::lanes::LANES;
use crate::balls::space::Space;

const ITEMS_A_TASK: usize = 4096;

#[derive(Default)]
pub(in crate::balls) struct Tree<const D: usize> {
    /// Leaf by leaf, with the last filled up.
    items: Vec<Item>,
    spare: Vec<Item>,
    /// For each item; empty if the balls are points.
    radii: Vec<f64>,
    /// Children come before their parents.
    pub(super) nodes: Vec<Node<D>>,
    len: usize,
    pub(super) longest_side: f64,
    pub(super) largest_radius: f64,
}

/// What a node needs to know of a child.
struct Child {
    number: u32,
    bounds: Bounds,
    radius: f64,
}

impl<const D: usize> Tree<D> {
    /// Puts `subset` into leaves. That is all that its balls need to search another tree.
    pub(in crate::balls) fn fill_leaves(&mut self, subset: Subset<'_, D>, space: &Space<D>) {
        let len = subset.len();
        let balls = subset.balls;
        let parallel = worth_threads(len);
        self.len = len;
        self.nodes.clear();
        let all = grown(&mut self.items, len.next_multiple_of(LANES));
        let (items, padding) = all.split_at_mut(len);
        padding.fill(Item::PADDING);
        let tasks = items.chunks_mut(ITEMS_A_TASK).enumerate();
        for_each(parallel, tasks, |(task, items)| {
            for (at, item) in (task * ITEMS_A_TASK..).zip(items) {
                let index = subset.index(at);
                *item = Item::new(space.wrap(balls.position(index)), index);
            }
        });
        put_in_order(items, grown(&mut self.spare, len));

        self.radii.clear();
        if balls.radii.is_some() {
            let radii = grown(&mut self.radii, all.len());
            let tasks = radii
                .chunks_mut(ITEMS_A_TASK)
                .zip(all[..len].chunks(ITEMS_A_TASK));
            for_each(parallel, tasks, |(radii, items)| {
                for (radius, item) in radii.iter_mut().zip(items) {
                    *radius = balls.radius(item.index());
                }
            });
        }
    }

    /// Builds the nodes over the leaves, of which there must be some.
    ///
    /// Of the balls that lie at one place, searches need only see the first `most_at_one_place`.
    pub(in crate::balls) fn build_nodes(&mut self, most_at_one_place: usize) {
        debug_assert!(self.len > 0 && self.nodes.is_empty());
        self.nodes.reserve(self.leaf_count() / 3 + 1);
        let root = self.build_node(0..self.leaf_count(), most_at_one_place.div_ceil(LANES));
        self.longest_side = root.bounds.longest_side();
        self.largest_radius = root.radius;
    }

    fn build_node(&mut self, leaves: Range<usize>, most_leaves_at_one_place: usize) -> Child {
        let mut node = Node::EMPTY;
        node.holds_leaves = leaves.len() <= LANES;
        let cuts: Cuts = if node.holds_leaves {
            (0..=leaves.len() as u32).collect()
        } else {
            // Only the root gets fewer halvings than it could have.
            let all = leaves.len().div_ceil(LANES).next_power_of_two().ilog2();
            halve(leaves.len(), (all - 1) % LANES.ilog2() + 1)
        };
        let mut bounds = Bounds::EMPTY;
        for (lane, cut) in cuts.windows(2).enumerate() {
            let part = leaves.start + cut[0] as usize..leaves.start + cut[1] as usize;
            node.leaf_ends[lane] = part.end as u32;
            let child = if node.holds_leaves {
                Child {
                    number: part.start as u32,
                    bounds: Bounds::of(self.leaf(part.start)),
                    radius: self
                        .radii_of(part.start)
                        .iter()
                        .copied()
                        .fold(0.0, f64::max),
                }
            } else {
                self.build_node(part, most_leaves_at_one_place)
            };
            node.children[lane] = child.number;
            node.radii[lane] = child.radius;
            for axis in 0..D {
                node.boxes.low[axis][lane] = child.bounds.low[axis];
                node.boxes.high[axis][lane] = child.bounds.high[axis];
            }
            bounds = bounds.union(child.bounds);
        }
        let is_one_place = bounds.longest_side() == 0.0;
        let is_needed =
            |&&start: &&u32| !is_one_place || (start as usize) < most_leaves_at_one_place;
        let needed = cuts[..cuts.len() - 1].iter().take_while(is_needed).count();
        node.occupied = ((1_u32 << needed) - 1) as u8;
        self.nodes.push(node);
        Child {
            number: self.root(),
            bounds,
            radius: node.radii.into_iter().fold(0.0, f64::max),
        }
    }

    /// The balls' indices, leaf by leaf.
    pub(in crate::balls) fn indices(&self) -> impl Iterator<Item = u32> {
        self.items[..self.len].iter().map(Item::index)
    }

    #[inline(always)]
    pub(super) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn root(&self) -> u32 {
        self.nodes.len() as u32 - 1
    }

    #[inline(always)]
    pub(super) fn leaf_count(&self) -> usize {
        self.len.div_ceil(LANES)
    }

    #[inline(always)]
    pub(super) fn leaf(&self, leaf: usize) -> &Leaf {
        &self.items.as_chunks().0[leaf]
    }

    /// A leaf without its padding.
    #[inline(always)]
    pub(super) fn items_of(&self, leaf: usize) -> &[Item] {
        &self.leaf(leaf)[..(self.len - leaf * LANES).min(LANES)]
    }

    #[inline(always)]
    pub(super) fn radii_of(&self, leaf: usize) -> &[f64; LANES] {
        self.radii.as_chunks().0.get(leaf).unwrap_or(&[0.0; LANES])
    }
}
