//! An exact sum of products of any two finite `f64`, in fixed point: Kulisch's accumulator.
//!
//! The expansions of `jostle-geometry` cannot serve here, since such products overflow an `f64`.

use std::cmp::Ordering;

const MANTISSA_BITS: u32 = 52;
/// A product's lowest bit lies up to 2 × 2045 bits up, and the product covers three limbs.
const LIMBS: usize = 2 * 2045 / 64 + 3;

pub(super) struct WideSum {
    /// Limb `n` counts units of 2^(64 n - 2148). Its upper half holds carries until the end.
    limbs: [i128; LIMBS],
    /// The limbs outside of `lowest..=highest` are zero.
    lowest: usize,
    highest: usize,
}

impl WideSum {
    pub(super) const ZERO: Self = Self {
        limbs: [0; LIMBS],
        lowest: LIMBS,
        highest: 0,
    };

    pub(super) fn add_product(&mut self, a: f64, b: f64) {
        debug_assert!(a.is_finite() && b.is_finite());
        if a == 0.0 || b == 0.0 {
            return;
        }
        let (a_digits, a_shift) = digits_and_shift(a);
        let (b_digits, b_shift) = digits_and_shift(b);
        let digits = u128::from(a_digits) * u128::from(b_digits);
        let first = (a_shift + b_shift) / 64;
        let shift = (a_shift + b_shift) % 64;
        let above_first = digits >> (64 - shift);
        let words = [digits << shift, above_first, above_first >> 64];
        let is_negative = (a < 0.0) != (b < 0.0);
        for (limb, word) in self.limbs[first..].iter_mut().zip(words) {
            let word = i128::from(word as u64);
            *limb += if is_negative { -word } else { word };
        }
        self.lowest = self.lowest.min(first);
        self.highest = self.highest.max(first + 2);
    }

    /// How the sum compares with zero.
    pub(super) fn sign(&self) -> Ordering {
        let mut carry = 0;
        let mut digits = 0;
        for limb in self.limbs.iter().take(self.highest + 1).skip(self.lowest) {
            carry += limb;
            digits |= carry as u64;
            carry >>= 64;
        }
        // The digits that are left behind are never negative.
        carry.cmp(&0).then(digits.cmp(&0))
    }
}

/// The magnitude of `x` is `digits` times 2^(`shift` - 1074).
fn digits_and_shift(x: f64) -> (u64, usize) {
    let bits = x.abs().to_bits();
    let fraction = bits & ((1 << MANTISSA_BITS) - 1);
    match bits >> MANTISSA_BITS {
        0 => (fraction, 0),
        exponent => (fraction | 1 << MANTISSA_BITS, exponent as usize - 1),
    }
}
