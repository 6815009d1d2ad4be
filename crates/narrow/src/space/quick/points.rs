//! The point of contact of two solids, once their normal and depth are known.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;
use jostle_runtime::BitSet;

use super::capsules::nearest_points;
use super::lanes::{LANES, Vectors, vector_at};
use super::outcome::{Placement, cross, dot};
use super::solid::Solid;

/// A corner that is deeper than all others by so many times the error lies over the face that it is in. One that is
/// not may be far outside, at the end of an edge which lies flat on the face.
pub(super) const CLEARLY: f32 = 128.0;

/// The point midway between two edges, each given by its middle and the way to an end, if they do cross there.
#[inline(always)]
pub(super) fn between_edges(
    a: [Vec3A; 2],
    b: [Vec3A; 2],
    normal: Vec3A,
    error: f32,
) -> Option<Vec3A> {
    let [on_a, on_b] = nearest_points(a, b).map(|point| point.as_vec3a());
    let astray = cross(on_b - on_a, normal);
    (dot(astray, astray) <= 16.0 * error * error).then(|| (on_a + on_b) * 0.5)
}

/// The middle of the deepest corners of each that lie over the other. Planks that lie crosswise have none.
#[inline(always)]
pub(super) fn among_corners<S: Simd>(
    simd: S,
    [a, b]: [&Solid<'_>; 2],
    of_b: &Placement,
    normal: Vec3A,
    depth: f32,
) -> Option<Vec3A> {
    let of_a = of_b.inverse();
    let (sum_a, count_a) = corners_over(simd, [b, a], &of_a, -(of_a.rotation * normal), depth);
    let (sum_b, count_b) = corners_over(simd, [a, b], of_b, normal, depth);
    let count = count_a + count_b;
    (count > 0.0).then(|| (of_b.rotation * sum_a + of_b.offset * count_a + sum_b) / count)
}

/// The sum and the number of the points of contact at the corners of `b`, in the coordinates of `a`.
#[inline(always)]
fn corners_over<S: Simd>(
    simd: S,
    [a, b]: [&Solid<'_>; 2],
    of_b: &Placement,
    normal: Vec3A,
    depth: f32,
) -> (Vec3A, f32) {
    let mut sum = Vec3A::ZERO;
    let mut count = 0.0;
    for index in BitSet::ones(lowest_corners(
        simd,
        b,
        of_b.rotation.transpose() * normal,
        of_b.error,
    )) {
        let corner = of_b.place(vector_at(b.corners, index));
        if a.height_of(simd, corner + normal * depth) <= 2.0 * of_b.error {
            sum += corner + normal * (0.5 * depth);
            count += 1.0;
        }
    }
    (sum, count)
}

/// A bit for each corner that is within `tolerance` of the lowest along `direction`.
#[inline(always)]
pub(super) fn lowest_corners<S: Simd>(
    simd: S,
    solid: &Solid<'_>,
    direction: Vec3A,
    tolerance: f32,
) -> u64 {
    let direction = Vectors::splat(simd, direction);
    let mut least = f32x8::splat(simd, f32::MAX);
    for block in solid.corners {
        least = least.min(Vectors::load(simd, block).dot(direction));
    }
    let limit = least.reduce_min() + tolerance;
    let mut bits = 0;
    for (number, block) in solid.corners.iter().enumerate() {
        bits |= Vectors::load(simd, block)
            .dot(direction)
            .simd_le(limit)
            .to_bitmask()
            << (number * LANES);
    }
    bits & u64::MAX >> (64 - solid.corner_count)
}
