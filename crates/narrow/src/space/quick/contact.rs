//! Picks the quick way for two shapes, and brings them into the coordinates of one.

use fearless_simd::{dispatch, prelude::*};
use glam::{DVec3, Mat3A, Vec3, Vec3A};
use jostle_geometry::exact::difference_of_sums;
use jostle_geometry::space::{Piece, SmallPolytope, piece_of, rotation_of};
use jostle_geometry::{Pose3, Shape3};
use jostle_runtime::{SimdLevel, level_of};

use super::boxes::{box_and_sphere, two_boxes};
use super::capsule_and_solid::solid_and_capsule;
use super::capsules::{Capsule, two_capsules};
use super::hulls::{Room, are_plainly_apart, two_solids};
use super::outcome::{Outcome, Placement};
use super::solid::{BoxLists, Solid};

/// Bounds the rounding error of a depth, as a share of the shapes' reaches and their distance. A corner goes through
/// two rotations, each off by two epsilons, their product, and a projection.
const DEPTH_ROUNDING: f32 = 16.0 * f32::EPSILON;
/// Within this range of lengths, no square underflows or overflows.
const MODERATE: std::ops::Range<f32> = 1e-9..1e12;

/// A shape around its own centre.
#[derive(Clone, Copy)]
enum Centered<'a> {
    /// The way to an end, and the radius.
    Capsule(Vec3A, f32),
    Box(Vec3A),
    Hull(&'a SmallPolytope),
}

#[derive(Clone, Copy)]
struct Body<'a> {
    shape: Centered<'a>,
    /// From its origin, along its own axes.
    center: DVec3,
    reach: f32,
    pose: &'a Pose3,
}

/// The contact of two shapes at finite poses, in the world.
#[inline]
pub(crate) fn quick_contact(
    simd: SimdLevel,
    a: (&Shape3, &Pose3),
    b: (&Shape3, &Pose3),
) -> Outcome {
    let (Some(a), Some(b)) = (Body::of(a), Body::of(b)) else {
        return Outcome::Undecided;
    };
    // Capsules come last, since they need no coordinates of their own.
    let is_flipped = matches!(a.shape, Centered::Capsule(..));
    let [first, second] = if is_flipped { [&b, &a] } else { [&a, &b] };
    let (origin, between) = if first.center == DVec3::ZERO && second.center == DVec3::ZERO {
        let origin = Vec3A::from(first.pose.position());
        (origin, Vec3A::from(second.pose.position()) - origin)
    } else {
        off_center(first, second)
    };
    let [x, y, z] = between.abs().to_array();
    let scale = x + y + z + first.reach + second.reach;
    if !MODERATE.contains(&scale) {
        return Outcome::Undecided;
    }

    let axes = matrix_of(first.pose);
    let inverse = axes.transpose();
    let placement = Placement {
        rotation: inverse * matrix_of(second.pose),
        offset: inverse * between,
        error: DEPTH_ROUNDING * scale,
    };
    match by_kinds(simd, &first.shape, &second.shape, &placement) {
        Outcome::Overlapping {
            normal,
            depth,
            point,
        } => Outcome::Overlapping {
            normal: axes * if is_flipped { -normal } else { normal } + 0.0,
            depth,
            point: point.map(|point| origin + axes * point + 0.0),
        },
        other => other,
    }
}

#[inline(always)]
fn by_kinds(
    level: SimdLevel,
    first: &Centered<'_>,
    second: &Centered<'_>,
    placement: &Placement,
) -> Outcome {
    let level = level_of(level);
    let error = placement.error;
    let mut lists = [None, None];
    let [for_first, for_second] = &mut lists;
    match (*first, *second) {
        (_, Centered::Capsule(half, radius)) => {
            let capsule = Capsule {
                center: placement.offset,
                half: placement.rotation * half,
                radius,
            };
            match *first {
                Centered::Capsule(half, radius) => two_capsules(
                    &Capsule {
                        center: Vec3A::ZERO,
                        half,
                        radius,
                    },
                    &capsule,
                    error,
                ),
                Centered::Box(size) if half == Vec3A::ZERO => {
                    box_and_sphere(size, capsule.center, radius, error)
                }
                _ => {
                    let solid = first.solid(for_first);
                    dispatch!(level, simd => solid_and_capsule(simd, &solid, &capsule, error))
                }
            }
        }
        (Centered::Box(a), Centered::Box(b)) => {
            dispatch!(level, simd => two_boxes(simd, [a, b], placement))
        }
        _ => {
            let solids = [&first.solid(for_first), &second.solid(for_second)];
            Room::with(|room| dispatch!(level, simd => test_solids(simd, solids, placement, room)))
        }
    }
}

#[inline(always)]
fn test_solids<S: Simd>(
    simd: S,
    solids: [&Solid<'_>; 2],
    placement: &Placement,
    room: &mut Room,
) -> Outcome {
    if are_plainly_apart(simd, solids, placement) {
        return Outcome::Apart;
    }
    two_solids(simd, solids, placement, room)
}

impl Centered<'_> {
    /// A box puts its lists into `room`.
    #[inline(always)]
    fn solid<'a>(&'a self, room: &'a mut Option<BoxLists>) -> Solid<'a> {
        match *self {
            Self::Hull(hull) => Solid::of(hull),
            Self::Box(half) => room.insert(BoxLists::new(half)).solid(),
            Self::Capsule(..) => unreachable!("a capsule has no faces"),
        }
    }
}

impl<'a> Body<'a> {
    #[inline(always)]
    fn of((shape, pose): (&'a Shape3, &'a Pose3)) -> Option<Self> {
        let halved = |from: Vec3, to: Vec3| {
            if from == -to {
                return (Vec3A::from(to), DVec3::ZERO);
            }
            (
                Vec3A::from(to - from) * 0.5,
                from.as_dvec3().midpoint(to.as_dvec3()),
            )
        };
        let (shape, center) = match piece_of(shape).ok()? {
            Piece::Sphere(center, radius) => {
                (Centered::Capsule(Vec3A::ZERO, radius), center.as_dvec3())
            }
            Piece::Capsule([from, to], radius) => {
                let (half, center) = halved(from, to);
                (Centered::Capsule(half, radius), center)
            }
            Piece::Box(aabb) => {
                let (half, center) = halved(aabb.min(), aabb.max());
                (Centered::Box(half), center)
            }
            Piece::Hull(hull) => hull
                .small()
                .map(|small| (Centered::Hull(small), small.center.as_dvec3()))?,
            Piece::Triangle(_) => return None,
        };
        let length = |half: Vec3A| half.x.abs() + half.y.abs() + half.z.abs();
        let reach = match shape {
            Centered::Capsule(half, radius) => length(half) + radius,
            Centered::Box(half) => length(half),
            Centered::Hull(hull) => hull.reach,
        };
        Some(Self {
            shape,
            center,
            reach,
            pose,
        })
    }
}

/// The centre of the first, and the way to that of the second. A centre may be far from its origin, and so takes `f64`.
fn off_center(first: &Body<'_>, second: &Body<'_>) -> (Vec3A, Vec3A) {
    let terms = |body: &Body<'_>| {
        [
            body.pose.position().as_dvec3(),
            rotation_of(body.pose) * body.center,
        ]
    };
    let [first, second] = [terms(first), terms(second)];
    (
        (first[0] + first[1])
            .as_vec3a()
            .clamp(Vec3A::MIN, Vec3A::MAX),
        difference_of_sums(second, first).as_vec3a(),
    )
}

#[inline(always)]
fn matrix_of(pose: &Pose3) -> Mat3A {
    let [x, y, z, w] = pose.rotation().to_array();
    // Twice the inverse of a squared length that is nearly 1.
    let factor = 4.0 - 2.0 * ((x * x + y * y) + (z * z + w * w));
    let [x2, y2, z2] = (Vec3A::new(x, y, z) * factor).to_array();
    Mat3A::from_cols(
        Vec3A::X + (Vec3A::new(-y, x, -w) * y2 + Vec3A::new(-z, w, x) * z2),
        Vec3A::Y + (Vec3A::new(-w, -z, y) * z2 + Vec3A::new(y, -x, w) * x2),
        Vec3A::Z + (Vec3A::new(z, -w, -x) * x2 + Vec3A::new(w, z, -y) * y2),
    )
}
