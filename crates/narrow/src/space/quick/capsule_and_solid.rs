//! A capsule or a sphere with a box or a small hull, a face or an edge to a lane.

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;

use super::boxes::LEAST_SQUARED_SINE;
use super::capsules::{Capsule, nearest_points};
use super::lanes::{LANES, Least, Vectors, vector_at};
use super::outcome::{Outcome, across, dot};
use super::points::between_edges;
use super::solid::{Solid, depths_below};

/// An axis that passes the solid within so many times the error has no sure direction from it.
const LEAST_DISTANCE: f32 = 256.0;

/// `capsule` is in the coordinates of `solid`, and the normal points toward it.
#[inline(always)]
pub(super) fn solid_and_capsule<S: Simd>(
    simd: S,
    solid: &Solid<'_>,
    capsule: &Capsule,
    error: f32,
) -> Outcome {
    let &Capsule {
        center,
        half,
        radius,
    } = capsule;
    let mut faces = Least::new(simd);
    for (round, planes) in solid.planes.iter().enumerate() {
        let tilt = Vectors::load(simd, planes).dot(Vectors::splat(simd, half));
        faces.add(
            depths_below(planes, Vectors::splat(simd, center)) + tilt.abs(),
            round,
        );
    }
    let on_face = faces.value();
    if on_face + radius < -error {
        return Outcome::Apart;
    }

    // Where the deepest point of the axis lies over that face, no edge can do better.
    let normal = vector_at(solid.planes, faces.index());
    let tilt = dot(normal, half);
    let is_level = tilt.abs() <= 0.5 * error;
    let deepest = if is_level {
        center
    } else {
        center - half * 1.0_f32.copysign(tilt)
    };
    let beside = solid.height_of(simd, deepest + normal * on_face);
    let is_over_face = beside <= 0.25 * error;
    if (-LEAST_DISTANCE * error..0.0).contains(&on_face) || (!is_over_face && beside <= error) {
        return Outcome::Undecided;
    }
    let depth = on_face + radius;
    if is_over_face && (on_face < 0.0 || half == Vec3A::ZERO) {
        return Outcome::of_depth(depth, error, || {
            (normal, Some(deepest + normal * (0.5 * depth - radius)))
        });
    }

    if on_face >= 0.0 {
        let edges = overlaps_on_edges(simd, solid, capsule);
        let on_edge = edges.value();
        if on_face <= on_edge + 0.25 * error {
            let point = is_over_face.then(|| deepest + normal * (0.5 * depth - radius));
            return Outcome::of_depth(depth, error, || (normal, point));
        }
        // If the axis passes outside, this is the distance of two lines. It is that of the shapes where they cross.
        let depth = on_edge + radius;
        if depth < -error {
            return Outcome::Apart;
        }
        if on_edge >= 0.0 {
            let edge = solid.edge(edges.index());
            let normal = across(edge.direction, half);
            let normal = normal * 1.0_f32.copysign(dot(normal, edge.outward));
            let point = between_edges(
                solid.span_of_edge(edges.index()),
                [center, half],
                normal,
                error,
            );
            return Outcome::of_depth(depth, error, || {
                (normal, point.map(|point| point - normal * (0.5 * radius)))
            });
        }
    }

    let edges = distances_of_edges(simd, solid, capsule);
    if edges.value() > (radius + error) * (radius + error) {
        return Outcome::Apart;
    }
    let [on_solid, on_axis] = nearest_points(solid.span_of_edge(edges.index()), [center, half]);
    let distance = on_solid.distance(on_axis);
    if distance <= f64::from(LEAST_DISTANCE * error) {
        return Outcome::Undecided;
    }
    let depth = radius - distance as f32;
    Outcome::of_depth(depth, error, || {
        let normal = ((on_axis - on_solid) / distance).as_vec3a();
        (normal, Some(on_solid.as_vec3a() - normal * (0.5 * depth)))
    })
}

/// By how much the axis overlaps the solid, square to itself and to each edge of the outline as seen along it.
#[inline(always)]
fn overlaps_on_edges<S: Simd>(simd: S, solid: &Solid<'_>, capsule: &Capsule) -> Least<S> {
    let center = Vectors::splat(simd, capsule.center);
    let half = Vectors::splat(simd, capsule.half);
    let least_square = LEAST_SQUARED_SINE * dot(capsule.half, capsule.half);
    let mut least = Least::new(simd);
    for (round, eight) in solid.edges.as_chunks::<LANES>().0.iter().enumerate() {
        let (edges, _) = solid.edges_in_lanes(simd, eight.each_ref());
        let normals = edges
            .direction
            .cross(half - edges.direction * edges.direction.dot(half));
        let squared = normals.dot(normals);
        let (is_on_arc, outward) = edges.have(normals);
        let overlaps = normals.dot(edges.start - center) / squared.sqrt().copysign(outward);
        let counts = is_on_arc & squared.simd_gt(least_square);
        least.add(counts.select(overlaps, f32x8::splat(simd, f32::MAX)), round);
    }
    least
}

/// The square of the distance from the axis to each edge, found as in [`nearest_points`].
#[inline(always)]
fn distances_of_edges<S: Simd>(simd: S, solid: &Solid<'_>, capsule: &Capsule) -> Least<S> {
    let center = Vectors::splat(simd, capsule.center);
    let half = Vectors::splat(simd, capsule.half);
    let inverse = (dot(capsule.half, capsule.half) + f32::MIN_POSITIVE).recip();
    let mut least = Least::new(simd);
    for (round, eight) in solid.edges.as_chunks::<LANES>().0.iter().enumerate() {
        let (edges, lengths) = solid.edges_in_lanes(simd, eight.each_ref());
        let to_center = center - edges.start;
        let center_along = edges.direction.dot(to_center);
        let half_along = edges.direction.dot(half);
        let center_across = to_center - edges.direction * center_along;
        let half_across = half - edges.direction * half_along;

        let share =
            -center_across.dot(half_across) / (half_across.dot(half_across) + f32::MIN_POSITIVE);
        let along = (center_along + share.max(-1.0).min(1.0) * half_along)
            .max(0.0)
            .min(lengths);
        let from_edge = to_center - edges.direction * along;
        let between = from_edge - half * (from_edge.dot(half) * inverse).max(-1.0).min(1.0);
        least.add(between.dot(between), round);
    }
    least
}
