//! Poses from the types that every engine can make: arrays, and those of `mint`.

use glam::Quat;

use crate::{Pose, Pose3};

/// Has each of the `positions` serve as a pose that is not turned, and as a turned one in a tuple with a turn.
/// `jostle` uses it for its wide poses.
#[macro_export]
macro_rules! pose_from {
    ($pose:ty, positions: $($position:ty),+; turn: $turn:ty => $convert:expr) => {$(
        impl From<$position> for $pose {
            #[inline]
            fn from(position: $position) -> Self {
                Self::at(position.into())
            }
        }

        impl From<($position, $turn)> for $pose {
            #[inline]
            fn from((position, turn): ($position, $turn)) -> Self {
                Self::new(position.into(), $convert(turn))
            }
        }
    )+};
}

pose_from!(Pose, positions: [f32; 2]; turn: f32 => f32::from);
pose_from!(Pose3, positions: [f32; 3]; turn: [f32; 4] => Quat::from_array);

#[cfg(feature = "mint")]
pose_from!(Pose, positions: mint::Vector2<f32>, mint::Point2<f32>; turn: f32 => f32::from);
#[cfg(feature = "mint")]
pose_from!(Pose3, positions: mint::Vector3<f32>, mint::Point3<f32>; turn: mint::Quaternion<f32> => Quat::from);
