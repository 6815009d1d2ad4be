use jostle_geometry::plane::{Hierarchy, hull_of};
use jostle_geometry::{Pose, Shape};

use super::composite::Pair;
use super::convex::Difference;
use super::relate::relation_of_pieces;
use crate::{Closest, Relation};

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
    if let (Some(a), Some(b)) = (hull_of(a), hull_of(b)) {
        return Some(Difference::new(&a, &pose_a, &b, &pose_b).closest());
    }
    let pair = Pair::of_pieces((a, &pose_a), (b, &pose_b));
    match [a, b].map(|shape| Hierarchy::border(shape).map(|[border, _]| border)) {
        // Shapes that are apart are nearest on their borders.
        [border_a, border_b]
            if border_a.or(border_b).is_some()
                && relation_of_pieces((a, &pose_a), (b, &pose_b)) == Relation::Apart =>
        {
            let a = border_a.unwrap_or(pair.a);
            let b = border_b.unwrap_or(pair.b);
            Pair::new((a, &pose_a), (b, &pose_b)).closest()
        }
        _ => pair.closest(),
    }
}
