use std::fmt;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3};

/// A quaternion whose squared length is this near to 1 is kept as it was given.
const NEARLY_UNIT: f32 = 1e-5;

/// Where a [`Shape3`](crate::Shape3) is: turned about its origin, then moved.
///
/// Where a function takes `impl Into<Pose3>`, a `Vec3` or `[x, y, z]` serves as a pose that is not turned, and
/// `([x, y, z], quaternion)` as one that is. The quaternion is `[x, y, z, w]`.
#[derive(Clone, Copy, PartialEq)]
pub struct Pose3 {
    position: Vec3,
    /// It stands for the rotation of its direction, so the rounding of its length scales nothing. A `Quat` would
    /// take four bytes more.
    rotation: [f32; 4],
}

impl Pose3 {
    /// At the origin, not turned.
    pub const IDENTITY: Self = Self::at(Vec3::ZERO);

    /// At `position`, turned by `rotation`, which need not be normalised.
    ///
    /// A zero quaternion is no rotation at all, and gives a pose that is not [finite](Self::is_finite).
    #[inline]
    pub fn new(position: Vec3, rotation: Quat) -> Self {
        let rotation = rotation.to_array();
        // glam adds up a quaternion's squares in an order that depends on the platform.
        let [xx, yy, zz, ww] = rotation.map(|part| part * part);
        let squared = (xx + zz) + (yy + ww);
        let rotation = if (squared - 1.0).abs() <= NEARLY_UNIT {
            rotation
        } else {
            normalized(rotation)
        };
        Self { position, rotation }
    }

    /// At `position`, not turned.
    #[inline]
    pub const fn at(position: Vec3) -> Self {
        Self {
            position,
            rotation: [0.0, 0.0, 0.0, 1.0],
        }
    }

    /// The same turn at another position.
    #[inline]
    #[must_use]
    pub const fn with_position(self, position: Vec3) -> Self {
        Self { position, ..self }
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        if !is_turned(self) {
            return self.position + point;
        }
        (self.position.as_dvec3() + rotation_of(self) * point.as_dvec3()).as_vec3()
    }

    /// Where the shape's origin is.
    #[inline]
    pub const fn position(&self) -> Vec3 {
        self.position
    }

    /// How it is turned, as a unit quaternion.
    #[inline]
    pub const fn rotation(&self) -> Quat {
        Quat::from_array(self.rotation)
    }

    /// Whether the position and the rotation are neither NaN nor infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // `x * 0.0` is NaN unless `x` is finite. A bad rotation is NaN throughout, so one of its numbers tells.
        (self.position * 0.0).element_sum() + self.rotation[3] * 0.0 == 0.0
    }
}

#[cold]
fn normalized(rotation: [f32; 4]) -> [f32; 4] {
    let wide = DQuat::from_array(rotation.map(f64::from));
    let unit = wide / wide.length();
    if unit.is_finite() {
        unit.to_array().map(|part| part as f32)
    } else {
        [f32::NAN; 4]
    }
}

impl Default for Pose3 {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl From<Vec3> for Pose3 {
    #[inline]
    fn from(position: Vec3) -> Self {
        Self::at(position)
    }
}

impl fmt::Debug for Pose3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pose3")
            .field("position", &self.position)
            .field("rotation", &self.rotation())
            .finish()
    }
}

/// Whether the pose has any rotation.
#[inline(always)]
pub fn is_turned(pose: &Pose3) -> bool {
    let [x, y, z, _] = pose.rotation.map(f32::to_bits);
    // The shift drops the sign of a minus zero.
    (x | y | z) << 1 != 0
}

/// Its rotation as a unit quaternion in `f64`.
pub fn quaternion_of(pose: &Pose3) -> DQuat {
    DQuat::from_array(pose.rotation.map(f64::from)).normalize()
}

/// Its rotation as a matrix in `f64`. Quarter turns about an axis come out exact.
#[inline]
pub fn rotation_of(pose: &Pose3) -> DMat3 {
    if !is_turned(pose) {
        return DMat3::IDENTITY;
    }
    let [x, y, z, w] = pose.rotation.map(f64::from);
    let [xx, yy, zz, ww] = [x * x, y * y, z * z, w * w];
    let squared = (xx + yy) + (zz + ww);
    let columns = [
        DVec3::new(
            (ww + xx) - (yy + zz),
            2.0 * (x * y + z * w),
            2.0 * (x * z - y * w),
        ),
        DVec3::new(
            2.0 * (x * y - z * w),
            (ww + yy) - (xx + zz),
            2.0 * (y * z + x * w),
        ),
        DVec3::new(
            2.0 * (x * z + y * w),
            2.0 * (y * z - x * w),
            (ww + zz) - (xx + yy),
        ),
    ];
    DMat3::from_cols(
        columns[0] / squared,
        columns[1] / squared,
        columns[2] / squared,
    )
}

/// A pose without its position, as four numbers.
#[inline(always)]
pub const fn turn_of(pose: &Pose3) -> [f32; 4] {
    pose.rotation
}

/// The pose at the origin that has the [turn](turn_of) of another.
#[inline(always)]
pub const fn turned_by(rotation: [f32; 4]) -> Pose3 {
    Pose3 {
        position: Vec3::ZERO,
        rotation,
    }
}
