use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};

use super::difference::Difference;
use crate::Closest;

/// [`distance`](crate::distance) in space.
pub fn distance3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Closest<Vec3>> {
    Some(Difference::new((a, &pose_a.into()), (b, &pose_b.into()))?.closest())
}
