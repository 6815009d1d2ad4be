//! The contact of two shapes: picks the quickest method for each pairing.

use std::cmp::Ordering;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;
use jostle_geometry::plane::{
    Form, Hierarchy, Hull, SmallPolygon, form_of, hull_of, is_origin, prefetch_corners,
};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::{SimdLevel, level_of};

use super::composite::{Pair, relation_of_rings};
use super::convex::{self, Undecided, boxes, circles, sat};
use super::tiles::{ball_contact, block_contact};
use crate::balls::circle_contact;
use crate::{Manifold, Relation};

pub(super) type Posed<'a> = (&'a Shape, &'a Pose);

/// How two shapes meet, unless they are apart or a pose is not finite.
///
/// Moving `b` by `depth * normal` is the shortest move that leaves them only touching. Where a shape
/// is not convex it is a move that frees them, and the shortest unless they overlap across very
/// many pieces or a round one sits in a corner.
#[doc(
    alias = "MTV",
    alias = "minimum translation vector",
    alias = "penetration"
)]
#[inline(always)]
pub fn contact(
    a: &Shape,
    pose_a: impl Into<Pose>,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Option<Manifold> {
    let pose_a = pose_a.into();
    let pose_b = pose_b.into();
    let found = match two_circles((a, &pose_a), (b, &pose_b)) {
        // Circles are undecided if a position is not finite, so only the angles are left to check.
        // `x * 0.0` is zero for a finite angle and NaN for any other, and NaN equals nothing.
        Ok(found) if pose_a.angle() * 0.0 == pose_b.angle() * 0.0 => found,
        _ => {
            prefetch_corners(a);
            prefetch_corners(b);
            if !(pose_a.is_finite() & pose_b.is_finite()) {
                return None;
            }
            // Only copies go to memory, and the result comes back number by number. So the path
            // for circles can keep its poses and its result in registers.
            let poses = [pose_a, pose_b];
            let Manifold {
                points,
                normal,
                depth,
            } = contact_on(SimdLevel::best(), (a, &poses[0]), (b, &poses[1]));
            let copy = |vector: Vec2| Vec2::new(vector.x, vector.y);
            Manifold {
                points: [copy(points[0]), copy(points[1])],
                normal: copy(normal),
                depth,
            }
        }
    };
    (found.depth >= 0.0).then_some(found)
}

/// [`contact`] for poses that are known to be finite, with a choice of vector instructions. For
/// shapes that are apart it gives a manifold that says so.
pub fn contact_on(level: SimdLevel, a: Posed<'_>, b: Posed<'_>) -> Manifold {
    debug_assert!(a.1.is_finite() && b.1.is_finite());
    dispatch!(level_of(level), simd => match quick_contact(simd, a, b) {
        Ok(found) => found,
        Err(Undecided) => slow_contact(level, a, b),
    })
}

#[inline(always)]
pub(crate) fn two_circles(a: Posed<'_>, b: Posed<'_>) -> Result<Manifold, Undecided> {
    let radius_a = centered_radius(a.0)?;
    let radius_b = centered_radius(b.0)?;
    circle_contact((a.1.position(), radius_a), (b.1.position(), radius_b)).ok_or(Undecided)
}

#[inline(always)]
pub(super) fn is_convex(shape: &Shape) -> bool {
    !matches!(form_of(shape), Form::Composite(_) | Form::Tiles(_))
}

#[inline(always)]
fn centered_radius(shape: &Shape) -> Result<f32, Undecided> {
    match *form_of(shape) {
        Form::Circle { center, radius } if is_origin(center) => Ok(radius),
        _ => Err(Undecided),
    }
}

/// Whether `a` comes after `b` in an order that depends only on the shapes and poses. Methods take
/// them in that order, so that swapping the arguments changes nothing but the normal's sign.
#[inline]
pub(super) fn comes_later(a: Posed<'_>, b: Posed<'_>) -> bool {
    let key = |(shape, pose): Posed<'_>| {
        (
            matches!(form_of(shape), Form::Circle { .. }),
            pose.position().to_array().map(f32::to_bits),
        )
    };
    key(a).cmp(&key(b)).then_with(|| break_tie(a, b)).is_gt()
}

/// `a` and `b`, exchanged if `swapped`, and the sign that undoes the exchange in a normal.
#[inline(always)]
fn in_order<T: Copy>(swapped: bool, a: T, b: T) -> (T, T, f32) {
    std::hint::select_unpredictable(swapped, (b, a, -1.0), (a, b, 1.0))
}

#[inline(always)]
pub(crate) fn signed(manifold: Manifold, sign: f32) -> Manifold {
    Manifold {
        // Adding zero turns a minus zero into a plus zero.
        normal: manifold.normal * sign + 0.0,
        ..manifold
    }
}

#[cold]
fn break_tie(a: Posed<'_>, b: Posed<'_>) -> Ordering {
    let (Some(hull_a), Some(hull_b)) = (hull_of(a.0), hull_of(b.0)) else {
        let key = |(shape, pose): Posed<'_>| {
            let bounds = shape.bounds(*pose);
            (
                is_convex(shape),
                [*bounds.lower(), *bounds.upper()].map(|corner| corner.map(f32::to_bits)),
            )
        };
        return key(a).cmp(&key(b));
    };
    let numbers = |hull: &Hull<'_>, pose: &Pose| [pose.angle().to_bits(), hull.radius.to_bits()];
    let bits = |corner: &Vec2| corner.to_array().map(f32::to_bits);
    (numbers(&hull_a, a.1).cmp(&numbers(&hull_b, b.1))).then_with(|| {
        hull_a
            .corners()
            .iter()
            .map(bits)
            .cmp(hull_b.corners().iter().map(bits))
    })
}

#[inline(always)]
fn polygon_and_circle<S: Simd>(simd: S, a: Posed<'_>, b: Posed<'_>) -> Result<Manifold, Undecided> {
    sat::with_circle(
        simd,
        (as_small(a.0, &mut None)?, a.1),
        (centered_radius(b.0)?, b.1),
    )
}

/// Their contact, if both are boxes and not turned.
#[inline(always)]
pub(super) fn upright_boxes(a: Posed<'_>, b: Posed<'_>) -> Option<Manifold> {
    let (Form::Box(box_a), Form::Box(box_b)) = (form_of(a.0), form_of(b.0)) else {
        return None;
    };
    if a.1.angle() != 0.0 || b.1.angle() != 0.0 {
        return None;
    }
    let ((box_a, at_a), (box_b, at_b), sign) =
        in_order(comes_later(a, b), (box_a, a.1), (box_b, b.1));
    Some(signed(
        boxes::contact(box_a, at_a.position(), box_b, at_b.position()),
        sign,
    ))
}

#[inline(always)]
pub(crate) fn two_polygons<S: Simd, const WANTS_POINTS: bool>(
    simd: S,
    a: Posed<'_>,
    b: Posed<'_>,
) -> Result<Manifold, Undecided> {
    if let Some(found) = upright_boxes(a, b) {
        return Ok(found);
    }
    sat::with_polygon::<S, WANTS_POINTS>(
        simd,
        (as_small(a.0, &mut None)?, a.1),
        (as_small(b.0, &mut None)?, b.1),
        || comes_later(a, b),
    )
}

#[inline(always)]
fn quick_contact<S: Simd>(simd: S, a: Posed<'_>, b: Posed<'_>) -> Result<Manifold, Undecided> {
    let is_circle = |(shape, _): Posed<'_>| matches!(form_of(shape), Form::Circle { .. });
    if is_circle(a) | is_circle(b) {
        let (other, circle, sign) = in_order(is_circle(a), a, b);
        let found = match *form_of(other.0) {
            Form::Circle { .. } => return two_circles(a, b),
            Form::Capsule { ends, radius } => circles::with_capsule(
                ends,
                radius,
                other.1,
                circle.1.position(),
                centered_radius(circle.0)?,
            ),
            Form::Tiles(ref tiles) => ball_contact(
                tiles.cells(other.1),
                other.1,
                circle.1.position(),
                centered_radius(circle.0)?,
            ),
            _ => polygon_and_circle(simd, other, circle),
        };
        return Ok(signed(found?, sign));
    }
    two_polygons::<S, true>(simd, a, b)
}

/// A polygon in lanes. A box has none stored, so its own is made in `room`.
#[inline(always)]
pub(super) fn as_small<'a>(
    shape: &'a Shape,
    room: &'a mut Option<SmallPolygon>,
) -> Result<&'a SmallPolygon, Undecided> {
    match form_of(shape) {
        Form::Polygon(polygon) => polygon.small().ok_or(Undecided),
        Form::Box(aabb) => Ok(room.insert(SmallPolygon::from_box(aabb).ok_or(Undecided)?)),
        _ => Err(Undecided),
    }
}

#[inline(never)]
fn slow_contact(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>) -> Manifold {
    let (map, other, sign) = in_order(is_convex(a.0), a, b);
    // A point or a segment can overlap a map along a cut, where it only touches the cells on each side.
    if let Form::Tiles(tiles) = form_of(map.0)
        && hull_of(other.0).is_some_and(|hull| !hull.is_thin())
        && let Ok(found) = block_contact(tiles.cells(map.1), &other.0.bounds(*other.1), |block| {
            contact_on(simd, (block, map.1), other)
        })
    {
        return signed(found, sign);
    }
    general_contact(a, b)
}

fn general_contact(a: Posed<'_>, b: Posed<'_>) -> Manifold {
    let ((a, pose_a), (b, pose_b), sign) = in_order(comes_later(a, b), a, b);
    let found = match (hull_of(a), hull_of(b)) {
        (Some(a), Some(b)) => convex::Difference::new(&a, pose_a, &b, pose_b).contact(),
        _ if matches!(
            relation_of_rings((a, pose_a), (b, pose_b)),
            Ok(Relation::Apart)
        ) =>
        {
            None
        }
        (Some(hull), _) | (_, Some(hull))
            if hull.corners().len() > Hierarchy::MOST_UNCUT_CORNERS
                && Pair::of_pieces((a, pose_a), (b, pose_b)).relation() == Relation::Apart =>
        {
            None
        }
        _ => Pair::of((a, pose_a), (b, pose_b)).contact(),
    };
    found.map_or_else(Manifold::default, |found| signed(found, sign))
}
