//! Ray casts and shape casts. A ray is a swept point.

use glam::Vec2;
use jostle_geometry::plane::{Form, form_of, hull_of};
use jostle_geometry::{Pose, Ray, Shape};

use super::composite::Pair;
use super::convex::{Difference, passes_by};
use super::surfaces::Cast;
use super::tiles::ball_cast;
use crate::NeighborShapes;
use crate::{Counting, Hit};

/// Where `ray` first meets a shape, for `t` up to `max_t`.
///
/// A ray that starts in or on the shape hits at 0, and a graze is a hit. A ray or pose that is not
/// finite hits nothing; `max_t` may be infinite.
#[doc(alias = "raycast")]
pub fn cast_ray(ray: Ray, max_t: f32, shape: &Shape, pose: impl Into<Pose>) -> Option<Hit> {
    let origin = (&Shape::default(), &Pose::at(ray.origin()));
    cast(
        Counting::All,
        origin,
        ray.direction(),
        max_t,
        (shape, &pose.into()),
    )
}

/// Where `a`, moved by `t * motion` for `t` from 0 to 1, first meets `b`. Neither turns on the way.
///
/// Shapes that start in contact hit at 0, and a graze is a hit. A motion or pose that is not finite
/// hits nothing.
#[doc(
    alias = "shape cast",
    alias = "shape_cast",
    alias = "CCD",
    alias = "time of impact"
)]
pub fn sweep(
    a: &Shape,
    pose_a: impl Into<Pose>,
    motion: Vec2,
    b: &Shape,
    pose_b: impl Into<Pose>,
) -> Option<Hit> {
    cast(
        Counting::All,
        (a, &pose_a.into()),
        motion,
        1.0,
        (b, &pose_b.into()),
    )
}

/// Where `a`, moved by `t * motion` for `t` up to `max_t`, first meets `b` in a way that counts.
pub fn cast(
    counting: Counting,
    (a, pose_a): (&Shape, &Pose),
    motion: Vec2,
    max_t: f32,
    (b, pose_b): (&Shape, &Pose),
) -> Option<Hit> {
    if !(pose_a.is_finite() && pose_b.is_finite() && motion.is_finite() && max_t >= 0.0) {
        return None;
    }
    let motion = motion.as_dvec2();
    let max_t = max_t.min(f32::MAX);
    if let &Form::Circle {
        center: Vec2::ZERO,
        radius,
    } = form_of(a)
    {
        let center = pose_a.position();
        if let Form::Tiles(tiles) = form_of(b)
            && let Ok(hit) = ball_cast(
                tiles.cells(pose_b),
                counting,
                (center, radius),
                motion,
                max_t,
            )
        {
            return hit;
        }
        if passes_by(center, radius, motion, b, pose_b) {
            return None;
        }
    }
    match (hull_of(a), hull_of(b)) {
        (Some(a), Some(b)) => Difference::new(&a, pose_a, &b, pose_b).cast(counting, motion, max_t),
        _ => Cast {
            pair: Pair::of((a, pose_a), (b, pose_b)),
            neighbors: NeighborShapes::NONE,
            motion,
            max_t,
        }
        .hit(counting),
    }
}

/// The first surface of `b` into which `motion` leads `a`, where `neighbors` may adjoin `b` and so turn
/// a part of its border into a cut. Everything must be finite.
pub fn cast_among(
    a: (&Shape, &Pose),
    motion: Vec2,
    b: (&Shape, &Pose),
    neighbors: NeighborShapes<'_>,
) -> Option<Hit> {
    let cast = Cast {
        pair: Pair::of(a, b),
        neighbors,
        motion: motion.as_dvec2(),
        max_t: 1.0,
    };
    cast.first_surface()
}
