//! A circle and another, or a capsule, by their squared distance.

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::form::rotation_of;

use super::{ROUNDING, Undecided};
use crate::{Manifold, Relation};

/// Bounds the rounding error of a squared length in `f32`, as a share of it.
const SQUARE_ROUNDING: f32 = 8.0 * f32::EPSILON;
/// Squares below this may have lost precision by underflow.
const LEAST_SQUARE: f32 = 1e-30;

#[inline(always)]
pub(crate) fn contact(
    center_a: Vec2,
    radius_a: f32,
    center_b: Vec2,
    radius_b: f32,
) -> Result<Manifold, Undecided> {
    let between = center_b - center_a;
    let reach = radius_a + radius_b;
    let squared = between.length_squared();
    let room = reach * reach - squared;
    // An overflow leaves infinity or NaN on the right, as does a centre that is not finite.
    let is_clear = room.abs() > SQUARE_ROUNDING * (reach * reach + squared);
    if !(is_clear && squared > LEAST_SQUARE) {
        return Err(Undecided);
    }
    let distance = squared.sqrt();
    let normal = between / distance;
    let middle = (center_a * 0.5 + center_b * 0.5) + normal * (0.5 * (radius_a - radius_b));
    Ok(Manifold {
        points: [middle; 2],
        normal,
        depth: reach - distance,
    })
}

/// The capsule comes first.
#[inline(always)]
pub(crate) fn with_capsule(
    ends: [Vec2; 2],
    thickness: f32,
    pose: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Manifold, Undecided> {
    let rotation = rotation_of(pose);
    let start = ends[0].as_dvec2();
    let axis = rotation.rotate(ends[1].as_dvec2() - start);
    let from_start = center.as_dvec2() - pose.position().as_dvec2() - rotation.rotate(start);
    let length = axis.length();
    let reach = f64::from(thickness) + f64::from(radius);
    let tangent = axis / length;
    let along = tangent.dot(from_start);
    let between = DVec2::new(
        along - along.clamp(0.0, length),
        tangent.perp_dot(from_start),
    );
    let distance = between.length();

    let tolerance =
        ROUNDING * (start.abs().element_sum() + from_start.abs().element_sum() + length + reach);
    if distance > reach + tolerance {
        return Ok(Manifold::default());
    }
    // The second test leaves the normal the precision of `f32`.
    if distance >= reach - tolerance || distance * f64::from(f32::EPSILON) <= tolerance {
        return Err(Undecided);
    }
    let normal = tangent.rotate(between / distance);
    let depth = reach - distance;
    let middle = center.as_dvec2() - normal * (f64::from(radius) - depth * 0.5);
    Ok(Manifold::rounded(
        Relation::Overlapping,
        normal,
        depth,
        [middle; 2],
    ))
}
