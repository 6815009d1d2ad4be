//! A quick "no" for most of the shapes whose boxes a ray crosses.

use glam::{DVec2, Vec2};
use jostle_geometry::form::{Form, Polygon, form_of, rotation_of};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::prefetch;

/// Far more than any rounding, also that of a small polygon's corners.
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
    // In the shape's coordinates, and times the length of the motion.
    let rotation = rotation_of(pose);
    let left = DVec2::new(rotation.dot(motion), rotation.perp_dot(motion)).perp();
    let way = pose.position().as_dvec2() - center.as_dvec2();
    let aside = |point: Vec2| left.dot(point.as_dvec2());
    let (anchor, [least, most], thickness) = match *form_of(shape) {
        Form::Circle { center, radius } => (center, [0.0; 2], radius),
        Form::Capsule {
            ends: [from, to],
            radius,
        } => {
            let other = aside(to) - aside(from);
            (from, [other.min(0.0), other.max(0.0)], radius)
        }
        Form::Polygon(ref polygon) => {
            prefetch(&raw const **polygon, size_of::<Polygon>());
            prefetch(polygon.corners.as_ptr(), 1);
            let Some(small) = &polygon.small else {
                return false;
            };
            let [x, y] = &small.corners;
            let sides = x
                .iter()
                .zip(y)
                .map(|(&x, &y)| DVec2::splat(aside(Vec2::new(x, y))) * DVec2::new(-1.0, 1.0));
            let reach = sides.fold(DVec2::MIN, DVec2::max);
            let rounding = MARGIN * f64::from(small.reach) * left.abs().element_sum();
            (small.anchor, [-reach.x - rounding, reach.y + rounding], 0.0)
        }
        _ => return false,
    };
    let middle = motion.perp_dot(way) + aside(anchor);
    let speed = motion.length();
    let lengths = way.abs().element_sum() + anchor.abs().as_dvec2().element_sum();
    let reach = (f64::from(radius) + f64::from(thickness)) * speed;
    let reach = reach + MARGIN * (reach + lengths * speed + most - least);
    (middle + least > reach) | (middle + most < -reach)
}
