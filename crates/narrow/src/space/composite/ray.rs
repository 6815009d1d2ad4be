//! A ray against one piece, in the piece's coordinates. What is not plain is left to the general method.
//!
//! The ray passes each edge of a triangle on one side or the other. Within the rounding of that test it counts as passing on both,
//! so it cannot slip between triangles that share an edge or a corner.

use std::hint::select_unpredictable;

use glam::{DVec3, Vec3};

use jostle_geometry::space::Piece;

use crate::tolerance::ROUNDING;

/// A triangle must look this many times as large as the rounding of the test, for the time to have all bits of `f32`.
const LEAST_AREA: f64 = (1 << 20) as f64;

/// A ray that comes within this share of all lengths of an edge, or meets a surface at so small an angle, is unclear.
const NEAR: f64 = 1e-7;

pub(super) enum Crossing {
    Misses,
    /// It crosses a triangle at this time, which may be negative, and with these weights of its corners.
    At(f64, [f64; 3]),
    /// It enters a solid at this time, by a surface with this unit normal.
    Enters(f64, DVec3),
    /// The ray starts on the piece or in it, grazes it, or meets an edge of a solid.
    Unclear,
}

#[inline(always)]
pub(super) fn crossing(origin: DVec3, direction: DVec3, piece: &Piece<'_>) -> Crossing {
    match piece {
        Piece::Triangle(corners) => of_triangle(origin, direction, corners),
        _ => of_solid(origin, direction, piece),
    }
}

#[inline(never)]
fn of_solid(origin: DVec3, direction: DVec3, piece: &Piece<'_>) -> Crossing {
    let anchor = piece.corner(0).as_dvec3();
    let bounds = piece.core_bounds();
    let size = bounds.max().as_dvec3() - bounds.min().as_dvec3();
    let near = NEAR * ((origin - anchor).abs() + size).element_sum()
        + ROUNDING * anchor.abs().element_sum();
    let origin = origin - anchor;
    let radius = f64::from(piece.radius());
    match piece {
        Piece::Box(_) => {
            let sides = |axis: usize| [(DVec3::AXES[axis], size[axis]), (-DVec3::AXES[axis], 0.0)];
            of_planes(origin, direction, [0, 1, 2].map(sides).as_flattened(), near)
        }
        Piece::Hull(hull) if hull.thickness() > 0.0 => {
            of_planes(origin, direction, hull.planes(), near)
        }
        Piece::Sphere(..) => of_ball(origin, direction, radius, near + NEAR * radius),
        Piece::Capsule([_, end], _) => of_capsule(
            origin,
            direction,
            end.as_dvec3() - anchor,
            radius,
            near + NEAR * radius,
        ),
        _ => Crossing::Unclear,
    }
}

/// The ray is in a convex solid from its last entry behind a plane to its first exit.
#[inline(always)]
fn of_planes(origin: DVec3, direction: DVec3, planes: &[(DVec3, f64)], near: f64) -> Crossing {
    // The stretch in which it is near or behind all of them.
    let [mut from, mut to] = [0.0, f64::INFINITY];
    let mut entry = (0.0, DVec3::ZERO);
    for &(normal, offset) in planes {
        let height = normal.dot(origin) - offset;
        let closing = -normal.dot(direction);
        let inverse = closing.recip();
        let [at, near_at] = [height * inverse, (height - near) * inverse];
        if closing == 0.0 && height > near {
            return Crossing::Misses;
        }
        from = select_unpredictable((closing > 0.0) & (near_at > from), near_at, from);
        to = select_unpredictable((closing < 0.0) & (near_at < to), near_at, to);
        entry = select_unpredictable((closing > 0.0) & (at > entry.0), (at, normal), entry);
    }
    if from > to {
        return Crossing::Misses;
    }
    let (t, face) = entry;
    let point = origin + direction * t;
    let is_clear =
        |&(normal, offset): &(DVec3, f64)| normal.dot(point) - offset < -near || normal == face;
    if from > 0.0 && planes.iter().all(is_clear) {
        Crossing::Enters(t, face)
    } else {
        Crossing::Unclear
    }
}

/// One around the origin of the coordinates.
#[inline(always)]
fn of_ball(origin: DVec3, direction: DVec3, radius: f64, near: f64) -> Crossing {
    let squared = direction.length_squared();
    if origin.length() <= radius + near {
        return Crossing::Unclear;
    }
    let closest = -origin.dot(direction) / squared;
    let miss = (origin + direction * closest).length();
    if squared == 0.0 || closest <= 0.0 || miss > radius + near {
        return Crossing::Misses;
    }
    if miss >= radius - near {
        return Crossing::Unclear;
    }
    let t = closest - ((radius - miss) * (radius + miss) / squared).sqrt();
    Crossing::Enters(t, (origin + direction * t).normalize())
}

/// Seen along its axis it is a disc. A ray that enters that beyond an end can only meet the ball there.
#[inline(always)]
fn of_capsule(origin: DVec3, direction: DVec3, axis: DVec3, radius: f64, near: f64) -> Crossing {
    let inverse = axis.length_squared().recip();
    let share_of = |vector: DVec3| vector.dot(axis) * inverse;
    let across = |vector: DVec3| vector - axis * share_of(vector);
    if across(direction).length_squared() <= NEAR * direction.length_squared() {
        return Crossing::Unclear;
    }
    match of_ball(across(origin), across(direction), radius, near) {
        Crossing::Enters(t, normal) => match share_of(origin + direction * t) {
            0.0..=1.0 => Crossing::Enters(t, normal),
            share => of_ball(
                origin - axis * share.clamp(0.0, 1.0),
                direction,
                radius,
                near,
            ),
        },
        other => other,
    }
}

#[inline(always)]
fn of_triangle(origin: DVec3, direction: DVec3, triangle: &[Vec3; 3]) -> Crossing {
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
