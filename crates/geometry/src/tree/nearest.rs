//! Walks the tree from near to far, by any measure of nearness.

use std::hint::select_unpredictable;

use fearless_simd::{dispatch, f32x16, f64x8, mask32x16, prelude::*, u32x16};
use jostle_runtime::level_of;
use smallvec::SmallVec;

use super::{BoxTree, ITEM, Node, WIDTH};
use crate::Aabb;

/// A lower bound on how far away everything in a box is.
pub(super) trait Measure<const D: usize> {
    /// The bound for each lane of `node`, and the lanes that are within `limit`.
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> (f32x16<S>, mask32x16<S>);
}

/// The lowest bits of a *rank* are a child's lane, and the others are its bound, rounded down.
const LANE_BITS: u32 = WIDTH as u32 - 1;
const NO_RANK: u32 = u32::MAX;

/// A node whose children are being visited from near to far. Picking the least rank each time
/// takes no branch, where sorting them would mispredict several.
struct Level {
    ranks: [u32; WIDTH],
    node: u32,
    next: u32,
}

/// The least of `ranks` above `rank`.
#[inline(always)]
fn rank_after<S: Simd>(ranks: u32x16<S>, rank: u32) -> u32 {
    // The others wrap round, to beyond `NO_RANK`.
    let least = rank.wrapping_add(1);
    (ranks - least).reduce_min().saturating_add(least)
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
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut levels = SmallVec::<[Level; 12]>::new();
        for root in self.roots() {
            let mut child = root;
            loop {
                if limit < 0.0 {
                    return;
                }
                if child & ITEM == 0 {
                    self.prefetch(child);
                    let (bounds, within) = measure.of(simd, &self.nodes[child as usize], limit);
                    let bits: u32x16<S> = bounds.max(0.0).abs().bitcast();
                    let ranks =
                        within.select(bits & !LANE_BITS | lanes, u32x16::splat(simd, NO_RANK));
                    levels.push(Level {
                        ranks: *ranks,
                        node: child,
                        next: ranks.reduce_min(),
                    });
                } else {
                    limit = visit(child & !ITEM);
                }

                let last_rank = limit.abs().to_bits() | LANE_BITS;
                while levels.last().is_some_and(|level| level.next > last_rank) {
                    levels.pop();
                }
                let Some(level) = levels.last_mut() else {
                    break;
                };
                let children = &self.nodes[level.node as usize].children;
                child = children[(level.next & LANE_BITS) as usize];
                level.next = rank_after(u32x16::load_array_ref(simd, &level.ranks), level.next);
                let second = children[(level.next & LANE_BITS) as usize];
                self.prefetch(select_unpredictable(
                    (level.next <= last_rank) & (second & ITEM == 0),
                    second,
                    level.node,
                ));
            }
        }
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
    pub(super) fn occupied<S: Simd>(&self, simd: S) -> mask32x16<S> {
        f32x16::load_array_ref(simd, &self.min[0]).simd_lt(f32::INFINITY)
    }
}
