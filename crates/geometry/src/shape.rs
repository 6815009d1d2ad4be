use std::fmt;
use std::sync::Arc;

use glam::Vec2;

use crate::composite::Source;
use crate::form::{Form, Polygon};
use crate::outline::convex_hull;
use crate::{Aabb2, Mask, ShapeError};

/// A closed set of points in its own coordinates, which a [`Pose`](crate::Pose) places in the world.
///
/// Constructors refuse NaN, infinity and negative sizes, so every shape is valid. A clone is
/// cheap: it shares the corners or cells.
#[derive(Clone, PartialEq)]
pub struct Shape(pub(crate) Form);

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
    /// A single point.
    pub fn point(point: Vec2) -> Result<Self, ShapeError> {
        Self::circle_at(point, 0.0)
    }

    /// A disc around the shape's origin.
    pub fn circle(radius: f32) -> Result<Self, ShapeError> {
        Self::circle_at(Vec2::ZERO, radius)
    }

    /// A disc around `center`.
    pub fn circle_at(center: Vec2, radius: f32) -> Result<Self, ShapeError> {
        check_points(&[center])?;
        Ok(Self(Form::Circle {
            center,
            radius: checked_radius(radius)?,
        }))
    }

    /// The line from `a` to `b`.
    pub fn segment(a: Vec2, b: Vec2) -> Result<Self, ShapeError> {
        Self::capsule(a, b, 0.0)
    }

    /// Every point within `radius` of the line from `a` to `b`.
    pub fn capsule(a: Vec2, b: Vec2, radius: f32) -> Result<Self, ShapeError> {
        if a == b {
            return Self::circle_at(a, radius);
        }
        check_points(&[a, b])?;
        Ok(Self(Form::Capsule {
            ends: [a, b],
            radius: checked_radius(radius)?,
        }))
    }

    /// A box of `size` (not half of it) around the shape's origin.
    pub fn rectangle(size: Vec2) -> Result<Self, ShapeError> {
        Self::aabb(Aabb2::from_center(Vec2::ZERO, size))
    }

    /// A box along the shape's own axes. It turns with its pose, like any shape.
    ///
    /// [`Aabb2`] makes one from two corners, from a top left and a size, or from a centre and a size.
    pub fn aabb(aabb: Aabb2) -> Result<Self, ShapeError> {
        let min = aabb.min();
        let max = aabb.max();
        check_points(&[min, max])?;
        if !aabb.is_valid() {
            Err(ShapeError::NegativeSize(aabb))
        } else if min.cmpeq(max).any() {
            Self::segment(min, max)
        } else {
            Ok(Self(Form::Box(aabb)))
        }
    }

    /// A triangle of either winding. It may be flat.
    pub fn triangle(a: Vec2, b: Vec2, c: Vec2) -> Result<Self, ShapeError> {
        Self::convex_hull(&[a, b, c])
    }

    /// The smallest convex shape around one or more points in any order.
    pub fn convex_hull(points: &[Vec2]) -> Result<Self, ShapeError> {
        check_points(points)?;
        let hull = convex_hull(points);
        match hull[..] {
            [] => Err(ShapeError::Empty),
            [point] => Self::point(point),
            [a, b] => Self::segment(a, b),
            _ => Ok(Self(Form::Polygon(Arc::new(Polygon::new(hull))))),
        }
    }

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

/// The point at the origin.
impl Default for Shape {
    #[inline]
    fn default() -> Self {
        Self(Form::Circle {
            center: Vec2::ZERO,
            radius: 0.0,
        })
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

pub(crate) fn check_points(points: &[Vec2]) -> Result<(), ShapeError> {
    match points.iter().position(|point| !point.is_finite()) {
        Some(index) => Err(ShapeError::NonFinitePoint {
            index,
            point: points[index],
        }),
        None => Ok(()),
    }
}

pub(crate) fn checked_radius(radius: f32) -> Result<f32, ShapeError> {
    if radius.is_finite() && radius >= 0.0 {
        Ok(radius.abs())
    } else {
        Err(ShapeError::InvalidRadius(radius))
    }
}
