//! The vectors between the balls of some pairs, fetched from the caller's arrays.

use std::ops::Sub;

use fearless_simd::{f32x4, f32x8, f64x4, prelude::*};

use super::LANES;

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
/// no meaning. The rows of eight pairs lie in such an order that few shuffles make columns of them.
#[repr(align(64))]
pub(super) struct Differences<const D: usize> {
    groups: [[[f32; 4]; LANES]; CANDIDATES_A_BATCH / LANES],
}

impl<const D: usize> Default for Differences<D> {
    fn default() -> Self {
        Self {
            groups: [[[0.0; _]; _]; _],
        }
    }
}

impl<const D: usize> Differences<D> {
    /// `pairs` are whole groups of eight.
    #[inline(always)]
    pub(super) fn fill<S: Simd, T: Coordinate>(
        &mut self,
        simd: S,
        [first, second]: [&[T]; 2],
        pairs: &[[u32; 2]],
    ) {
        for (rows, group) in self.groups.iter_mut().zip(pairs.as_chunks::<LANES>().0) {
            if D == 2 {
                let [first, second] = [first.as_chunks::<2>().0, second.as_chunks::<2>().0];
                for (row, two) in [0, 2, 1, 3].into_iter().zip(group.as_chunks::<2>().0) {
                    let from = [first[two[0][0] as usize], first[two[1][0] as usize]];
                    let to = [second[two[0][1] as usize], second[two[1][1] as usize]];
                    T::difference(simd, from.as_flattened(), to.as_flattened())
                        .store_array(&mut rows[row]);
                }
                continue;
            }
            for (row, &[a, b]) in [0, 2, 4, 6, 1, 3, 5, 7].into_iter().zip(group) {
                let [a, b] = [a as usize * D, b as usize * D];
                match (first.get(a..a + 4), second.get(b..b + 4)) {
                    (Some(from), Some(to)) => {
                        T::difference(simd, from, to).store_array(&mut rows[row])
                    }
                    _ => rows[row] = last_difference(&first[a..], &second[b..]),
                }
            }
        }
    }

    /// The vectors of the `number`th eight pairs, with a pair in each lane.
    #[inline(always)]
    pub(super) fn group<S: Simd>(&self, simd: S, number: usize) -> [f32x8<S>; 3] {
        let numbers = self.groups[number % self.groups.len()].as_flattened();
        let rows = |first: usize| f32x8::from_slice(simd, &numbers[4 * first..][..LANES]);
        if D == 2 {
            let (x, y) = unzip_halves(rows(0), rows(2));
            return [x, y, y];
        }
        let (xz_front, y_front) = unzip_halves(rows(0), rows(2));
        let (xz_back, y_back) = unzip_halves(rows(4), rows(6));
        let (x, z) = unzip_halves(xz_front, xz_back);
        [x, unzip_halves(y_front, y_back).0, z]
    }
}

/// The even and the odd lanes of two vectors, within each half, which is one shuffle for each.
#[inline(always)]
fn unzip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let even = [a[0], a[2], b[0], b[2], a[4], a[6], b[4], b[6]];
    let odd = [a[1], a[3], b[1], b[3], a[5], a[7], b[5], b[7]];
    (
        f32x8::from_slice(a.simd, &even),
        f32x8::from_slice(a.simd, &odd),
    )
}

/// For the last ball of an array, after which there is no fourth number to load.
#[cold]
#[inline(never)]
fn last_difference<T: Coordinate>(from: &[T], to: &[T]) -> [f32; 4] {
    let along = |axis: usize| (to[axis] - from[axis]).narrow();
    [along(0), along(1), along(2), 0.0]
}
