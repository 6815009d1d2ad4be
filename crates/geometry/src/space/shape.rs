use std::fmt;

use glam::{Vec3, Vec4};
use jostle_boxes::Aabb3;

use super::pose::Pose3;
use crate::error::{ShapeError, checked_radius};
use crate::rounding::sum_upward;

/// A point, a sphere or an axis-aligned box in space. The default is the point at the origin.
///
/// Constructors refuse NaN, infinity and negative sizes, so every shape is valid.
#[derive(Clone, Default, PartialEq)]
pub struct Shape3 {
    /// The shape is every point within `radius` of this.
    core: Aabb3,
    radius: f32,
}

/// What a [`Shape3`] is, for drawing or saving it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ShapeKind3 {
    /// One point.
    Point(Vec3),
    /// A centre and a radius.
    Sphere(Vec3, f32),
    /// A box, which may be flat.
    Aabb(Aabb3),
}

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
        Self::rounded(Aabb3::new(center, center), radius)
    }

    /// A box of `size` (not half of it) around the shape's origin.
    pub fn cuboid(size: Vec3) -> Result<Self, ShapeError> {
        Self::aabb(Aabb3::from_center(Vec3::ZERO, size))
    }

    /// A box, which may be flat.
    pub fn aabb(aabb: Aabb3) -> Result<Self, ShapeError> {
        Self::rounded(aabb, 0.0)
    }

    fn rounded(core: Aabb3, radius: f32) -> Result<Self, ShapeError> {
        let radius = checked_radius(radius)?;
        match [core.min(), core.max()].iter().find(|p| !p.is_finite()) {
            Some(&point) => Err(ShapeError::NonFinitePoint3(point)),
            None if !core.is_valid() => Err(ShapeError::NegativeSize3(core)),
            None => Ok(Self { core, radius }),
        }
    }

    /// The same shape, moved by `offset` in its own coordinates, with its corners rounded to `f32`.
    pub fn translated(&self, offset: Vec3) -> Result<Self, ShapeError> {
        let core = Aabb3::new(self.core.min() + offset, self.core.max() + offset);
        Self::rounded(core, self.radius)
    }

    /// What the shape is.
    pub fn kind(&self) -> ShapeKind3 {
        if self.radius > 0.0 {
            ShapeKind3::Sphere(self.core.min(), self.radius)
        } else if self.core.min() == self.core.max() {
            ShapeKind3::Point(self.core.min())
        } else {
            ShapeKind3::Aabb(self.core)
        }
    }

    /// A box around the shape at `pose`, rounded outward and cut off at the limits of `f32`.
    #[inline]
    pub fn bounds(&self, pose: impl Into<Pose3>) -> Aabb3 {
        let pose: Pose3 = pose.into();
        let upper = |corner: Vec3, position: Vec3| {
            let grown = sum_upward(corner.extend(0.0), Vec4::splat(self.radius));
            let placed = sum_upward(grown, position.extend(0.0));
            placed.clamp(Vec4::MIN, Vec4::MAX).truncate()
        };
        // The least corner is rounded down as the greatest corner of the mirrored shape.
        Aabb3::new(
            -upper(-self.core.min(), -pose.position()),
            upper(self.core.max(), pose.position()),
        )
    }
}

impl fmt::Debug for Shape3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

/// A shape in space as a box, and the radius by which that is grown.
#[inline(always)]
pub fn core_of(shape: &Shape3) -> (&Aabb3, f32) {
    (&shape.core, shape.radius)
}
