//! A circle and another, or a capsule, by their squared distance.

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::plane::rotation_of;

use super::undecided::Undecided;
use crate::tolerance::ROUNDING;
use crate::{Manifold, Relation};

/// Bounds the rounding error of a squared length in `f32`, as a share of it: four roundings of half
/// an epsilon, with enough to spare that the depth, made by a square root, has the right sign.
const SQUARE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares below this may have lost precision by underflow. It is about the least normal `f32`
/// over epsilon.
const LEAST_SQUARE: f32 = 1e-30;

/// A negative depth says that they are apart, which spares a branch that is hard to predict.
#[inline(always)]
pub(crate) fn contact(
    center_a: Vec2,
    radius_a: f32,
    center_b: Vec2,
    radius_b: f32,
) -> Result<Manifold, Undecided> {
    let between = center_b - center_a;
    let radii = radius_a + radius_b;
    let squared = between.length_squared();
    let margin = radii * radii - squared;
    // After an overflow, or with a centre that is not finite, the right side is infinite or NaN, and
    // the test fails.
    let is_clear = margin.abs() > SQUARE_ROUNDING * (radii * radii + squared);
    if !(is_clear && squared > LEAST_SQUARE) {
        return Err(Undecided);
    }
    let distance = squared.sqrt();
    let normal = between / distance;
    let middle = (center_a * 0.5 + center_b * 0.5) + normal * (0.5 * (radius_a - radius_b));
    Ok(Manifold {
        points: [middle; 2],
        normal,
        depth: radii - distance,
    })
}

/// The capsule comes first.
#[inline(always)]
pub(crate) fn with_capsule(
    ends: [Vec2; 2],
    capsule_radius: f32,
    pose: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Manifold, Undecided> {
    let rotation = rotation_of(pose);
    let start = ends[0].as_dvec2();
    let axis = rotation.rotate(ends[1].as_dvec2() - start);
    let from_start = center.as_dvec2() - pose.position().as_dvec2() - rotation.rotate(start);
    let length = axis.length();
    let radii = f64::from(capsule_radius) + f64::from(radius);
    let tangent = axis / length;
    let along = tangent.dot(from_start);
    let between = DVec2::new(
        along - along.clamp(0.0, length),
        tangent.perp_dot(from_start),
    );
    let distance = between.length();

    let tolerance =
        ROUNDING * (start.abs().element_sum() + from_start.abs().element_sum() + length + radii);
    if distance > radii + tolerance {
        return Ok(Manifold::default());
    }
    // Too near touching, or so near the axis that the normal would be less precise than `f32`.
    if distance >= radii - tolerance || distance * f64::from(f32::EPSILON) <= tolerance {
        return Err(Undecided);
    }
    let normal = tangent.rotate(between / distance);
    let depth = radii - distance;
    let middle = center.as_dvec2() - normal * (f64::from(radius) - depth * 0.5);
    Ok(Manifold::rounded(
        Relation::Overlapping,
        normal,
        depth,
        [middle; 2],
    ))
}
