//! Sixteen boxes, and what lies in each.

use std::array;

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};

use crate::{Aabb, Layers, empty_box};

/// The lanes of a node.
pub(super) const WIDTH: usize = 16;
/// Marks a child as an item's id, not a node's index.
pub(super) const ITEM: u32 = 1 << 31;
/// In place of a child, or of an item's place.
pub(super) const ABSENT: u32 = u32::MAX;

/// What a lane holds.
#[derive(Clone, Copy)]
pub(super) struct Entry<const D: usize> {
    pub aabb: Aabb<D>,
    pub layers: Layers,
    pub child: u32,
}

impl<const D: usize> Entry<D> {
    pub(super) fn vacant() -> Self {
        Self {
            aabb: empty_box(),
            layers: Layers::default(),
            child: ABSENT,
        }
    }
}

/// The children of a *leaf* are all items, and those of any other node all nodes. They fill the
/// lanes from the first.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node<const D: usize> {
    pub min: [[f32; WIDTH]; D],
    pub max: [[f32; WIDTH]; D],
    pub children: [u32; WIDTH],
}

impl<const D: usize> Node<D> {
    /// Each lane holds an [`empty_box`](crate::empty_box), so a search needs no count of children.
    pub(super) const VACANT: Self = Self {
        min: [[f32::INFINITY; WIDTH]; D],
        max: [[f32::NEG_INFINITY; WIDTH]; D],
        children: [ABSENT; WIDTH],
    };

    #[inline(always)]
    pub(super) fn is_leaf(&self) -> bool {
        self.children[0] & ITEM != 0
    }

    /// How many lanes are filled.
    #[inline]
    pub(super) fn len(&self) -> usize {
        self.children
            .iter()
            .filter(|&&child| child != ABSENT)
            .count()
    }

    #[inline(always)]
    pub(super) fn box_at(&self, lane: usize) -> Aabb<D> {
        let min: [f32; D] = array::from_fn(|axis| self.min[axis][lane]);
        let max: [f32; D] = array::from_fn(|axis| self.max[axis][lane]);
        Aabb::new(min, max)
    }

    #[inline(always)]
    pub(super) fn set_box(&mut self, lane: usize, aabb: &Aabb<D>) {
        for axis in 0..D {
            self.min[axis][lane] = aabb.lower()[axis];
            self.max[axis][lane] = aabb.upper()[axis];
        }
    }

    /// The smallest box around its lanes.
    #[inline]
    pub(super) fn bounds(&self) -> Aabb<D> {
        // Four running extremes side by side, which makes vector code.
        let extreme = |lanes: &[f32; WIDTH], pick: fn(f32, f32) -> f32| {
            let column = |at: usize| {
                pick(
                    pick(lanes[at], lanes[at + 4]),
                    pick(lanes[at + 8], lanes[at + 12]),
                )
            };
            let columns: [f32; 4] = array::from_fn(column);
            pick(pick(columns[0], columns[2]), pick(columns[1], columns[3]))
        };
        let min: [f32; D] =
            array::from_fn(|axis| extreme(&self.min[axis], |a, b| if a < b { a } else { b }));
        let max: [f32; D] =
            array::from_fn(|axis| extreme(&self.max[axis], |a, b| if a > b { a } else { b }));
        Aabb::new(min, max)
    }

    /// The lanes whose boxes are not empty.
    #[inline(always)]
    pub(super) fn occupied<S: Simd>(&self, simd: S) -> mask32x16<S> {
        f32x16::load_array_ref(simd, &self.min[0]).simd_lt(f32::INFINITY)
    }

    /// The lanes whose boxes meet `region`.
    #[inline(always)]
    pub(super) fn meeting<S: Simd>(&self, simd: S, region: &Aabb<D>) -> mask32x16<S> {
        let mut meets = mask32x16::splat(simd, true);
        for axis in 0..D {
            meets &= f32x16::load_array_ref(simd, &self.min[axis]).simd_le(region.upper()[axis]);
            meets &= f32x16::load_array_ref(simd, &self.max[axis]).simd_ge(region.lower()[axis]);
        }
        meets
    }
}

/// One coordinate of a node's boxes in `f64`, as two halves.
#[inline(always)]
pub(super) fn widened<S: Simd>(simd: S, lanes: &[f32; WIDTH]) -> [f64x8<S>; 2] {
    f32x16::load_array_ref(simd, lanes).widen().into()
}

/// The middle of a box along one axis, in `f64`, where it cannot overflow.
#[inline]
pub(super) fn center<const D: usize>(aabb: &Aabb<D>, axis: usize) -> f64 {
    f64::from(aabb.lower()[axis]).midpoint(f64::from(aabb.upper()[axis]))
}

/// The sum of a box's sides. It is above zero, also for a point or an empty box.
///
/// Its square stands in for the area, which is zero for a flat box.
#[inline]
pub(super) fn girth<const D: usize>(aabb: &Aabb<D>) -> f64 {
    let side = |axis: usize| f64::from(aabb.upper()[axis]) - f64::from(aabb.lower()[axis]);
    (0..D).map(side).sum::<f64>().max(f64::MIN_POSITIVE)
}
