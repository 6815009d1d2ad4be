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
            let mut next = Some((0.0, root));
            while let Some((bound, child)) = next.take().or_else(|| waiting.pop()) {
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
                let (mut siblings, mut len) = ([(0.0, 0); WIDTH], 0);
                for lane in BitSet::ones(within) {
                    let (entry, mut at) =
                        ((bounds[lane % WIDTH], node.children[lane % WIDTH]), len);
                    while at > 0 && siblings[(at - 1) % WIDTH].0 < entry.0 {
                        siblings[at % WIDTH] = siblings[(at - 1) % WIDTH];
                        at -= 1;
                    }
                    siblings[at % WIDTH] = entry;
                    len += 1;
                }
                if let [farther @ .., nearest] = &siblings[..len] {
                    if let Some(&(_, second)) =
                        farther.last().filter(|(_, second)| second & ITEM == 0)
                    {
                        self.prefetch(second);
                    }
                    farther.iter().for_each(|&entry| waiting.push(entry));
                    next = Some(*nearest);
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
