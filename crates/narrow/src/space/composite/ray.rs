//! A ray against one triangle, in the triangle's coordinates.
//!
//! The ray passes each edge on one side or the other. Within the rounding of that test it counts as passing on both,
//! so it cannot slip between triangles that share an edge or a corner.

use glam::{DVec3, Vec3};

use crate::tolerance::ROUNDING;

/// A triangle must look this many times as large as the rounding of the test, for the time to have all bits of `f32`.
const LEAST_AREA: f64 = (1 << 20) as f64;

pub(super) enum Crossing {
    Misses,
    /// At this time, which may be negative, and with these weights of its corners.
    At(f64, [f64; 3]),
    /// The ray starts in its plane or runs along it, or the triangle has no area.
    Unclear,
}

#[inline(always)]
pub(super) fn crossing(origin: DVec3, direction: DVec3, triangle: &[Vec3; 3]) -> Crossing {
    let [a, b, c] = [
        triangle[0].as_dvec3(),
        triangle[1].as_dvec3(),
        triangle[2].as_dvec3(),
    ];
    let (to_a, to_b, to_c) = (a - origin, b - a, c - a);
    // The area that the ray spans with the edge opposite each corner, as seen along the ray.
    let across = direction.cross(to_a);
    let normal = to_b.cross(to_c);
    let whole = normal.dot(direction);
    let of_b = -to_c.dot(across);
    let of_c = to_b.dot(across);
    let of_a = whole - of_b - of_c;

    let size = (to_b.abs() + to_c.abs()).element_sum();
    let distance = to_a.abs().element_sum() + size;
    let error = ROUNDING * size * distance * direction.abs().element_sum();
    let least = |a: f64, b: f64| if a < b { a } else { b };
    if (least(least(of_a, of_b), of_c) < -error) & (least(least(-of_a, -of_b), -of_c) < -error) {
        return Crossing::Misses;
    }
    let height = normal.dot(to_a);
    if whole.abs() <= LEAST_AREA * error || height.abs() <= ROUNDING * size * size * distance {
        return Crossing::Unclear;
    }
    Crossing::At(height / whole, [of_a, of_b, of_c].map(|area| area / whole))
}
