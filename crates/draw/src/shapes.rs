//! Flat shapes as SVG elements, in the colours of the group around them.

use jostle::{Pose, Shape, ShapeKind, Vec2};
use jostle_geometry::plane::{Border, trace};

use crate::markup::{Markup, PathData};
use crate::viewport::Viewport;

/// The radius, in pixels, of a point and of any body that would be smaller.
pub(crate) const DOT: f64 = 1.5;

pub(crate) fn draw_shape(markup: &mut Markup, view: &Viewport, shape: &Shape, pose: Pose) {
    let pixel = |point: &Vec2| view.pixel(pose.transform_point(*point));
    let bounds = shape.bounds(pose);
    if view.pixel(bounds.min()).distance(view.pixel(bounds.max())) < 2.0 * DOT {
        return markup.circle(
            view.pixel(bounds.center()),
            DOT,
            r#"fill-opacity="1" stroke="none""#,
        );
    }
    if let ShapeKind::Circle(center, radius) = shape.kind() {
        return markup.circle(pixel(&center), f64::from(radius) * view.scale, "");
    }
    for border in trace(shape) {
        match border {
            Border::Line(points) if points.len() == 1 => {
                markup.circle(pixel(&points[0]), DOT, r#"fill-opacity="1""#)
            }
            Border::Line(points) => {
                markup.line(points.iter().map(pixel), r#"fill="none" stroke-width="2""#)
            }
            Border::Rings(rings) => {
                let mut path = PathData::default();
                rings
                    .iter()
                    .for_each(|ring| path.ring(ring.iter().map(pixel)));
                markup.path(&path, "");
            }
        }
    }
}
