//! Reads *tallies*: lanes with a bit for each test that was a hit.

use fearless_simd::prelude::*;

/// The bits of an `f32` below its exponent, and what is added to that exponent.
const MANTISSA_BITS: u32 = 23;
const EXPONENT_BIAS: u32 = 127;

/// The number of the lowest set bit in each lane. `F` is the vector of `f32` with as many lanes.
#[inline(always)]
pub(crate) fn lowest_bit_numbers<S: Simd, U, I, F>(bits: U) -> U
where
    U: SimdInt<S, Element = u32>,
    I: SimdInt<S, Element = i32, ByteVector = U::ByteVector>,
    F: SimdFloat<S, Element = f32, ByteVector = U::ByteVector> + SimdCvtFloat<I>,
{
    let lowest_bit: I = (bits ^ (bits & (bits - 1))).bitcast();
    // Vectors cannot count trailing zeros, but 2^n as a float has the exponent n. Bit 31 is minus that.
    let as_float: U = lowest_bit.to_float::<F>().abs().bitcast();
    (as_float >> MANTISSA_BITS) - EXPONENT_BIAS
}

/// Replaces each of `indices` by the key at that index.
#[inline(always)]
pub(crate) fn look_up(keys: &[u32], indices: &mut [u32]) {
    // A group is read whole before it is written, so that no load waits for a store.
    let (groups, rest) = indices.as_chunks_mut::<8>();
    for group in groups {
        let mut found = [0; 8];
        for (key, &index) in found.iter_mut().zip(&*group) {
            *key = keys[index as usize];
        }
        *group = found;
    }
    for index in rest {
        *index = keys[*index as usize];
    }
}
