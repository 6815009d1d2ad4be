//! The constructors of convex shapes.

use std::sync::Arc;

use glam::Vec3;
use jostle_boxes::Aabb3;

use super::hull::{Hull, convex_hull};
use super::piece::Piece;
use super::polytope::Polytope;
use super::shape::{Shape3, Shared};
use crate::error::{ShapeError, check_points3, checked_radius};

impl Shape3 {
    /// A single point.
    pub fn point(point: Vec3) -> Result<Self, ShapeError> {
        Self::sphere_at(point, 0.0)
    }

    /// A ball around the shape's origin.
    pub fn sphere(radius: f32) -> Result<Self, ShapeError> {
        Self::sphere_at(Vec3::ZERO, radius)
    }

    /// A ball around `center`.
    pub fn sphere_at(center: Vec3, radius: f32) -> Result<Self, ShapeError> {
        let radius = checked_radius(radius)?;
        check_points3(&[center])?;
        Ok(Self::of_piece(Piece::Sphere(center, radius)))
    }

    /// The line from `a` to `b`.
    pub fn segment(a: Vec3, b: Vec3) -> Result<Self, ShapeError> {
        Self::capsule(a, b, 0.0)
    }

    /// Every point within `radius` of the line from `a` to `b`.
    pub fn capsule(a: Vec3, b: Vec3, radius: f32) -> Result<Self, ShapeError> {
        if a == b {
            return Self::sphere_at(a, radius);
        }
        let radius = checked_radius(radius)?;
        check_points3(&[a, b])?;
        Ok(Self::of_piece(Piece::Capsule([a, b], radius)))
    }

    /// A box of `size` (not half of it) around the shape's origin.
    pub fn cuboid(size: Vec3) -> Result<Self, ShapeError> {
        Self::aabb(Aabb3::from_center(Vec3::ZERO, size))
    }

    /// A box along the shape's own axes, which may be flat. It turns with its pose, like any shape.
    pub fn aabb(aabb: Aabb3) -> Result<Self, ShapeError> {
        let min = aabb.min();
        let max = aabb.max();
        check_points3(&[min, max])?;
        if !aabb.is_valid() {
            Err(ShapeError::NegativeSize3(aabb))
        } else if min == max {
            Self::point(min)
        } else {
            Ok(Self::of_piece(Piece::Box(aabb)))
        }
    }

    /// A triangle. It has two sides and no inside, and may be a mere line.
    pub fn triangle(a: Vec3, b: Vec3, c: Vec3) -> Result<Self, ShapeError> {
        Self::convex_hull(&[a, b, c])
    }

    /// The smallest convex shape around one or more points in any order. They may repeat, or lie in one plane.
    ///
    /// ```
    /// # use glam::Vec3;
    /// # use jostle_geometry::Shape3;
    /// let rim = (0..24).map(|step| (step as f32 * std::f32::consts::TAU / 24.0).sin_cos());
    /// let corners: Vec<Vec3> = rim.flat_map(|(x, z)| [Vec3::new(x, 0.0, z), Vec3::new(x, 2.0, z)]).collect();
    /// let cylinder = Shape3::convex_hull(&corners)?;
    /// assert_eq!(cylinder.vertices().len(), 48);
    /// # Ok::<(), jostle_geometry::ShapeError>(())
    /// ```
    #[doc(alias = "cylinder", alias = "cone", alias = "polyhedron")]
    pub fn convex_hull(points: &[Vec3]) -> Result<Self, ShapeError> {
        check_points3(points)?;
        if points.is_empty() {
            return Err(ShapeError::Empty);
        }
        let polytope = match convex_hull(points) {
            Hull::Segment([a, b]) => return Self::segment(a, b),
            Hull::Flat(ring) => match ring[..] {
                [a, b, c] => return Ok(Self::of_piece(Piece::Triangle([a, b, c]))),
                _ => Polytope::flat(ring),
            },
            Hull::Solid(corners, shell) => Polytope::solid(corners, &shell),
        };
        Ok(Self::of_shared(Shared::Hull(Arc::new(polytope))))
    }
}
