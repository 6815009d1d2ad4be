//! Clips an incident edge to a reference edge in each lane. It is
//! [`Face::contact_points`](super::clip::Face::contact_points) in `f32` and without radii.

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::vectors::Vectors;

/// A reference edge in each lane.
pub(super) struct Reference<S: Simd> {
    pub normal: Vectors<S>,
    pub length: f32x8<S>,
    /// How far the other polygon lies beyond it.
    pub separation: f32x8<S>,
    pub tolerance: f32x8<S>,
}

impl<S: Simd> Reference<S> {
    /// A point that is given from the edge's start, with x backward along the edge and y above it.
    #[inline(always)]
    pub(super) fn local(&self, point: Vectors<S>) -> Vectors<S> {
        Vectors {
            x: point.perp_dot_each(self.normal),
            y: point.dot_each(self.normal),
        }
    }

    /// The points of contact, from the edge's start, with the incident edge between two [local](Self::local) ends.
    /// With them come the lanes in which that edge will not do.
    #[inline(always)]
    pub(super) fn clip(&self, from: Vectors<S>, to: Vectors<S>) -> ([Vectors<S>; 2], mask32x8<S>) {
        let &Self {
            length,
            separation,
            tolerance,
            ..
        } = self;
        let run = to.x - from.x;
        let rise = to.y - from.y;
        // The incident edge runs against ours. One that stands upright on it counts whole or not at all.
        let divisor = run.max(f32::MIN_POSITIVE);
        let first = from.advanced(run, rise, -from.x / divisor);
        let second = from.advanced(run, rise, (-from.x - length) / divisor);

        // Of edges that are all but collinear, the one found may lie beside ours or miss the deepest corner.
        let deepest = first.y.min(second.y);
        let is_beside = first.x.simd_gt(tolerance) | first.x.simd_lt(-length - tolerance);
        let is_astray = is_beside | deepest.simd_gt(separation + tolerance);

        // The deeper point always counts, and stands in for the other where that is clear.
        let highest = deepest.max(tolerance);
        let points = [
            self.halfway_up(second.replaced(first.y.simd_le(highest), first)),
            self.halfway_up(first.replaced(second.y.simd_le(highest), second)),
        ];
        (points, is_astray)
    }

    /// The way from the start to halfway between the edge and a `local` point.
    #[inline(always)]
    fn halfway_up(&self, local: Vectors<S>) -> Vectors<S> {
        let up = local.y * 0.5;
        Vectors {
            x: up * self.normal.x + local.x * self.normal.y,
            y: up * self.normal.y - local.x * self.normal.x,
        }
    }
}
