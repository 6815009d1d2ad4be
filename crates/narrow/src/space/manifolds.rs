//! The contacts of two shapes, one for each surface.

use glam::Vec3;
use jostle_geometry::{Pose3, Shape3};
use smallvec::SmallVec;

use super::composite::{Neighbors, Pair, Posed};
use super::upright::Upright;
use crate::SurfaceManifold;
use crate::surface::of_whole;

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
    let Some(depth) = pair.for_each_manifold(neighbors, margin, &mut *visit) else {
        return;
    };
    // No overlap may go unreported, so that of the whole stands in, unless a neighbor has the surface.
    let has_surface = |(index, &other): (usize, &Posed<'_>)| {
        let mut others = SmallVec::<[Posed<'_>; 4]>::from_slice(neighbors.shapes);
        others[index] = b;
        let others = Neighbors {
            shapes: &others,
            before: 0,
        };
        let mut is_as_deep = false;
        Pair::of(a, other).for_each_manifold(others, 0.0, |found| {
            is_as_deep |= f64::from(found.depth()) >= depth
        });
        is_as_deep
    };
    if !neighbors.shapes.iter().enumerate().any(has_surface)
        && let Some(contact) = pair.contact()
    {
        visit(of_whole(contact));
    }
}
