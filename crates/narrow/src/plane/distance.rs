use jostle_geometry::plane::hull_of;
use jostle_geometry::{Pose, Shape};

use super::composite::Pair;
use super::convex::Difference;
use crate::Closest;

/// The distance between two shapes and their closest points.
///
/// There is none if a pose is not finite, or a mask has no solid cell.
pub fn distance(
    a: &Shape,
    pose_a: impl Into<Pose>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Option<Closest> {
    closest(a, pose_a.into(), b, pose_b.into())
}

fn closest(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Closest> {
    if !(pose_a.is_finite() && pose_b.is_finite()) {
        return None;
    }
    match (hull_of(a), hull_of(b)) {
        (Some(a), Some(b)) => Some(Difference::new(&a, &pose_a, &b, &pose_b).closest()),
        _ => Pair::of_pieces((a, &pose_a), (b, &pose_b)).closest(),
    }
}
