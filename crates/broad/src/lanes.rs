//! Boxes with one array for each coordinate, the layout that vector instructions want.

use std::array;

use fearless_simd::{f32x4, f32x16, prelude::*};
use jostle_boxes::{Aabb, coordinates_of, empty_box};
use jostle_runtime::{for_each_axis, grown};

use crate::entries::Entries;

/// The lanes of one step. It is the same on every CPU, whose vectors may be a half or a quarter
/// of it, so that neither the order of pairs nor any decision depends on the instruction set.
pub(crate) const WIDTH: usize = 16;

pub(crate) const LANE_NUMBERS: [i32; WIDTH] =
    [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Sixteen boxes in vectors.
pub(crate) struct Block<S: Simd, const D: usize> {
    pub min: [f32x16<S>; D],
    pub max: [f32x16<S>; D],
}

impl<S: Simd, const D: usize> Block<S, D> {
    #[inline(always)]
    pub(crate) fn load(simd: S, boxes: &[Aabb<D>; WIDTH]) -> Self {
        let zero = f32x16::splat(simd, 0.0);
        let mut block = Self {
            min: [zero; D],
            max: [zero; D],
        };
        if D == 2 {
            // Four plain loads and a transposition beat picking out each coordinate.
            let all = &coordinates_of(boxes)[..4 * WIDTH];
            let rows = [
                f32x16::from_slice(simd, &all[..WIDTH]),
                f32x16::from_slice(simd, &all[WIDTH..2 * WIDTH]),
                f32x16::from_slice(simd, &all[2 * WIDTH..3 * WIDTH]),
                f32x16::from_slice(simd, &all[3 * WIDTH..]),
            ];
            // Every other number is an x, and of those every other one is a least x.
            let (xs_low, ys_low) = rows[0].deinterleave(rows[1]);
            let (xs_high, ys_high) = rows[2].deinterleave(rows[3]);
            (block.min[0], block.max[0]) = xs_low.deinterleave(xs_high);
            (block.min[1], block.max[1]) = ys_low.deinterleave(ys_high);
        } else {
            for (lane, aabb) in boxes.iter().enumerate() {
                for axis in 0..D {
                    block.min[axis][lane] = aabb.lower()[axis];
                    block.max[axis][lane] = aabb.upper()[axis];
                }
            }
        }
        block
    }
}

/// A box in the plane as least x and y, and greatest x and y.
#[inline(always)]
fn flat<S: Simd, const D: usize>(simd: S, aabb: &Aabb<D>) -> f32x4<S> {
    f32x4::from_slice(simd, &coordinates_of(std::slice::from_ref(aabb))[..4])
}

#[inline(always)]
fn fours<T>(lane: &mut [T]) -> std::slice::IterMut<'_, [T; 4]> {
    lane.as_chunks_mut().0.iter_mut()
}

/// Boxes and their keys, followed by *padding*: boxes from +∞ to −∞, which meet nothing.
pub(crate) struct Lanes<const D: usize> {
    min: [Vec<f32>; D],
    max: [Vec<f32>; D],
    keys: Vec<u32>,
    len: usize,
}

impl<const D: usize> Default for Lanes<D> {
    fn default() -> Self {
        Self {
            min: array::from_fn(|_| Vec::new()),
            max: array::from_fn(|_| Vec::new()),
            keys: Vec::new(),
            len: 0,
        }
    }
}

/// The length of the arrays that hold `len` boxes. The sweep loads a whole block from up to one
/// stride past the last box, which two blocks of padding cover.
#[inline(always)]
pub(crate) fn padded_len(len: usize) -> usize {
    len.next_multiple_of(WIDTH) + 2 * WIDTH
}

impl<const D: usize> Lanes<D> {
    /// Replaces the contents with one of `entries` for each of `order`: that which `index_of` names.
    #[inline(always)]
    pub(crate) fn fill<S: Simd, T>(
        &mut self,
        simd: S,
        entries: Entries<'_, D>,
        order: &[T],
        index_of: impl Fn(&T) -> usize,
    ) {
        let len = order.len();
        let all_keys = &entries.keys[..entries.len()];
        let entry = |item: &T| (&entries.boxes[index_of(item)], all_keys[index_of(item)]);
        self.len = len;
        let padded = padded_len(len);
        let keys = grown(&mut self.keys, padded);
        let mut min = self.min.each_mut().map(|lane| grown(lane, padded));
        let mut max = self.max.each_mut().map(|lane| grown(lane, padded));
        // Four boxes in the plane are a square matrix, which is transposed in registers.
        let groups = if D == 2 {
            order.as_chunks::<4>().0
        } else {
            &[]
        };
        let ([min_x, min_y, ..], [max_x, max_y, ..]) = (&mut min[..], &mut max[..]) else {
            unreachable!("there are at least two axes");
        };
        let lower = fours(min_x).zip(fours(min_y));
        let upper = fours(max_x).zip(fours(max_y));
        let rooms = lower.zip(upper).zip(fours(keys));
        for (items, (((min_x, min_y), (max_x, max_y)), keys)) in groups.iter().zip(rooms) {
            let mut rows = [f32x4::splat(simd, 0.0); 4];
            let mut four_keys = [0; 4];
            for (offset, (row, key)) in rows.iter_mut().zip(&mut four_keys).enumerate() {
                let (aabb, own_key) = entry(&items[offset]);
                *row = flat(simd, aabb);
                *key = own_key;
            }
            // Two rounds of interleaving turn four rows of `min x, min y, max x, max y` into columns.
            let even = rows[0].interleave(rows[2]);
            let odd = rows[1].interleave(rows[3]);
            let lower = even.0.interleave(odd.0);
            let upper = even.1.interleave(odd.1);
            lower.0.store_array(min_x);
            lower.1.store_array(min_y);
            upper.0.store_array(max_x);
            upper.1.store_array(max_y);
            *keys = four_keys;
        }
        // The last few boxes in the plane, and all in space, go one by one.
        for at in 4 * groups.len()..len {
            let (aabb, key) = entry(&order[at]);
            keys[at] = key;
            for axis in 0..D {
                min[axis][at] = aabb.lower()[axis];
                max[axis][at] = aabb.upper()[axis];
            }
        }
        min.iter_mut()
            .for_each(|lane| lane[len..].fill(f32::INFINITY));
        max.iter_mut()
            .for_each(|lane| lane[len..].fill(f32::NEG_INFINITY));
    }

    /// Replaces the contents with `entries`, in their order.
    #[inline(always)]
    pub(crate) fn fill_in_order<S: Simd>(&mut self, simd: S, entries: Entries<'_, D>) {
        self.len = entries.len();
        let padded = padded_len(self.len);
        grown(&mut self.keys, padded)[..self.len].copy_from_slice(&entries.keys[..self.len]);
        let mut min = self
            .min
            .each_mut()
            .map(|lane| grown(lane, padded).as_chunks_mut::<WIDTH>().0);
        let mut max = self
            .max
            .each_mut()
            .map(|lane| grown(lane, padded).as_chunks_mut::<WIDTH>().0);
        let (blocks, rest) = entries.boxes.as_chunks::<WIDTH>();
        // The last boxes are made up to a whole block, so that one loop serves all and the padding.
        let mut last = [empty_box(); WIDTH];
        let padding = [empty_box(); WIDTH];
        last[..rest.len()].copy_from_slice(rest);
        for number in 0..padded / WIDTH {
            let beyond = if number == blocks.len() {
                &last
            } else {
                &padding
            };
            let block = Block::load(simd, blocks.get(number).unwrap_or(beyond));
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    block.min[axis].store_array(&mut min[axis][number]);
                    block.max[axis].store_array(&mut max[axis][number]);
                },
            );
        }
    }

    /// Plain slices of one length, so that a hot loop keeps them in registers and checks one bound.
    #[inline(always)]
    pub(crate) fn view(&self) -> LaneView<'_, D> {
        let padded = padded_len(self.len);
        let mut view = LaneView {
            min: [&[]; D],
            max: [&[]; D],
            keys: &self.keys[..padded],
            len: self.len,
        };
        for axis in 0..D {
            view.min[axis] = &self.min[axis][..padded];
            view.max[axis] = &self.max[axis][..padded];
        }
        view
    }
}

/// [`Lanes`], borrowed. All slices have one length, which includes the padding.
#[derive(Clone, Copy)]
pub(crate) struct LaneView<'a, const D: usize> {
    pub min: [&'a [f32]; D],
    pub max: [&'a [f32]; D],
    pub keys: &'a [u32],
    /// How many boxes there are before the padding.
    pub len: usize,
}
