//! `relate` and `contact`: picks the quickest method for each pairing.

use std::cmp::Ordering;

use fearless_simd::{Simd, dispatch};
use glam::Vec2;
use jostle_geometry::form::{Form, SmallPolygon, form_of, prefetch_corners};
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
#[inline(always)]
pub fn contact(a: &Shape, pose_a: Pose, b: &Shape, pose_b: Pose) -> Option<Manifold> {
    let radii = centered_radius(form_of(a)).zip(centered_radius(form_of(b)));
    if radii.is_none() {
        prefetch_corners(a);
        prefetch_corners(b);
    }
    if !(pose_a.is_finite() & pose_b.is_finite()) {
        return None;
    }
    if let Some((radius_a, radius_b)) = radii
        && let Ok(found) =
            circles::contact(pose_a.position(), radius_a, pose_b.position(), radius_b)
    {
        return found;
    }
    let (mut out, poses) = (Manifold::default(), [pose_a, pose_b]);
    // Field by field, so that the caller can keep either path's result in registers.
    write_other_contact(SimdLevel::best(), (a, &poses[0]), (b, &poses[1]), &mut out).then(|| {
        Manifold {
            normal: Vec2::new(out.normal.x, out.normal.y),
            points: [
                Vec2::new(out.points[0].x, out.points[0].y),
                Vec2::new(out.points[1].x, out.points[1].y),
            ],
            ..out
        }
    })
}

/// [`contact`] for poses that are known to be finite, with a choice of vector instructions. It says
/// whether there is one, and writes it straight to `out`: copying it just after would stall the CPU.
#[inline(always)]
pub fn write_contact(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, out: &mut Manifold) -> bool {
    if let (Some(radius_a), Some(radius_b)) =
        (centered_radius(form_of(a.0)), centered_radius(form_of(b.0)))
        && let Ok(found) = circles::contact(a.1.position(), radius_a, b.1.position(), radius_b)
    {
        return write(found, out);
    }
    write_other_contact(simd, a, b, out)
}

#[inline(never)]
fn write_other_contact(simd: SimdLevel, a: Posed<'_>, b: Posed<'_>, out: &mut Manifold) -> bool {
    let found = dispatch!(level_of(simd), simd => match quick_contact(simd, a, b) {
        Ok(found) => Ok(write(found, out)),
        Err(undecided) => Err(undecided),
    });
    found.unwrap_or_else(|Undecided| write(general_contact(a, b), out))
}

#[inline(always)]
fn write(found: Option<Manifold>, out: &mut Manifold) -> bool {
    found.map(|manifold| *out = manifold).is_some()
}

#[inline(always)]
fn is_convex(shape: &Shape) -> bool {
    !matches!(form_of(shape), Form::Composite(_) | Form::Tiles(_))
}

#[inline(always)]
fn centered_radius(form: &Form) -> Option<f32> {
    match *form {
        // Comparing bits takes one branch. A centre of negative zero just goes the slower way.
        Form::Circle { center, radius } if center.x.to_bits() | center.y.to_bits() == 0 => {
            Some(radius)
        }
        _ => None,
    }
}

type Posed<'a> = (&'a Shape, &'a Pose);

/// Which of two goes first where that settles a tie, so that swapping them changes nothing but the
/// normal's sign.
#[inline]
fn comes_later(a: Posed<'_>, b: Posed<'_>) -> bool {
    let key = |(shape, pose): Posed<'_>| {
        (
            matches!(form_of(shape), Form::Circle { .. }),
            pose.position().to_array().map(f32::to_bits),
        )
    };
    key(a).cmp(&key(b)).then_with(|| break_tie(a, b)).is_gt()
}

/// The two, the other way round if `swapped`, and the sign that undoes that in a normal.
#[inline(always)]
fn in_order<'a>(swapped: bool, a: Posed<'a>, b: Posed<'a>) -> (Posed<'a>, Posed<'a>, f32) {
    std::hint::select_unpredictable(swapped, (b, a, -1.0), (a, b, 1.0))
}

#[inline(always)]
fn signed(found: Option<Manifold>, sign: f32) -> Option<Manifold> {
    found.map(|manifold| Manifold {
        // Adding zero gets rid of a minus zero.
        normal: manifold.normal * sign + 0.0,
        ..manifold
    })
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
    a: Posed<'_>,
    b: Posed<'_>,
) -> Result<Option<Manifold>, Undecided> {
    let (mut room_a, mut room_b) = (None, None);
    let is_circle = |(shape, _): Posed<'_>| matches!(form_of(shape), Form::Circle { .. });
    if is_circle(a) | is_circle(b) {
        let ((other, pose), (circle, at), sign) = in_order(is_circle(a), a, b);
        let radius = centered_radius(form_of(circle)).ok_or(Undecided)?;
        let found = match form_of(other) {
            &Form::Capsule {
                ends,
                radius: thickness,
            } => circles::with_capsule(ends, thickness, pose, at.position(), radius),
            other => small::with_circle(
                simd,
                as_small(other, &mut room_a)?,
                pose,
                at.position(),
                radius,
            ),
        };
        return Ok(signed(found?, sign));
    }
    if let (Form::Box(box_a), Form::Box(box_b)) = (form_of(a.0), form_of(b.0))
        && a.1.angle() == 0.0
        && b.1.angle() == 0.0
    {
        let (at_a, at_b) = (a.1.position(), b.1.position());
        return Ok(match comes_later(a, b) {
            true => signed(boxes::contact(box_b, at_b, box_a, at_a), -1.0),
            false => boxes::contact(box_a, at_a, box_b, at_b),
        });
    }
    let polygons = (
        as_small(form_of(a.0), &mut room_a)?,
        as_small(form_of(b.0), &mut room_b)?,
    );
    small::with_polygon(simd, (polygons.0, a.1), (polygons.1, b.1), || {
        comes_later(a, b)
    })
}

#[inline(always)]
fn as_small<'a>(
    form: &'a Form,
    room: &'a mut Option<SmallPolygon>,
) -> Result<&'a SmallPolygon, Undecided> {
    match form {
        Form::Polygon(polygon) => polygon.small.as_ref().ok_or(Undecided),
        Form::Box(aabb) => Ok(room.insert(SmallPolygon::from_box(aabb).ok_or(Undecided)?)),
        _ => Err(Undecided),
    }
}

#[inline(never)]
fn general_contact(a: Posed<'_>, b: Posed<'_>) -> Option<Manifold> {
    let ((a, pose_a), (b, pose_b), sign) = in_order(comes_later(a, b), a, b);
    let found = match (Hull::of(a), Hull::of(b)) {
        (Some(a), Some(b)) => convex::Difference::new(&a, pose_a, &b, pose_b).contact(),
        _ => Pair::of((a, pose_a), (b, pose_b)).contact(),
    };
    signed(found, sign)
}
