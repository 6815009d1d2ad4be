use std::fmt;

use glam::{DVec2, Vec2};

/// Where a shape is: turned about its origin, then moved.
///
/// A positive angle turns from the x axis toward the y axis.
#[derive(Clone, Copy)]
pub struct Pose {
    /// Cosine and sine. In `f32` they would misplace a corner that lies far from its shape's origin.
    pub(crate) rotation: DVec2,
    position: Vec2,
    angle: f32,
}

impl Pose {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// At `position`, turned by `angle` radians.
    #[inline]
    pub fn new(position: Vec2, angle: f32) -> Self {
        if angle == 0.0 {
            return Self::at(position);
        }
        // The platform's own sine differs from one system to the next.
        let (sin, cos) = libm::sincos(angle.into());
        Self {
            rotation: DVec2::new(cos, sin),
            position,
            angle,
        }
    }

    /// At `position`, not turned.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self {
            rotation: DVec2::X,
            position,
            angle: 0.0,
        }
    }

    /// The same turn at another position. Cheaper than [`new`](Self::new), which takes a sine.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec2) -> Self {
        Self { position, ..self }
    }

    /// Where the shape's origin is.
    #[inline]
    pub const fn position(&self) -> Vec2 {
        self.position
    }

    /// The angle in radians, as it was given.
    #[inline]
    pub const fn angle(&self) -> f32 {
        self.angle
    }

    /// Whether the position and the angle are neither NaN nor infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // Zero times anything else is NaN. This takes a third of the instructions of three tests.
        (self.position * 0.0).element_sum() + self.angle * 0.0 == 0.0
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec2) -> Vec2 {
        (self.position.as_dvec2() + self.rotation.rotate(point.as_dvec2())).as_vec2()
    }
}

impl PartialEq for Pose {
    /// The rotation follows from the angle.
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.position == other.position && self.angle == other.angle
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec2> for Pose {
    #[inline]
    fn from(position: Vec2) -> Self {
        Self::at(position)
    }
}

impl fmt::Debug for Pose {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose")
            .field("position", &self.position)
            .field("angle", &self.angle)
            .finish()
    }
}
