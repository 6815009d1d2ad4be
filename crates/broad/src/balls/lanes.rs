//! The lanes of the searches among balls: their width, their instructions and some arithmetic.

use fearless_simd::prelude::*;
use jostle_boxes::ROUNDER_F64;

/// The lanes of one test. It is the same on every CPU, and so is the order of the pairs.
pub(super) const LANES: usize = 8;
pub(super) const LANE_NUMBERS: [i32; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];

/// `fearless_simd::dispatch!` for a `SimdLevel`, with two versions on x86-64 and not five.
///
/// These kernels are large and eight lanes wide. So the others would cost each build minutes, and gain
/// little: AVX-512 runs the version for AVX2, and all below that the one for SSE2.
macro_rules! dispatch {
    ($level:expr, $simd:pat => $body:expr) => {{
        let level = jostle_runtime::level_of($level);
        #[cfg(target_arch = "x86_64")]
        let result = match (level.as_avx2(), fearless_simd::Level::baseline().as_sse2()) {
            (Some(token), _) => fearless_simd::Simd::vectorize(
                token,
                #[inline(always)]
                || {
                    let $simd = token;
                    $body
                },
            ),
            (None, Some(token)) => fearless_simd::Simd::vectorize(
                token,
                #[inline(always)]
                || {
                    let $simd = token;
                    $body
                },
            ),
            (None, None) => unreachable!("x86-64 has SSE2"),
        };
        #[cfg(not(target_arch = "x86_64"))]
        let result = fearless_simd::dispatch!(level, $simd => $body);
        result
    }};
}

pub(super) use dispatch;

/// The nearest whole number, modulo 2^32.
#[inline(always)]
pub(super) fn nearest_whole(x: f64) -> u32 {
    (x + ROUNDER_F64).to_bits() as u32
}

/// The squared length in each lane, of a vector with two or three coordinates.
#[inline(always)]
pub(super) fn squares<S: Simd, V: SimdFloat<S>>(vector: &[V]) -> V {
    let in_the_plane = vector[1].mul_add(vector[1], vector[0] * vector[0]);
    match vector.get(2) {
        Some(&z) => z.mul_add(z, in_the_plane),
        None => in_the_plane,
    }
}
