//! The vectors between the balls of some pairs, fetched from the caller's arrays.

use std::ops::Sub;

use fearless_simd::{f32x4, f32x8, f64x4, prelude::*};

use super::lanes::LANES;

/// The differences of so many pairs stay in the nearest cache.
pub(super) const CANDIDATES_A_BATCH: usize = 256;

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
#[repr(align(64))]
pub(super) struct Differences<const D: usize> {
    rows: [[f32; 4]; CANDIDATES_A_BATCH],
}

impl<const D: usize> Default for Differences<D> {
    fn default() -> Self {
        Self {
            rows: [[0.0; _]; _],
        }
    }
}

impl<const D: usize> Differences<D> {
    /// `pairs` are whole groups of eight.
    #[inline(always)]
    pub(super) fn fill<S: Simd, T: Coordinate>(
        &mut self,
        simd: S,
        sets: [&[T]; 2],
        pairs: &[[u32; 2]],
    ) {
        if D == 2 {
            self.fill_in_the_plane(simd, sets, pairs);
        } else if self.try_fill_in_space(simd, sets, pairs).is_none() {
            self.fill_in_space_slowly(sets, pairs);
        }
    }

    #[inline(always)]
    fn fill_in_the_plane<S: Simd, T: Coordinate>(
        &mut self,
        simd: S,
        [first, second]: [&[T]; 2],
        pairs: &[[u32; 2]],
    ) {
        let [first, second] = [first.as_chunks::<2>().0, second.as_chunks::<2>().0];
        let fours = self
            .rows
            .as_chunks_mut::<2>()
            .0
            .iter_mut()
            .zip(pairs.as_chunks::<4>().0);
        for (rows, four) in fours {
            for (row, two) in rows.iter_mut().zip(four.as_chunks::<2>().0) {
                let from = [first[two[0][0] as usize], first[two[1][0] as usize]];
                let to = [second[two[0][1] as usize], second[two[1][1] as usize]];
                T::difference(simd, from.as_flattened(), to.as_flattened()).store_array(row);
            }
        }
    }

    /// Four numbers are loaded for a ball, so it fails if one is the last of its array.
    #[inline(always)]
    fn try_fill_in_space<S: Simd, T: Coordinate>(
        &mut self,
        simd: S,
        [first, second]: [&[T]; 2],
        pairs: &[[u32; 2]],
    ) -> Option<()> {
        let last_starts = [first.len().checked_sub(4)?, second.len().checked_sub(4)?];
        let fours = self
            .rows
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .zip(pairs.as_chunks::<4>().0);
        for (rows, four) in fours {
            for (row, &[a, b]) in rows.iter_mut().zip(four) {
                let [a, b] = [3 * a as usize, 3 * b as usize];
                let from = (a <= last_starts[0]).then(|| &first[a..a + 4])?;
                let to = (b <= last_starts[1]).then(|| &second[b..b + 4])?;
                T::difference(simd, from, to).store_array(row);
            }
        }
        Some(())
    }

    #[cold]
    #[inline(never)]
    fn fill_in_space_slowly<T: Coordinate>(
        &mut self,
        [first, second]: [&[T]; 2],
        pairs: &[[u32; 2]],
    ) {
        for (row, &[a, b]) in self.rows.iter_mut().zip(pairs) {
            for axis in 0..3 {
                row[axis] = (second[3 * b as usize + axis] - first[3 * a as usize + axis]).narrow();
            }
        }
    }

    /// The vectors of the `number`th eight pairs, with a pair in each lane.
    #[inline(always)]
    pub(super) fn group<S: Simd>(&self, simd: S, number: usize) -> [f32x8<S>; 3] {
        let len = if D == 2 { 2 * LANES } else { 4 * LANES };
        let numbers =
            &self.rows.as_flattened()[number % (CANDIDATES_A_BATCH / LANES) * len..][..len];
        let vector = |at: usize| f32x8::from_slice(simd, &numbers[at * LANES..][..LANES]);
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
