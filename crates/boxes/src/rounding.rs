use std::ops::{Add, Sub};

/// The last bit of a number near this one is worth 1. So adding it rounds to a whole number, which is several times
/// quicker than a cast. That holds up to 2⁵¹.
pub const ROUNDER_F64: f64 = (3_u64 << 51) as f64;
/// The same up to 2²².
pub const ROUNDER_F32: f32 = (3 << 22) as f32;

/// Knuth's two-sum: `a + b` rounded, and what the rounding lost. It works on numbers and on vectors.
#[inline(always)]
pub fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}
