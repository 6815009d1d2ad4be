//! Sixteen boxes, and what lies in each.

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*};

use crate::Aabb;

/// The lanes of a node.
pub(super) const WIDTH: usize = 16;
/// Marks a child as an item's id, not a node's index.
pub(super) const ITEM: u32 = 1 << 31;
/// In place of a child, or of an item's place.
pub(super) const ABSENT: u32 = u32::MAX;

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

    #[inline]
    pub(super) fn set(&mut self, lane: usize, aabb: &Aabb<D>, child: u32) {
        for axis in 0..D {
            self.min[axis][lane] = aabb.lower()[axis];
            self.max[axis][lane] = aabb.upper()[axis];
        }
        self.children[lane] = child;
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
