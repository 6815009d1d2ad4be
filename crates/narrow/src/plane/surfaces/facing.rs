//! The surface that is in the way of a motion.

use std::ops::RangeInclusive;

use glam::DVec2;

use super::patch::{Patch, Point};
use super::search::search;
use crate::Hit;
use crate::NeighborShapes;
use crate::plane::composite::Pair;
use crate::results::narrowed;

/// A surface of `b` as a cast reports it.
#[derive(Clone, Copy)]
pub(super) struct Facing {
    /// From `a` toward `b`.
    pub normal: DVec2,
    /// In the world.
    pub point: DVec2,
}

impl Facing {
    pub(super) fn hit(&self, t: f64) -> Hit {
        Hit {
            t: t as f32,
            point: narrowed(self.point),
            // Adding zero takes the sign off a zero.
            normal: (-self.normal + 0.0).as_vec2(),
            on_mesh: None,
        }
    }
}

impl<'a> Pair<'a> {
    /// Of the surfaces whose gap is in a range, the one into which `motion` of `a` leads most squarely.
    pub(super) fn most_opposed(
        &self,
        neighbors: NeighborShapes<'a>,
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
