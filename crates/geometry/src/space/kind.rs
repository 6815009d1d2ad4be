//! A shape in space as users see it.

use std::fmt;

use glam::Vec3;
use jostle_boxes::Aabb3;

use super::piece::Piece;
use super::shape::{Shape3, Source, piece_of};

/// What a [`Shape3`] is, for drawing or saving it.
///
/// A shape takes its simplest kind: a sphere of radius zero is a point, a hull of three corners a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind3 {
    /// One point.
    Point(Vec3),
    /// A centre and a radius.
    Sphere(Vec3, f32),
    /// A box along the shape's own axes, which may be flat.
    Aabb(Aabb3),
    /// Two ends.
    Segment([Vec3; 2]),
    /// Two ends and a radius.
    Capsule([Vec3; 2], f32),
    /// Three corners that are not on one line.
    Triangle([Vec3; 3]),
    /// A convex hull, with its [`vertices`](Shape3::vertices) and [`triangles`](Shape3::triangles).
    Hull,
    /// A mesh, with the same.
    Mesh,
    /// Several shapes, its [`members`](Shape3::members).
    Compound,
}

impl Shape3 {
    /// What the shape is.
    pub fn kind(&self) -> ShapeKind3 {
        match piece_of(self).map_err(|composite| &composite.source) {
            Ok(Piece::Sphere(center, 0.0)) => ShapeKind3::Point(center),
            Ok(Piece::Sphere(center, radius)) => ShapeKind3::Sphere(center, radius),
            Ok(Piece::Capsule(ends, 0.0)) => ShapeKind3::Segment(ends),
            Ok(Piece::Capsule(ends, radius)) => ShapeKind3::Capsule(ends, radius),
            Ok(Piece::Box(aabb)) => ShapeKind3::Aabb(aabb),
            Ok(Piece::Triangle(corners)) => ShapeKind3::Triangle(corners),
            Ok(Piece::Hull(_)) => ShapeKind3::Hull,
            Err(Source::Mesh { .. }) => ShapeKind3::Mesh,
            Err(Source::Compound { .. }) => ShapeKind3::Compound,
        }
    }

    /// The vertices of a mesh as they were given, or the corners of a hull. Other kinds have none.
    pub fn vertices(&self) -> &[Vec3] {
        self.surface().0
    }

    /// The triangles of a mesh or a hull, as indices into its [`vertices`](Self::vertices). Those of a hull are
    /// counter-clockwise from outside.
    pub fn triangles(&self) -> &[[u32; 3]] {
        self.surface().1
    }

    /// The members of a compound, of which none is a compound itself. Other kinds have none.
    pub fn members(&self) -> &[Self] {
        match piece_of(self).map_err(|composite| &composite.source) {
            Err(Source::Compound { members, .. }) => members,
            _ => &[],
        }
    }

    fn surface(&self) -> (&[Vec3], &[[u32; 3]]) {
        match piece_of(self).map_err(|composite| &composite.source) {
            Ok(Piece::Hull(hull)) => (&hull.corners, &hull.triangles),
            Err(Source::Mesh {
                vertices,
                triangles,
                ..
            }) => (vertices, triangles),
            _ => (&[], &[]),
        }
    }
}

impl fmt::Debug for Shape3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            ShapeKind3::Hull => f.debug_tuple("Hull").field(&self.vertices()).finish(),
            ShapeKind3::Mesh => f
                .debug_tuple("Mesh")
                .field(&self.vertices())
                .field(&self.triangles())
                .finish(),
            ShapeKind3::Compound => f.debug_tuple("Compound").field(&self.members()).finish(),
            kind => kind.fmt(f),
        }
    }
}
