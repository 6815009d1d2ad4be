use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};

use super::composite::{Pair, Posed};
use super::upright::Upright;
use crate::Closest;

/// [`distance`](crate::distance) in space.
pub fn distance3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Closest<Vec3>> {
    closest((a, &pose_a.into()), (b, &pose_b.into()))
}

fn closest(a: Posed<'_>, b: Posed<'_>) -> Option<Closest<Vec3>> {
    if !(a.1.is_finite() && b.1.is_finite()) {
        return None;
    }
    match Upright::of(a, b) {
        Some(both) => Some(both.closest()),
        None => Pair::of(a, b).closest(),
    }
}
