//! Normals that stay square to their edges, however thin the triangle.

use glam::{DVec3, Vec3};

/// `a × b`, square to both to within rounding. The plain product loses that where they are nearly parallel.
#[inline]
pub fn steady_cross(a: DVec3, b: DVec3) -> DVec3 {
    let plain = a.cross(b);
    let squared = a.length_squared();
    if 64.0 * plain.length_squared() >= squared * b.length_squared() || plain == DVec3::ZERO {
        return plain;
    }
    a.cross(b - a * (a.dot(b) / squared))
}

/// The normal of a counter-clockwise triangle, as long as twice its area.
pub fn normal_of(corners: [Vec3; 3]) -> DVec3 {
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    steady_cross(b - a, c - a)
}
