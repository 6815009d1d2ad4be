//! Eight pairs of polygons.

use std::array;

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use glam::Vec2;
use jostle_runtime::{BitSet, SimdLevel, level_of};

use super::group::{Column, Contacts, GROUP, HALF, Polygons, positions};
use crate::plane::convex::clip_lanes::Reference;
use crate::plane::convex::sat::{ROUNDING, anchors_in_world};
use crate::plane::convex::vectors::{LANES, Vectors};

/// Room for the polygons of one side, turned as in the world, about their anchors.
#[derive(Default)]
#[repr(align(32))]
pub(crate) struct Turned {
    corners: [Column; LANES],
    normals: [Column; LANES],
}

/// One edge of each pair.
#[derive(Clone, Copy)]
struct Edge<S: Simd> {
    start: Vectors<S>,
    end: Vectors<S>,
    normal: Vectors<S>,
}

/// As [`with_polygon`](crate::plane::convex::sat::with_polygon), for each pair. `prefers_b` is given a lane.
#[inline(never)]
pub(crate) fn with_polygons(
    simd: SimdLevel,
    sides: &[Polygons<'_>; 2],
    prefers_b: &dyn Fn(usize) -> bool,
    room: &mut [Turned; 2],
    contacts: &mut Contacts,
) {
    dispatch!(level_of(simd), simd => find(simd, sides, prefers_b, room, contacts));
}

#[inline(always)]
fn find<S: Simd>(
    simd: S,
    sides: &[Polygons<'_>; 2],
    prefers_b: &dyn Fn(usize) -> bool,
    [a, b]: &mut [Turned; 2],
    contacts: &mut Contacts,
) {
    let extent = a.fill(simd, &sides[0]) + b.fill(simd, &sides[1]);
    let zero = f32x8::splat(simd, 0.0);
    let one = f32x8::splat(simd, 1.0);
    let (offset, anchors) = anchors_of(simd, sides);
    let apart = offset.manhattan_lengths();
    let tolerance = (extent + apart) * ROUNDING;

    let (edge_a, separation_a) = a.least_overlapped(b, offset);
    let (edge_b, separation_b) = b.least_overlapped(a, -offset);
    let separation = separation_a.max(separation_b);
    // The first test also covers the lanes whose offset is more than `f32` can square.
    let is_apart = apart.simd_gt(extent * 2.0) | separation.simd_gt(tolerance);
    let ties = (separation_a.simd_eq(separation_b) & !is_apart).to_bitmask();
    let won_by_b = BitSet::ones(ties)
        .filter(|&lane| prefers_b(lane))
        .fold(0, |bits, lane| bits | 1 << lane);
    let is_of_b = separation_b.simd_gt(separation_a) | mask32x8::from_bitmask(simd, won_by_b);

    let reference = edge_a.replaced(is_of_b, edge_b);
    let sign = is_of_b.select(-one, one);
    let anchor = anchors[0].replaced(is_of_b, anchors[1]);
    let incident = incident_edge(a, b, is_of_b, reference.normal);
    let (offsets, is_astray) = reference.clip(incident, offset * sign, separation, tolerance);

    contacts.undecided = (!is_apart & (separation.simd_ge(-tolerance) | is_astray)).to_bitmask();
    contacts.points[0] = (offsets[0] + reference.start + anchor).lanes();
    contacts.points[1] = (offsets[1] + reference.start + anchor).lanes();
    // Adding zero turns a minus zero into a plus zero.
    contacts.normals = (reference.normal * sign + Vectors { x: zero, y: zero }).lanes();
    contacts.depths = is_apart.select(-one, -separation).into();
}

/// As [`anchors_in_world`], for each pair.
#[inline(always)]
fn anchors_of<S: Simd>(simd: S, [a, b]: &[Polygons<'_>; 2]) -> (Vectors<S>, [Vectors<S>; 2]) {
    if a.are_centered & b.are_centered {
        let anchors = [positions(simd, &a.poses), positions(simd, &b.poses)];
        return (anchors[1] - anchors[0], anchors);
    }
    let each = anchors_one_by_one(a, b);
    (
        Vectors::from_fn(
            simd,
            #[inline(always)]
            |lane| each[lane].0,
        ),
        [
            Vectors::from_fn(
                simd,
                #[inline(always)]
                |lane| each[lane].1[0],
            ),
            Vectors::from_fn(
                simd,
                #[inline(always)]
                |lane| each[lane].1[1],
            ),
        ],
    )
}

#[inline(never)]
fn anchors_one_by_one(a: &Polygons<'_>, b: &Polygons<'_>) -> [(Vec2, [Vec2; 2]); GROUP] {
    array::from_fn(|lane| anchors_in_world(a.anchored(lane), b.anchored(lane)))
}

impl Turned {
    /// Returns their extents.
    #[inline(always)]
    fn fill<S: Simd>(&mut self, simd: S, polygons: &Polygons<'_>) -> f32x8<S> {
        let mut extent = f32x8::splat(simd, 0.0);
        let rotation = polygons.rotations(simd);
        for first in [0, HALF] {
            for (turned, corner) in self.corners[first..]
                .iter_mut()
                .zip(&polygons.corners(simd, first))
            {
                extent = extent.max(corner.manhattan_lengths());
                *turned = corner.turned_each(rotation).lanes();
            }
            for (turned, normal) in self.normals[first..]
                .iter_mut()
                .zip(&polygons.normals(simd, first))
            {
                *turned = normal.turned_each(rotation).lanes();
            }
        }
        extent
    }

    #[inline(always)]
    fn edge<S: Simd>(&self, simd: S, number: usize) -> Edge<S> {
        Edge {
            start: Vectors::load(simd, &self.corners[number]),
            end: Vectors::load(simd, &self.corners[(number + 1) % LANES]),
            normal: Vectors::load(simd, &self.normals[number]),
        }
    }

    /// The first edge beyond which all of `other`, at `offset`, lies the farthest, and how far.
    #[inline(always)]
    fn least_overlapped<S: Simd>(&self, other: &Self, offset: Vectors<S>) -> (Edge<S>, f32x8<S>) {
        let simd = offset.x.simd;
        let mut best = self.edge(simd, 0);
        let mut greatest = f32x8::splat(simd, f32::NEG_INFINITY);
        for number in 0..LANES {
            let edge = self.edge(simd, number);
            let mut least = edge.normal.dot_each(Vectors::load(simd, &other.corners[0]));
            for corner in &other.corners[1..] {
                least = least.min(edge.normal.dot_each(Vectors::load(simd, corner)));
            }
            let separation = least - edge.normal.dot_each(edge.start - offset);
            best = best.replaced(separation.simd_gt(greatest), edge);
            greatest = greatest.max(separation);
        }
        (best, greatest)
    }
}

/// Of the polygon that does not have the reference edge, the first edge whose normal is nearest to the opposite of
/// that one's `normal`.
#[inline(always)]
fn incident_edge<S: Simd>(
    a: &Turned,
    b: &Turned,
    reference_is_of_b: mask32x8<S>,
    normal: Vectors<S>,
) -> Edge<S> {
    let simd = normal.x.simd;
    let mut best = a.edge(simd, 0);
    let mut least = f32x8::splat(simd, f32::INFINITY);
    for number in 0..LANES {
        let edge = b
            .edge(simd, number)
            .replaced(reference_is_of_b, a.edge(simd, number));
        let chord = edge.normal + normal;
        let square = chord.dot_each(chord);
        best = best.replaced(square.simd_lt(least), edge);
        least = least.min(square);
    }
    best
}

impl<S: Simd> Edge<S> {
    #[inline(always)]
    fn replaced(self, mask: mask32x8<S>, others: Self) -> Self {
        Self {
            start: self.start.replaced(mask, others.start),
            end: self.end.replaced(mask, others.end),
            normal: self.normal.replaced(mask, others.normal),
        }
    }

    /// The points of contact with the `incident` edge, whose anchor is at `offset`, from this one's start. With
    /// them come the lanes in which that edge lies beside this one, or misses the deepest corner.
    #[inline(always)]
    fn clip(
        &self,
        incident: Self,
        offset: Vectors<S>,
        separation: f32x8<S>,
        tolerance: f32x8<S>,
    ) -> ([Vectors<S>; 2], mask32x8<S>) {
        let reference = Reference {
            normal: self.normal,
            length: self.normal.perp_dot_each(self.end - self.start),
            separation,
            tolerance,
        };
        let start = self.start - offset;
        reference.clip(
            reference.local(incident.start - start),
            reference.local(incident.end - start),
        )
    }
}
