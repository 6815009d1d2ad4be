//! The contacts of two shapes, one for each surface.

use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};

use super::composite::{Neighbors, Pair, Posed};
use super::upright::Upright;
use crate::surface::of_whole;
use crate::{Relation, SurfaceManifold};

/// [`manifolds`](crate::manifolds) in space. Each has up to four points, as where two boxes meet on a face.
///
/// An edge between the triangles of a mesh gives no normal of its own, unless the surface bends outward there.
pub fn manifolds3(
    a: &Shape3,
    pose_a: impl Into<Pose3>,
    b: &Shape3,
    pose_b: impl Into<Pose3>,
    margin: f32,
) -> Vec<SurfaceManifold<Vec3>> {
    let (pose_a, pose_b) = (pose_a.into(), pose_b.into());
    let mut found = Vec::new();
    if pose_a.is_finite() && pose_b.is_finite() && margin >= 0.0 {
        for_each_manifold3(
            (a, &pose_a),
            (b, &pose_b),
            Neighbors::NONE,
            margin,
            &mut |each| found.push(each),
        );
    }
    found
}

/// The share that `b` has of the [`manifolds3`] of `a` with it and its `neighbors`.
pub fn for_each_manifold3(
    a: Posed<'_>,
    b: Posed<'_>,
    neighbors: Neighbors<'_>,
    margin: f32,
    visit: &mut dyn FnMut(SurfaceManifold<Vec3>),
) {
    let margin = f64::from(margin.min(f32::MAX));
    if let Some(both) = Upright::of(a, b).filter(|_| neighbors.shapes.is_empty()) {
        return both.manifold(margin).map_or((), visit);
    }
    let pair = Pair::of(a, b);
    let Err(relation) = pair.for_each_manifold(neighbors, margin, &mut *visit) else {
        return;
    };
    // What meets only cuts lies deep within, unless a neighbor has the surface.
    let has_surface = |&other: &Posed<'_>| {
        let mut others: Vec<Posed<'_>> = neighbors
            .shapes
            .iter()
            .copied()
            .filter(|&each| !std::ptr::eq(each.1, other.1))
            .collect();
        others.push(b);
        let others = Neighbors {
            shapes: &others,
            before: 0,
        };
        Pair::of(a, other)
            .for_each_manifold(others, 0.0, |_| {})
            .is_ok()
    };
    if relation != Relation::Apart
        && !neighbors.shapes.iter().any(has_surface)
        && let Some(contact) = pair.contact()
    {
        visit(of_whole(contact));
    }
}
