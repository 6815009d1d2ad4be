//! A binary tree of rods, each node of which is a rod too. Rods that run side by side stay apart in it.

use std::array;

use smallvec::{SmallVec, smallvec};

use crate::rod::{Point, difference, dot};
use crate::{Layers, Rod, Wanted};

/// Rods with ids and layers. It is built anew and never edited.
#[derive(Default)]
pub struct RodTree<const D: usize> {
    /// Each node, then its first half's nodes, then its second half's.
    nodes: Vec<Item<D>>,
    /// In the order of the leaves.
    items: Vec<Item<D>>,
}

#[derive(Clone, Copy)]
struct Item<const D: usize> {
    rod: Rod<D>,
    layers: Layers,
    /// It has a meaning only in a leaf.
    id: u32,
}

impl<const D: usize> RodTree<D> {
    /// Replaces the contents, reusing the memory.
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (u32, Rod<D>, Layers)>) {
        self.items.clear();
        self.items.extend(
            items
                .into_iter()
                .map(|(id, rod, layers)| Item { rod, layers, id }),
        );
        self.nodes.clear();
        if !self.items.is_empty() {
            build(&mut self.items, &mut self.nodes);
        }
    }

    /// Whether it has no item.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// Calls `visit` with each wanted item that `rod` may meet.
    pub fn meeting(&self, rod: &Rod<D>, wanted: Wanted, visit: &mut dyn FnMut(u32)) {
        // Each is a node, and the number of its items.
        let mut waiting: SmallVec<[(usize, usize); 32]> = smallvec![(0, self.items.len())];
        while let Some((index, len)) = waiting.pop() {
            let may_meet = |node: &&Item<D>| wanted.admits(&node.layers) && node.rod.may_meet(rod);
            match self.nodes.get(index).filter(may_meet) {
                Some(leaf) if len == 1 => visit(leaf.id),
                // A subtree of `n` items has `2 * n - 1` nodes.
                Some(_) => {
                    waiting.extend([(index + 1, len / 2), (index + len / 2 * 2, len - len / 2)])
                }
                None => {}
            }
        }
    }
}

fn build<const D: usize>(items: &mut [Item<D>], nodes: &mut Vec<Item<D>>) {
    if let [leaf] = items {
        return nodes.push(*leaf);
    }
    let line = mean_rod(items);
    nodes.push(Item {
        rod: around(&line, items),
        layers: items
            .iter()
            .map(|item| item.layers)
            .fold(Layers::default(), Layers::union),
        id: 0,
    });
    halve(&line, items);
    let (first, second) = items.split_at_mut(items.len() / 2);
    build(first, nodes);
    build(second, nodes);
}

/// Turns all rods to point the way of the first, and returns the mean of their segments.
fn mean_rod<const D: usize>(items: &mut [Item<D>]) -> Rod<D> {
    let way = items[0].rod.axis();
    for item in items
        .iter_mut()
        .filter(|item| dot(item.rod.axis(), way) < 0.0)
    {
        item.rod.ends.reverse();
    }
    let mean = |end: usize, axis: usize| {
        items
            .iter()
            .map(|item| item.rod.ends[end][axis])
            .sum::<f64>()
            / items.len() as f64
    };
    Rod {
        ends: [0, 1].map(|end| array::from_fn(|axis| mean(end, axis))),
        radius: 0.0,
    }
}

/// Where `point` lies along the line of a rod, with its ends at 0 and 1.
fn share_along<const D: usize>(line: &Rod<D>, point: Point<D>) -> f64 {
    let axis = line.axis();
    dot(difference(point, line.ends[0]), axis) / dot(axis, axis).max(f64::MIN_POSITIVE)
}

/// The rod on `line` that holds all items.
fn around<const D: usize>(line: &Rod<D>, items: &[Item<D>]) -> Rod<D> {
    let shares = || {
        items
            .iter()
            .flat_map(|item| item.rod.ends)
            .map(|end| share_along(line, end))
    };
    let extremes = [shares().fold(0.0, f64::min), shares().fold(1.0, f64::max)];
    let core = Rod {
        ends: extremes.map(|share| line.at(share)),
        radius: 0.0,
    };
    let reaches = items.iter().flat_map(|item| {
        item.rod
            .ends
            .map(|end| core.distance_to(end) + item.rod.radius)
    });
    Rod::new(core.ends, reaches.fold(0.0, f64::max))
}

/// Orders the items about their median, by whatever spreads them most: how far one of their ends lies off
/// `line` on some axis, or where they lie along it.
fn halve<const D: usize>(line: &Rod<D>, items: &mut [Item<D>]) {
    let length = dot(line.axis(), line.axis()).sqrt();
    let along = 2 * D;
    let key = |item: &Item<D>, measure: usize| {
        if measure == along {
            return share_along(line, item.rod.at(0.5)) * length;
        }
        let end = item.rod.ends[measure / D];
        end[measure % D] - line.at(share_along(line, end))[measure % D]
    };
    let spread = |measure: usize| {
        let keys = || items.iter().map(|item| key(item, measure));
        let range = keys().fold(f64::MIN, f64::max) - keys().fold(f64::MAX, f64::min);
        // Along the line, rods part only where they lie further apart than they are long.
        range - if measure == along { length } else { 0.0 }
    };
    let spreads = (0..=along).map(|measure| (spread(measure), measure));
    let measure = spreads
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(0, |widest| widest.1);
    items.select_nth_unstable_by(items.len() / 2, |a, b| {
        key(a, measure).total_cmp(&key(b, measure))
    });
}
