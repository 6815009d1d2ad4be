//! Ray casts and shape casts. A ray is a swept point.

use glam::Vec3;
use jostle_geometry::{Pose3, Ray, Shape3};

use super::difference::Difference;
use crate::{Counting, Hit};

/// [`cast_ray`](crate::cast_ray) in space.
pub fn cast_ray3(
    ray: Ray<Vec3>,
    max_t: f32,
    shape: &Shape3,
    pose: impl Into<Pose3>,
) -> Option<Hit<Vec3>> {
    let origin = (&Shape3::default(), &Pose3::at(ray.origin()));
    cast3(
        Counting::All,
        origin,
        ray.direction(),
        max_t,
        (shape, &pose.into()),
    )
}

/// [`sweep`](crate::sweep) in space.
#[doc(alias = "shape cast", alias = "shape_cast")]
pub fn sweep3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    motion: Vec3,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
) -> Option<Hit<Vec3>> {
    cast3(
        Counting::All,
        (a, &pose_a.into()),
        motion,
        1.0,
        (b, &pose_b.into()),
    )
}

/// [`cast`](crate::cast) in space.
pub fn cast3(
    counting: Counting,
    a: (&Shape3, &Pose3),
    motion: Vec3,
    max_t: f32,
    b: (&Shape3, &Pose3),
) -> Option<Hit<Vec3>> {
    if !(motion.is_finite() && max_t >= 0.0) {
        return None;
    }
    Difference::new(a, b)?.cast(counting, motion.as_dvec3(), max_t.min(f32::MAX))
}
