//! A shape as users see it.

use std::fmt;

use glam::Vec2;
use jostle_boxes::Aabb2;

use super::mask::Mask;
use super::shape::{Form, Shape, Source};

/// What a [`Shape`] is, for drawing or saving it.
///
/// A shape takes its simplest kind: a circle of radius zero is a point, a flat triangle a segment.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind<'a> {
    /// One point.
    Point(Vec2),
    /// A centre and a radius.
    Circle(Vec2, f32),
    /// Two ends.
    Segment([Vec2; 2]),
    /// Two ends and a radius.
    Capsule([Vec2; 2], f32),
    /// A box along the shape's own axes.
    Aabb(Aabb2),
    /// The corners of a convex polygon, in the direction of positive angles, none of them collinear.
    Convex(&'a [Vec2]),
    /// A concave polygon, or one with holes: what lies inside an odd number of these rings.
    Area(&'a [Vec<Vec2>]),
    /// The points of a line.
    Polyline(&'a [Vec2]),
    /// Several shapes, of which none is a compound itself.
    Compound(&'a [Shape]),
    /// Vertices, and the three indices of each triangle.
    Mesh(&'a [Vec2], &'a [[u32; 3]]),
    /// A tile map or a pixel mask.
    #[non_exhaustive]
    Tiles {
        /// Which cells are solid.
        mask: &'a Mask,
        /// Where cell (0, 0) starts.
        origin: Vec2,
        /// The way from a cell's start to its far corner.
        cell_size: Vec2,
    },
}

impl Shape {
    /// What the shape is.
    pub fn kind(&self) -> ShapeKind<'_> {
        match self.0 {
            Form::Circle {
                center,
                radius: 0.0,
            } => ShapeKind::Point(center),
            Form::Circle { center, radius } => ShapeKind::Circle(center, radius),
            Form::Capsule { ends, radius: 0.0 } => ShapeKind::Segment(ends),
            Form::Capsule { ends, radius } => ShapeKind::Capsule(ends, radius),
            Form::Box(aabb) => ShapeKind::Aabb(aabb),
            Form::Polygon(ref polygon) => ShapeKind::Convex(&polygon.corners),
            Form::Composite(ref composite) => match &composite.source {
                Source::Area(rings) => ShapeKind::Area(rings),
                Source::Polyline(points) => ShapeKind::Polyline(points),
                Source::Compound(members) => ShapeKind::Compound(members),
                Source::Mesh(vertices, triangles) => ShapeKind::Mesh(vertices, triangles),
            },
            Form::Tiles(ref tiles) => ShapeKind::Tiles {
                mask: tiles.mask(),
                origin: tiles.origin,
                cell_size: tiles.cell_size,
            },
        }
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}
