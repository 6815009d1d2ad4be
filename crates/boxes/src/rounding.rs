use std::ops::{Add, Sub};

/// Knuth's two-sum: `a + b` rounded, and what the rounding lost. It works on numbers and on vectors.
#[inline(always)]
pub fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}
