//! Two boxes by the separating axis test, three axes to a vector, and a box with a sphere.

use fearless_simd::prelude::*;
use glam::{Vec3A, Vec3Swizzles};

use super::outcome::{Outcome, Placement, cross, dot};
use super::points::{CLEARLY, among_corners, between_edges};
use super::solid::BoxLists;

/// Edges whose sine has a smaller square than this are parallel. A face's normal is then as good as their product.
pub(super) const LEAST_SQUARED_SINE: f32 = 1e-14;

#[inline(always)]
pub(super) fn two_boxes<S: Simd>(
    simd: S,
    [half_a, half_b]: [Vec3A; 2],
    of_b: &Placement,
) -> Outcome {
    let &Placement {
        rotation,
        offset,
        error,
    } = of_b;
    let inverse = rotation.transpose();
    let on_faces_a = half_a + rotation.abs() * half_b - offset.abs();
    let on_faces_b = half_b + inverse.abs() * half_a - (inverse * offset).abs();
    let on_faces = on_faces_a.min(on_faces_b).min_element();
    if on_faces < -error {
        return Outcome::Apart;
    }

    // Each vector has the products of one axis of `a` with all three of `b`.
    let rows = [inverse.x_axis, inverse.y_axis, inverse.z_axis];
    let mut on_edges = [Vec3A::ZERO; 3];
    for (axis, overlaps) in on_edges.iter_mut().enumerate() {
        let [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
        let [along_u, along_v] = [-rows[v], rows[u]];
        // The usual short forms of these terms assume a perfect rotation, and fail for nearly parallel edges.
        let of_a = along_u.abs() * half_a[u] + along_v.abs() * half_a[v];
        let of_b = (along_u * rows[u].yzx() + along_v * rows[v].yzx()).abs() * half_b.yzx()
            + (along_u * rows[u].zxy() + along_v * rows[v].zxy()).abs() * half_b.zxy();
        let apart = (along_u * offset[u] + along_v * offset[v]).abs();
        let squared = along_u * along_u + along_v * along_v;
        let is_axis = squared.cmpgt(Vec3A::splat(LEAST_SQUARED_SINE));
        *overlaps = Vec3A::select(is_axis, (of_a + of_b - apart) / squared.sqrt(), Vec3A::MAX);
    }
    let on_edge = on_edges[0].min(on_edges[1]).min(on_edges[2]).min_element();
    let is_on_face = on_faces <= on_edge + 0.25 * error;
    let depth = if is_on_face { on_faces } else { on_edge };

    Outcome::of_depth(
        depth,
        error,
        #[inline(always)]
        || {
            let lanes_of = |overlaps: Vec3A| overlaps.cmpeq(Vec3A::splat(depth)).bitmask();
            let toward_b = |normal: Vec3A| normal * 1.0_f32.copysign(dot(normal, offset));
            let (normal, point) = if is_on_face {
                let face =
                    (lanes_of(on_faces_a) | lanes_of(on_faces_b) << 3).trailing_zeros() as usize;
                if face < 3 {
                    let normal = toward_b(Vec3A::AXES[face]);
                    let corner = sole_corner(half_b, -(inverse * normal), error);
                    (
                        normal,
                        corner.map(|corner| of_b.place(corner) + normal * (0.5 * depth)),
                    )
                } else {
                    let normal = toward_b(rotation.col(face % 3));
                    (
                        normal,
                        sole_corner(half_a, normal, error)
                            .map(|corner| corner - normal * (0.5 * depth)),
                    )
                }
            } else {
                let pair = (lanes_of(on_edges[0])
                    | lanes_of(on_edges[1]) << 3
                    | lanes_of(on_edges[2]) << 6)
                    .trailing_zeros() as usize;
                let [axis_a, axis_b] = [Vec3A::AXES[pair / 3], Vec3A::AXES[pair % 3]];
                let product = cross(axis_a, rotation * axis_b);
                let normal = toward_b(product / dot(product, product).sqrt());
                let edge_a = [
                    half_a.copysign(normal) * (Vec3A::ONE - axis_a),
                    half_a * axis_a,
                ];
                let middle_b = half_b.copysign(-(inverse * normal)) * (Vec3A::ONE - axis_b);
                let edge_b = [of_b.place(middle_b), rotation * (half_b * axis_b)];
                (normal, between_edges(edge_a, edge_b, normal, error))
            };
            if point.is_some() {
                return (normal, point);
            }
            let lists = [BoxLists::new(half_a), BoxLists::new(half_b)];
            (
                normal,
                among_corners(
                    simd,
                    [&lists[0].solid(), &lists[1].solid()],
                    of_b,
                    normal,
                    depth,
                ),
            )
        },
    )
}

/// The corner of a box that lies furthest along a unit vector, if it clearly does.
#[inline(always)]
fn sole_corner(half: Vec3A, direction: Vec3A, error: f32) -> Option<Vec3A> {
    let is_clear = (half * direction.abs())
        .cmpgt(Vec3A::splat(0.5 * CLEARLY * error))
        .all();
    is_clear.then(|| half.copysign(direction))
}

#[inline(always)]
pub(super) fn box_and_sphere(half: Vec3A, center: Vec3A, radius: f32, error: f32) -> Outcome {
    let outside = center - center.clamp(-half, half);
    let distance = dot(outside, outside).sqrt();
    let (normal, depth) = if distance > error {
        (outside / distance, radius - distance)
    } else {
        let inside = half - center.abs();
        let axis = Vec3A::AXES[inside.min_position()];
        (
            axis * Vec3A::ONE.copysign(center),
            radius + inside.min_element(),
        )
    };
    Outcome::of_depth(depth, error, || {
        (normal, Some(center + normal * (0.5 * depth - radius)))
    })
}
