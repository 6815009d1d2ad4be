//! Poses whose positions are `f64`.

use std::fmt;

use glam::{DVec2, DVec3, Quat, Vec2, Vec3};
use jostle_geometry::{Pose, Pose3, plane, space};

/// A [`Pose`] whose position is `f64`, for a [`WideWorld`](crate::WideWorld).
///
/// Where a function takes `impl Into<WidePose>`, a plain position serves as a pose that is not turned.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WidePose {
    pub(crate) position: DVec2,
    /// It is at the origin.
    pub(crate) turn: Pose,
}

/// A [`Pose3`] whose position is `f64`, for a [`WideWorld3`](crate::WideWorld3).
///
/// Where a function takes `impl Into<WidePose3>`, a plain position serves as a pose that is not turned.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct WidePose3 {
    pub(crate) position: DVec3,
    /// It is at the origin.
    pub(crate) turn: Pose3,
}

impl WidePose {
    /// At `position`, turned by `angle` radians.
    #[inline]
    pub fn new(position: DVec2, angle: f32) -> Self {
        let turn = Pose::new(Vec2::ZERO, angle);
        Self { position, turn }
    }

    /// The angle in radians, as it was given.
    #[inline]
    pub const fn angle(&self) -> f32 {
        self.turn.angle()
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec2) -> DVec2 {
        self.position + plane::rotation_of(&self.turn).rotate(point.as_dvec2())
    }
}

impl WidePose3 {
    /// At `position`, turned by `rotation`, as in [`Pose3::new`].
    #[inline]
    pub fn new(position: DVec3, rotation: Quat) -> Self {
        let turn = Pose3::new(Vec3::ZERO, rotation);
        Self { position, turn }
    }

    /// How it is turned, as a unit quaternion.
    #[inline]
    pub const fn rotation(&self) -> Quat {
        self.turn.rotation()
    }

    /// Where a point of the shape lies in the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> DVec3 {
        self.position + space::rotation_of(&self.turn) * point.as_dvec3()
    }
}

macro_rules! in_either_dimension {
    ($wide:ident, $pose:ty, $point:ty, $vector:ty, $turn:ident) => {
        impl $wide {
            /// At the origin, not turned.
            pub const IDENTITY: Self = Self::at(<$point>::ZERO);

            /// At `position`, not turned.
            #[inline]
            pub const fn at(position: $point) -> Self {
                let turn = <$pose>::IDENTITY;
                Self { position, turn }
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
                ((self.position * 0.0).element_sum() == 0.0) & self.turn.is_finite()
            }

            /// The pose as seen from `origin`, rounded to `f32`: for a renderer, or for a function on two shapes.
            #[inline]
            pub fn relative_to(&self, origin: $point) -> $pose {
                let position = (self.position - origin).to_array().map(|x| x as f32);
                self.turn.with_position(position.into())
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
                Self {
                    position: pose.position().into(),
                    turn: pose.with_position(<$vector>::ZERO),
                }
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

in_either_dimension!(WidePose, Pose, DVec2, Vec2, angle);
in_either_dimension!(WidePose3, Pose3, DVec3, Vec3, rotation);
