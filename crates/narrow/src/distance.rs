use jostle_geometry::{Pose, Shape};

use crate::Closest;
use crate::convex::{Difference, Hull};

/// The distance between two shapes and their closest points, unless a pose is not finite.
pub fn distance(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Closest> {
    (pose_a.is_finite() && pose_b.is_finite())
        .then(|| Difference::new(&Hull::of(a), &pose_a, &Hull::of(b), &pose_b).closest())
}
