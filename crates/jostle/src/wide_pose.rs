//! Poses whose positions are `f64`.

use std::fmt;

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use jostle_geometry::{Pose, Pose3, plane, pose_from, space};

/// A [`Pose`] whose position is `f64`, for a [`WideWorld`](crate::WideWorld).
///
/// Where a function takes `impl Into<WidePose>`, a `DVec2` or `[x, y]` serves as a pose that is not turned, and
/// `([x, y], angle)` as one that is.
#[derive(Clone, Copy, PartialEq)]
pub struct WidePose {
    position: DVec2,
    /// A whole pose would be a quarter more for a loop over poses to wait for.
    turn: [f32; 4],
}

/// A [`Pose3`] whose position is `f64`, for a [`WideWorld3`](crate::WideWorld3).
///
/// Where a function takes `impl Into<WidePose3>`, a `DVec3` or `[x, y, z]` serves as a pose that is not turned, and
/// `([x, y, z], quaternion)` as one that is. The quaternion is `[x, y, z, w]`.
#[derive(Clone, Copy, PartialEq)]
pub struct WidePose3 {
    position: DVec3,
    turn: [f32; 4],
}

impl WidePose {
    /// At `position`, turned by `angle` radians.
    #[inline]
    pub fn new(position: DVec2, angle: f32) -> Self {
        Self::turned_as(&Pose::new(Vec2::ZERO, angle), position)
    }

    /// The angle in radians, as it was given.
    #[inline]
    pub const fn angle(&self) -> f32 {
        self.turned().angle()
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec2) -> DVec2 {
        self.position + plane::rotation_of(&self.turned()).rotate(point.as_dvec2())
    }
}

impl WidePose3 {
    /// At `position`, turned by `rotation`, as in [`Pose3::new`].
    #[inline]
    pub fn new(position: DVec3, rotation: Quat) -> Self {
        Self::turned_as(&Pose3::new(Vec3::ZERO, rotation), position)
    }

    /// How it is turned, as a unit quaternion.
    #[inline]
    pub const fn rotation(&self) -> Quat {
        self.turned().rotation()
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> DVec3 {
        self.position + space::rotation_of(&self.turned()) * point.as_dvec3()
    }
}

macro_rules! in_either_dimension {
    ($wide:ident, $pose:ty, $point:ty, $module:ident, $turn:ident) => {
        impl $wide {
            /// At the origin, not turned.
            pub const IDENTITY: Self = Self::at(<$point>::ZERO);

            /// At `position`, not turned.
            #[inline]
            pub const fn at(position: $point) -> Self {
                Self::turned_as(&<$pose>::IDENTITY, position)
            }

            #[inline(always)]
            pub(crate) const fn turned_as(pose: &$pose, position: $point) -> Self {
                let turn = $module::turn_of(pose);
                Self { position, turn }
            }

            /// Its turn, at the origin.
            #[inline(always)]
            pub(crate) const fn turned(&self) -> $pose {
                $module::turned_by(self.turn)
            }

            /// The same turn at another position.
            #[inline]
            #[must_use]
            pub const fn with_position(self, position: $point) -> Self {
                Self { position, ..self }
            }

            /// Where the shape's origin is.
            #[inline]
            pub const fn position(&self) -> $point {
                self.position
            }

            /// Whether the position and the turn are neither NaN nor infinite.
            #[inline]
            pub fn is_finite(&self) -> bool {
                // `x * 0.0` is NaN unless `x` is finite.
                ((self.position * 0.0).element_sum() == 0.0) & self.turned().is_finite()
            }

            /// The pose as seen from `origin`, rounded to `f32`: for a renderer, or for a function on two shapes.
            #[inline]
            pub fn relative_to(&self, origin: $point) -> $pose {
                let position = (self.position - origin).to_array().map(|x| x as f32);
                self.turned().with_position(position.into())
            }
        }

        impl From<$point> for $wide {
            #[inline]
            fn from(position: $point) -> Self {
                Self::at(position)
            }
        }

        impl From<$pose> for $wide {
            #[inline]
            fn from(pose: $pose) -> Self {
                Self::turned_as(&pose, pose.position().into())
            }
        }

        impl Default for $wide {
            fn default() -> Self {
                Self::IDENTITY
            }
        }

        impl fmt::Debug for $wide {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_struct(stringify!($wide))
                    .field("position", &self.position)
                    .field(stringify!($turn), &self.$turn())
                    .finish()
            }
        }
    };
}

in_either_dimension!(WidePose, Pose, DVec2, plane, angle);
in_either_dimension!(WidePose3, Pose3, DVec3, space, rotation);

pose_from!(WidePose, positions: [f64; 2]; turn: f32 => f32::from);
pose_from!(WidePose3, positions: [f64; 3]; turn: [f32; 4] => Quat::from_array);

#[cfg(feature = "mint")]
pose_from!(WidePose, positions: mint::Vector2<f64>, mint::Point2<f64>; turn: f32 => f32::from);
#[cfg(feature = "mint")]
pose_from!(WidePose3, positions: mint::Vector3<f64>, mint::Point3<f64>; turn: mint::Quaternion<f32> => Quat::from);
