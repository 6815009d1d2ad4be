use std::fmt;

use glam::{DVec2, Vec2};

/// Where a shape is: turned about its origin, then moved.
///
/// A positive angle turns from the x axis toward the y axis. Where a function takes
/// `impl Into<Pose>`, a `Vec2` or `[x, y]` serves as a pose that is not turned, and
/// `([x, y], angle)` as one that is.
#[derive(Clone, Copy)]
pub struct Pose {
    position: Vec2,
    angle: f32,
    /// The cosine and sine, rounded.
    pub(crate) rotation: Vec2,
    /// The turn that this rounding lost. Without it a corner far from its shape's origin would be
    /// misplaced. The two take less room than a rotation in `f64`, and loops over poses wait for memory.
    lost_turn: f32,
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
        let precise = DVec2::new(cos, sin);
        let rotation = precise.as_vec2();
        Self {
            position,
            angle,
            rotation,
            lost_turn: rotation.as_dvec2().perp_dot(precise) as f32,
        }
    }

    /// At `position`, not turned.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self {
            position,
            angle: 0.0,
            rotation: Vec2::X,
            lost_turn: 0.0,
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
        // `x * 0.0` is zero where `x` is finite, and NaN where it is not. NaN survives a sum, so one
        // comparison tests all three numbers, in a third of the instructions.
        (self.position * 0.0).element_sum() + self.angle * 0.0 == 0.0
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec2) -> Vec2 {
        (self.position.as_dvec2() + self.precise_rotation().rotate(point.as_dvec2())).as_vec2()
    }

    /// The cosine and sine of an angle within 2⁻⁴⁸ of the pose's.
    #[inline(always)]
    pub(crate) fn precise_rotation(&self) -> DVec2 {
        let rounded = self.rotation.as_dvec2();
        // For so small an angle, the cosine is 1 and the sine is the angle.
        let turned = rounded + rounded.perp() * f64::from(self.lost_turn);
        // Normalise without a square root: 1 / √(1 - lack) = 1 + lack / 2 + 3 lack² / 8 + ..., and
        // `lack` is about 2⁻²⁴, so the next term is lost in `f64`.
        let lack = 1.0 - turned.length_squared();
        turned + turned * (lack * (0.5 + 0.375 * lack))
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

/// The cosine and sine of the pose's angle.
#[inline(always)]
pub fn rotation_of(pose: &Pose) -> DVec2 {
    pose.precise_rotation()
}

/// The same in `f32`, which is enough for what lies around the shape's origin.
#[inline(always)]
pub fn rounded_rotation_of(pose: &Pose) -> Vec2 {
    pose.rotation
}

/// A pose without its position, as four numbers.
#[inline(always)]
pub const fn turn_of(pose: &Pose) -> [f32; 4] {
    [pose.angle, pose.rotation.x, pose.rotation.y, pose.lost_turn]
}

/// The pose at the origin that has the [turn](turn_of) of another.
#[inline(always)]
pub const fn turned_by([angle, cos, sin, lost_turn]: [f32; 4]) -> Pose {
    Pose {
        position: Vec2::ZERO,
        angle,
        rotation: Vec2::new(cos, sin),
        lost_turn,
    }
}
