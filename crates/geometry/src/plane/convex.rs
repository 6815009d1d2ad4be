//! The constructors of convex shapes.

use std::sync::Arc;

use glam::Vec2;
use jostle_boxes::Aabb2;

use super::outline::convex_hull;
use super::polygon::Polygon;
use super::shape::{Form, Shape};
use crate::error::{ShapeError, check_points, checked_radius};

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
}
