//! The separating axis test (SAT) for polygons of up to eight corners, with an edge in each lane.
//!
//! Two convex polygons are apart if one lies wholly beyond an edge of the other. If not, the edge
//! with the least overlap is the *reference* edge, and gives the normal and the depth. The other
//! polygon's edge that faces it most squarely is the *incident* edge, which is clipped to the
//! reference edge's length to give the points.
//!
//! All lengths are relative to the polygons' anchors, and so as precise in `f32` as their corners are.

use std::hint::{black_box, select_unpredictable};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec2;
use jostle_geometry::Pose;
use jostle_geometry::plane::{SmallPolygon, is_origin, rotation_of, rounded_rotation_of};

use super::clip_lanes::Reference;
use super::undecided::Undecided;
use super::vectors::{LANES, Vectors, first_lane, in_lane};
use crate::Manifold;
use crate::results::narrowed;

/// Bounds the rounding error of a length, as a share of all the lengths that went into it. A corner
/// and a normal are each rounded, turned and multiplied: about a dozen roundings of half an epsilon.
pub(super) const ROUNDING: f32 = 8.0 * f32::EPSILON;
/// The direction from a corner to a centre errs by the lengths' rounding over their distance. This
/// is the most by which that may be magnified, which keeps a normal within about 10⁻⁵ radians.
pub(super) const MOST_MAGNIFICATION: f32 = 32.0;

#[inline(always)]
fn inverse(rotation: Vec2) -> Vec2 {
    Vec2::new(rotation.x, -rotation.y)
}

/// The vector from one anchor to another, and where each is in the world.
#[inline(always)]
pub(super) fn anchors_in_world(a: (Vec2, &Pose), b: (Vec2, &Pose)) -> (Vec2, [Vec2; 2]) {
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
    offset: Vec2,
    /// Makes one of its normals point from the first polygon to the second.
    sign: f32,
}

impl Turned {
    #[inline(always)]
    fn new<S: Simd>(
        simd: S,
        (polygon, pose): (&SmallPolygon, &Pose),
        anchor: Vec2,
        offset: Vec2,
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
            offset: offset * sign,
            sign,
        }
    }

    /// How far all of `other` lies beyond each edge.
    #[inline(always)]
    fn separations<S: Simd>(&self, simd: S, other: &Self) -> f32x8<S> {
        let normals = Vectors::load(simd, &self.normals);
        // Two running minima, so that each need not wait for the one before.
        let mut least = [
            normals.dot(in_lane(&other.corners, 0)),
            normals.dot(in_lane(&other.corners, 1)),
        ];
        for lane in 2..LANES {
            least[lane % 2] = least[lane % 2].min(normals.dot(in_lane(&other.corners, lane)));
        }
        let corners = Vectors::load(simd, &self.corners);
        least[0].min(least[1]) - normals.dot_each(corners.relative_to(self.offset))
    }

    /// The points of contact on the reference `edge`, beyond which `other` lies by `separation`.
    ///
    /// All of its edges are clipped at once, while the search for the incident one is under way.
    #[inline(always)]
    fn contact_points<S: Simd>(
        &self,
        simd: S,
        edge: usize,
        other: &Self,
        separation: f32,
        tolerance: f32,
    ) -> Result<[Vec2; 2], Undecided> {
        debug_assert!(separation < 0.0);
        let start = in_lane(&self.corners, edge);
        let normal = in_lane(&self.normals, edge);
        // The incident edge has the normal nearest to the opposite of ours. Unlike their dot
        // product, the chord between two normals tells small angles apart.
        let chords = Vectors::load(simd, &other.normals).relative_to(-normal);
        let squares = chords.dot_each(chords);
        let incident = first_lane(squares.simd_eq(squares.reduce_min()).to_bitmask());

        let length = normal.perp_dot(in_lane(&self.corners, edge + 1) - start);
        let reference = Reference {
            normal: Vectors {
                x: f32x8::splat(simd, normal.x),
                y: f32x8::splat(simd, normal.y),
            },
            length: f32x8::splat(simd, length),
            separation: f32x8::splat(simd, separation),
            tolerance: f32x8::splat(simd, tolerance),
        };
        let from =
            reference.local(Vectors::load(simd, &other.corners).relative_to(start - self.offset));
        let ([first, second], is_astray) = reference.clip(from, from.next());
        if is_astray.to_bitmask() >> incident & 1 != 0 {
            return Err(Undecided);
        }
        Ok([
            in_lane(&first.lanes(), incident) + start + self.anchor,
            in_lane(&second.lanes(), incident) + start + self.anchor,
        ])
    }
}

/// Both are treated alike, unless an edge of each is as good: then `prefers_b` chooses. Unless
/// it `WANTS_POINTS`, only the depth has a meaning.
#[inline(always)]
pub(crate) fn with_polygon<S: Simd, const WANTS_POINTS: bool>(
    simd: S,
    a: (&SmallPolygon, &Pose),
    b: (&SmallPolygon, &Pose),
    prefers_b: impl FnOnce() -> bool,
) -> Result<Manifold, Undecided> {
    let (offset, anchors) = anchors_in_world((a.0.anchor, a.1), (b.0.anchor, b.1));
    let extent = a.0.extent + b.0.extent;
    let apart = offset.abs().element_sum();
    // Clearly apart. This also keeps the offset within what `f32` can square.
    if apart > 2.0 * extent {
        return Ok(Manifold::default());
    }
    let tolerance = ROUNDING * (extent + apart);
    let both = [
        Turned::new(simd, a, anchors[0], offset, 1.0),
        Turned::new(simd, b, anchors[1], offset, -1.0),
    ];
    // `black_box` keeps the turned polygons in memory. One load then copies a corner to all lanes,
    // where picking it out of a register would take several shuffles.
    let [a, b] = black_box(&both);

    let separations_a = a.separations(simd, b);
    let separations_b = b.separations(simd, a);
    let separation = separations_a.max(separations_b).reduce_max();
    if separation > tolerance {
        return Ok(Manifold::default());
    }
    if separation >= -tolerance {
        return Err(Undecided);
    }
    if !WANTS_POINTS {
        return Ok(Manifold {
            depth: -separation,
            ..Manifold::default()
        });
    }
    let of_a = separations_a.simd_eq(separation).to_bitmask();
    let of_b = separations_b.simd_eq(separation).to_bitmask();
    // Both masks are non-zero only in a tie, which is rare and so well predicted. Without
    // `black_box` the optimiser tests each mask in a branch of its own, and mispredicts half the time.
    let is_of_b = if black_box(of_a.min(of_b)) != 0 {
        prefers_b()
    } else {
        of_a == 0
    };
    let (reference, incident, edges) = select_unpredictable(is_of_b, (b, a, of_b), (a, b, of_a));
    let edge = first_lane(edges);
    let points = reference.contact_points(simd, edge, incident, separation, tolerance)?;
    // Adding zero turns a minus zero into a plus zero.
    let normal = in_lane(&reference.normals, edge) * reference.sign + 0.0;
    Ok(Manifold {
        points,
        normal,
        depth: -separation,
    })
}

/// The polygon comes first. A negative depth says that they are apart.
#[inline(always)]
pub(crate) fn with_circle<S: Simd>(
    simd: S,
    (polygon, pose): (&SmallPolygon, &Pose),
    (radius, circle_pose): (f32, &Pose),
) -> Result<Manifold, Undecided> {
    let (offset, _) = anchors_in_world((polygon.anchor, pose), (Vec2::ZERO, circle_pose));
    let lengths = polygon.extent + offset.abs().element_sum() + radius;
    let rotation = rounded_rotation_of(pose);
    let tolerance = ROUNDING * lengths;

    // In the polygon's coordinates: where the centre lies from each edge, across it and along it.
    let starts =
        Vectors::load(simd, &polygon.corners).relative_to(inverse(rotation).rotate(offset));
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

    let is_imprecise = is_at_corner & (MOST_MAGNIFICATION * distance < lengths) & (depth > 0.0);
    let is_clear = (depth.abs() > tolerance) & (outside.abs() > tolerance) & (nearest != 0);
    if is_imprecise | !is_clear | (lengths > SmallPolygon::MAX_EXTENT) {
        return Err(Undecided);
    }
    // Off a corner, the normal is the edge's, turned toward the centre.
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
