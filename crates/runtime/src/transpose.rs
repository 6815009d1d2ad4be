use fearless_simd::{f32x4, f32x8, prelude::*};

/// The four `numbers` of each of eight lanes, as four vectors. It transposes two blocks of four by four.
#[inline(always)]
pub fn transposed<'a, S: Simd>(simd: S, numbers: impl Fn(usize) -> &'a [f32]) -> [f32x8<S>; 4] {
    let (even_low, even_high) = interleave_halves(
        side_by_side(simd, numbers(0), numbers(4)),
        side_by_side(simd, numbers(2), numbers(6)),
    );
    let (odd_low, odd_high) = interleave_halves(
        side_by_side(simd, numbers(1), numbers(5)),
        side_by_side(simd, numbers(3), numbers(7)),
    );
    let (first, second) = interleave_halves(even_low, odd_low);
    let (third, fourth) = interleave_halves(even_high, odd_high);
    [first, second, third, fourth]
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, low: &[f32], high: &[f32]) -> f32x8<S> {
    f32x4::from_slice(simd, low).combine(f32x4::from_slice(simd, high))
}

/// Interleaves each half on its own. The moves between the halves cancel, which leaves two shuffles.
#[inline(always)]
fn interleave_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let (low, high) = a.interleave(b);
    let (first, second) = low.split();
    let (third, fourth) = high.split();
    (first.combine(third), second.combine(fourth))
}
