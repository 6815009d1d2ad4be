use jostle_geometry::{Pose, Shape};

use super::composite::Pair;
use super::contact::{Posed, contact, is_convex};
use crate::Relation;

/// Whether two shapes are apart, touch or overlap.
///
/// For poses without rotation the answer is exact. With rotation it is right unless the shapes are
/// within a few units in the last place of touching. A pose that is not finite gives `Apart`.
#[inline]
pub fn relate(a: &Shape, pose_a: impl Into<Pose>, b: &Shape, pose_b: impl Into<Pose>) -> Relation {
    relation_of((a, &pose_a.into()), (b, &pose_b.into()))
}

fn relation_of((a, &pose_a): Posed<'_>, (b, &pose_b): Posed<'_>) -> Relation {
    // A concave contact takes a search for the way out, which the relation does not need.
    if !(is_convex(a) && is_convex(b)) && pose_a.is_finite() && pose_b.is_finite() {
        return Pair::of_pieces((a, &pose_a), (b, &pose_b)).relation();
    }
    contact(a, pose_a, b, pose_b).map_or(Relation::Apart, |manifold| manifold.relation())
}
