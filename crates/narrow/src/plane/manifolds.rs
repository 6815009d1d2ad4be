//! The contacts of two shapes, one for each surface.

use jostle_geometry::{Pose, Shape};

use super::composite::Pair;
use super::surfaces::{Point, search};
use crate::NeighborShapes;
use crate::results::narrowed;
use crate::surface::{depth_of_gap, of_whole};
use crate::{ContactPoint, SurfaceManifold};

/// The contacts of two shapes for a solver: one for each surface on which they meet.
///
/// A cut between the pieces of a concave shape is no surface, and an inside corner is two. Points up
/// to `margin` apart count too, with a negative depth. A shape that lies so deep in the other that it
/// meets no surface gets the one manifold of [`contact`](crate::contact). There is none if a pose is
/// not finite, or if the margin is negative or NaN.
pub fn manifolds(
    a: &Shape,
    pose_a: impl Into<Pose>,
    b: &Shape,
    pose_b: impl Into<Pose>,
    margin: f32,
) -> Vec<SurfaceManifold> {
    let (pose_a, pose_b) = (pose_a.into(), pose_b.into());
    let mut found = Vec::new();
    if pose_a.is_finite() && pose_b.is_finite() && margin >= 0.0 {
        for_each_manifold(
            (a, &pose_a),
            (b, &pose_b),
            NeighborShapes::NONE,
            margin,
            |each| found.push(each),
        );
    }
    found
}

/// The share that `b` has of the [`manifolds`] of `a` with it and its `neighbors`.
pub fn for_each_manifold(
    a: (&Shape, &Pose),
    b: (&Shape, &Pose),
    neighbors: NeighborShapes<'_>,
    margin: f32,
    mut visit: impl FnMut(SurfaceManifold),
) {
    let pair = Pair::of(a, b);
    let tolerance = pair.at_least_rounding(0.0);
    let reach = f64::from(margin.min(f32::MAX)) + tolerance;
    let found = search(&pair, neighbors, reach);
    if found.is_empty {
        return pair.contact().map(of_whole).map_or((), visit);
    }
    let origin = a.1.position().as_dvec2();
    let rounded = |point: &Point| ContactPoint {
        position: narrowed(origin + point.position),
        depth: depth_of_gap(if point.gap.abs() <= tolerance {
            0.0
        } else {
            point.gap
        }),
        id: point.id,
    };
    for (patch, is_own) in &found.patches {
        let own = patch
            .points
            .iter()
            .zip(is_own)
            .filter_map(|(point, is_own)| is_own.then_some(point));
        let mut points = own
            .filter(|point| point.gap <= reach.max(patch.gap + tolerance))
            .peekable();
        if points.peek().is_some() {
            visit(SurfaceManifold::new(
                patch.normal.as_vec2() + 0.0,
                points.map(rounded),
            ));
        }
    }
}
