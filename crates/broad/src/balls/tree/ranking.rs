//! The nearest of a leaf's eight points at once, in `f32`. It says where that is too rough to be sure.
//!
//! Each point has a lane, and in it a sorted column of the [keys](super::frame) of its nearest. Keys
//! sort as whole numbers, so `min` and `max` insert a candidate in all eight columns, with no branch.

use std::array;

use fearless_simd::{f64x8, i32x8, prelude::*, u32x8};
use jostle_runtime::{BitSet, grown};

use super::frame::{Frame, NO_KEY};
use super::item::{Bounds, Item};
use super::node::clearance;
use super::storage::Tree;
use crate::balls::exact::SQUARE_ROUNDING;
use crate::balls::lanes::{LANE_NUMBERS, LANES, squares};
use crate::balls::space::Space;

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Ranking {
    /// One row more than was asked for, to show how near the next one is.
    rows: Vec<[u32; LANES]>,
    /// The leaves that keys name.
    leaves: Vec<u32>,
    /// Nodes to visit, each with its squared distance.
    stack: Vec<(f64, u32)>,
}

/// For each lane, how far its keys can be trusted.
pub(super) struct Verdict {
    /// A bit for each lane that has the right points.
    pub has_right_points: u64,
    /// A bit for each lane whose points are in the right order too.
    pub has_right_order: u64,
    /// The farthest of its true nearest is no farther than this.
    pub bounds: [f64; LANES],
}

impl Verdict {
    pub(super) const NONE: Self = Self {
        has_right_points: 0,
        has_right_order: 0,
        bounds: [f64::INFINITY; LANES],
    };
}

impl Ranking {
    /// Ranks the `count` nearest of each of `points`, which are `own_leaf` of `tree` or of another set.
    #[inline(always)]
    pub(super) fn rank<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        tree: &Tree<D>,
        space: &Space<D>,
        points: &[Item],
        own_leaf: Option<u32>,
        count: usize,
    ) -> Verdict {
        let bounds = Bounds::of(points);
        let most_leaves = most_leaves(count);
        let Some(frame) = Frame::new(simd, points, &bounds, tree.longest_side, space, most_leaves)
        else {
            return Verdict::NONE;
        };
        let clearance = clearance(&bounds, space);
        let rows = grown(&mut self.rows, count + 1);
        rows.fill([NO_KEY; LANES]);
        self.leaves.clear();
        if let Some(own) = own_leaf {
            let mut keys = frame.keys(
                tree.leaf(own as usize),
                0,
                clearance.is_finite().then_some(space),
            );
            let lane_numbers = i32x8::from_slice(simd, &LANE_NUMBERS);
            for (lane, keys) in (0..).zip(&mut keys) {
                // No point is its own neighbour.
                *keys |= lane_numbers.simd_eq(lane).to_vector().bitcast::<u32x8<S>>();
            }
            insert(rows, keys);
            self.leaves.push(own);
        }

        // No lane has use for what lies farther than `reach` from the leaf's box.
        let mut reach = reach_of(&frame, u32x8::from_slice(simd, &rows[count - 1]));
        let mut visits_left = 4 * most_leaves;
        self.stack.clear();
        self.stack.push((0.0, tree.root()));
        while let Some((square, number)) = self.stack.pop() {
            let squared_reach = reach * reach * (1.0 + SQUARE_ROUNDING) + f64::MIN_POSITIVE;
            if square > squared_reach {
                continue;
            }
            let seams = ((reach >= clearance) & clearance.is_finite()).then_some(space);
            let node = &tree.nodes[number as usize];
            let squares = squares(&node.boxes.gaps(simd, &bounds, seams));
            let mut in_reach =
                squares.simd_le(squared_reach).to_bitmask() & u64::from(node.occupied);
            if !node.holds_leaves {
                push_children(&mut self.stack, squares, in_reach, &node.children);
                continue;
            }
            let children = u32x8::from_slice(simd, &node.children);
            in_reach &= children.simd_ne(own_leaf.unwrap_or(u32::MAX)).to_bitmask();
            if in_reach == 0 {
                continue;
            }
            if visits_left == 0 || self.leaves.len() + in_reach.count_ones() as usize > most_leaves
            {
                // The points lie too far apart to share a walk.
                return Verdict::NONE;
            }
            visits_left -= 1;

            // Most leaves near the box are of no use to any one point. They are sorted out with no branch.
            let boxes = frame.localize(&node.boxes, seams);
            let last = u32x8::from_slice(simd, &rows[count - 1]);
            let mut useful = 0;
            for lane in BitSet::ones(in_reach) {
                useful |= u64::from(frame.may_be_as_near(&boxes, lane % LANES, last)) << lane;
            }
            for lane in BitSet::ones(useful) {
                let leaf = node.children[lane % LANES];
                insert(
                    rows,
                    frame.keys(tree.leaf(leaf as usize), self.leaves.len(), seams),
                );
                self.leaves.push(leaf);
            }
            reach = reach_of(&frame, u32x8::from_slice(simd, &rows[count - 1]));
        }
        judge(simd, rows, &frame, space)
    }

    /// The leaf, and the place in it, of each of the `count` points that a lane holds.
    #[inline(always)]
    pub(super) fn column(&self, lane: usize, count: usize) -> impl Iterator<Item = (usize, usize)> {
        let names = most_leaves(count) * LANES;
        self.rows[..count].iter().map(move |row| {
            let name = row[lane] as usize & (names - 1);
            (self.leaves[name / LANES] as usize, name % LANES)
        })
    }
}

/// How many leaves keys can name. Each doubling takes a bit from the distances.
#[inline(always)]
fn most_leaves(count: usize) -> usize {
    (48 + 2 * count).next_power_of_two()
}

#[inline(always)]
fn reach_of<S: Simd, const D: usize>(frame: &Frame<S, D>, keys: u32x8<S>) -> f64 {
    f64::from(frame.at_most(keys).reduce_max()) * frame.unit
}

/// The nearest child goes on top, so that the reach shrinks early.
#[inline(always)]
fn push_children<S: Simd>(
    stack: &mut Vec<(f64, u32)>,
    squares: f64x8<S>,
    in_reach: u64,
    children: &[u32; LANES],
) {
    let nearest = squares.simd_eq(squares.reduce_min()).to_bitmask() & in_reach;
    let squares = squares.to_array();
    // The nearest come in the second byte, and so last.
    for bit in BitSet::ones((in_reach ^ nearest) | nearest << LANES) {
        stack.push((squares[bit % LANES], children[bit % LANES]));
    }
}

/// Each row keeps the least of itself and all `keys`, and passes the others down.
#[inline(always)]
fn insert<S: Simd>(rows: &mut [[u32; LANES]], mut keys: [u32x8<S>; LANES]) {
    for row in rows {
        let mut kept = u32x8::from_slice(keys[0].simd, row);
        for key in &mut keys {
            let lesser = kept.min(*key);
            *key = kept.max(*key);
            kept = lesser;
        }
        kept.store_array(row);
    }
}

#[inline(always)]
fn judge<S: Simd, const D: usize>(
    simd: S,
    rows: &[[u32; LANES]],
    frame: &Frame<S, D>,
    space: &Space<D>,
) -> Verdict {
    let mut is_clear = 0;
    let mut are_all_clear = u64::MAX;
    for two in rows.windows(2) {
        let nearer = frame.at_most(u32x8::from_slice(simd, &two[0]));
        let farther = frame.at_least(u32x8::from_slice(simd, &two[1]));
        is_clear = nearer.simd_lt(farther).to_bitmask();
        are_all_clear &= is_clear;
    }
    let bounds = frame.at_most(u32x8::from_slice(simd, &rows[rows.len() - 2]));
    // Each candidate stood at its image nearest to the leaf, which far away need not be the one nearest
    // to a point. Near the end of the range of `f32`, keys overflow.
    let period = space.periods.into_iter().fold(f64::INFINITY, f64::min);
    let horizon = ((0.499 * period - frame.size) / frame.unit).min(1e18);
    let is_near = bounds.simd_lt(horizon as f32).to_bitmask();
    Verdict {
        has_right_points: is_clear & is_near,
        has_right_order: are_all_clear & is_near,
        bounds: array::from_fn(|lane| f64::from(bounds[lane]) * frame.unit),
    }
}
