use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};

use super::difference::Difference;
use crate::Manifold;

/// [`contact`](crate::contact) in space, with one point of contact.
pub fn contact3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Manifold<Vec3>> {
    Difference::new((a, &pose_a.into()), (b, &pose_b.into()))?.contact()
}
