//! Normals that stay square to their edges, however thin the triangle.

use glam::{DVec3, Vec3};

use crate::exact::ExactVec3;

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

/// The normal of a counter-clockwise triangle, as long as twice its area. Its direction is right to about 10⁻¹².
#[inline]
pub fn normal_of(corners: [Vec3; 3]) -> DVec3 {
    /// A triangle whose sine has a smaller square than this is a sliver. The rounding of its edges could turn it over.
    const LEAST_SQUARED_SINE: f64 = 1e-7;
    let [a, b, c] = corners.map(|corner| corner.as_dvec3());
    let normal = steady_cross(b - a, c - a);
    if normal.length_squared() >= LEAST_SQUARED_SINE * a.distance_squared(b) * a.distance_squared(c)
    {
        return normal;
    }
    let [u, v] = [corners[1], corners[2]].map(|to| ExactVec3::sum([to, -corners[0]]));
    u.cross(&v).rounded()
}
