//! The vectors between the balls of some pairs, fetched from the caller's arrays.

use std::hint::black_box;
use std::ops::Sub;

use fearless_simd::{f32x4, f32x8, f64x4, prelude::*};
use jostle_runtime::prefetch_line;

use super::lanes::LANES;

/// The differences of so many pairs stay in the nearest cache.
pub(super) const CANDIDATES_A_BATCH: usize = 256;

/// As many pairs as there are lanes.
pub(super) type Group = [[u32; 2]; LANES];

/// `f32` or `f64`.
pub(super) trait Coordinate: Copy + Sub<Output = Self> + Into<f64> + Sync {
    fn narrow(self) -> f32;

    /// `to - from`, for slices of four.
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S>;
}

impl Coordinate for f32 {
    #[inline(always)]
    fn narrow(self) -> f32 {
        self
    }

    #[inline(always)]
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S> {
        f32x4::from_slice(simd, to) - f32x4::from_slice(simd, from)
    }
}

impl Coordinate for f64 {
    #[inline(always)]
    fn narrow(self) -> f32 {
        self as f32
    }

    #[inline(always)]
    fn difference<S: Simd>(simd: S, from: &[Self], to: &[Self]) -> f32x4<S> {
        let difference = f64x4::from_slice(simd, to) - f64x4::from_slice(simd, from);
        difference.narrow(difference).split().0
    }
}

/// In the plane, a row holds the vectors of two pairs. In space it holds one, and a fourth number of
/// no meaning.
type Row = [f32; 4];

/// The vectors of a batch of pairs.
#[repr(align(64))]
pub(super) struct Differences<const D: usize> {
    rows: [Row; CANDIDATES_A_BATCH],
}

impl<const D: usize> Default for Differences<D> {
    fn default() -> Self {
        Self {
            rows: [[0.0; _]; _],
        }
    }
}

impl<const D: usize> Differences<D> {
    const ROWS_A_GROUP: usize = if D == 2 { LANES / 2 } else { LANES };

    /// Fetches the vectors from the first ball of each pair to the second.
    #[inline(always)]
    pub(super) fn fill<S: Simd, T: Coordinate>(
        &mut self,
        simd: S,
        sets: [&[T]; 2],
        groups: &[Group],
    ) {
        debug_assert!(groups.len() * LANES <= CANDIDATES_A_BATCH);
        for (rows, group) in self.rows.chunks_exact_mut(Self::ROWS_A_GROUP).zip(groups) {
            if D == 2 {
                fill_in_the_plane(simd, sets, group, rows);
            } else {
                fill_in_space(simd, sets, group, rows);
            }
        }
    }

    /// The rows of each group, for [`in_lanes`](Self::in_lanes).
    #[inline(always)]
    pub(super) fn groups(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunks_exact(Self::ROWS_A_GROUP)
    }

    /// The vectors of a group, with a pair in each lane.
    #[inline(always)]
    pub(super) fn in_lanes<S: Simd>(simd: S, rows: &[Row]) -> [f32x8<S>; 3] {
        let vector =
            |at: usize| f32x8::from_slice(simd, &rows.as_flattened()[at * LANES..][..LANES]);
        let (even_front, odd_front) = vector(0).deinterleave(vector(1));
        if D == 2 {
            return [even_front, odd_front, odd_front];
        }
        // Every other number is an x or a z, and of those every other one is an x.
        let (even_back, odd_back) = vector(2).deinterleave(vector(3));
        let (x, z) = even_front.deinterleave(even_back);
        [x, odd_front.unzip_low(odd_back), z]
    }
}

#[inline(always)]
pub(super) fn prefetch_balls<T, const D: usize>(sets: [&[T]; 2], group: &Group) {
    let [first, second] = sets.map(|set| set.as_chunks::<D>().0);
    for &[a, b] in group {
        prefetch_line(first, a as usize);
        prefetch_line(second, b as usize);
    }
}

#[inline(always)]
fn fill_in_the_plane<S: Simd, T: Coordinate>(
    simd: S,
    [first, second]: [&[T]; 2],
    group: &Group,
    rows: &mut [Row],
) {
    let first = first.as_chunks::<2>().0;
    let second = second.as_chunks::<2>().0;
    for (number, two) in group.as_chunks::<2>().0.iter().enumerate() {
        let from = [first[two[0][0] as usize], first[two[1][0] as usize]];
        let to = [second[two[0][1] as usize], second[two[1][1] as usize]];
        let difference = T::difference(simd, from.as_flattened(), to.as_flattened());
        difference.store_array(&mut rows[number]);
    }
}

#[inline(always)]
fn fill_in_space<S: Simd, T: Coordinate>(
    simd: S,
    sets: [&[T]; 2],
    group: &Group,
    rows: &mut [Row],
) {
    let [first, second] = sets;
    // Four numbers are loaded for a ball, and the last of an array has only three.
    let [Some(last_a), Some(last_b)] = sets.map(|set| set.len().checked_sub(4)) else {
        return fill_in_space_slowly(sets, group, rows);
    };
    for (lane, &[a, b]) in group.iter().enumerate() {
        let a = 3 * a as usize;
        if a > last_a {
            // Keeps the two exits apart: merged, their tests take twice the instructions.
            black_box(());
            return fill_in_space_slowly(sets, group, rows);
        }
        let b = 3 * b as usize;
        if b > last_b {
            return fill_in_space_slowly(sets, group, rows);
        }
        let difference = T::difference(simd, &first[a..a + 4], &second[b..b + 4]);
        difference.store_array(&mut rows[lane]);
    }
}

#[cold]
#[inline(never)]
fn fill_in_space_slowly<T: Coordinate>(sets: [&[T]; 2], group: &Group, rows: &mut [Row]) {
    let [first, second] = sets.map(|set| set.as_chunks::<3>().0);
    for (row, &[a, b]) in rows.iter_mut().zip(group) {
        for axis in 0..3 {
            row[axis] = (second[b as usize][axis] - first[a as usize][axis]).narrow();
        }
    }
}
