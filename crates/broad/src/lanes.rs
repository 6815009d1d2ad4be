//! Boxes with one array for each coordinate, the layout that vector instructions want.

use std::array;

use fearless_simd::{f32x16, prelude::*};
use jostle_geometry::Aabb;
use jostle_runtime::grown;

/// The lanes of one step. It is the same on every CPU, whose vectors may be a half or a quarter
/// of it, so that neither the order of pairs nor any decision depends on the instruction set.
pub(crate) const WIDTH: usize = 16;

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
            let mut rows = [zero; 4];
            for (row, four) in rows.iter_mut().zip(boxes.as_chunks::<4>().0) {
                let mut flat = [0.0; WIDTH];
                for (to, aabb) in flat.as_chunks_mut::<4>().0.iter_mut().zip(four) {
                    *to = [
                        aabb.lower()[0],
                        aabb.lower()[1],
                        aabb.upper()[0],
                        aabb.upper()[1],
                    ];
                }
                *row = f32x16::load_array(simd, flat);
            }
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

/// A box that meets nothing.
#[inline(always)]
pub(crate) fn nothing<const D: usize>() -> Aabb<D> {
    Aabb::new([f32::INFINITY; D], [f32::NEG_INFINITY; D])
}

/// Boxes and their keys, followed by at least one step of boxes that meet nothing.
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

/// The length of the arrays that hold `len` boxes.
#[inline(always)]
pub(crate) fn padded_len(len: usize) -> usize {
    len.next_multiple_of(WIDTH) + 2 * WIDTH
}

impl<const D: usize> Lanes<D> {
    /// Replaces the contents with `entry(0)` to `entry(len - 1)`.
    #[inline(always)]
    pub(crate) fn fill<S: Simd>(
        &mut self,
        simd: S,
        len: usize,
        entry: impl Fn(usize) -> (Aabb<D>, u32),
    ) {
        self.len = len;
        let padded = padded_len(len);
        let keys = grown(&mut self.keys, padded).as_chunks_mut::<WIDTH>().0;
        let min = self.min.each_mut().map(|lane| grown(lane, padded));
        let max = self.max.each_mut().map(|lane| grown(lane, padded));
        for (number, keys) in keys.iter_mut().enumerate() {
            let start = number * WIDTH;
            let mut boxes = [nothing(); WIDTH];
            if start + WIDTH <= len {
                for lane in 0..WIDTH {
                    (boxes[lane], keys[lane]) = entry(start + lane);
                }
            } else {
                for lane in 0..len.saturating_sub(start) {
                    (boxes[lane], keys[lane]) = entry(start + lane);
                }
            }
            let block = Block::load(simd, &boxes);
            for axis in 0..D {
                block.min[axis].store_slice(&mut min[axis][start..start + WIDTH]);
                block.max[axis].store_slice(&mut max[axis][start..start + WIDTH]);
            }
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

#[derive(Clone, Copy)]
pub(crate) struct LaneView<'a, const D: usize> {
    pub min: [&'a [f32]; D],
    pub max: [&'a [f32]; D],
    pub keys: &'a [u32],
    /// How many boxes there are before the padding.
    pub len: usize,
}
