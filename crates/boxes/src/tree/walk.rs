//! Walks the tree from near to far, by any measure of nearness.
//!
//! Each child of a node gets a *rank*: the bits of its lower bound, with its lane in place of the
//! lowest four. Floats that are not negative sort as their bits do, so the least rank names the
//! nearest child, and no two ranks of a node are equal.

use std::hint::select_unpredictable;

use fearless_simd::{f32x16, f64x8, mask32x16, prelude::*, u32x16};
use jostle_runtime::BitSet;
use smallvec::SmallVec;

use super::node::{ITEM, Node, WIDTH};
use super::storage::{BoxTree, ROOT};
use crate::Wanted;

/// A lower bound on how far away everything in a box is.
pub(super) trait Measure<const D: usize> {
    /// The bound for each lane of `node`, and the lanes that are within `limit`.
    fn of<S: Simd>(&self, simd: S, node: &Node<D>, limit: f32) -> (f32x16<S>, mask32x16<S>);
}

const LANE_BITS: u32 = WIDTH as u32 - 1;
/// The rank of a lane that is not to be visited.
const NO_RANK: u32 = u32::MAX;

/// A node whose children are being visited from near to far. Picking the least rank each time
/// takes no branch, where sorting them would mispredict several.
struct Level {
    ranks: [u32; WIDTH],
    node: u32,
    /// The rank of the child to visit next.
    next: u32,
}

/// The least of `ranks` above `rank`, or else [`NO_RANK`].
#[inline(always)]
fn rank_after<S: Simd>(ranks: u32x16<S>, rank: u32) -> u32 {
    // The subtraction wraps the ranks up to `rank` round to the top, so the minimum passes them over.
    let least = rank.wrapping_add(1);
    (ranks - least).reduce_min().saturating_add(least)
}

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each wanted item whose bound is within the limit, which `visit` may lower.
    #[inline(always)]
    pub(super) fn walk<S: Simd>(
        &self,
        simd: S,
        measure: &impl Measure<D>,
        wanted: Wanted,
        mut limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        debug_assert!(!limit.is_nan());
        if self.is_empty() {
            return;
        }
        let lanes = u32x16::from_fn(simd, |lane| lane as u32);
        let mut levels = SmallVec::<[Level; 12]>::new();
        let mut child = ROOT as u32;
        while limit >= 0.0 {
            if child & ITEM == 0 {
                // A node spans several cache lines: ask for all at once.
                self.prefetch(child);
                let (bounds, mut within) = measure.of(simd, &self.nodes[child as usize], limit);
                if !matches!(wanted, Wanted::All) {
                    let admitted = BitSet::ones(within.to_bitmask())
                        .map(|lane| u64::from(self.admits(wanted, child, lane)) << lane);
                    within = mask32x16::from_bitmask(simd, admitted.sum());
                }
                // `abs` clears the sign of a minus zero, whose bits would sort last.
                let bits: u32x16<S> = bounds.max(0.0).abs().bitcast();
                let ranks = within.select(bits & !LANE_BITS | lanes, u32x16::splat(simd, NO_RANK));
                levels.push(Level {
                    ranks: *ranks,
                    node: child,
                    next: ranks.reduce_min(),
                });
            } else {
                limit = visit(child & !ITEM);
            }

            // Climb out of the nodes whose next child is past the limit, as all later ones are.
            let last_rank = limit.abs().to_bits() | LANE_BITS;
            while levels.last().is_some_and(|level| level.next > last_rank) {
                levels.pop();
            }
            let Some(level) = levels.last_mut() else {
                return;
            };
            let children = &self.nodes[level.node as usize].children;
            child = children[(level.next & LANE_BITS) as usize];
            level.next = rank_after(u32x16::load_array_ref(simd, &level.ranks), level.next);

            // Fetch the next sibling meanwhile. Where there is none, ask for this node again,
            // which is cached and so cheaper than a branch.
            let sibling = children[(level.next & LANE_BITS) as usize];
            let is_near = (level.next <= last_rank) & (sibling & ITEM == 0);
            self.prefetch(select_unpredictable(is_near, sibling, level.node));
        }
    }
}

/// Sixteen values that are not negative, as `f32` values that are surely no greater.
#[inline(always)]
pub(super) fn lower_bounds<S: Simd>(low: f64x8<S>, high: f64x8<S>) -> f32x16<S> {
    /// Takes off more than the cast, the product and the caller's own `f32` distance can round up.
    const SHRINK: f32 = 1.0 - 4.0 * f32::EPSILON;
    // The last term does the same for subnormal values, which a factor leaves as they are.
    low.narrow(high).min(f32::MAX) * SHRINK - f32::MIN_POSITIVE
}
