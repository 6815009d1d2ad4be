//! Polygons of up to eight corners, with all edges tested at once by separating axes.
//!
//! The way from one shape to the other is found in `f64`. All else is relative to the polygons'
//! centres, and so as precise in `f32` as their own corners are.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, prelude::*};
use glam::{DVec2, Vec2};
use jostle_geometry::Pose;
use jostle_geometry::form::{SmallPolygon, rotation_of};

use super::Undecided;
use crate::results::narrowed;
use crate::{Manifold, Relation};

const LANES: usize = SmallPolygon::LANES;
/// Bounds the rounding error of a length, as a share of all the lengths that went into it.
const ROUNDING: f32 = 8.0 * f32::EPSILON;

/// Eight vectors.
#[derive(Clone, Copy)]
struct Vectors<S: Simd> {
    x: f32x8<S>,
    y: f32x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    fn load(simd: S, [x, y]: &[[f32; LANES]; 2]) -> Self {
        Self {
            x: f32x8::load_array_ref(simd, x),
            y: f32x8::load_array_ref(simd, y),
        }
    }

    #[inline(always)]
    fn turned(self, rotation: Vec2) -> Self {
        Self {
            x: self.x * rotation.x - self.y * rotation.y,
            y: self.x * rotation.y + self.y * rotation.x,
        }
    }

    /// The way from `point` to each.
    #[inline(always)]
    fn seen_from(self, point: Vec2) -> Self {
        Self {
            x: self.x - point.x,
            y: self.y - point.y,
        }
    }

    #[inline(always)]
    fn dot(self, other: Vec2) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn dot_each(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    fn next(self) -> Self {
        Self {
            x: self.x.rotate_elements_left::<1>(),
            y: self.y.rotate_elements_left::<1>(),
        }
    }
}

#[inline(always)]
fn in_lane([x, y]: &[[f32; LANES]; 2], lane: usize) -> Vec2 {
    Vec2::new(x[lane % LANES], y[lane % LANES])
}

/// The first lane that holds `value`.
#[inline(always)]
fn lane_of<S: Simd>(values: f32x8<S>, value: f32) -> usize {
    values.simd_eq(value).to_bitmask().trailing_zeros() as usize % LANES
}

#[inline(always)]
fn inverse(rotation: Vec2) -> Vec2 {
    Vec2::new(rotation.x, -rotation.y)
}

/// A polygon in the world.
#[derive(Clone, Copy)]
struct Placed<'a> {
    polygon: &'a SmallPolygon,
    rotation: DVec2,
    position: DVec2,
    /// From its position to its centre.
    arm: DVec2,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    fn new(polygon: &'a SmallPolygon, pose: &Pose) -> Self {
        let rotation = rotation_of(pose);
        Self {
            polygon,
            rotation,
            position: pose.position().as_dvec2(),
            arm: rotation.rotate(polygon.center.as_dvec2()),
        }
    }

    /// A way in the world, in the polygon's coordinates.
    #[inline(always)]
    fn local(&self, way: DVec2) -> Vec2 {
        DVec2::new(self.rotation.dot(way), self.rotation.perp_dot(way)).as_vec2()
    }

    #[inline(always)]
    fn in_world(&self, point: Vec2) -> Vec2 {
        narrowed(self.position + (self.arm + self.rotation.rotate(point.as_dvec2())))
    }

    /// Takes a contact in the polygon's coordinates out into the world.
    #[inline(always)]
    fn manifold(&self, normal: Vec2, depth: f32, points: [Vec2; 2]) -> Manifold {
        let points = [self.in_world(points[0]), self.in_world(points[1])];
        Manifold {
            normal: self.rotation.rotate(normal.as_dvec2()).as_vec2(),
            depth,
            points,
            two_points: (points[0].x != points[1].x) | (points[0].y != points[1].y),
            relation: Relation::Overlapping,
        }
    }
}

/// One polygon, and how the other lies in its coordinates.
struct View<'a> {
    own: Placed<'a>,
    other: &'a SmallPolygon,
    rotation: Vec2,
    offset: Vec2,
}

impl View<'_> {
    /// How far all of the other polygon lies beyond each edge.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S) -> f32x8<S> {
        // With our normals turned to it, the other's corners can come straight from memory.
        let normals = Vectors::load(simd, &self.own.polygon.normals);
        let turned = normals.turned(inverse(self.rotation));
        let corners = &self.other.corners;
        let mut least = [
            turned.dot(in_lane(corners, 0)),
            turned.dot(in_lane(corners, 1)),
        ];
        for lane in 2..LANES {
            least[lane % 2] = least[lane % 2].min(turned.dot(in_lane(corners, lane)));
        }
        let own_corners = Vectors::load(simd, &self.own.polygon.corners);
        least[0].min(least[1]) - normals.dot_each(own_corners.seen_from(self.offset))
    }

    /// The normal of an edge, and the points where the other polygon presses on it. It is
    /// [`Face::contact_points`](super::clip::Face::contact_points) in `f32` and without radii.
    #[inline(always)]
    fn pressed<S: Simd>(&self, simd: S, edge: usize, tolerance: f32) -> (Vec2, [Vec2; 2]) {
        let (own, normal) = (
            &self.own.polygon.corners,
            in_lane(&self.own.polygon.normals, edge),
        );
        let (start, tangent) = (in_lane(own, edge), normal.perp());
        let length = tangent.dot(in_lane(own, edge + 1) - start);

        // The ends of the pressing edge: x along our edge from its start, and y above it.
        let turned = inverse(self.rotation).rotate(normal);
        let facing = Vectors::load(simd, &self.other.normals).dot(turned);
        let pressing = lane_of(facing, facing.reduce_min());
        let base = Vec2::new(
            tangent.dot(self.offset - start),
            normal.dot(self.offset - start),
        );
        let seen = |corner: Vec2| base + Vec2::new(turned.perp_dot(corner), turned.dot(corner));
        let from = seen(in_lane(&self.other.corners, pressing));
        let way = seen(in_lane(&self.other.corners, pressing + 1)) - from;

        // The pressing edge runs against ours. One that stands upright on it counts whole or not at all.
        let shares = (Vec2::new(0.0, length) - from.x) / way.x.min(-f32::MIN_POSITIVE);
        let shares = shares.clamp(Vec2::ZERO, Vec2::ONE);
        let (first, second) = (from + way * shares.x, from + way * shares.y);
        // The deeper point always counts, and stands in for the other where that is clear.
        let highest = first.y.min(second.y).max(tolerance);
        let mut points = [
            select_unpredictable(first.y <= highest, first, second),
            select_unpredictable(second.y <= highest, second, first),
        ];
        for point in &mut points {
            *point = start + tangent * point.x + normal * (0.5 * point.y);
        }
        (normal, points)
    }
}

/// Both are treated alike, unless an edge of each is as good: then `prefers_b` chooses.
#[inline(always)]
pub(crate) fn with_polygon<S: Simd>(
    simd: S,
    (a, pose_a): (&SmallPolygon, &Pose),
    (b, pose_b): (&SmallPolygon, &Pose),
    prefers_b: impl FnOnce() -> bool,
) -> Result<Option<Manifold>, Undecided> {
    let (a, b) = (Placed::new(a, pose_a), Placed::new(b, pose_b));
    let way = (b.position - a.position) + (b.arm - a.arm);
    let reach = a.polygon.reach + b.polygon.reach;
    // This also keeps the way within what `f32` can square.
    if way.abs().max_element() > f64::from(2.0 * reach) {
        return Ok(None);
    }
    let rotation = a.local(b.rotation);
    let from_a = View {
        own: a,
        other: b.polygon,
        rotation,
        offset: a.local(way),
    };
    let from_b = View {
        own: b,
        other: a.polygon,
        rotation: inverse(rotation),
        offset: b.local(-way),
    };
    let tolerance = ROUNDING * (reach + way.abs().element_sum() as f32);

    let (gaps_a, gaps_b) = (from_a.gaps(simd), from_b.gaps(simd));
    let gap = gaps_a.max(gaps_b).reduce_max();
    if gap > tolerance {
        return Ok(None);
    }
    if gap >= -tolerance {
        return Err(Undecided);
    }
    let (of_a, of_b) = (
        gaps_a.simd_eq(gap).to_bitmask(),
        gaps_b.simd_eq(gap).to_bitmask(),
    );
    let is_of_b = if (of_a != 0) & (of_b != 0) {
        prefers_b()
    } else {
        of_a == 0
    };
    let (view, winners, sign) =
        select_unpredictable(is_of_b, (&from_b, of_b, -1.0), (&from_a, of_a, 1.0));
    let (normal, points) = view.pressed(simd, winners.trailing_zeros() as usize, tolerance);
    Ok(Some(view.own.manifold(normal * sign, -gap, points)))
}

#[inline(always)]
pub(crate) fn with_circle<S: Simd>(
    simd: S,
    polygon: &SmallPolygon,
    pose: &Pose,
    center: Vec2,
    radius: f32,
) -> Result<Option<Manifold>, Undecided> {
    let placed = Placed::new(polygon, pose);
    let center = placed.local(center.as_dvec2() - placed.position - placed.arm);
    let lengths = polygon.reach + center.abs().element_sum() + radius;
    if lengths > SmallPolygon::LONGEST_REACH {
        return Err(Undecided);
    }
    let tolerance = ROUNDING * lengths;

    // The way from each edge to the centre, across it and along it.
    let starts = Vectors::load(simd, &polygon.corners).seen_from(center);
    let normals = Vectors::load(simd, &polygon.normals);
    let backward = Vectors {
        x: normals.y,
        y: -normals.x,
    };
    let across = -normals.dot_each(starts);
    let along = backward.dot_each(starts).min(0.0) + backward.dot_each(starts.next()).max(0.0);
    let squares = across * across + along * along;
    let (least, outside) = (squares.reduce_min(), across.reduce_max());
    let (lane, distance) = (lane_of(squares, least), least.sqrt());
    let depth = radius - distance.copysign(outside);
    if (depth < -tolerance) & (outside > tolerance) {
        return Ok(None);
    }
    // The direction from a corner is as precise as the corner is near.
    let is_at_corner = (along[lane] != 0.0) & (outside > 0.0);
    if (depth <= tolerance)
        | (outside.abs() <= tolerance)
        | is_at_corner & (32.0 * distance < lengths)
    {
        return Err(Undecided);
    }
    let outward = in_lane(&polygon.normals, lane);
    let from_corner = (outward * across[lane] + outward.perp() * along[lane]) / distance;
    let normal = select_unpredictable(is_at_corner, from_corner, outward);
    Ok(Some(placed.manifold(
        normal,
        depth,
        [center - normal * (radius - depth * 0.5); 2],
    )))
}
