//! The eight points of a leaf in `f32`, measured from its middle in units of its size.
//!
//! Their distances to a candidate become *keys*. A key is a squared distance, whose last bits are
//! replaced by the candidate's name. For up to eight nearest, it is:
//!
//! ```text
//!  0 | exponent | 14 bits of mantissa | 6 bits: which leaf | 3 bits: which of its items
//! ```

use std::array;
use std::hint::black_box;

use fearless_simd::{f32x8, f64x4, f64x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;
use jostle_runtime::narrowed_lanes;

use super::item::{Bounds, Item, Leaf};
use super::node::Boxes;
use crate::balls::lanes::LANES;
use crate::balls::space::Space;

pub(super) const NO_KEY: u32 = f32::INFINITY.to_bits();
/// Bounds the error of a distance in the lanes, relative to it plus the size of the leaf.
const LANE_ROUNDING: f32 = 4.0 * f32::EPSILON;

pub(super) struct Frame<S: Simd, const D: usize> {
    points: [f32x8<S>; D],
    centre: f64x4<S>,
    to_units: f64x4<S>,
    pub unit: f64,
    pub size: f64,
    /// The part of a distance's error that does not grow with it, in units.
    error: f32,
    /// The bits of a key that name its candidate.
    name_mask: u32,
}

/// A node's boxes in a frame, grown by all errors.
pub(super) struct LocalBoxes<const D: usize> {
    middles: [[f32; LANES]; D],
    half_sides: [[f32; LANES]; D],
}

impl<S: Simd, const D: usize> Frame<S, D> {
    /// The last of `points` fills any further lanes. There is no frame near the ends of the range of `f64`.
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        points: &[Item],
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
            centre[axis] = bounds.low[axis] + 0.5 * (bounds.high[axis] - bounds.low[axis]);
            let coordinates =
                f64x8::from_fn(simd, |lane| points[lane.min(points.len() - 1)].0[axis]);
            lanes[axis] = narrowed_lanes((coordinates - centre[axis]) * to_units);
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
            size,
            error: error as f32 + if size > 0.0 { LANE_ROUNDING } else { 0.0 },
            name_mask: (most_leaves * LANES - 1) as u32,
        })
    }

    /// The keys of each item of `leaf`, which is the `number`th that keys name.
    ///
    /// With `seams`, an item stands at its image that is nearest to the frame's middle.
    #[inline(always)]
    pub(super) fn keys(
        &self,
        leaf: &Leaf,
        number: usize,
        seams: Option<&Space<D>>,
    ) -> [u32x8<S>; LANES] {
        let simd = self.centre.simd;
        let mut offsets = [self.centre; LANES];
        for (offset, item) in offsets.iter_mut().zip(leaf) {
            *offset = f64x4::from_slice(simd, &item.0) - self.centre;
        }
        if let Some(space) = seams {
            let periods = f64x4::from_fn(simd, |axis| {
                *space.periods.get(axis).unwrap_or(&f64::INFINITY)
            });
            for offset in &mut offsets {
                *offset = nearest_image(*offset, periods);
            }
        }
        let mut local = [[0.0; 4]; LANES];
        for (two, offsets) in local.chunks_exact_mut(2).zip(offsets.chunks_exact(2)) {
            let narrowed = (offsets[0] * self.to_units).narrow(offsets[1] * self.to_units);
            narrowed.store_slice(two.as_flattened_mut());
        }
        let names: [u32; LANES] = array::from_fn(|at| (number * LANES + at) as u32);
        // Read from memory, a number is put in all lanes for free. From a register that takes a shuffle.
        let (local, names) = black_box((&local, &names));

        let mut keys = [u32x8::splat(simd, 0); LANES];
        for ((key, candidate), &name) in keys.iter_mut().zip(local).zip(names) {
            let mut square = f32x8::splat(simd, 0.0);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    let apart = self.points[axis] - candidate[axis];
                    square = apart.mul_add(apart, square);
                },
            );
            *key = (square.bitcast::<u32x8<S>>() & !self.name_mask) | name;
        }
        keys
    }

    #[inline(always)]
    pub(super) fn localize(&self, boxes: &Boxes<D>, seams: Option<&Space<D>>) -> LocalBoxes<D> {
        let simd = self.centre.simd;
        let mut local = LocalBoxes {
            middles: [[0.0; LANES]; D],
            half_sides: [[0.0; LANES]; D],
        };
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let low = f64x8::from_slice(simd, &boxes.low[axis]);
                let mut half_side = (f64x8::from_slice(simd, &boxes.high[axis]) - low) * 0.5;
                let mut middle = (low - self.centre[axis]) + half_side;
                if let Some(space) = seams {
                    let period = space.periods[axis];
                    middle = nearest_image(middle, f64x8::splat(simd, period));
                    // Half a period away, a point may be nearer to the box's other image.
                    let is_opposite = (middle.abs() + self.size).simd_ge(0.499 * period);
                    half_side = is_opposite.select(half_side + 2.0 * self.size, half_side);
                }
                let middle = narrowed_lanes(middle * self.to_units[0]);
                let half_side = narrowed_lanes(half_side * self.to_units[0]);
                let error = (middle.abs() + half_side).mul_add(LANE_ROUNDING, 2.0 * self.error);
                middle.store_array(&mut local.middles[axis]);
                (half_side + error).store_array(&mut local.half_sides[axis]);
            },
        );
        local
    }

    /// Whether the box in `lane` may hold something that is as near to a point as its key in `keys`.
    #[inline(always)]
    pub(super) fn may_be_as_near(
        &self,
        boxes: &LocalBoxes<D>,
        lane: usize,
        keys: u32x8<S>,
    ) -> bool {
        let zero = f32x8::splat(keys.simd, 0.0);
        let mut square = zero;
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let gap = (self.points[axis] - boxes.middles[axis][lane]).abs()
                    - boxes.half_sides[axis][lane];
                let gap = gap.max(zero);
                square = gap.mul_add(gap, square);
            },
        );
        // Overflows give NaN, which is not farther.
        let limit: f32x8<S> = (keys | self.name_mask).bitcast();
        !(square * (1.0 - 4.0 * LANE_ROUNDING))
            .simd_gt(limit)
            .all_true()
    }

    /// No less than the distance that a key stands for, in units.
    #[inline(always)]
    pub(super) fn at_most(&self, keys: u32x8<S>) -> f32x8<S> {
        let squares: f32x8<S> = (keys | self.name_mask).min(NO_KEY).bitcast();
        squares.sqrt() * (1.0 + LANE_ROUNDING) + self.error
    }

    /// No more than the distance that a key stands for, in units.
    #[inline(always)]
    pub(super) fn at_least(&self, keys: u32x8<S>) -> f32x8<S> {
        let squares: f32x8<S> = (keys & !self.name_mask).bitcast();
        squares.sqrt() * (1.0 - LANE_ROUNDING) - self.error
    }
}

/// For offsets of at most a period.
#[inline(always)]
fn nearest_image<S: Simd, V: SimdFloat<S, Element = f64>>(offsets: V, periods: V) -> V {
    let is_past_half = (offsets.abs() * 2.0).simd_gt(periods);
    is_past_half.select(offsets - periods.copysign(offsets), offsets)
}
