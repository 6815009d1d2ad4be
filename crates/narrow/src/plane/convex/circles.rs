//! A circle and a capsule, by their distance.

use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::plane::rotation_of;

use super::undecided::Undecided;
use crate::tolerance::ROUNDING;
use crate::{Manifold, Relation};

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
