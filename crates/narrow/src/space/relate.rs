use jostle_geometry::{Pose3, Shape3};

use super::difference::Difference;
use crate::Relation;

/// [`relate`](crate::relate) in space. The answer is exact.
pub fn relate3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Relation {
    Difference::new((a, &pose_a.into()), (b, &pose_b.into()))
        .map_or(Relation::Apart, |both| both.relation())
}
