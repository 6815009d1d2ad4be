//! Eight pairs of a polygon and a circle.

use std::array;

use fearless_simd::{dispatch, f32x8, mask32x8, prelude::*};
use glam::Vec2;
use jostle_geometry::Pose;
use jostle_geometry::plane::SmallPolygon;
use jostle_runtime::{SimdLevel, level_of};

use super::group::{Contacts, GROUP, HALF, Polygons, positions};
use crate::plane::convex::sat::{MOST_MAGNIFICATION, ROUNDING, anchors_in_world};
use crate::plane::convex::vectors::{LANES, Vectors};

/// The circle of each pair.
pub(crate) struct Circles<'a> {
    pub radii: [&'a f32; GROUP],
    pub poses: [&'a Pose; GROUP],
    /// A bit for each that is the first shape of its pair.
    pub come_first: u64,
}

/// Where each circle's centre lies from one edge of its polygon, in the polygon's coordinates.
#[derive(Clone, Copy)]
struct FromEdge<S: Simd> {
    across: f32x8<S>,
    past_start: f32x8<S>,
    past_end: f32x8<S>,
    normal: Vectors<S>,
}

/// As [`with_circle`](crate::plane::convex::sat::with_circle), for each pair.
#[inline(never)]
pub(crate) fn with_circles(
    simd: SimdLevel,
    polygons: &Polygons<'_>,
    circles: &Circles<'_>,
    contacts: &mut Contacts,
) {
    dispatch!(level_of(simd), simd => find(simd, polygons, circles, contacts));
}

#[inline(always)]
fn find<S: Simd>(simd: S, polygons: &Polygons<'_>, circles: &Circles<'_>, contacts: &mut Contacts) {
    let zero = f32x8::splat(simd, 0.0);
    let one = f32x8::splat(simd, 1.0);
    let center = positions(simd, &circles.poses);
    let offset = if polygons.are_centered {
        center - positions(simd, &polygons.poses)
    } else {
        let offsets = offsets_from_anchors(polygons, circles);
        Vectors::from_fn(
            simd,
            #[inline(always)]
            |lane| offsets[lane],
        )
    };
    let rotation = polygons.rotations(simd);
    let radius = f32x8::from_fn(
        simd,
        #[inline(always)]
        |lane| *circles.radii[lane],
    );
    let corners = [polygons.corners(simd, 0), polygons.corners(simd, HALF)];
    let normals = [polygons.normals(simd, 0), polygons.normals(simd, HALF)];
    let mut extent = zero;
    for corner in corners.as_flattened() {
        extent = extent.max(corner.manhattan_lengths());
    }
    let lengths = extent + offset.manhattan_lengths() + radius;
    let tolerance = lengths * ROUNDING;

    let inverse = Vectors {
        y: -rotation.y,
        ..rotation
    };
    let (nearest, outside, has_nearest) = nearest_edge(
        corners.as_flattened(),
        normals.as_flattened(),
        offset.turned_each(inverse),
    );

    let is_at_corner = nearest.past_end.simd_gt(0.0) & outside.simd_gt(0.0);
    let from_edge = Vectors {
        x: nearest.across,
        y: is_at_corner.select(nearest.past_end, zero),
    };
    let distance = from_edge.dot_each(from_edge).sqrt();
    let depth = radius - distance.copysign(outside);

    let is_imprecise =
        is_at_corner & (distance * MOST_MAGNIFICATION).simd_lt(lengths) & depth.simd_gt(0.0);
    let is_clear = depth.abs().simd_gt(tolerance) & outside.abs().simd_gt(tolerance) & has_nearest;
    contacts.undecided =
        (is_imprecise | !is_clear | lengths.simd_gt(SmallPolygon::MAX_EXTENT)).to_bitmask();

    // Off a corner, the normal is the edge's, turned toward the centre.
    let toward = Vectors {
        x: from_edge.x / distance,
        y: from_edge.y / distance,
    };
    let turn = Vectors { x: one, y: zero }.replaced(is_at_corner, toward);
    let normal = nearest.normal.turned_each(rotation).turned_each(turn);
    let point = center - normal * (radius - depth * 0.5);
    contacts.points = [point.lanes(); 2];
    let sign = mask32x8::from_bitmask(simd, circles.come_first).select(-one, one);
    // Adding zero turns a minus zero into a plus zero.
    contacts.normals = (normal * sign + Vectors { x: zero, y: zero }).lanes();
    contacts.depths = depth.into();
}

#[inline(never)]
fn offsets_from_anchors(polygons: &Polygons<'_>, circles: &Circles<'_>) -> [Vec2; GROUP] {
    array::from_fn(|lane| {
        anchors_in_world(polygons.anchored(lane), (Vec2::ZERO, circles.poses[lane])).0
    })
}

/// The first edge that each `center` lies over or off the end of, or from inside the nearest. With it come how far
/// the centre lies beyond any edge, and the lanes that have such an edge.
#[inline(always)]
fn nearest_edge<S: Simd>(
    corners: &[Vectors<S>],
    normals: &[Vectors<S>],
    center: Vectors<S>,
) -> (FromEdge<S>, f32x8<S>, mask32x8<S>) {
    let simd = center.x.simd;
    // Backward, so that the first edge has the last word.
    let mut end = corners[0] - center;
    let mut next = FromEdge::new(normals[0], end, corners[1] - center);
    let mut nearest = next;
    let mut outside = f32x8::splat(simd, f32::NEG_INFINITY);
    let mut has_nearest = mask32x8::splat(simd, false);
    for number in (0..LANES).rev() {
        let start = corners[number] - center;
        let edge = FromEdge::new(normals[number], start, end);
        let is_over =
            edge.past_start.simd_ge(0.0) & edge.past_end.simd_le(0.0) & edge.across.simd_gt(0.0);
        let is_off_end = edge.past_end.simd_gt(0.0)
            & next.past_start.simd_lt(0.0)
            & edge.across.max(next.across).simd_gt(0.0);
        has_nearest |= is_over | is_off_end;
        // Until an edge is found from outside, the one that the centre is least behind stands.
        let is_nearest = is_over | is_off_end | (edge.across.simd_ge(outside) & !has_nearest);
        nearest.across = is_nearest.select(edge.across, nearest.across);
        nearest.past_end = is_nearest.select(edge.past_end, nearest.past_end);
        nearest.normal = nearest.normal.replaced(is_nearest, edge.normal);
        outside = outside.max(edge.across);
        next = edge;
        end = start;
    }
    (nearest, outside, has_nearest | outside.simd_le(0.0))
}

impl<S: Simd> FromEdge<S> {
    /// The edge's ends are given from the centre.
    #[inline(always)]
    fn new(normal: Vectors<S>, start: Vectors<S>, end: Vectors<S>) -> Self {
        Self {
            across: -normal.dot_each(start),
            past_start: start.perp_dot_each(normal),
            past_end: end.perp_dot_each(normal),
            normal,
        }
    }
}
