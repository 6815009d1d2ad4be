//! The nearest of a leaf's eight points at once, in `f32`. It says where that is too rough to be sure.
//!
//! Each point has a lane, and in it a sorted column of *keys*. A key is a squared distance, whose
//! last bits are replaced by the number of its candidate:
//!
//! ```text
//!  0 | exponent | 14 bits of mantissa | 6 bits: which leaf | 3 bits: which of its items
//! ```
//!
//! Keys sort as whole numbers, so `min` and `max` insert one in all eight columns, with no branch.

use std::array;

use fearless_simd::{f32x8, f64x4, f64x8, prelude::*, u32x8};
use jostle_runtime::{BitSet, for_each_axis, grown};

use super::item::{Bounds, Leaf};
use super::node::{clearance, squares};
use super::storage::Tree;
use crate::balls::LANES;
use crate::balls::exact::SQUARE_ROUNDING;
use crate::balls::space::Space;

const NO_KEY: u32 = f32::INFINITY.to_bits();
/// Bounds the error of a distance in the lanes, relative to it plus the size of the leaf.
const LANE_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A thread's working memory.
#[derive(Default)]
pub(super) struct Ranking {
    /// One row more than was asked for, to show how near the next one is.
    rows: Vec<[u32; LANES]>,
    /// The leaves that keys refer to.
    leaves: Vec<u32>,
    /// Nodes and leaves to visit, each with its squared distance.
    stack: Vec<(f64, u32, bool)>,
}

/// For each lane, how far its keys can be trusted.
#[derive(Default)]
pub(super) struct Verdict {
    /// A bit for each lane that has the right points.
    pub has_right_points: u64,
    /// A bit for each lane whose points are in the right order too.
    pub has_right_order: u64,
    /// The farthest of its true nearest is no farther than this.
    pub bounds: [f64; LANES],
}

/// The eight points, measured from the middle of their leaf in units of its size.
struct Frame<S: Simd, const D: usize> {
    points: [f32x8<S>; D],
    centre: f64x4<S>,
    to_units: f64x4<S>,
    unit: f64,
    /// The part of a distance's error that does not grow with it, in units.
    error: f32,
    /// The bits of a key that name its candidate.
    name_mask: u32,
}

impl Ranking {
    /// Ranks the `count` nearest of each of `points`, which are `own_leaf` of `tree` or of another set.
    #[inline(always)]
    pub(super) fn rank<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        tree: &Tree<D>,
        space: &Space<D>,
        points: &Leaf,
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
        grown(&mut self.rows, count + 1).fill([NO_KEY; LANES]);
        self.leaves.clear();
        self.stack.clear();
        self.stack.push((0.0, tree.root(), false));
        self.stack.extend(own_leaf.map(|leaf| (0.0, leaf, true)));

        // No lane has use for what lies farther than `reach` from the leaf's box.
        let mut reach = f64::INFINITY;
        let mut squared_reach = f64::INFINITY;
        let mut visits_left = 4 * most_leaves;
        while let Some((square, number, is_leaf)) = self.stack.pop() {
            if square > squared_reach {
                continue;
            }
            let seams = (reach >= clearance && clearance.is_finite()).then_some(space);
            if !is_leaf {
                let node = &tree.nodes[number as usize];
                let squares = squares(&node.boxes.gaps(simd, &bounds, seams));
                let in_reach =
                    squares.simd_le(squared_reach).to_bitmask() & u64::from(node.occupied);
                self.push_children(
                    squares,
                    in_reach,
                    &node.children,
                    node.holds_leaves,
                    own_leaf,
                );
                continue;
            }
            if visits_left == 0 || self.leaves.len() == most_leaves {
                // The points lie too far apart to share a walk.
                return Verdict::NONE;
            }
            visits_left -= 1;
            let mut keys = frame.keys(tree.leaf(number as usize), self.leaves.len(), seams);
            if own_leaf == Some(number) {
                for (lane, keys) in keys.iter_mut().enumerate() {
                    keys[lane] = u32::MAX;
                }
            }
            if self.insert(keys, count) {
                self.leaves.push(number);
                let last = u32x8::from_slice(simd, &self.rows[count - 1]);
                let is_padding = frame.points[0].is_nan();
                let farthest = is_padding.select(f32x8::splat(simd, 0.0), frame.at_most(last));
                reach = f64::from(farthest.reduce_max()) * frame.unit;
                squared_reach = reach * reach * (1.0 + SQUARE_ROUNDING) + f64::MIN_POSITIVE;
            }
        }
        self.judge(&frame, space, bounds.longest_side(), count)
    }

    /// The nearest child goes on top, so that the reach shrinks early.
    #[inline(always)]
    fn push_children<S: Simd>(
        &mut self,
        squares: f64x8<S>,
        in_reach: u64,
        children: &[u32; LANES],
        are_leaves: bool,
        own_leaf: Option<u32>,
    ) {
        let squares = squares.to_array();
        let mut nearest = (f64::INFINITY, usize::MAX);
        for lane in BitSet::ones(in_reach).map(|lane| lane % LANES) {
            if are_leaves && own_leaf == Some(children[lane]) {
                continue;
            }
            if squares[lane] <= nearest.0 {
                nearest = (squares[lane], self.stack.len());
            }
            self.stack.push((squares[lane], children[lane], are_leaves));
        }
        if nearest.1 < self.stack.len() {
            let top = self.stack.len() - 1;
            self.stack.swap(nearest.1, top);
        }
    }

    /// Sorts `keys` into the columns, and says whether any stays there.
    #[inline(always)]
    fn insert<S: Simd>(&mut self, mut keys: [u32x8<S>; LANES], count: usize) -> bool {
        let simd = keys[0].simd;
        let rows = &mut self.rows[..=count];
        let mut least = keys[0];
        for key in &keys[1..] {
            least = least.min(*key);
        }
        if !least
            .simd_lt(u32x8::from_slice(simd, &rows[count]))
            .any_true()
        {
            return false;
        }
        // Each row keeps the least of itself and all keys, and passes the others down.
        for row in rows {
            let mut kept = u32x8::from_slice(simd, row);
            for key in &mut keys {
                let lesser = kept.min(*key);
                *key = kept.max(*key);
                kept = lesser;
            }
            kept.store_array(row);
        }
        true
    }

    #[inline(always)]
    fn judge<S: Simd, const D: usize>(
        &self,
        frame: &Frame<S, D>,
        space: &Space<D>,
        size: f64,
        count: usize,
    ) -> Verdict {
        let simd = frame.centre.simd;
        let rows = &self.rows[..=count];
        let mut is_clear = 0;
        let mut are_all_clear = u64::MAX;
        for two in rows.windows(2) {
            let nearer = frame.at_most(u32x8::from_slice(simd, &two[0]));
            let farther = frame.at_least(u32x8::from_slice(simd, &two[1]));
            is_clear = nearer.simd_lt(farther).to_bitmask();
            are_all_clear &= is_clear;
        }
        let bounds = frame.at_most(u32x8::from_slice(simd, &rows[count - 1]));
        // Each candidate stood at its image nearest to the leaf, which far away need not be the one
        // nearest to a point. Near the end of the range of `f32`, keys overflow.
        let period = space.periods.into_iter().fold(f64::INFINITY, f64::min);
        let horizon = ((0.499 * period - size) / frame.unit).min(1e18);
        let is_near = bounds.simd_lt(horizon as f32).to_bitmask();
        Verdict {
            has_right_points: is_clear & is_near,
            has_right_order: are_all_clear & is_near,
            bounds: array::from_fn(|lane| f64::from(bounds[lane]) * frame.unit),
        }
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

impl Verdict {
    pub(super) const NONE: Self = Self {
        has_right_points: 0,
        has_right_order: 0,
        bounds: [f64::INFINITY; LANES],
    };
}

impl<S: Simd, const D: usize> Frame<S, D> {
    /// There is none near the ends of the range of `f64`.
    #[inline(always)]
    fn new(
        simd: S,
        points: &Leaf,
        bounds: &Bounds,
        tree_size: f64,
        space: &Space<D>,
        most_leaves: usize,
    ) -> Option<Self> {
        let size = bounds.longest_side();
        let unit = if size > 0.0 { size } else { tree_size };
        if !(1e-140..1e140).contains(&unit) {
            return None;
        }
        let to_units = unit.recip();
        let mut centre = [0.0; 4];
        let mut lanes = [f32x8::splat(simd, 0.0); D];
        // Squares of less than this underflow.
        let mut error = 1e-18;
        for axis in 0..D {
            centre[axis] = 0.5 * (bounds.low[axis] + bounds.high[axis]);
            let local: [f32; LANES] =
                array::from_fn(|lane| ((points[lane].0[axis] - centre[axis]) * to_units) as f32);
            lanes[axis] = f32x8::from_slice(simd, &local);
            if space.periods[axis].is_finite() {
                // A difference across the seam is rounded at the size of the coordinates.
                error += 8.0 * f64::EPSILON * centre[axis].abs() * to_units;
            }
        }
        Some(Self {
            points: lanes,
            centre: f64x4::from_slice(simd, &centre),
            to_units: f64x4::from_slice(simd, &[to_units, to_units, to_units, 0.0]),
            unit,
            error: error as f32 + if size > 0.0 { LANE_ROUNDING } else { 0.0 },
            name_mask: (most_leaves * LANES - 1) as u32,
        })
    }

    /// The keys of each item of `leaf`, which is to be the `number`th that keys name.
    #[inline(always)]
    fn keys(&self, leaf: &Leaf, number: usize, seams: Option<&Space<D>>) -> [u32x8<S>; LANES] {
        let simd = self.centre.simd;
        let mut offsets = [self.centre; LANES];
        for (offset, item) in offsets.iter_mut().zip(leaf) {
            *offset = f64x4::from_slice(simd, &item.0) - self.centre;
        }
        if let Some(space) = seams {
            let mut periods = [f64::INFINITY; 4];
            periods[..D].copy_from_slice(&space.periods);
            let periods = f64x4::from_slice(simd, &periods);
            for offset in &mut offsets {
                let is_past_half = (offset.abs() * 2.0).simd_gt(periods);
                *offset = is_past_half.select(*offset - periods.copysign(*offset), *offset);
            }
        }
        let mut local = [[0.0; 4]; LANES];
        for (two, offsets) in local.chunks_exact_mut(2).zip(offsets.chunks_exact(2)) {
            let narrowed = (offsets[0] * self.to_units).narrow(offsets[1] * self.to_units);
            narrowed.store_slice(two.as_flattened_mut());
        }
        // Read from memory, a number is put in all lanes for free. From a register that takes a shuffle.
        let local = std::hint::black_box(&local);

        let mut keys = [u32x8::splat(simd, 0); LANES];
        let first_name = u32x8::splat(simd, (number * LANES) as u32);
        for (at, (key, candidate)) in keys.iter_mut().zip(local).enumerate() {
            let mut square = f32x8::splat(simd, 0.0);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    let apart = self.points[axis] - candidate[axis];
                    square = apart.mul_add(apart, square);
                },
            );
            let bits: u32x8<S> = square.bitcast();
            *key = (bits & !self.name_mask) | (first_name + at as u32);
        }
        keys
    }

    /// No less than the distance that a key stands for, in units.
    #[inline(always)]
    fn at_most(&self, keys: u32x8<S>) -> f32x8<S> {
        let squares: f32x8<S> = (keys | self.name_mask).min(NO_KEY).bitcast();
        squares.sqrt() * (1.0 + LANE_ROUNDING) + self.error
    }

    /// No more than the distance that a key stands for, in units.
    #[inline(always)]
    fn at_least(&self, keys: u32x8<S>) -> f32x8<S> {
        let squares: f32x8<S> = (keys & !self.name_mask).bitcast();
        squares.sqrt() * (1.0 - LANE_ROUNDING) - self.error
    }
}
