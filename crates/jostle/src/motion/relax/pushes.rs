//! One Gauss-Seidel pass over the pairs: each push sees those before it.
//!
//! A *row* of pairs from far apart in the list is worked out at once, in lanes. Such pairs seldom share a body, and one
//! whose body has been pushed meanwhile is worked out again on its own.

use fearless_simd::{dispatch, f32x4, f32x8, prelude::*};
use jostle_runtime::{BitSet, Buffer, level_of, prefetch_line};

use super::discs::{Disc, Discs};
use crate::bodies::Store;
use crate::dimension::{NarrowPhase, rounding_at};
use crate::{Shape, SimdLevel, Vec2};

const LANES: usize = 8;
/// So many pairs have a bit each in a word.
const ROW: usize = 64;
/// Squared lengths between this and its inverse neither underflow nor overflow.
const LEAST_SQUARE: f32 = 1e-30;

/// Pairs in the order of a pass.
#[derive(Default)]
pub(super) struct Rows {
    /// Each column goes through its own part of the list.
    full: Vec<[[u32; 2]; ROW]>,
    /// These are taken one by one.
    pub rest: Buffer<[u32; 2]>,
}

pub(super) struct Pass<'a> {
    simd: SimdLevel,
    store: &'a Store<Shape>,
    discs: &'a mut [Disc],
}

/// Eight discs.
struct Side<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
    reach: f32x8<S>,
    inverse_mass: f32x8<S>,
}

/// How eight pairs of discs stand to each other.
struct Overlaps<S: Simd> {
    sides: [Side<S>; 2],
    distance: f32x8<S>,
    /// It is zero unless both bodies are their discs.
    depth: f32x8<S>,
    /// A bit for each pair that may overlap, and needs its shapes or more care.
    undecided: u64,
}

impl Rows {
    pub(super) fn len(&self) -> usize {
        self.full.len() * ROW + self.rest.len()
    }

    pub(super) fn deal(&mut self, pairs: &[[u32; 2]]) {
        let rows = pairs.len() / ROW;
        self.full.resize(rows, [[0; 2]; ROW]);
        // A few rows at a time, so that each cache line of the list is read once.
        for (number, block) in self.full.chunks_mut(LANES).enumerate() {
            for column in 0..ROW {
                let first = column * rows + number * LANES;
                prefetch_line(pairs, first + 2 * LANES);
                block
                    .iter_mut()
                    .zip(&pairs[first..])
                    .for_each(|(row, &pair)| row[column] = pair);
            }
        }
        self.rest.clear();
        self.rest.extend_from_slice(&pairs[rows * ROW..]);
    }
}

impl<'a> Pass<'a> {
    pub(super) fn new(simd: SimdLevel, store: &'a Store<Shape>, discs: &'a mut Discs) -> Self {
        let discs = &mut discs.by_slot;
        Self { simd, store, discs }
    }

    /// The greatest depth of any pair.
    pub(super) fn deepest(&self, rows: &Rows) -> f32 {
        let mut deepest = rows
            .rest
            .iter()
            .fold(0.0_f32, |deepest, &pair| deepest.max(self.contact(pair).1));
        dispatch!(level_of(self.simd), simd => {
            let mut in_lanes = f32x8::splat(simd, 0.0);
            let all = rows.full.as_flattened().as_chunks::<LANES>().0;
            for (number, row) in all.iter().enumerate() {
                let overlaps = self.overlaps(simd, row, all.get(number + ROW / LANES));
                in_lanes = in_lanes.max(overlaps.depth);
                for lane in BitSet::ones(overlaps.undecided) {
                    deepest = deepest.max(self.contact(row[lane]).1);
                }
            }
            deepest.max(in_lanes.reduce_max())
        })
    }

    /// Says whether it has moved anything.
    pub(super) fn push_apart(&mut self, rows: &Rows) -> bool {
        let has_moved = dispatch!(level_of(self.simd), simd => {
            let mut has_moved = false;
            let mut positions = [[[Vec2::ZERO; ROW]; 2]; 2];
            for (number, row) in rows.full.iter().enumerate() {
                has_moved |= self.push_row(simd, row, rows.full.get(number + 1), &mut positions);
            }
            has_moved
        });
        rows.rest.iter().fold(has_moved, |has_moved, &pair| {
            has_moved | self.push_pair(pair)
        })
    }

    /// `positions` is room for those of both sides, before and after.
    #[inline(always)]
    fn push_row<S: Simd>(
        &mut self,
        simd: S,
        row: &[[u32; 2]; ROW],
        next_row: Option<&[[u32; 2]; ROW]>,
        positions: &mut [[[Vec2; ROW]; 2]; 2],
    ) -> bool {
        let [before, after] = positions;
        let mut pushed = 0;
        let mut undecided = 0;
        for (number, pairs) in row.as_chunks::<LANES>().0.iter().enumerate() {
            let overlaps =
                self.overlaps(simd, pairs, next_row.map(|row| &row.as_chunks().0[number]));
            let [a, b] = overlaps.sides;
            let stretch = overlaps.depth / overlaps.distance;
            let apart = [(b.x - a.x) * stretch, (b.y - a.y) * stretch];
            let total = (a.inverse_mass + b.inverse_mass).max(f32::from_bits(1));
            let to_a = a.moved(apart, -a.inverse_mass / total);
            let to_b = b.moved(apart, b.inverse_mass / total);
            let first = number * LANES;
            a.store(&mut before[0][first..]);
            b.store(&mut before[1][first..]);
            to_a.store(&mut after[0][first..]);
            to_b.store(&mut after[1][first..]);

            // What rounding can explain is left alone.
            let counts = overlaps
                .depth
                .simd_gt(a.x.abs().max(a.y.abs()) * rounding_at(Vec2::ONE));
            let moves = a.x.simd_ne(to_a.x)
                | a.y.simd_ne(to_a.y)
                | b.x.simd_ne(to_b.x)
                | b.y.simd_ne(to_b.y);
            pushed |= (counts & moves).to_bitmask() << first;
            undecided |= overlaps.undecided << first;
        }

        let bits = |position: Vec2| {
            u64::from(position.x.to_bits()) | u64::from(position.y.to_bits()) << 32
        };
        let discs = &mut *self.discs;
        for column in BitSet::ones(pushed) {
            let first = row[column][0] as usize;
            let second = row[column][1] as usize;
            if bits(discs[first].position) == bits(before[0][column])
                && bits(discs[second].position) == bits(before[1][column])
            {
                discs[first].position = after[0][column];
                discs[second].position = after[1][column];
            } else {
                undecided |= 1 << column;
            }
        }
        BitSet::ones(undecided).fold(pushed != 0, |has_moved, column| {
            has_moved | self.push_pair(row[column])
        })
    }

    /// It fetches the discs of the pairs `ahead` meanwhile.
    #[inline(always)]
    fn overlaps<S: Simd>(
        &self,
        simd: S,
        pairs: &[[u32; 2]; LANES],
        ahead: Option<&[[u32; 2]; LANES]>,
    ) -> Overlaps<S> {
        if let Some(ahead) = ahead {
            ahead
                .as_flattened()
                .iter()
                .for_each(|&slot| prefetch_line(self.discs, slot as usize));
        }
        let a = Side::gather(simd, self.discs, pairs, 0);
        let b = Side::gather(simd, self.discs, pairs, 1);
        let squared = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
        let reach = a.reach.abs() + b.reach.abs();
        let distance = squared.sqrt();
        let is_plain = a.reach.min(b.reach).simd_ge(0.0)
            & squared.simd_gt(LEAST_SQUARE)
            & (reach * reach).simd_lt(LEAST_SQUARE.recip());
        Overlaps {
            depth: is_plain.select(reach - distance, f32x8::splat(simd, 0.0)),
            undecided: (!is_plain & squared.simd_le(reach * reach)).to_bitmask(),
            sides: [a, b],
            distance,
        }
    }

    #[inline(never)]
    fn push_pair(&mut self, pair: [u32; 2]) -> bool {
        let (normal, depth) = self.contact(pair);
        let [a, b] = pair.map(|slot| self.discs[slot as usize]);
        if depth <= rounding_at(a.position) {
            return false;
        }
        let total = (a.inverse_mass + b.inverse_mass).max(f32::from_bits(1));
        let to_a =
            (a.position - normal * (depth * (a.inverse_mass / total))).clamp(Vec2::MIN, Vec2::MAX);
        let to_b =
            (b.position + normal * (depth * (b.inverse_mass / total))).clamp(Vec2::MIN, Vec2::MAX);
        self.discs[pair[0] as usize].position = to_a;
        self.discs[pair[1] as usize].position = to_b;
        to_a != a.position || to_b != b.position
    }

    /// The normal and the depth of two bodies where their discs are. The depth is negative if they are apart.
    fn contact(&self, pair: [u32; 2]) -> (Vec2, f32) {
        let [a, b] = pair.map(|slot| {
            let record = self.store.record(slot);
            (
                &record.shape,
                record
                    .pose
                    .with_position(self.discs[slot as usize].position),
            )
        });
        let found = Shape::contact(self.simd, (a.0, &a.1), (b.0, &b.1)).unwrap_or_default();
        (found.normal(), found.depth())
    }
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn gather(simd: S, discs: &[Disc], pairs: &[[u32; 2]; LANES], side: usize) -> Self {
        // A disc is one load. Two of them side by side make each of four vectors, which are then transposed.
        let load = |lane: usize| {
            let disc = &discs[pairs[lane][side] as usize];
            f32x4::from_slice(
                simd,
                &[
                    disc.position.x,
                    disc.position.y,
                    disc.reach,
                    disc.inverse_mass,
                ],
            )
        };
        let rows = [
            load(0).combine(load(1)),
            load(2).combine(load(3)),
            load(4).combine(load(5)),
            load(6).combine(load(7)),
        ];
        let (even_low, odd_low) = rows[0].deinterleave(rows[1]);
        let (even_high, odd_high) = rows[2].deinterleave(rows[3]);
        let (x, reach) = even_low.deinterleave(even_high);
        let (y, inverse_mass) = odd_low.deinterleave(odd_high);
        Self {
            x,
            y,
            reach,
            inverse_mass,
        }
    }

    #[inline(always)]
    fn moved(&self, way: [f32x8<S>; 2], share: f32x8<S>) -> Self {
        Self {
            x: self.x + way[0] * share,
            y: self.y + way[1] * share,
            ..*self
        }
    }

    #[inline(always)]
    fn store(&self, positions: &mut [Vec2]) {
        let (low, high) = self.x.interleave(self.y);
        let numbers = low.combine(high).to_array();
        for (position, &pair) in positions[..LANES].iter_mut().zip(numbers.as_chunks().0) {
            *position = Vec2::from_array(pair);
        }
    }
}
