//! A circle and another, or a capsule, by their squared distance.

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::form::rotation_of;

use super::{ROUNDING, Undecided};
use crate::results::{narrowed, rounded_depth};
use crate::{Manifold, Relation};

#[inline(always)]
pub(crate) fn contact(
    center_a: Vec2,
    radius_a: f32,
    center_b: Vec2,
    radius_b: f32,
) -> Result<Option<Manifold>, Undecided> {
    let between = center_b.as_dvec2() - center_a.as_dvec2();
    let (squared, reach) = (
        between.length_squared(),
        f64::from(radius_a) + f64::from(radius_b),
    );
    if squared > reach * reach * (1.0 + ROUNDING) {
        return Ok(None);
    }
    if squared >= reach * reach * (1.0 - ROUNDING) || squared == 0.0 {
        return Err(Undecided);
    }
    let distance = squared.sqrt();
    let normal = between / distance;
    let middle = (center_a.as_dvec2() + center_b.as_dvec2()) * 0.5
        + normal * (0.5 * (f64::from(radius_a) - f64::from(radius_b)));
    Ok(Some(Manifold {
        normal: normal.as_vec2(),
        depth: rounded_depth(Relation::Overlapping, reach - distance),
        points: [narrowed(middle); 2],
        two_points: false,
        relation: Relation::Overlapping,
    }))
}

/// The capsule comes first.
#[inline(always)]
pub(crate) fn with_capsule(
    ends: [Vec2; 2],
    thickness: f32,
    pose: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Option<Manifold>, Undecided> {
    let (rotation, start) = (rotation_of(pose), ends[0].as_dvec2());
    let axis = rotation.rotate(ends[1].as_dvec2() - start);
    let from_start = center.as_dvec2() - pose.position().as_dvec2() - rotation.rotate(start);
    let (length, reach) = (axis.length(), f64::from(thickness) + f64::from(radius));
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
        return Ok(None);
    }
    // The second test leaves the normal the precision of `f32`.
    if distance >= reach - tolerance || distance * f64::from(f32::EPSILON) <= tolerance {
        return Err(Undecided);
    }
    let (normal, depth) = (tangent.rotate(between / distance), reach - distance);
    let middle = center.as_dvec2() - normal * (f64::from(radius) - depth * 0.5);
    Ok(Some(Manifold::rounded(
        Relation::Overlapping,
        normal,
        depth,
        [middle; 2],
    )))
}
