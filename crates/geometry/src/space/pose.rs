use glam::Vec3;

/// Where a [`Shape3`](crate::Shape3) is. Shapes in space do not turn.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose3 {
    position: Vec3,
}

impl Pose3 {
    /// At the origin.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`.
    #[inline]
    pub const fn at(position: Vec3) -> Self {
        Self { position }
    }

    /// The same pose at another position.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self::at(position)
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.position + point
    }

    /// Where the shape's origin is.
    #[inline]
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// Whether the position is neither NaN nor infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite()
    }
}

impl From<Vec3> for Pose3 {
    #[inline]
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}
