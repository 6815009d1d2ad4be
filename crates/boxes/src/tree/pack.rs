//! Builds a tree with full leaves, by the surface area heuristic (SAH).
//!
//! That takes longer than a sort along a curve and leaves no room for insertions, but a search reads less memory.

use jostle_runtime::SimdLevel;

use super::node::{ABSENT, ITEM, Node, WIDTH, center};
use super::storage::BoxTree;
use crate::{Aabb3, Layers, empty_box};

/// Cuts are tried between so many slices of each axis.
const BINS: usize = 16;
/// Of a large part, about so many items are enough to choose its cut.
const SAMPLES: usize = 256;

type Item = (u32, Aabb3);

impl BoxTree<3> {
    /// A tree of `items`, each on all layers, that will be searched often and never changed.
    pub fn packed(items: impl IntoIterator<Item = (u32, Aabb3)>) -> Self {
        let mut items = Vec::from_iter(items);
        let ids = items.iter().map(|&(id, _)| id as usize + 1).max();
        let mut tree = Self {
            places: vec![ABSENT; ids.unwrap_or(0)],
            len: items.len(),
            simd: SimdLevel::best(),
            ..Self::default()
        };
        if !tree.is_empty() {
            tree.pack(&mut items);
            tree.link_up();
        }
        tree
    }

    /// Adds the nodes over `items`, each before its children, and returns the first. Only leaves get boxes yet.
    fn pack(&mut self, items: &mut [Item]) -> u32 {
        let index = self.nodes.len();
        self.nodes.push(Node::VACANT);
        self.layers.push(Default::default());
        if items.len() <= WIDTH {
            // The standard library leaves a selection in no stated order, and the tree must not depend on that.
            items.sort_unstable_by_key(|&(id, _)| id);
            for (lane, (id, aabb)) in items.iter().enumerate() {
                debug_assert!(*id < ITEM && aabb.is_valid());
                self.nodes[index].set_box(lane, aabb);
                self.nodes[index].children[lane] = id | ITEM;
                self.layers[index][lane] = Layers::ALL;
            }
        } else {
            // Each child but the last is a full tree, of a power of the width.
            let share = WIDTH.pow((items.len() - 1).ilog(WIDTH));
            arrange(items, share);
            for (lane, part) in items.chunks_mut(share).enumerate() {
                self.nodes[index].children[lane] = self.pack(part);
            }
        }
        index as u32
    }
}

/// Reorders `items` so that each run of `share` of them lies close together.
fn arrange(items: &mut [Item], share: usize) {
    if items.len() <= share {
        return;
    }
    let samples = samples_of(items);
    let cuts = (0..3).map(|axis| cheapest_cut(&samples, axis));
    let cut = cuts.min_by(|a, b| a.cost.total_cmp(&b.cost));
    let Cut { axis, fraction, .. } = cut.expect("there are three axes");

    let shares = (fraction * items.len() as f64 / share as f64).round() as usize;
    let middle = share * shares.clamp(1, (items.len() - 1) / share);
    items.select_nth_unstable_by(middle, |(a, of_a), (b, of_b)| {
        center(of_a, axis)
            .total_cmp(&center(of_b, axis))
            .then(a.cmp(b))
    });
    let (below, above) = items.split_at_mut(middle);
    arrange(below, share);
    arrange(above, share);
}

/// They are drawn by id, not by position, so that the tree is the same whichever way the standard library selects.
fn samples_of(items: &[Item]) -> Vec<Aabb3> {
    /// 2³² over the golden ratio, which spreads ids evenly.
    const SCATTER: u32 = 0x9E37_79B9;
    let threshold = u32::MAX / items.len().div_ceil(SAMPLES) as u32;
    let drawn = items
        .iter()
        .filter(|(id, _)| id.wrapping_mul(SCATTER) <= threshold);
    drawn.map(|&(_, aabb)| aabb).collect()
}

struct Cut {
    axis: usize,
    /// Of the boxes, the fraction that lies below it.
    fraction: f64,
    cost: f64,
}

/// The boxes on one side of a cut, or in one slice.
#[derive(Clone, Copy)]
struct Group {
    count: usize,
    bounds: Aabb3,
}

impl Group {
    fn empty() -> Self {
        Self {
            count: 0,
            bounds: empty_box(),
        }
    }

    fn with(self, other: &Self) -> Self {
        Self {
            count: self.count + other.count,
            bounds: self.bounds.union(&other.bounds),
        }
    }

    fn cost(&self) -> f64 {
        half_area(&self.bounds) * self.count as f64
    }
}

/// It is in the middle, and the dearest of all, where the boxes have one centre along the axis.
fn cheapest_cut(boxes: &[Aabb3], axis: usize) -> Cut {
    let centers = boxes.iter().map(|aabb| center(aabb, axis));
    let low = centers.clone().fold(f64::MAX, f64::min);
    let high = centers.fold(f64::MIN, f64::max);
    let scale = BINS as f64 / (high - low);
    let mut bins = [Group::empty(); BINS];
    for &bounds in boxes {
        let slice = ((center(&bounds, axis) - low) * scale) as usize;
        let bin = &mut bins[slice.min(BINS - 1)];
        *bin = bin.with(&Group { count: 1, bounds });
    }
    let mut onward = bins;
    for at in (0..BINS - 1).rev() {
        onward[at] = onward[at].with(&onward[at + 1]);
    }

    let mut best = Cut {
        axis,
        fraction: 0.5,
        cost: f64::INFINITY,
    };
    let mut below = Group::empty();
    for (bin, above) in bins.iter().zip(&onward[1..]) {
        below = below.with(bin);
        let cost = below.cost() + above.cost();
        if below.count > 0 && above.count > 0 && cost < best.cost {
            best.fraction = below.count as f64 / onward[0].count as f64;
            best.cost = cost;
        }
    }
    best
}

/// Half of the area of its surface, to which the chance that a ray meets it is proportional.
pub fn half_area(aabb: &Aabb3) -> f64 {
    let size = aabb.max().as_dvec3() - aabb.min().as_dvec3();
    size.x * size.y + size.y * size.z + size.z * size.x
}
