//! Shapes in space as SVG elements, seen from one side.

use jostle::{Aabb3, Pose, Pose3, Shape, Shape3, ShapeKind3, Vec3};
use jostle_geometry::space::for_each_wire;

use crate::contour::contour;
use crate::markup::{Markup, PathData};
use crate::shapes::{DOT, draw_shape};
use crate::sides::Side;
use crate::viewport::Viewport;

/// With less room for each triangle, in square pixels, their edges would be a blot.
const LEAST_ROOM: f64 = 12.0;
/// Filling takes more than linear time, and so many lines cover their area anyway.
const MOST_FILLED_EDGES: usize = 30_000;

/// The engine's box around a turned mesh is quick to find, and loose.
pub(crate) fn tight_bounds(shape: &Shape3, pose: Pose3) -> Aabb3 {
    let of_members = shape
        .members()
        .iter()
        .map(|member| tight_bounds(member, pose));
    let corners = shape.triangles().as_flattened().iter();
    let corners = corners.map(|&index| pose.transform_point(shape.vertices()[index as usize]));
    let boxes = of_members.chain(corners.map(|corner| Aabb3::new(corner, corner)));
    boxes
        .reduce(|a, b| a.union(&b))
        .unwrap_or_else(|| shape.bounds(pose))
}

pub(crate) fn draw_solid(
    markup: &mut Markup,
    side: &Side,
    view: &Viewport,
    shape: &Shape3,
    pose: Pose3,
) {
    let flat = |point: Vec3| side.flat(pose.transform_point(point));
    let bounds = side.flat_box(tight_bounds(shape, pose));
    let size = (view.pixel(bounds.max()) - view.pixel(bounds.min())).abs();
    let has_room = size.element_product() > LEAST_ROOM * shape.triangles().len() as f64;
    let shadow = match shape.kind() {
        _ if size.length() < 2.0 * DOT => Shape::point(bounds.center()),
        ShapeKind3::Sphere(center, radius) => Shape::circle_at(flat(center), radius),
        ShapeKind3::Capsule([a, b], radius) => Shape::capsule(flat(a), flat(b), radius),
        ShapeKind3::Compound => {
            let members = shape.members().iter();
            return members.for_each(|member| draw_solid(markup, side, view, member, pose));
        }
        ShapeKind3::Mesh => {
            if has_room {
                draw_edges(markup, side, view, shape, pose);
            }
            return draw_mesh(markup, side, view, shape, pose);
        }
        _ => {
            if has_room {
                draw_edges(markup, side, view, shape, pose);
            }
            let mut corners = Vec::new();
            for_each_wire(shape, &mut |ends| corners.extend(ends.map(flat)));
            Shape::convex_hull(&corners)
        }
    };
    // It fails only past the range of `f32`, where there is nothing to see.
    if let Ok(shadow) = shadow {
        draw_shape(markup, view, &shadow, Pose::IDENTITY);
    }
}

fn draw_edges(markup: &mut Markup, side: &Side, view: &Viewport, shape: &Shape3, pose: Pose3) {
    let pixel = |point: Vec3| view.pixel(side.flat(pose.transform_point(point)));
    let mut edges = PathData::default();
    for_each_wire(shape, &mut |ends| edges.line(ends.map(pixel)));
    markup.path(
        &edges,
        r#"class="edges" fill="none" stroke-width="0.5" stroke-opacity="0.5""#,
    );
}

fn draw_mesh(markup: &mut Markup, side: &Side, view: &Viewport, mesh: &Shape3, pose: Pose3) {
    let vertices: Vec<Vec3> = mesh
        .vertices()
        .iter()
        .map(|&vertex| pose.transform_point(vertex))
        .collect();
    let rings = contour(&vertices, mesh.triangles(), side.axes);
    let pixel = |&index: &u32| view.pixel(side.flat(vertices[index as usize]));
    let mut path = PathData::default();
    rings
        .iter()
        .for_each(|ring| path.ring(ring.iter().map(pixel)));
    let style = if rings.iter().map(Vec::len).sum::<usize>() <= MOST_FILLED_EDGES {
        r#"class="mesh" fill-rule="nonzero""#
    } else {
        r#"class="mesh" fill="none" stroke-width="0.3" stroke-opacity="0.4" stroke-dasharray="none""#
    };
    markup.path(&path, style);
}
