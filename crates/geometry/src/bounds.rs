//! Bounding boxes, rounded outward.
//!
//! A box is handled as its *reach* from the shape's origin toward -x, -y, +x and +y, in one
//! vector. Outward is then upward in every lane.

use glam::{DVec2, DVec4, Mat4, Vec2, Vec4};

use crate::exact::two_sum;
use crate::form::{Form, SmallPolygon, corners_of, is_origin};
use crate::{Aabb2, Pose, Shape};

const OUTWARD: Vec4 = Vec4::new(-1.0, -1.0, 1.0, 1.0);

impl Shape {
    /// A box around the shape at `pose`.
    ///
    /// It is rounded outward, and cut off at the limits of `f32`. A pose that is not finite gives
    /// a box of no meaning.
    #[inline(always)]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Aabb2 {
        let pose = pose.into();
        box_of(sum_upward(
            reach_at(self, &pose),
            reach_of(pose.position(), pose.position()),
        ))
    }
}

/// A box that is quicker to make than [`Shape::bounds`], and serves only to be tested against other boxes.
///
/// The position is added with rounding to nearest. That keeps the order of any two numbers, so boxes
/// that would meet still do.
#[inline(always)]
pub fn pairing_bounds(shape: &Shape, pose: &Pose) -> Aabb2 {
    box_of(reach_at(shape, pose) + reach_of(pose.position(), pose.position()))
}

/// [`pairing_bounds`] for a circle.
#[inline(always)]
pub fn pairing_bounds_of_ball(center: Vec2, radius: f32) -> Aabb2 {
    box_of(Vec4::splat(radius) + reach_of(center, center))
}

#[inline(always)]
fn box_of(reach: Vec4) -> Aabb2 {
    let [left, down, right, up] = (reach.clamp(Vec4::MIN, Vec4::MAX) * OUTWARD).to_array();
    Aabb2::new([left, down], [right, up])
}

#[inline(always)]
fn reach_at(shape: &Shape, pose: &Pose) -> Vec4 {
    match shape.0 {
        Form::Circle { center, radius } if is_origin(center) => Vec4::splat(radius),
        Form::Polygon(ref polygon)
            if let Some(small) = &polygon.small
                && is_origin(small.anchor)
                && pose.angle() != 0.0 =>
        {
            turned_small_reach(small, pose.rotation)
        }
        _ => general_reach(shape, pose),
    }
}

fn general_reach(shape: &Shape, pose: &Pose) -> Vec4 {
    let turned = pose.angle() != 0.0;
    match shape.0 {
        Form::Circle {
            center: Vec2::ZERO,
            radius,
        } => Vec4::splat(radius),
        Form::Circle { center, radius } => rounded_reach(&[center], radius, pose),
        Form::Capsule { ends, radius } => rounded_reach(&ends, radius, pose),
        Form::Box(ref aabb) if turned => turned_reach(&corners_of(aabb), pose),
        Form::Box(ref aabb) => reach_of(aabb.min(), aabb.max()),
        Form::Polygon(ref polygon) if turned => turned_reach(&polygon.corners, pose),
        Form::Polygon(ref polygon) => reach_of(polygon.bounds.min(), polygon.bounds.max()),
        Form::Composite(ref composite) => outline_reach(composite.pieces.outline, pose),
        Form::Tiles(ref tiles) => outline_reach((tiles.outline(), 0.0), pose),
    }
}

#[inline(always)]
fn reach_of(min: Vec2, max: Vec2) -> Vec4 {
    Vec4::new(min.x, min.y, max.x, max.y) * OUTWARD
}

/// `a + b` where that is exact, and otherwise no less than it.
#[inline(always)]
pub(crate) fn sum_upward(a: Vec4, b: Vec4) -> Vec4 {
    let (sum, lost) = two_sum(a, b);
    Vec4::select(lost.cmpgt(Vec4::ZERO), sum + sum.abs() * f32::EPSILON, sum)
}

fn rounded_reach(core: &[Vec2], radius: f32, pose: &Pose) -> Vec4 {
    let first = core[0];
    let last = core[core.len() - 1];
    let reach = if pose.angle() == 0.0 {
        reach_of(first.min(last), first.max(last))
    } else {
        turned_reach(core, pose)
    };
    sum_upward(reach, Vec4::splat(radius))
}

#[inline(never)]
fn outline_reach((aabb, radius): (Aabb2, f32), pose: &Pose) -> Vec4 {
    let reach = if pose.angle() == 0.0 {
        reach_of(aabb.min(), aabb.max())
    } else {
        turned_reach(&corners_of(&aabb), pose)
    };
    sum_upward(reach, Vec4::splat(radius))
}

fn turned_reach(corners: &[Vec2], pose: &Pose) -> Vec4 {
    let rotation = pose.precise_rotation();
    let turned = corners
        .iter()
        .map(|corner| rotation.rotate(corner.as_dvec2()));
    let (min, max) = turned.fold((DVec2::MAX, DVec2::MIN), |(min, max), p| {
        (min.min(p), max.max(p))
    });
    padded(min, max)
}

/// Like [`turned_reach`], with a fixed count and so no branch to mispredict.
#[inline(always)]
fn turned_small_reach(polygon: &SmallPolygon, turn: Vec2) -> Vec4 {
    let halves = |lanes: &[f32]| [Vec4::from_slice(lanes), Vec4::from_slice(&lanes[4..])];
    let x = halves(&polygon.corners[0]);
    let y = halves(&polygon.corners[1]);
    let across = [x[0] * turn.x - y[0] * turn.y, x[1] * turn.x - y[1] * turn.y];
    let upward = [x[0] * turn.y + y[0] * turn.x, x[1] * turn.y + y[1] * turn.x];
    // Transposed, the four directions' candidates come to lie in one lane each.
    let candidates = Mat4::from_cols(
        -across[0].min(across[1]),
        -upward[0].min(upward[1]),
        across[0].max(across[1]),
        upward[0].max(upward[1]),
    )
    .transpose();
    let reach =
        (candidates.x_axis.max(candidates.y_axis)).max(candidates.z_axis.max(candidates.w_axis));
    reach + 4.0 * f32::EPSILON * polygon.reach
}

/// The reach of turned corners, with a margin for the error of the turn and of the cast to `f32`.
#[inline(always)]
fn padded(min: DVec2, max: DVec2) -> Vec4 {
    const SMALLEST: f64 = f32::from_bits(1) as f64;
    let reach = DVec4::new(-min.x, -min.y, max.x, max.y);
    let margin = reach.abs().max_element() * f64::from(f32::EPSILON) + SMALLEST;
    (reach + margin).as_vec4().max(Vec4::MIN)
}
