//! Finds the items near a box.

use fearless_simd::{dispatch, f32x16, f64x8, mask32x16, prelude::*};
use jostle_runtime::level_of;

use super::node::{Node, widened};
use super::storage::BoxTree;
use super::walk::{Measure, lower_bounds};
use crate::{Aabb, Wanted};

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each wanted item whose box may lie within `limit` of `region`, near ones mostly
    /// first. `visit` returns the limit from then on, and a negative one ends the search.
    pub fn nearest(
        &self,
        region: &Aabb<D>,
        wanted: Wanted,
        limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        debug_assert!(region.is_valid());
        dispatch!(level_of(self.simd), simd => self.walk(simd, &Distance(*region), wanted, limit, visit));
    }
}

/// The straight distance from a box.
struct Distance<const D: usize>(Aabb<D>);

impl<const D: usize> Measure<D> for Distance<D> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> (f32x16<S>, mask32x16<S>) {
        // In f64, where no square overflows.
        let mut squares = [f64x8::splat(simd, 0.0); 2];
        for axis in 0..D {
            let min = widened(simd, &node.min[axis]);
            let max = widened(simd, &node.max[axis]);
            for half in 0..2 {
                let above = min[half] - f64::from(self.0.upper()[axis]);
                let below = -(max[half] - f64::from(self.0.lower()[axis]));
                let gap = above.max(below).max(0.0);
                squares[half] += gap * gap;
            }
        }
        let bounds = lower_bounds(squares[0].sqrt(), squares[1].sqrt());
        (bounds, bounds.simd_le(limit) & node.occupied(simd))
    }
}
