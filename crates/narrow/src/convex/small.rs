//! Polygons of up to eight corners, with all edges tested at once by separating axes.
//!
//! All lengths are relative to the polygons' anchors, and so as precise in `f32` as their corners are.

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use jostle_geometry::Pose;
use jostle_geometry::form::{SmallPolygon, is_origin, rotation_of, rounded_rotation_of};

use super::Undecided;
use crate::Manifold;
use crate::results::narrowed;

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
    fn perp_dot(self, other: Vec2) -> f32x8<S> {
        self.x * other.y - self.y * other.x
    }

    /// Each moved by a share of its way, which is kept from 0 to 1.
    #[inline(always)]
    fn advanced(self, run: f32x8<S>, rise: f32x8<S>, share: f32x8<S>) -> Self {
        let share = share.max(0.0).min(1.0);
        Self {
            x: self.x + run * share,
            y: self.y + rise * share,
        }
    }

    #[inline(always)]
    fn lanes(self) -> [[f32; LANES]; 2] {
        [self.x.into(), self.y.into()]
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

#[inline(always)]
fn first_lane(lanes: u64) -> usize {
    lanes.trailing_zeros() as usize % LANES
}

#[inline(always)]
fn inverse(rotation: Vec2) -> Vec2 {
    Vec2::new(rotation.x, -rotation.y)
}

/// The way from one anchor to another, and where each is in the world.
#[inline(always)]
fn anchors_in_world(a: (Vec2, &Pose), b: (Vec2, &Pose)) -> (Vec2, [Vec2; 2]) {
    let positions = [a.1.position(), b.1.position()];
    if is_origin(a.0) & is_origin(b.0) {
        return (positions[1] - positions[0], positions);
    }
    let [at_a, at_b] = positions.map(|position| position.as_dvec2());
    let arm = |(anchor, pose): (Vec2, &Pose)| rotation_of(pose).rotate(anchor.as_dvec2());
    let arm_a = arm(a);
    let arm_b = arm(b);
    (
        ((at_b - at_a) + (arm_b - arm_a)).as_vec2(),
        [narrowed(at_a + arm_a), narrowed(at_b + arm_b)],
    )
}

/// A polygon turned as in the world, about its anchor.
struct Turned {
    corners: [[f32; LANES]; 2],
    normals: [[f32; LANES]; 2],
    anchor: Vec2,
    /// To the other polygon's anchor.
    way: Vec2,
    /// Makes one of its normals point from the first polygon to the second.
    sign: f32,
}

impl Turned {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        (polygon, pose): (&SmallPolygon, &Pose),
        anchor: Vec2,
        way: Vec2,
        sign: f32,
    ) -> Self {
        let rotation = rounded_rotation_of(pose);
        Self {
            corners: Vectors::load(simd, &polygon.corners)
                .turned(rotation)
                .lanes(),
            normals: Vectors::load(simd, &polygon.normals)
                .turned(rotation)
                .lanes(),
            anchor,
            way: way * sign,
            sign,
        }
    }

    /// How far all of `other` lies beyond each edge.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, other: &Self) -> f32x8<S> {
        let normals = Vectors::load(simd, &self.normals);
        let mut least = [
            normals.dot(in_lane(&other.corners, 0)),
            normals.dot(in_lane(&other.corners, 1)),
        ];
        for lane in 2..LANES {
            least[lane % 2] = least[lane % 2].min(normals.dot(in_lane(&other.corners, lane)));
        }
        let corners = Vectors::load(simd, &self.corners);
        least[0].min(least[1]) - normals.dot_each(corners.seen_from(self.way))
    }

    /// The points where `other` presses on an edge, beyond which it lies by `gap`. It is
    /// [`Face::contact_points`](super::clip::Face::contact_points) in `f32` and without radii.
    ///
    /// All of its edges are clipped at once, while the search for the pressing one is under way.
    #[inline(always)]
    fn pressed<S: Simd>(
        &self,
        simd: S,
        edge: usize,
        other: &Self,
        gap: f32,
        tolerance: f32,
    ) -> Result<[Vec2; 2], Undecided> {
        let start = in_lane(&self.corners, edge);
        let normal = in_lane(&self.normals, edge);
        // Unlike their dot product, the chord between two normals tells small angles apart.
        let chords = Vectors::load(simd, &other.normals).seen_from(-normal);
        let squares = chords.dot_each(chords);
        let pressing = first_lane(squares.simd_eq(squares.reduce_min()).to_bitmask());

        // The ends of each edge: x backward along ours from its start, and y above it.
        let length = normal.perp_dot(in_lane(&self.corners, edge + 1) - start);
        let corners = Vectors::load(simd, &other.corners).seen_from(start - self.way);
        let from = Vectors {
            x: corners.perp_dot(normal),
            y: corners.dot(normal),
        };
        let to = from.next();
        let run = to.x - from.x;
        let rise = to.y - from.y;

        // The pressing edge runs against ours. One that stands upright on it counts whole or not at all.
        let divisor = run.max(f32::MIN_POSITIVE);
        let first = from.advanced(run, rise, -from.x / divisor);
        let second = from.advanced(run, rise, (-from.x - length) / divisor);
        // Of edges that are all but collinear, the one found may lie beside ours or miss the deepest corner.
        let deepest = first.y.min(second.y);
        let is_beside = first.x.simd_gt(tolerance) | first.x.simd_lt(-length - tolerance);
        if (is_beside | deepest.simd_gt(gap + tolerance)).to_bitmask() >> pressing & 1 != 0 {
            return Err(Undecided);
        }
        // The deeper point always counts, and stands in for the other where that is clear.
        let highest = deepest.max(tolerance);
        let mut points = [Vec2::ZERO; 2];
        for (point, (own, other)) in points.iter_mut().zip([(first, second), (second, first)]) {
            let counts = own.y.simd_le(highest);
            let back = counts.select(own.x, other.x);
            let up = counts.select(own.y, other.y) * 0.5;
            let way = Vectors {
                x: up * normal.x + back * normal.y,
                y: up * normal.y - back * normal.x,
            };
            *point = in_lane(&way.lanes(), pressing) + start + self.anchor;
        }
        Ok(points)
    }
}

/// Both are treated alike, unless an edge of each is as good: then `prefers_b` chooses.
#[inline(always)]
pub(crate) fn with_polygon<S: Simd>(
    simd: S,
    a: (&SmallPolygon, &Pose),
    b: (&SmallPolygon, &Pose),
    prefers_b: impl FnOnce() -> bool,
) -> Result<Manifold, Undecided> {
    let (way, anchors) = anchors_in_world((a.0.anchor, a.1), (b.0.anchor, b.1));
    let reach = a.0.reach + b.0.reach;
    let apart = way.abs().element_sum();
    // This also keeps the way within what `f32` can square.
    if apart > 2.0 * reach {
        return Ok(Manifold::default());
    }
    let tolerance = ROUNDING * (reach + apart);
    let both = [
        Turned::new(simd, a, anchors[0], way, 1.0),
        Turned::new(simd, b, anchors[1], way, -1.0),
    ];
    // A corner is spread over the lanes more cheaply from memory than from a register.
    let [a, b] = std::hint::black_box(&both);

    let gaps_a = a.gaps(simd, b);
    let gaps_b = b.gaps(simd, a);
    let gap = gaps_a.max(gaps_b).reduce_max();
    if gap > tolerance {
        return Ok(Manifold::default());
    }
    if gap >= -tolerance {
        return Err(Undecided);
    }
    let of_a = gaps_a.simd_eq(gap).to_bitmask();
    let of_b = gaps_b.simd_eq(gap).to_bitmask();
    // Hidden from the optimiser, which would branch on each mask, and mispredict half the time.
    let is_of_b = if std::hint::black_box(of_a.min(of_b)) != 0 {
        prefers_b()
    } else {
        of_a == 0
    };
    let (own, other, winners) = select_unpredictable(is_of_b, (b, a, of_b), (a, b, of_a));
    let edge = first_lane(winners);
    let points = own.pressed(simd, edge, other, gap, tolerance)?;
    let normal = in_lane(&own.normals, edge) * own.sign + 0.0;
    Ok(Manifold {
        points,
        normal,
        depth: -gap,
    })
}

#[inline(always)]
pub(crate) fn with_circle<S: Simd>(
    simd: S,
    (polygon, pose): (&SmallPolygon, &Pose),
    (radius, circle_pose): (f32, &Pose),
) -> Result<Manifold, Undecided> {
    let (way, _) = anchors_in_world((polygon.anchor, pose), (Vec2::ZERO, circle_pose));
    let lengths = polygon.reach + way.abs().element_sum() + radius;
    let rotation = rounded_rotation_of(pose);
    let tolerance = ROUNDING * lengths;

    // The way from each edge to the centre, across it and along it.
    let starts = Vectors::load(simd, &polygon.corners).seen_from(inverse(rotation).rotate(way));
    let normals = Vectors::load(simd, &polygon.normals);
    let backward = Vectors {
        x: normals.y,
        y: -normals.x,
    };
    let across = -normals.dot_each(starts);
    let past_start = backward.dot_each(starts);
    let past_end = backward.dot_each(starts.next());
    let outside = across.reduce_max();

    // From outside, the centre lies over an edge or off the corner at its end. Signs tell which,
    // where distances would tie.
    let is_over = past_start.simd_ge(0.0) & past_end.simd_le(0.0) & across.simd_gt(0.0);
    let is_off_end = past_end.simd_gt(0.0)
        & past_start.rotate_elements_left::<1>().simd_lt(0.0)
        & across.max(across.rotate_elements_left::<1>()).simd_gt(0.0);
    let nearest = select_unpredictable(
        outside > 0.0,
        (is_over | is_off_end).to_bitmask(),
        across.simd_eq(outside).to_bitmask(),
    );
    let lane = first_lane(nearest);
    let is_at_corner = (past_end[lane] > 0.0) & (outside > 0.0);
    let from_edge = Vec2::new(across[lane], past_end[lane] * f32::from(is_at_corner));
    let distance = from_edge.length();
    let depth = radius - distance.copysign(outside);

    // The direction from a corner is as precise as the corner is near.
    let is_vague = is_at_corner & (32.0 * distance < lengths) & (depth > 0.0);
    let is_clear = (depth.abs() > tolerance) & (outside.abs() > tolerance) & (nearest != 0);
    if is_vague | !is_clear | (lengths > SmallPolygon::LONGEST_REACH) {
        return Err(Undecided);
    }
    let turn = select_unpredictable(is_at_corner, from_edge / distance, Vec2::X);
    let normal = rotation
        .rotate(in_lane(&polygon.normals, lane))
        .rotate(turn);
    let point = circle_pose.position() - normal * (radius - depth * 0.5);
    Ok(Manifold {
        points: [point; 2],
        normal,
        depth,
    })
}
