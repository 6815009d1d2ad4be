//! The pairs within one tree, or between two.

use std::array;

use fearless_simd::{f64x8, prelude::*};
use jostle_runtime::{BitSet, Buffer, Collector, SimdLevel, worth_threads};

use super::item::{Bounds, Item};
use super::node::{Boxes, clearance, greatest};
use super::storage::Tree;
use crate::balls::exact::SQUARE_ROUNDING;
use crate::balls::input::Question;
use crate::balls::lanes::{LANES, dispatch, squares};
use crate::kernel::Quota;

const LEAVES_A_TASK: usize = 64;

/// Each leaf of `probes` walks `targets`. For one set, the two are the same tree.
pub(in crate::balls) struct TreePairs<'a, const D: usize> {
    pub question: &'a Question<'a, D>,
    pub probes: &'a Tree<D>,
    pub targets: &'a Tree<D>,
    /// The search stops early once this is exceeded.
    pub hits: &'a Quota,
}

/// The balls of a leaf, one in each lane.
struct Probes<'a, S: Simd, const D: usize> {
    leaf: usize,
    items: &'a [Item],
    centres: Boxes<D>,
    /// Each one's radius plus the gap.
    reaches: f64x8<S>,
    /// Whether any may reach across a seam.
    wraps: bool,
}

impl<const D: usize> TreePairs<'_, D> {
    /// A thread's working memory is its stack of nodes.
    pub(in crate::balls) fn append_to(
        &self,
        simd: SimdLevel,
        collector: &mut Collector<[u32; 2], Vec<u32>>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let leaves = self.probes.leaf_count();
        let parallel = worth_threads(4 * self.probes.len());
        collector.collect_ranges(
            parallel,
            leaves,
            LEAVES_A_TASK,
            pairs,
            |own, stack, pairs| {
                for leaf in own {
                    if self.hits.is_exceeded() {
                        return;
                    }
                    let before = pairs.len();
                    dispatch!(simd, simd => self.walk(simd, leaf, stack, pairs));
                    self.hits.add(pairs.len() - before);
                }
            },
        );
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        leaf: usize,
        stack: &mut Vec<u32>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let Question { gap, space, .. } = self.question;
        let items = self.probes.leaf(leaf);
        let bounds = Bounds::of(items);
        let centres = array::from_fn(|axis| array::from_fn(|lane| items[lane].0[axis]));
        let reaches = f64x8::from_slice(simd, self.probes.radii_of(leaf)) + *gap;
        let reach = reaches.reduce_max();
        let farthest = (reach + self.targets.largest_radius) * (1.0 + SQUARE_ROUNDING);
        let probes = Probes {
            leaf,
            items: self.probes.items_of(leaf),
            centres: Boxes {
                low: centres,
                high: centres,
            },
            reaches,
            wraps: farthest >= clearance(&bounds, space),
        };
        // Within one set, a leaf takes itself and those after it.
        let first_leaf = if self.question.second.is_none() {
            leaf as u32
        } else {
            0
        };

        stack.clear();
        stack.push(self.targets.root());
        while let Some(node) = stack.pop() {
            let node = &self.targets.nodes[node as usize];
            let gaps = node
                .boxes
                .gaps(simd, &bounds, probes.wraps.then_some(space));
            let in_reach = may_reach(&gaps, f64x8::from_slice(simd, &node.radii) + reach);
            let is_later = |lane: usize| u64::from(node.leaf_ends[lane] > first_leaf) << lane;
            let later = (0..LANES).fold(0, |bits, lane| bits | is_later(lane));
            for lane in BitSet::ones(in_reach & later & u64::from(node.occupied)) {
                let child = node.children[lane % LANES];
                if node.holds_leaves {
                    self.pair_leaves(simd, &probes, child as usize, pairs);
                } else {
                    stack.push(child);
                }
            }
        }
    }

    #[inline(always)]
    fn pair_leaves<S: Simd>(
        &self,
        simd: S,
        probes: &Probes<'_, S, D>,
        leaf: usize,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        /// In byte `n`, the bits below `n`.
        const EARLIER_LANES: u64 = 0x7f3f_1f0f_0703_0100;
        const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
        let targets = self.targets.items_of(leaf);
        let radii = self.targets.radii_of(leaf);
        let is_one_set = self.question.second.is_none();

        // A byte for each target, with a bit for each probe.
        let mut maybe = 0;
        let mut surely = 0;
        for (at, (target, &radius)) in targets.iter().zip(radii).enumerate() {
            let centre = Bounds {
                low: target.0,
                high: target.0,
            };
            let reaches = probes.reaches + radius;
            let mut gaps = probes.centres.gaps(simd, &centre, None);
            let inner = (reaches * reaches).min(f64::MAX) * (1.0 - 2.0 * SQUARE_ROUNDING);
            surely |= squares(&gaps)
                .simd_lt(inner - f64::MIN_POSITIVE)
                .to_bitmask()
                << (8 * at);
            if probes.wraps {
                gaps = probes
                    .centres
                    .gaps(simd, &centre, Some(&self.question.space));
            }
            maybe |= may_reach(&gaps, reaches) << (8 * at);
        }
        maybe &= EACH_BYTE * ((1 << probes.items.len()) - 1);
        if is_one_set && leaf == probes.leaf {
            maybe &= EARLIER_LANES;
        }
        for bit in BitSet::ones(maybe) {
            let a = probes.items[bit % LANES].index();
            let b = targets[bit / LANES].index();
            if surely >> bit & 1 != 0 || self.question.holds([a, b]) {
                pairs.push(if is_one_set {
                    [a.min(b), a.max(b)]
                } else {
                    [a, b]
                });
            }
        }
    }
}

/// A bit for each lane where the length of `gaps` may be at most `reach`.
#[inline(always)]
fn may_reach<S: Simd, const D: usize>(gaps: &[f64x8<S>; D], reach: f64x8<S>) -> u64 {
    let reach = reach * (1.0 + SQUARE_ROUNDING);
    let by_squares = squares(gaps).simd_le(reach.mul_add(reach, f64::MIN_POSITIVE));
    (by_squares & greatest(gaps).simd_le(reach)).to_bitmask()
}
