//! One Gauss-Seidel pass over the pairs: each push sees those before it.
//!
//! A *row* of pairs from far apart in the list is worked out at once, in lanes. Such pairs seldom share a body, and one
//! whose body has been pushed meanwhile is worked out again on its own.

use std::array;

use fearless_simd::{dispatch, f32x8, prelude::*};
use jostle_runtime::{BitSet, Buffer, level_of, prefetch_line};

use super::discs::{Disc, Discs};
use super::overlaps::{Copies, LANES, Overlaps, ROW};
use crate::bodies::Store;
use crate::coordinates::deepest_contact;
use crate::dimension::{PointOps, PoseOps, rounding_at};
use crate::{Dimension, Geometry, Placement, SimdLevel, Vec2};

/// Pairs in the order of a pass.
#[derive(Default)]
pub(super) struct Rows {
    /// Each column goes through its own part of the list.
    full: Buffer<[u32; 2]>,
    /// These are taken one by one.
    pub rest: Buffer<[u32; 2]>,
}

pub(super) struct Pass<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    simd: SimdLevel,
    store: &'a Store<S, P>,
    discs: &'a mut [Disc<P::Point>],
}

impl Rows {
    pub(super) fn len(&self) -> usize {
        self.full.len() + self.rest.len()
    }

    fn full(&self) -> &[[[u32; 2]; ROW]] {
        self.full.as_chunks().0
    }

    pub(super) fn deal<const D: usize>(&mut self, pairs: &[[u32; 2]]) {
        // The four numbers that a lane takes hold a disc in the plane only.
        let rows = if D == 2 { pairs.len() / ROW } else { 0 };
        self.full.clear();
        let full = self.full.room(rows * ROW).as_chunks_mut::<ROW>().0;
        // A few rows at a time, so that each cache line of the list is read once.
        for (number, block) in full.chunks_mut(LANES).enumerate() {
            for column in 0..ROW {
                let first = column * rows + number * LANES;
                prefetch_line(pairs, first + 2 * LANES);
                block
                    .iter_mut()
                    .zip(&pairs[first..])
                    .for_each(|(row, &pair)| row[column] = pair);
            }
        }
        self.full.advance(rows * ROW);
        self.rest.clear();
        self.rest.extend_from_slice(&pairs[rows * ROW..]);
    }
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Pass<'a, S, D, P> {
    pub(super) fn new(simd: SimdLevel, store: &'a Store<S, P>, discs: &'a mut Discs<S, P>) -> Self {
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
            let mut copies = [[[0.0; 4]; ROW]; 2];
            for row in rows.full() {
                self.copy(row, &mut copies);
                for first in (0..ROW).step_by(LANES) {
                    let overlaps = Overlaps::of(simd, &copies, first, self.store.period().direct_reach());
                    in_lanes = in_lanes.max(overlaps.depth);
                    for lane in BitSet::ones(overlaps.undecided) {
                        deepest = deepest.max(self.contact(row[first + lane]).1);
                    }
                }
            }
            deepest.max(in_lanes.reduce_max())
        })
    }

    /// Says whether it has moved anything.
    pub(super) fn push_apart(&mut self, rows: &Rows) -> bool {
        let has_moved = dispatch!(level_of(self.simd), simd => {
            let mut has_moved = false;
            let mut before = [[[0.0; 4]; ROW]; 2];
            let mut after = [[[0.0; 2]; ROW]; 2];
            for row in rows.full() {
                self.copy(row, &mut before);
                has_moved |= self.push_row(simd, row, &before, &mut after);
            }
            has_moved
        });
        rows.rest.iter().fold(has_moved, |has_moved, &pair| {
            has_moved | self.push_pair(pair)
        })
    }

    /// Copies the discs of a row. In a wide world, each pair has its first at the origin.
    ///
    /// Copying, working out and writing back are short loops of their own, so that the CPU overlaps their turns.
    #[inline(always)]
    fn copy(&self, row: &[[u32; 2]; ROW], copies: &mut Copies) {
        let discs = &*self.discs;
        for column in 0..ROW {
            let pair = [
                &discs[row[column][0] as usize],
                &discs[row[column][1] as usize],
            ];
            let positions = in_lanes::<S, P>([pair[0].position, pair[1].position]);
            for (side, disc) in pair.into_iter().enumerate() {
                let position = S::coordinates(positions[side]);
                copies[side][column] = [position[0], position[1], disc.reach, disc.inverse_mass];
            }
        }
    }

    /// `after` is room for the positions of both sides.
    #[inline(always)]
    fn push_row<L: Simd>(
        &mut self,
        simd: L,
        row: &[[u32; 2]; ROW],
        before: &Copies,
        after: &mut [[[f32; 2]; ROW]; 2],
    ) -> bool {
        let mut pushed = 0_u64;
        let mut undecided = 0;
        for first in (0..ROW).step_by(LANES) {
            let overlaps = Overlaps::of(simd, before, first, self.store.period().direct_reach());
            let [a, b] = overlaps.sides;
            let stretch = overlaps.depth / overlaps.distance;
            let apart = [(b.x - a.x) * stretch, (b.y - a.y) * stretch];
            let total = (a.inverse_mass + b.inverse_mass).max(f32::from_bits(1));
            let to_a = a.moved(apart, -a.inverse_mass / total);
            let to_b = b.moved(apart, b.inverse_mass / total);
            to_a.store(&mut after[0][first..]);
            to_b.store(&mut after[1][first..]);

            // What rounding can explain is left alone.
            let far = if P::IS_WIDE { &b } else { &a };
            let counts = overlaps
                .depth
                .simd_gt(far.x.abs().max(far.y.abs()) * rounding_at(Vec2::ONE));
            let moves = a.x.simd_ne(to_a.x)
                | a.y.simd_ne(to_a.y)
                | b.x.simd_ne(to_b.x)
                | b.y.simd_ne(to_b.y);
            pushed |= (counts & moves).to_bitmask() << first;
            undecided |= overlaps.undecided << first;
        }

        undecided |= self.write_back(row, pushed, before, after);
        BitSet::ones(undecided).fold(pushed != 0, |has_moved, column| {
            has_moved | self.push_pair(row[column])
        })
    }

    /// Moves the discs of the `columns`, and returns those of which a disc has been moved since it was copied.
    #[inline(always)]
    fn write_back(
        &mut self,
        row: &[[u32; 2]; ROW],
        mut columns: u64,
        before: &Copies,
        after: &[[[f32; 2]; ROW]; 2],
    ) -> u64 {
        let mut outdated = 0;
        let bits = |x: f32, y: f32| u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32;
        let discs = &mut *self.discs;
        // The slots are read a turn early, since a CPU may hold back a load until it knows where each earlier store goes.
        let mut next = row[columns.trailing_zeros() as usize % ROW];
        while columns != 0 {
            let column = columns.trailing_zeros() as usize;
            let [first, second] = next.map(|slot| slot as usize);
            columns &= columns - 1;
            next = row[columns.trailing_zeros() as usize % ROW];
            let now = [discs[first].position, discs[second].position];
            let is_unmoved = |side: usize| {
                let position = S::coordinates(in_lanes::<S, P>(now)[side]);
                let [x, y, ..] = before[side][column];
                bits(position[0], position[1]) == bits(x, y)
            };
            let pushed = |side: usize| {
                let to = S::vector(array::from_fn(|axis| after[side][column][axis]));
                if P::IS_WIDE {
                    now[side].moved_by(to - in_lanes::<S, P>(now)[side])
                } else {
                    P::Point::from_single(to)
                }
            };
            if is_unmoved(0) && is_unmoved(1) {
                discs[first].position = pushed(0);
                discs[second].position = pushed(1);
            } else {
                outdated |= 1 << column;
            }
        }
        outdated
    }

    #[inline(never)]
    fn push_pair(&mut self, pair: [u32; 2]) -> bool {
        let (normal, depth) = self.contact(pair);
        let [a, b] = pair.map(|slot| self.discs[slot as usize]);
        let between = if P::IS_WIDE {
            rounding_at(self.store.period().way(a.position, b.position))
        } else {
            0.0
        };
        if depth <= a.position.rounding().max(between) {
            return false;
        }
        let total = (a.inverse_mass + b.inverse_mass).max(f32::from_bits(1));
        let moved = |from: P::Point, distance: f32| {
            P::Point::from_wide(from.moved_by(normal * distance).to_wide())
        };
        let to_a = moved(a.position, -depth * (a.inverse_mass / total));
        let to_b = moved(b.position, depth * (b.inverse_mass / total));
        self.discs[pair[0] as usize].position = to_a;
        self.discs[pair[1] as usize].position = to_b;
        to_a != a.position || to_b != b.position
    }

    /// The normal and the depth of two bodies where their discs are. The depth is negative if they are apart.
    fn contact(&self, pair: [u32; 2]) -> (S::Vector, f32) {
        // Two discs need no records, which lie all over memory.
        let [a, b] = pair.map(|slot| self.discs[slot as usize]);
        let period = self.store.period();
        if a.reach.min(b.reach) > 0.0
            && let Some(found) = S::ball_contact(
                (S::Vector::default(), a.reach),
                (period.way(a.position, b.position), b.reach),
            )
        {
            return (found.normal(), found.depth());
        }
        if self.store.is_charted() {
            let shapes = [
                &self.store.located_at(pair[0], a.position),
                &self.store.located_at(pair[1], b.position),
            ];
            let found = deepest_contact::<S, D, P>(self.simd, period, shapes).unwrap_or_default();
            return (found.normal(), found.depth());
        }
        let [a, b] = pair.map(|slot| {
            let record = self.store.record(slot);
            (
                &record.shape,
                record
                    .pose
                    .placed_at(self.discs[slot as usize].position.to_single()),
            )
        });
        let found = S::contact(self.simd, (a.0, &a.1), (b.0, &b.1)).unwrap_or_default();
        (found.normal(), found.depth())
    }
}

/// Two positions as the lanes take them.
#[inline(always)]
fn in_lanes<S: Geometry, P: Placement<S>>([a, b]: [P::Point; 2]) -> [S::Vector; 2] {
    if P::IS_WIDE {
        [S::Vector::default(), a.way_to(b)]
    } else {
        [a.to_single(), b.to_single()]
    }
}
