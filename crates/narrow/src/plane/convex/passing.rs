//! A quick "no" for most of the shapes whose boxes a ray crosses.

use glam::{DVec2, Vec2};
use jostle_geometry::plane::{Form, Polygon, form_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::prefetch;

/// As a share of the lengths involved. It is eight epsilons of `f32`, in which a small polygon's
/// corners are rounded once. A wider margin only hands more shapes to the full test.
const MARGIN: f64 = 1e-6;

/// Whether all of `shape` lies clearly to one side of the line along which a circle moves.
#[inline]
pub(crate) fn passes_by(
    center: Vec2,
    radius: f32,
    motion: DVec2,
    shape: &Shape,
    pose: &Pose,
) -> bool {
    // `aside` is how far a point of the shape lies to the left of its origin, seen along the motion.
    // All such distances are times the length of the motion, which spares a division.
    let rotation = rotation_of(pose);
    let left = DVec2::new(rotation.dot(motion), rotation.perp_dot(motion)).perp();
    let offset = pose.position().as_dvec2() - center.as_dvec2();
    let aside = |point: Vec2| left.dot(point.as_dvec2());
    let (anchor, [least, most], shape_radius) = match *form_of(shape) {
        Form::Circle { center, radius } => (center, [0.0; 2], radius),
        Form::Capsule {
            ends: [from, to],
            radius,
        } => {
            let other = aside(to) - aside(from);
            (from, [other.min(0.0), other.max(0.0)], radius)
        }
        Form::Polygon(ref polygon) => {
            // The full test reads the rest of the polygon, if it comes to that.
            prefetch(&raw const **polygon, size_of::<Polygon>());
            prefetch(polygon.corners.as_ptr(), 1);
            let Some(small) = polygon.small() else {
                return false;
            };
            let [x, y] = &small.corners;
            // The least is kept negated beside the greatest, so one vector maximum finds both.
            let sides = x
                .iter()
                .zip(y)
                .map(|(&x, &y)| DVec2::splat(aside(Vec2::new(x, y))) * DVec2::new(-1.0, 1.0));
            let extents = sides.fold(DVec2::MIN, DVec2::max);
            let rounding = MARGIN * f64::from(small.extent) * left.abs().element_sum();
            (
                small.anchor,
                [-extents.x - rounding, extents.y + rounding],
                0.0,
            )
        }
        _ => return false,
    };
    let middle = motion.perp_dot(offset) + aside(anchor);
    let speed = motion.length();
    let lengths = offset.abs().element_sum() + anchor.abs().as_dvec2().element_sum();
    let radii = (f64::from(radius) + f64::from(shape_radius)) * speed;
    let clearance = radii + MARGIN * (radii + lengths * speed + most - least);
    (middle + least > clearance) | (middle + most < -clearance)
}
