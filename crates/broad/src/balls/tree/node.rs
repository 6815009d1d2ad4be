//! A node's boxes, one in each lane, and how far they are from another box.

use fearless_simd::{f64x8, prelude::*};
use jostle_runtime::for_each_axis;

use super::item::Bounds;
use crate::balls::lanes::LANES;
use crate::balls::space::Space;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Node<const D: usize> {
    pub boxes: Boxes<D>,
    /// The greatest radius in each child.
    pub radii: [f64; LANES],
    /// Each child's number among the nodes, or among the leaves if `holds_leaves`.
    pub children: [u32; LANES],
    /// The first leaf past each child.
    pub leaf_ends: [u32; LANES],
    /// A bit for each child that a search must look at.
    pub occupied: u8,
    pub holds_leaves: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Boxes<const D: usize> {
    pub low: [[f64; LANES]; D],
    pub high: [[f64; LANES]; D],
}

impl<const D: usize> Node<D> {
    pub(super) const EMPTY: Self = Self {
        boxes: Boxes {
            low: [[0.0; LANES]; D],
            high: [[0.0; LANES]; D],
        },
        radii: [0.0; LANES],
        children: [0; LANES],
        leaf_ends: [0; LANES],
        occupied: 0,
        holds_leaves: false,
    };
}

impl<const D: usize> Boxes<D> {
    /// The gaps to `other`, on each axis. They are rounded by half an epsilon, and where `space` is
    /// given they go round it if that is shorter.
    #[inline(always)]
    pub(super) fn gaps<S: Simd>(
        &self,
        simd: S,
        other: &Bounds,
        space: Option<&Space<D>>,
    ) -> [f64x8<S>; D] {
        let zero = f64x8::splat(simd, 0.0);
        let mut gaps = [zero; D];
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let ahead = f64x8::from_slice(simd, &self.low[axis]) - other.high[axis];
                let behind =
                    f64x8::splat(simd, other.low[axis]) - f64x8::from_slice(simd, &self.high[axis]);
                let mut gap = ahead.max(behind);
                if let Some(period) = space.map(|space| space.periods[axis])
                    && period.is_finite()
                {
                    // The lesser of the two is minus the length that both boxes span. Taking that
                    // from the period cancels, so the period is shortened by what was rounded.
                    gap = gap.min(ahead.min(behind) + period * (1.0 - 2.0 * f64::EPSILON));
                }
                gaps[axis] = gap.max(zero);
            },
        );
        gaps
    }
}

/// The greatest coordinate in each lane. Unlike a square, it neither overflows nor underflows.
#[inline(always)]
pub(super) fn greatest<S: Simd, const D: usize>(vector: &[f64x8<S>; D]) -> f64x8<S> {
    vector[0].max(vector[1]).max(vector[D - 1])
}

/// Nothing that lies across a seam of `space` is nearer than this to `bounds`.
#[inline(always)]
pub(super) fn clearance<const D: usize>(bounds: &Bounds, space: &Space<D>) -> f64 {
    let mut least = f64::INFINITY;
    for axis in 0..D {
        let outermost = bounds.high[axis].max(-bounds.low[axis]);
        least = least.min(space.periods[axis] * (0.5 - f64::EPSILON) - outermost);
    }
    least
}
