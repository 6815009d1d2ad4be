//! Walks the tree from near to far, by any measure of nearness.

use fearless_simd::{dispatch, f32x16, f64x8, prelude::*};
use jostle_runtime::{BitSet, level_of};
use smallvec::SmallVec;

use super::{BoxTree, ITEM, Node, WIDTH};
use crate::Aabb;

/// A lower bound on how far away everything in a box is.
pub(super) trait Measure<const D: usize> {
    /// The bound for each lane of `node`, and a bit for each lane within `limit`.
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> ([f32; WIDTH], u64);
}

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each item whose box may lie within `limit` of `region`, near ones mostly
    /// first. `visit` returns the limit from then on, and a negative one ends the search.
    pub fn nearest(&self, region: &Aabb<D>, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        dispatch!(level_of(self.simd), simd => self.walk(simd, &Distance(*region), limit, visit));
    }

    #[inline(always)]
    pub(super) fn walk<S: Simd>(
        &self,
        simd: S,
        measure: &impl Measure<D>,
        mut limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        // Each node's children lie here from far to near, so that the nearest is popped first.
        let mut waiting = SmallVec::<[(f32, u32); 64]>::new();
        for root in self.roots() {
            waiting.push((0.0, root));
            while let Some((bound, child)) = waiting.pop() {
                if bound > limit {
                    continue;
                }
                if child & ITEM != 0 {
                    limit = visit(child & !ITEM);
                    continue;
                }
                self.prefetch(child);
                let node = &self.nodes[child as usize];
                let (bounds, within) = measure.of(simd, node, limit);
                let siblings = waiting.len();
                for lane in BitSet::ones(within) {
                    let entry = (bounds[lane], node.children[lane]);
                    waiting.push(entry);
                    let siblings = &mut waiting[siblings..];
                    let mut at = siblings.len() - 1;
                    while at > 0 && siblings[at - 1].0 < entry.0 {
                        siblings[at] = siblings[at - 1];
                        at -= 1;
                    }
                    siblings[at] = entry;
                }
                if let [.., (_, second), _] = waiting[siblings..]
                    && second & ITEM == 0
                {
                    self.prefetch(second);
                }
            }
        }
    }
}

/// The straight distance from a box.
struct Distance<const D: usize>(Aabb<D>);

impl<const D: usize> Measure<D> for Distance<D> {
    #[inline(always)]
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> ([f32; WIDTH], u64) {
        // In f64, where no square overflows.
        let mut squares = [f64x8::splat(simd, 0.0); 2];
        for axis in 0..D {
            let (min, max) = (
                widened(simd, &node.min[axis]),
                widened(simd, &node.max[axis]),
            );
            for half in 0..2 {
                let above = min[half] - f64::from(self.0.upper()[axis]);
                let below = -(max[half] - f64::from(self.0.lower()[axis]));
                let gap = above.max(below).max(0.0);
                squares[half] += gap * gap;
            }
        }
        let bounds = lower_bounds(squares[0].sqrt(), squares[1].sqrt());
        (
            *bounds,
            (bounds.simd_le(limit) & node.occupied(simd)).to_bitmask(),
        )
    }
}

/// Sixteen values that are not negative, as `f32` values that are surely no greater.
#[inline(always)]
pub(super) fn lower_bounds<S: Simd>(low: f64x8<S>, high: f64x8<S>) -> f32x16<S> {
    low.narrow(high).min(f32::MAX) * (1.0 - 4.0 * f32::EPSILON) - f32::MIN_POSITIVE
}

#[inline(always)]
pub(super) fn widened<S: Simd>(simd: S, lanes: &[f32; WIDTH]) -> [f64x8<S>; 2] {
    f32x16::load_array_ref(simd, lanes).widen().into()
}

impl<const D: usize> Node<D> {
    #[inline(always)]
    pub(super) fn occupied<S: Simd>(&self, simd: S) -> fearless_simd::mask32x16<S> {
        f32x16::load_array_ref(simd, &self.min[0]).simd_lt(f32::INFINITY)
    }
}
