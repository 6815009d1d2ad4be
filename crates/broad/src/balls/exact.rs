//! Compares the lengths of two vectors without rounding.
//!
//! A vector is given as an exact sum for each coordinate. There are three stages, each slower and
//! rarer than the last: `f64` with an error bound, `f64` where it rounded nothing, and a wide sum.

use std::cmp::Ordering;

use jostle_boxes::two_sum;

use super::wide_sum::WideSum;

/// Bounds the relative error of a squared length in `f64`, which holds up to eight roundings.
pub(super) const SQUARE_ROUNDING: f64 = 8.0 * f64::EPSILON;

/// The squared length, rounded. It may overflow or underflow.
#[inline]
pub(super) fn square<const N: usize>(vector: &[[f64; N]]) -> f64 {
    let coordinates = vector.iter().map(|terms| terms.iter().sum::<f64>());
    coordinates.map(|x| x * x).sum()
}

/// Whether the rounding of two results of [`square`] leaves no doubt of their order.
#[inline]
pub(super) fn is_clear(a: f64, b: f64) -> bool {
    (a - b).abs() > SQUARE_ROUNDING * (a + b) + f64::MIN_POSITIVE
}

/// That order, if so.
#[inline]
pub(super) fn clear_order(a: f64, b: f64) -> Option<Ordering> {
    is_clear(a, b).then(|| a.total_cmp(&b))
}

/// How the length of `a` compares with that of `b`. A sum of over two terms must not cancel.
#[inline]
pub(super) fn compare_lengths<const N: usize, const M: usize>(
    a: &[[f64; N]],
    b: &[[f64; M]],
) -> Ordering {
    clear_order(square(a), square(b)).unwrap_or_else(|| compare_close_lengths(a, b))
}

#[cold]
fn compare_close_lengths<const N: usize, const M: usize>(
    a: &[[f64; N]],
    b: &[[f64; M]],
) -> Ordering {
    // Lattices are full of ties, and nearly all of them end in one of the next two steps.
    if let (Some(a), Some(b)) = (unrounded_square(a), unrounded_square(b)) {
        return a.total_cmp(&b);
    }
    if let (Some(a), Some(b)) = (unrounded_sides(a), unrounded_sides(b)) {
        if a == b {
            return Ordering::Equal;
        }
        // With one term for each coordinate, there are far fewer products.
        return compare_widely(&a.map(|side| [side]), &b.map(|side| [side]));
    }
    compare_widely(a, b)
}

fn compare_widely<const N: usize, const M: usize>(a: &[[f64; N]], b: &[[f64; M]]) -> Ordering {
    let mut difference = WideSum::ZERO;
    add_square(&mut difference, a, 1.0);
    add_square(&mut difference, b, -1.0);
    difference.sign()
}

/// The squared length, if `f64` holds it and each step on the way.
#[inline]
pub(super) fn unrounded_square<const N: usize>(vector: &[[f64; N]]) -> Option<f64> {
    /// A number without these bits has 26 at most, and so its square has 52.
    const LOW_BITS: u64 = (1 << 27) - 1;
    vector.iter().try_fold(0.0, |total, terms| {
        let x = unrounded_sum(terms)?;
        let is_short = x.to_bits() & LOW_BITS == 0;
        let is_in_range = x == 0.0 || (1e-140..1e140).contains(&x.abs());
        (is_short && is_in_range).then(|| unrounded_sum(&[total, x * x]))?
    })
}

/// The sizes of the coordinates from least to greatest, if `f64` holds them.
fn unrounded_sides<const N: usize>(vector: &[[f64; N]]) -> Option<[f64; 3]> {
    let mut sides = [0.0; 3];
    for (side, terms) in sides.iter_mut().zip(vector) {
        *side = unrounded_sum(terms)?.abs();
    }
    sides.sort_unstable_by(f64::total_cmp);
    Some(sides)
}

#[inline]
fn unrounded_sum<const N: usize>(terms: &[f64; N]) -> Option<f64> {
    terms[1..].iter().try_fold(terms[0], |before, &term| {
        let (sum, lost) = two_sum(before, term);
        (lost == 0.0).then_some(sum)
    })
}

fn add_square<const N: usize>(sum: &mut WideSum, vector: &[[f64; N]], sign: f64) {
    for terms in vector {
        for a in terms {
            for b in terms {
                sum.add_product(sign * a, *b);
            }
        }
    }
}
