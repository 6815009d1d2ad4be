//! Checks of whole arrays of numbers, at the speed of memory.

use std::sync::atomic::{AtomicU64, Ordering};

use jostle_runtime::{SimdLevel, find_first, worth_threads};

use super::input::Numbers;
use super::lanes::dispatch;

const NUMBERS_A_TASK: usize = 1 << 15;
/// So many running results are kept apart, that the compiler can give each a lane.
const STRANDS: usize = 32;

/// The index of the first number that is NaN or infinite.
pub fn first_non_finite(simd: SimdLevel, numbers: Numbers<'_>) -> Option<usize> {
    match numbers {
        Numbers::Single(numbers) => first_invalid(simd, numbers, f32::is_finite, |_| ()),
        Numbers::Double(numbers) => first_invalid(simd, numbers, f64::is_finite, |_| ()),
    }
}

/// The largest of `radii`, or the index of the first that is negative or not finite.
pub fn largest_if_valid(simd: SimdLevel, radii: Numbers<'_>) -> Result<f64, usize> {
    // The bits of numbers above zero are in the order of the numbers.
    let largest = AtomicU64::new(0);
    let note = |radius: f64| _ = largest.fetch_max(radius.abs().to_bits(), Ordering::Relaxed);
    let invalid = match radii {
        Numbers::Single(radii) => {
            let is_valid = |radius: f32| radius.is_finite() & (radius >= 0.0);
            first_invalid(simd, radii, is_valid, |part| note(largest_of(simd, part)))
        }
        Numbers::Double(radii) => {
            let is_valid = |radius: f64| radius.is_finite() & (radius >= 0.0);
            first_invalid(simd, radii, is_valid, |part| note(largest_of(simd, part)))
        }
    };
    invalid.map_or(Ok(f64::from_bits(largest.into_inner())), Err)
}

/// Whether both hold the same numbers. NaN is the same as none.
pub fn are_same(simd: SimdLevel, both: [Numbers<'_>; 2]) -> bool {
    match both {
        [Numbers::Single(a), Numbers::Single(b)] => are_equal(simd, a, b),
        [Numbers::Double(a), Numbers::Double(b)] => are_equal(simd, a, b),
        _ => false,
    }
}

fn are_equal<T: PartialEq + Sync>(simd: SimdLevel, a: &[T], b: &[T]) -> bool {
    if a.len() != b.len() {
        return false;
    }
    let tasks = a.chunks(NUMBERS_A_TASK).zip(b.chunks(NUMBERS_A_TASK));
    let difference = find_first(worth_threads(a.len() / 8), tasks, |(a, b)| {
        // With no early exit, this loop is vectorised.
        let differs =
            dispatch!(simd, _ => a.iter().zip(b).fold(false, |any, (a, b)| any | (a != b)));
        differs.then_some(())
    });
    difference.is_none()
}

/// Shows each valid part to `inspect` while it is in the cache.
fn first_invalid<T: Copy + Sync>(
    simd: SimdLevel,
    numbers: &[T],
    is_valid: impl Fn(T) -> bool + Sync,
    inspect: impl Fn(&[T]) + Sync,
) -> Option<usize> {
    let tasks = numbers.chunks(NUMBERS_A_TASK).enumerate();
    find_first(worth_threads(numbers.len() / 32), tasks, |(task, part)| {
        // With no early exit, this loop is vectorised.
        let are_valid = dispatch!(simd, _ => part.iter().fold(true, |all, &x| all & is_valid(x)));
        if are_valid {
            inspect(part);
            return None;
        }
        let at = part.iter().position(|&x| !is_valid(x))?;
        Some(task * NUMBERS_A_TASK + at)
    })
}

fn largest_of<T: Copy + Default + PartialOrd + Into<f64>>(simd: SimdLevel, radii: &[T]) -> f64 {
    let larger = |a: T, b: T| if b > a { b } else { a };
    let (groups, rest) = radii.as_chunks::<STRANDS>();
    let strands = dispatch!(simd, _ => {
        let mut strands = [T::default(); STRANDS];
        for group in groups {
            for (strand, &radius) in strands.iter_mut().zip(group) {
                *strand = larger(*strand, radius);
            }
        }
        strands
    });
    let all = strands.iter().chain(rest).copied();
    all.fold(T::default(), larger).into()
}
