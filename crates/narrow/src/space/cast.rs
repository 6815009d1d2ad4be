//! Ray casts and shape casts. A ray is a swept point.

use glam::Vec3;
use jostle_geometry::{Pose3, Ray, Shape3};

use super::composite::{Cast, Neighbors, Posed};
use super::upright::Upright;
use crate::{Counting, Hit};

/// [`cast_ray`](crate::cast_ray) in space.
///
/// It hits a triangle from either side, and never slips between two that share an edge. On a mesh,
/// [`mesh_point`](Hit::mesh_point) says which was hit, and where.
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
    a: Posed<'_>,
    motion: Vec3,
    max_t: f32,
    b: Posed<'_>,
) -> Option<Hit<Vec3>> {
    if !(a.1.is_finite() && b.1.is_finite() && motion.is_finite() && max_t >= 0.0) {
        return None;
    }
    let max_t = max_t.min(f32::MAX);
    let motion = motion.as_dvec3();
    if let Some(both) = Upright::of(a, b) {
        return both.cast(counting, motion, max_t);
    }
    let cast = Cast {
        a,
        b,
        neighbors: Neighbors::NONE,
        counting,
        motion,
        max_t: max_t.into(),
    };
    cast.first_hit()
}

/// [`cast_among`](crate::cast_among) in space.
pub fn cast_among3(
    a: Posed<'_>,
    motion: Vec3,
    b: Posed<'_>,
    neighbors: Neighbors<'_>,
) -> Option<Hit<Vec3>> {
    let cast = Cast {
        a,
        b,
        neighbors,
        counting: Counting::Closing,
        motion: motion.as_dvec3(),
        max_t: 1.0,
    };
    cast.first_hit()
}
