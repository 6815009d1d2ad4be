//! Contacts by surface: one for each straight face or corner of the outlines, and none for a cut.
//!
//! `search` has pairs of pieces propose, `patch` builds the contact that one proposes, and `solid`
//! knows which borders of a `piece` are surface.

mod patch;
mod piece;
mod search;
mod solid;

use std::ops::RangeInclusive;

use glam::DVec2;
use jostle_geometry::{Pose, Shape};
use smallvec::SmallVec;

use self::patch::{Patch, Point};
use self::search::{Patches, patches, solids_of};
use super::composite::Pair;
use crate::results::narrowed;
use crate::surface::{depth_of_gap, joined};
use crate::{ContactPoint, Manifold, SurfaceManifold};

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
        for_each_manifold((a, &pose_a), (b, &pose_b), &[], margin, |each| {
            found.push(each)
        });
    }
    found
}

/// [`manifolds`], where `neighbors` may adjoin `b` and so turn a part of its border into a cut.
pub fn for_each_manifold(
    a: (&Shape, &Pose),
    b: (&Shape, &Pose),
    neighbors: &[(&Shape, &Pose)],
    margin: f32,
    mut visit: impl FnMut(SurfaceManifold),
) {
    let pair = Pair::of(a, b);
    let tolerance = pair.at_least_rounding(0.0);
    let reach = f64::from(margin.min(f32::MAX)) + tolerance;
    let mut found = patches(&pair, &solids_of(&pair, neighbors), reach);
    if found.is_empty() {
        let contact = pair
            .contact()
            .filter(|_| !meets_a_neighbor(a, b, neighbors));
        return contact.map(of_whole).map_or((), visit);
    }
    put_in_order(&mut found);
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
    for patch in &found {
        let points =
            (patch.points.iter()).filter(|point| point.gap <= reach.max(patch.gap + tolerance));
        visit(SurfaceManifold::new(
            patch.normal.as_vec2() + 0.0,
            points.map(rounded),
        ));
    }
}

/// Whether `a` meets a surface of one of the neighbors of `b`.
fn meets_a_neighbor(a: (&Shape, &Pose), b: (&Shape, &Pose), neighbors: &[(&Shape, &Pose)]) -> bool {
    let mut others: SmallVec<[_; 4]> = neighbors.iter().copied().collect();
    (0..neighbors.len()).any(|index| {
        others[index] = b;
        let pair = Pair::of(a, neighbors[index]);
        let found = patches(
            &pair,
            &solids_of(&pair, &others),
            pair.at_least_rounding(0.0),
        );
        others[index] = neighbors[index];
        !found.is_empty()
    })
}

fn of_whole(contact: Manifold) -> SurfaceManifold {
    let points = (contact.points().iter().zip(0..)).map(|(&position, id)| ContactPoint {
        position,
        depth: contact.depth(),
        id,
    });
    SurfaceManifold::new(contact.normal(), points)
}

/// Sorts them in a way that does not depend on the pieces, and tells equal ids apart by that order.
fn put_in_order(patches: &mut Patches) {
    let along = |patch: &Patch| patch.normal.perp_dot(patch.points[0].position);
    patches.sort_by(|a, b| a.id.cmp(&b.id).then(along(a).total_cmp(&along(b))));
    // Parallel surfaces, such as the tops of two teeth, have the same faces.
    for alike in patches.chunk_by_mut(|a, b| a.id == b.id) {
        for (patch, number) in alike.iter_mut().zip(0..).skip(1) {
            for point in &mut patch.points {
                point.id = joined(number, point.id);
            }
        }
    }
}

/// A surface of `b` as a cast reports it.
#[derive(Clone, Copy)]
pub(crate) struct Facing {
    /// From `a` toward `b`.
    pub normal: DVec2,
    /// In the world.
    pub point: DVec2,
}

impl<'a> Pair<'a> {
    /// Of the surfaces whose gap is in a range, the one into which `motion` of `a` leads most squarely.
    pub(crate) fn most_opposed(
        &self,
        neighbors: &[(&'a Shape, &Pose)],
        motion: DVec2,
        gaps: RangeInclusive<f64>,
    ) -> Option<Facing> {
        let margin = *gaps.end();
        let mut found = patches(self, &solids_of(self, neighbors), margin);
        found.retain(|patch| gaps.contains(&patch.gap));
        put_in_order(&mut found);
        let closing = |patch: &Patch| patch.normal.dot(motion);
        let patch = found
            .iter()
            .max_by(|a, b| closing(a).total_cmp(&closing(b)))?;
        let touches = |point: &&Point| point.gap <= margin.max(patch.gap);
        let mut points = patch
            .points
            .iter()
            .filter(touches)
            .map(|point| point.position);
        let first = points.next()?;
        Some(Facing {
            normal: patch.normal,
            point: self.pose_a.position().as_dvec2()
                + first.midpoint(points.next().unwrap_or(first)),
        })
    }
}
