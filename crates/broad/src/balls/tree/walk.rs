//! The nearest of one point, exactly: for ties, for large counts, and for numbers of any size.

use std::cmp::Ordering;

use fearless_simd::{f64x8, prelude::*};
use jostle_runtime::{BitSet, SimdLevel};

use super::item::{Bounds, Item};
use super::node::{Boxes, greatest};
use super::storage::Tree;
use crate::balls::exact::{
    SQUARE_ROUNDING, clear_order, compare_lengths, square, unrounded_square,
};
use crate::balls::lanes::{LANES, dispatch, squares};
use crate::balls::space::Space;

/// Within this range, the square of a length is no more than rounded.
const SAFE_LENGTHS: [f64; 2] = [1e-140, 1e140];

/// A point whose nearest are sought.
#[derive(Clone, Copy)]
pub(super) struct Seeker<'a, const D: usize> {
    pub point: &'a Item,
    /// Whether it is in the tree, and so must be left out.
    pub is_in_tree: bool,
    pub space: &'a Space<D>,
}

#[derive(Clone, Copy)]
struct Candidate<const D: usize> {
    square: f64,
    /// Whether `square` is free of rounding, as on a lattice.
    is_exact: bool,
    position: [f64; D],
    index: u32,
}

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Walk<const D: usize> {
    candidates: Vec<Candidate<D>>,
    /// Nodes and leaves to visit, each with a distance that nothing in it is nearer than.
    stack: Vec<(f64, u32, bool)>,
}

impl<const D: usize> Walk<D> {
    /// Fills `nearest`. The tree must have so many points within `reach`.
    #[inline(never)]
    pub(super) fn find(
        &mut self,
        simd: SimdLevel,
        tree: &Tree<D>,
        seeker: Seeker<'_, D>,
        reach: f64,
        nearest: &mut [u32],
    ) {
        dispatch!(simd, simd => self.collect(simd, tree, seeker, reach, nearest.len()));
        self.write_in_order(seeker, nearest);
    }

    /// Fills `nearest` with `items`, which are the right ones in a doubtful order.
    #[inline(never)]
    pub(super) fn sort<'a>(
        &mut self,
        items: impl Iterator<Item = &'a Item>,
        seeker: Seeker<'_, D>,
        nearest: &mut [u32],
    ) {
        self.candidates.clear();
        (self.candidates).extend(items.map(|item| seeker.candidate(item)));
        self.write_in_order(seeker, nearest);
    }

    fn write_in_order(&mut self, seeker: Seeker<'_, D>, nearest: &mut [u32]) {
        assert!(self.candidates.len() >= nearest.len());
        self.candidates.sort_unstable_by(|a, b| seeker.order(a, b));
        for (index, candidate) in nearest.iter_mut().zip(&self.candidates) {
            *index = candidate.index;
        }
    }

    /// Leaves some candidates, among which are the `count` nearest.
    #[inline(always)]
    fn collect<S: Simd>(
        &mut self,
        simd: S,
        tree: &Tree<D>,
        seeker: Seeker<'_, D>,
        mut reach: f64,
        count: usize,
    ) {
        let mut next_cull = if reach.is_finite() {
            2 * count + LANES
        } else {
            count
        };
        self.candidates.clear();
        self.stack.clear();
        self.stack.push((0.0, tree.root(), false));
        while let Some((distance, number, is_leaf)) = self.stack.pop() {
            if distance > reach {
                continue;
            }
            if !is_leaf {
                let node = &tree.nodes[number as usize];
                let distances = seeker.distances_to(simd, &node.boxes);
                let in_reach = distances.simd_le(reach).to_bitmask() & u64::from(node.occupied);
                let before = self.stack.len();
                let child = |lane: usize| (distances[lane], node.children[lane], node.holds_leaves);
                self.stack.extend(BitSet::ones(in_reach).map(child));
                // The nearest goes on top, so that the reach shrinks early.
                self.stack[before..].sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
                continue;
            }
            let leaf = tree.leaf(number as usize);
            let centres =
                std::array::from_fn(|axis| std::array::from_fn(|lane| leaf[lane].0[axis]));
            let distances = seeker.distances_to(
                simd,
                &Boxes {
                    low: centres,
                    high: centres,
                },
            );
            let occupied = (1 << tree.items_of(number as usize).len()) - 1;
            for lane in BitSet::ones(distances.simd_le(reach).to_bitmask() & occupied) {
                if !seeker.is_in_tree || leaf[lane].index() != seeker.point.index() {
                    self.candidates.push(seeker.candidate(&leaf[lane]));
                }
            }
            if self.candidates.len() >= next_cull {
                reach = reach.min(self.cull(seeker, count));
                // Seldom enough that culling costs in step with the candidates.
                next_cull = count + count.div_ceil(2);
            }
        }
    }

    /// Keeps the `count` nearest candidates, and returns a distance that none of them is beyond.
    #[inline(never)]
    fn cull(&mut self, seeker: Seeker<'_, D>, count: usize) -> f64 {
        let by_distance = |a: &Candidate<D>, b: &Candidate<D>| seeker.order(a, b);
        let last = *self
            .candidates
            .select_nth_unstable_by(count - 1, by_distance)
            .1;
        self.candidates.truncate(count);
        let offset = seeker
            .space
            .displacement(seeker.point.position(), last.position);
        let greatest = offset.into_iter().fold(0.0, |most, x| x.abs().max(most));
        if (SAFE_LENGTHS[0]..SAFE_LENGTHS[1]).contains(&greatest) {
            last.square.sqrt() * (1.0 + SQUARE_ROUNDING)
        } else {
            2.0 * greatest
        }
    }
}

impl<const D: usize> Seeker<'_, D> {
    #[inline]
    fn offset_to(&self, position: [f64; D]) -> [[f64; 2]; D] {
        self.space.offset(self.point.position(), position)
    }

    #[inline]
    fn candidate(&self, item: &Item) -> Candidate<D> {
        let offset = self.offset_to(item.position());
        Candidate {
            square: square(&offset),
            is_exact: unrounded_square(&offset).is_some(),
            position: item.position(),
            index: item.index(),
        }
    }

    /// By exact distance, and then by index.
    #[inline]
    fn order(&self, a: &Candidate<D>, b: &Candidate<D>) -> Ordering {
        if a.is_exact && b.is_exact {
            return a.square.total_cmp(&b.square).then(a.index.cmp(&b.index));
        }
        clear_order(a.square, b.square).unwrap_or_else(|| self.close_order(a, b))
    }

    #[inline(never)]
    fn close_order(&self, a: &Candidate<D>, b: &Candidate<D>) -> Ordering {
        let by_distance = if a.position == b.position {
            Ordering::Equal
        } else {
            compare_lengths(&self.offset_to(a.position), &self.offset_to(b.position))
        };
        by_distance.then(a.index.cmp(&b.index))
    }

    /// For each box, a distance that nothing in it is nearer than.
    #[inline(always)]
    fn distances_to<S: Simd>(&self, simd: S, boxes: &Boxes<D>) -> f64x8<S> {
        let point = Bounds {
            low: self.point.0,
            high: self.point.0,
        };
        let gaps = boxes.gaps(simd, &point, Some(self.space));
        let greatest = greatest(&gaps);
        let is_safe = greatest.simd_gt(SAFE_LENGTHS[0]) & greatest.simd_lt(SAFE_LENGTHS[1]);
        let distances = is_safe.select(squares(&gaps).sqrt(), greatest.min(f64::MAX));
        distances * (1.0 - SQUARE_ROUNDING)
    }
}
