//! Turns positions and radii into the numbers of a grid, eight balls at a time.

use std::array;
use std::ops::Range;

use fearless_simd::{f32x8, f64x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;
use jostle_runtime::narrowed_lanes;

use super::layout::Layout;
use crate::balls::input::{Numbers, Subset};
use crate::balls::lanes::LANES;

/// A ball's ticks, with zero for a third that it lacks, and then the bits of its radius in units.
pub(super) type Row = [u32; 4];

/// Writes the rows and bins of the balls of `range`, and of whatever fills up their last vector.
/// Misfits get the bin `outside`.
#[inline(always)]
pub(super) fn locate<S: Simd, const D: usize>(
    simd: S,
    layout: &Layout<D>,
    subset: Subset<'_, D>,
    range: Range<usize>,
    outside: u32,
    rows: &mut [Row],
    bins: &mut [u32],
) {
    let rows = rows.as_chunks_mut::<LANES>().0;
    let bins = bins.as_chunks_mut::<LANES>().0;
    for group in 0..range.len().div_ceil(LANES) {
        let first = range.start + group * LANES;
        let (coordinates, radii) = if subset.indices.is_none() && first + LANES <= range.end {
            load(simd, subset, first)
        } else {
            let (coordinates, radii) = pick(subset, first..range.end);
            let mut vectors = [f64x8::splat(simd, 0.0); D];
            for (vector, numbers) in vectors.iter_mut().zip(&coordinates) {
                *vector = f64x8::from_slice(simd, numbers);
            }
            (vectors, f64x8::from_slice(simd, &radii))
        };

        let mut columns = [u32x8::splat(simd, 0); 4];
        let mut bin = u32x8::splat(simd, 0);
        let mut is_near = radii.simd_le(layout.largest_radius);
        let mut has_cell = bin.simd_eq(0);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let (ticks, cells, is_in_range) = layout.axes[axis].locate(coordinates[axis]);
                columns[axis] = ticks;
                bin += cells * layout.strides[axis];
                is_near &= is_in_range;
                has_cell &= cells.simd_lt(layout.axes[axis].cells);
            },
        );
        let (low, high) = is_near.to_vector().split();
        let fits = low.narrow(high).simd_ne(0) & has_cell;
        fits.select(bin, u32x8::splat(simd, outside))
            .store_array(&mut bins[group]);
        columns[3] = narrowed_lanes(radii * layout.to_units).bitcast();

        // Two rounds of interleaving turn four columns into rows.
        let even = columns[0].interleave(columns[2]);
        let odd = columns[1].interleave(columns[3]);
        let (front, back) = rows[group].as_flattened_mut().split_at_mut(2 * LANES);
        let (first, second) = even.0.interleave(odd.0);
        first.combine(second).store_slice(front);
        let (third, fourth) = even.1.interleave(odd.1);
        third.combine(fourth).store_slice(back);
    }
}

/// The coordinates and radii of eight balls that follow each other.
#[inline(always)]
fn load<S: Simd, const D: usize>(
    simd: S,
    subset: Subset<'_, D>,
    first: usize,
) -> ([f64x8<S>; D], f64x8<S>) {
    let mut coordinates = [f64x8::splat(simd, 0.0); D];
    let numbers = first * D..(first + LANES) * D;
    match subset.balls.coordinates {
        Numbers::Single(all) if D == 2 => {
            let (front, back) = all[numbers].split_at(LANES);
            let (x, y) = f32x8::from_slice(simd, front).deinterleave(f32x8::from_slice(simd, back));
            coordinates[..2].copy_from_slice(&[widen(x), widen(y)]);
        }
        Numbers::Double(all) if D == 2 => {
            let (front, back) = all[numbers].split_at(LANES);
            let (x, y) = f64x8::from_slice(simd, front).deinterleave(f64x8::from_slice(simd, back));
            coordinates[..2].copy_from_slice(&[x, y]);
        }
        Numbers::Single(all) => {
            let numbers = &all[numbers];
            for (axis, vector) in coordinates.iter_mut().enumerate() {
                *vector = widen(f32x8::from_fn(simd, |lane| numbers[lane * D + axis]));
            }
        }
        Numbers::Double(all) => {
            let numbers = &all[numbers];
            for (axis, vector) in coordinates.iter_mut().enumerate() {
                *vector = f64x8::from_fn(simd, |lane| numbers[lane * D + axis]);
            }
        }
    }
    let radii = match subset.balls.radii {
        Some(Numbers::Single(all)) => widen(f32x8::from_slice(simd, &all[first..first + LANES])),
        Some(Numbers::Double(all)) => f64x8::from_slice(simd, &all[first..first + LANES]),
        None => f64x8::splat(simd, 0.0),
    };
    (coordinates, radii)
}

#[inline(always)]
fn widen<S: Simd>(numbers: f32x8<S>) -> f64x8<S> {
    let (low, high) = numbers.widen();
    low.combine(high)
}

/// The same for the first eight of any balls, with the last repeated if they are fewer.
#[inline(never)]
fn pick<const D: usize>(
    subset: Subset<'_, D>,
    range: Range<usize>,
) -> ([[f64; LANES]; D], [f64; LANES]) {
    let indices: [u32; LANES] =
        array::from_fn(|lane| subset.index((range.start + lane).min(range.end - 1)));
    let positions = indices.map(|index| subset.balls.position(index));
    (
        array::from_fn(|axis| positions.map(|position| position[axis])),
        indices.map(|index| subset.balls.radius(index)),
    )
}
