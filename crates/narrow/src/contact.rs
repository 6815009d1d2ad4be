//! `relate` and `contact`: picks the quickest method for each pairing.

use std::cmp::Ordering;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;
use jostle_geometry::form::{Form, SmallPolygon, form_of};
use jostle_geometry::{Hull, Pose, Shape};
use jostle_runtime::{SimdLevel, level_of};

use crate::composite::Pair;
use crate::convex::{self, Undecided, boxes, circles, small};
use crate::{Manifold, Relation};

/// Whether two shapes are apart, touch or overlap.
///
/// For poses without rotation the answer is exact. With rotation it is right unless the shapes are
/// within a few units in the last place of touching. A pose that is not finite gives `Apart`.
#[inline]
pub fn relate(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Relation {
    if !(is_convex(a) && is_convex(b)) && pose_a.is_finite() && pose_b.is_finite() {
        return Pair::of((a, &pose_a), (b, &pose_b)).relation();
    }
    contact(a, pose_a, b, pose_b).map_or(Relation::Apart, |manifold| manifold.relation())
}

/// How two shapes meet, unless they are apart or a pose is not finite.
///
/// Moving `b` by `depth * normal` is the shortest move that leaves them only touching. Where a shape
/// is not convex it is a move that frees them, and the shortest unless they overlap across very
/// many pieces or a round one sits in a corner.
#[inline]
pub fn contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Manifold> {
    if !(pose_a.is_finite() & pose_b.is_finite()) {
        return None;
    }
    contact_using(SimdLevel::best(), a, &pose_a, b, &pose_b)
}

/// [`contact`] for poses that are known to be finite, with a choice of vector instructions.
#[inline(always)]
pub fn contact_using(
    simd: SimdLevel,
    a: &Shape,
    pose_a: &Pose,
    b: &Shape,
    pose_b: &Pose,
) -> Option<Manifold> {
    if let (Some(radius_a), Some(radius_b)) =
        (centered_radius(form_of(a)), centered_radius(form_of(b)))
        && let Ok(found) =
            circles::contact(pose_a.position(), radius_a, pose_b.position(), radius_b)
    {
        return found;
    }
    contact_in_order(simd, (a, pose_a), (b, pose_b))
}

#[inline(always)]
fn is_convex(shape: &Shape) -> bool {
    !matches!(form_of(shape), Form::Composite(_) | Form::Tiles(_))
}

#[inline(always)]
fn centered_radius(form: &Form) -> Option<f32> {
    match *form {
        Form::Circle {
            center: Vec2::ZERO,
            radius,
        } => Some(radius),
        _ => None,
    }
}

type Posed<'a> = (&'a Shape, &'a Pose);

/// Works on the two in a fixed order, so that swapping them changes nothing but the normal's sign.
#[inline(never)]
fn contact_in_order(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>) -> Option<Manifold> {
    let swapped = comes_later(a, b);
    let (a, b) = std::hint::select_unpredictable(swapped, (b, a), (a, b));
    let found = dispatch!(level_of(simd), simd => quick_contact(simd, a, b));
    let manifold = found.unwrap_or_else(|Undecided| general_contact(a, b))?;
    Some(Manifold {
        normal: manifold.normal * if swapped { -1.0 } else { 1.0 },
        ..manifold
    })
}

#[inline(always)]
fn comes_later(a: Posed<'_>, b: Posed<'_>) -> bool {
    // Circles go last, so that each quick method needs only one order.
    let key = |(shape, pose): Posed<'_>| {
        let round = matches!(form_of(shape), Form::Circle { .. });
        u128::from(round) << 64
            | u128::from(pose.position().x.to_bits()) << 32
            | u128::from(pose.position().y.to_bits())
    };
    let (key_a, key_b) = (key(a), key(b));
    if key_a == key_b {
        break_tie(a, b).is_gt()
    } else {
        key_a > key_b
    }
}

#[cold]
fn break_tie(a: Posed<'_>, b: Posed<'_>) -> Ordering {
    let (Some(hull_a), Some(hull_b)) = (Hull::of(a.0), Hull::of(b.0)) else {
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
fn quick_contact<S: Simd>(
    simd: S,
    (a, pose_a): Posed<'_>,
    (b, pose_b): Posed<'_>,
) -> Result<Option<Manifold>, Undecided> {
    let (a, b) = (form_of(a), form_of(b));
    if let (Form::Box(a), Form::Box(b)) = (a, b)
        && pose_a.angle() == 0.0
        && pose_b.angle() == 0.0
    {
        return Ok(boxes::contact(a, pose_a.position(), b, pose_b.position()));
    }
    let (mut room_a, mut room_b) = (None, None);
    let a = as_small(a, &mut room_a)?;
    match centered_radius(b) {
        Some(radius) => small::with_circle(simd, a, pose_a, pose_b.position(), radius),
        None => small::with_polygon(simd, a, pose_a, as_small(b, &mut room_b)?, pose_b),
    }
}

#[inline(always)]
fn as_small<'a>(
    form: &'a Form,
    room: &'a mut Option<SmallPolygon>,
) -> Result<&'a SmallPolygon, Undecided> {
    match form {
        Form::Polygon(polygon) => polygon.small.as_ref().ok_or(Undecided),
        Form::Box(aabb) => Ok(room.insert(SmallPolygon::from_box(aabb))),
        _ => Err(Undecided),
    }
}

#[inline(never)]
fn general_contact((a, pose_a): Posed<'_>, (b, pose_b): Posed<'_>) -> Option<Manifold> {
    match (Hull::of(a), Hull::of(b)) {
        (Some(a), Some(b)) => convex::Difference::new(&a, pose_a, &b, pose_b).contact(),
        _ => Pair::of((a, pose_a), (b, pose_b)).contact(),
    }
}
