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

use self::patch::{Patch, Point};
use self::search::search;
use super::composite::Pair;
use crate::results::narrowed;
use crate::surface::depth_of_gap;
use crate::{ContactPoint, Manifold, SurfaceManifold};

/// Shapes that may adjoin the second of a pair, and count as one solid with it.
pub struct Neighbors<'a, S = Shape, P = Pose> {
    /// In an order that is the same whichever of them is the second.
    pub shapes: &'a [(&'a S, &'a P)],
    /// How many of them come before it in that order.
    pub before: usize,
}

impl<S, P> Neighbors<'_, S, P> {
    /// For a shape on its own.
    pub const NONE: Self = Self {
        shapes: &[],
        before: 0,
    };
}

impl<S, P> Clone for Neighbors<'_, S, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, P> Copy for Neighbors<'_, S, P> {}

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
            Neighbors::NONE,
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
    neighbors: Neighbors<'_>,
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

fn of_whole(contact: Manifold) -> SurfaceManifold {
    let points = (contact.points().iter().zip(0..)).map(|(&position, id)| ContactPoint {
        position,
        depth: contact.depth(),
        id,
    });
    SurfaceManifold::new(contact.normal(), points)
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
        neighbors: Neighbors<'a>,
        motion: DVec2,
        gaps: RangeInclusive<f64>,
    ) -> Option<Facing> {
        let margin = *gaps.end();
        let found = search(self, neighbors, margin);
        let patches = found
            .patches
            .iter()
            .map(|(patch, _)| patch)
            .filter(|patch| gaps.contains(&patch.gap));
        let closing = |patch: &Patch| patch.normal.dot(motion);
        let patch = patches.max_by(|a, b| closing(a).total_cmp(&closing(b)))?;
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
