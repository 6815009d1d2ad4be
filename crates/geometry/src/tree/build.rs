//! Builds the tree from boxes sorted along a Z-order curve.

use std::array;
use std::mem;
use std::ops::Range;

use jostle_runtime::SimdLevel;
use smallvec::{SmallVec, smallvec};

use super::{ABSENT, BoxTree, ITEM, Node, WIDTH};
use crate::Aabb;

#[derive(Default)]
pub(super) struct Builder<const D: usize> {
    pub items: Vec<(u32, Aabb<D>)>,
    /// A place on the curve in the upper half, and an index into `items` in the lower.
    order: Vec<u64>,
}

impl<const D: usize> BoxTree<D> {
    /// Replaces the contents, reusing the memory.
    pub fn rebuild(&mut self, simd: SimdLevel, items: impl IntoIterator<Item = (u32, Aabb<D>)>) {
        let mut builder = self.take_builder(items);
        self.build(simd, &mut builder);
        *self.builder = builder;
    }

    /// The working memory, filled with `items`.
    pub(super) fn take_builder(
        &mut self,
        items: impl IntoIterator<Item = (u32, Aabb<D>)>,
    ) -> Builder<D> {
        let mut builder = mem::take(&mut *self.builder);
        builder.items.clear();
        builder.items.extend(items);
        builder
    }

    pub(super) fn build(&mut self, simd: SimdLevel, builder: &mut Builder<D>) {
        let len = builder.items.len();
        builder.order.clear();
        builder.order.extend(0..len as u64);

        let ids = builder.items.iter().map(|&(id, _)| id as usize + 1).max();
        self.places.clear();
        self.places.resize(ids.unwrap_or(0), ABSENT);
        self.nodes.clear();
        self.node_bounds.clear();
        self.built_len = len;
        self.loose_len = 0;
        self.simd = simd;
        if len > 0 {
            self.build_node(builder, 0..len);
        }
    }

    fn build_node(&mut self, builder: &mut Builder<D>, range: Range<usize>) -> (u32, Aabb<D>) {
        let index = self.nodes.len();
        self.nodes.push(Node::VACANT);
        self.node_bounds.push(Aabb::default());
        let mut bounds = builder.item(range.start).1;
        let mut add = |tree: &mut Self, lane: usize, (child, aabb): (u32, Aabb<D>)| {
            tree.nodes[index].set(lane, &aabb, child);
            bounds = bounds.union(&aabb);
        };
        if range.len() <= WIDTH {
            for (lane, at) in range.enumerate() {
                let (id, aabb) = builder.item(at);
                self.places[id as usize] = (index * WIDTH + lane) as u32;
                add(self, lane, (id | ITEM, aabb));
            }
        } else {
            for (lane, part) in builder.divide(range).into_iter().enumerate() {
                let child = self.build_node(builder, part);
                add(self, lane, child);
            }
        }
        self.node_bounds[index] = bounds;
        (index as u32, bounds)
    }
}

impl<const D: usize> Builder<D> {
    #[inline]
    fn item(&self, at: usize) -> (u32, Aabb<D>) {
        self.items[self.order[at] as u32 as usize]
    }

    /// Halves the largest part until the node is full or each part fits a leaf.
    fn divide(&mut self, range: Range<usize>) -> SmallVec<[Range<usize>; WIDTH]> {
        let mut parts: SmallVec<[Range<usize>; WIDTH]> = smallvec![range];
        while parts.len() < WIDTH
            && let Some(largest) = (0..parts.len()).max_by_key(|&i| parts[i].len())
            && parts[largest].len() > WIDTH
        {
            let Range { start, end } = parts[largest];
            let middle = start + self.halve(start..end);
            parts[largest].end = middle;
            parts.insert(largest + 1, middle..end);
        }
        parts
    }

    /// How many items of `range` lie before the curve's coarsest step within it.
    fn halve(&mut self, range: Range<usize>) -> usize {
        let differing = |order: &[u64]| (order[range.start] ^ order[range.end - 1]) >> 32;
        if differing(&self.order) == 0 {
            // The curve is too coarse here, so lay a new one over just these items. This is what
            // keeps a few far bodies from spoiling the tree.
            self.sort_along_curve(range.clone());
        }
        match differing(&self.order).checked_ilog2() {
            Some(bit) => self.order[range].partition_point(|key| key >> (32 + bit) & 1 == 0),
            None => range.len() / 2,
        }
    }

    fn sort_along_curve(&mut self, range: Range<usize>) {
        let items = &self.items;
        let order = &mut self.order[range];
        let doubled_center = |key: u64| -> [f64; D] {
            let aabb = &items[key as u32 as usize].1;
            array::from_fn(|axis| f64::from(aabb.lower()[axis]) + f64::from(aabb.upper()[axis]))
        };
        let mut low = [f64::MAX; D];
        let mut high = [f64::MIN; D];
        for center in order.iter().map(|&key| doubled_center(key)) {
            for axis in 0..D {
                low[axis] = low[axis].min(center[axis]);
                high[axis] = high[axis].max(center[axis]);
            }
        }
        let side = (0..D)
            .map(|axis| high[axis] - low[axis])
            .fold(0.0, f64::max);
        if side == 0.0 {
            return;
        }
        let scale = f64::from((1u32 << (32 / D)) - 1) / side;
        for key in order.iter_mut() {
            let center = doubled_center(*key);
            let step = |axis: usize| ((center[axis] - low[axis]) * scale) as u32;
            let place = (0..D).fold(0, |place, axis| place | spread::<D>(step(axis)) << axis);
            *key = u64::from(place) << 32 | u64::from(*key as u32);
        }
        order.sort_unstable();
    }
}

/// Puts `D - 1` zeros between the bits of a number of `32 / D` bits.
#[inline]
fn spread<const D: usize>(bits: u32) -> u32 {
    let steps = match D {
        2 => [
            (8, 0x00ff_00ff),
            (4, 0x0f0f_0f0f),
            (2, 0x3333_3333),
            (1, 0x5555_5555),
        ],
        _ => [
            (16, 0x0300_00ff),
            (8, 0x0300_f00f),
            (4, 0x030c_30c3),
            (2, 0x0924_9249),
        ],
    };
    steps
        .iter()
        .fold(bits, |bits, (shift, mask)| (bits | bits << shift) & mask)
}
