use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};

use super::difference::Difference;
use crate::SurfaceManifold;

/// [`manifolds`](crate::manifolds) in space. Two boxes that meet on a face have four points.
pub fn manifolds3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
    margin: f32,
) -> Vec<SurfaceManifold<Vec3>> {
    Vec::from_iter(manifold3((a, &pose_a.into()), (b, &pose_b.into()), margin))
}

/// The same without the `Vec`. Every shape in space is convex, so two meet on one surface at most.
pub fn manifold3(
    a: (&Shape3, &Pose3),
    b: (&Shape3, &Pose3),
    margin: f32,
) -> Option<SurfaceManifold<Vec3>> {
    Difference::new(a, b)
        .filter(|_| margin >= 0.0)?
        .manifold(margin.into())
}
