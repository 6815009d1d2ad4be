use glam::Vec3;
use jostle_geometry::space::core_of;
use jostle_geometry::{Aabb3, Pose3, Shape3};

use super::difference::Difference;
use crate::Manifold;
use crate::balls::sphere_contact;

/// [`contact`](crate::contact) in space, with one point of contact.
pub fn contact3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Manifold<Vec3>> {
    let pose_a = pose_a.into();
    let pose_b = pose_b.into();
    if let (Some(radius_a), Some(radius_b)) = (centered_radius(a), centered_radius(b))
        && let Some(found) =
            sphere_contact((pose_a.position(), radius_a), (pose_b.position(), radius_b))
    {
        return (found.depth >= 0.0).then_some(found);
    }
    Difference::new((a, &pose_a), (b, &pose_b))?.contact()
}

#[inline]
fn centered_radius(shape: &Shape3) -> Option<f32> {
    let (core, radius) = core_of(shape);
    (*core == Aabb3::default()).then_some(radius)
}
