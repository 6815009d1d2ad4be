use jostle_geometry::{Pose3, Shape3};
use jostle_runtime::SimdLevel;

use super::composite::Pair;
use super::quick::{Outcome, quick_contact};
use super::upright::Upright;
use crate::Relation;

/// [`relate`](crate::relate) in space. For poses without rotation the answer is exact.
///
/// Shapes overlap if no move, however short, parts them. So two triangles overlap where one pierces the other, and
/// only touch where they lie in one plane.
pub fn relate3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Relation {
    relation_of((a, &pose_a.into()), (b, &pose_b.into()))
}

fn relation_of(a: (&Shape3, &Pose3), b: (&Shape3, &Pose3)) -> Relation {
    if !(a.1.is_finite() && b.1.is_finite()) {
        return Relation::Apart;
    }
    if let Some(both) = Upright::of(a, b) {
        return both.relation();
    }
    match quick_contact(SimdLevel::best(), a, b) {
        Outcome::Apart => Relation::Apart,
        Outcome::Undecided => Pair::of(a, b).relation(),
        Outcome::Overlapping { .. } => Relation::Overlapping,
    }
}
