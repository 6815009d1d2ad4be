//! Whether any ball has moved too far since some candidates were found.

use std::array;

use jostle_runtime::{SimdLevel, find_first, worth_threads};

use super::differences::Coordinate;
use super::input::Numbers;
use super::lanes::dispatch;
use super::space::Space;

const BALLS_A_TASK: usize = 8192;
const BALLS_A_BLOCK: usize = 64;
/// A squared move, as a share of the squared limit, that is below this is so despite all rounding.
const SURELY_WITHIN: f32 = 0.9999;

/// Whether each position of `now` is finite, and surely within `limit` of the same one of `then`.
pub(super) fn is_all_within<const D: usize>(
    simd: SimdLevel,
    space: &Space<D>,
    [then, now]: [Numbers<'_>; 2],
    limit: f64,
) -> bool {
    match (then, now) {
        (Numbers::Single(then), Numbers::Single(now)) => all_within(simd, space, then, now, limit),
        (Numbers::Double(then), Numbers::Double(now)) => all_within(simd, space, then, now, limit),
        _ => unreachable!("both have one precision"),
    }
}

fn all_within<T: Coordinate, const D: usize>(
    simd: SimdLevel,
    space: &Space<D>,
    then: &[T],
    now: &[T],
    limit: f64,
) -> bool {
    debug_assert!(then.len() == now.len() && limit > 0.0);
    let [then, now] = [then, now].map(|numbers| numbers.as_chunks::<D>().0);
    let scale = limit.recip();
    // Where `f32` cannot hold the scale, NaN makes every ball take the second test.
    let quick_scale = if (1e-30..1e30).contains(&scale) {
        scale as f32
    } else {
        f32::NAN
    };
    let is_plainly_within = |(from, to): (&[T; D], &[T; D])| {
        let share = |axis: usize| (to[axis] - from[axis]).narrow() * quick_scale;
        (0..D).fold(0.0, |sum, axis| sum + share(axis) * share(axis)) < SURELY_WITHIN
    };
    // A ball that its owner has wrapped into the box has jumped by a period, and not moved.
    let is_image_within = |(from, to): (&[T; D], &[T; D])| {
        let [from, to] = [from, to].map(|point| array::from_fn(|axis| point[axis].into()));
        let shares = space.displacement(from, to).map(|length| length * scale);
        shares.iter().map(|share| share * share).sum::<f64>() < SURELY_WITHIN.into()
    };

    let tasks = then.chunks(BALLS_A_TASK).zip(now.chunks(BALLS_A_TASK));
    let runaway = find_first(worth_threads(now.len() / 8), tasks, |(then, now)| {
        let blocks = then.chunks(BALLS_A_BLOCK).zip(now.chunks(BALLS_A_BLOCK));
        dispatch!(simd, _ => {
            for (then, now) in blocks {
                let mut balls = then.iter().zip(now);
                // With no early exit, this loop is vectorised.
                let is_plain = balls.clone().fold(true, |all, ball| all & is_plainly_within(ball));
                if !is_plain && !balls.all(|ball| is_plainly_within(ball) || is_image_within(ball)) {
                    return Some(());
                }
            }
            None
        })
    });
    runaway.is_none()
}
