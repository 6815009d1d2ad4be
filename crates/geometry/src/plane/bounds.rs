//! Bounding boxes, rounded outward.
//!
//! A box is handled as its *extents* from the shape's origin toward -x, -y, +x and +y, in one
//! vector. Outward is then upward in every lane.

use glam::{DVec2, DVec4, Mat4, Vec2, Vec4};
use jostle_boxes::Aabb2;

use super::hull::corners_of;
use super::polygon::{SmallPolygon, is_origin};
use super::pose::Pose;
use super::shape::{Form, Shape};
use crate::rounding::{OUTWARD, sum_upward};

/// Bounds the error of a corner that is turned in `f32`, as a share of the polygon's extent: the
/// rotation, two products and their sum are each rounded by half an epsilon at most.
const TURN_ROUNDING: f32 = 4.0 * f32::EPSILON;

impl Shape {
    /// A box around the shape at `pose`.
    ///
    /// It is rounded outward, and cut off at the limits of `f32`. A pose that is not finite gives
    /// a box of no meaning.
    #[inline(always)]
    pub fn bounds(&self, pose: impl Into<Pose>) -> Aabb2 {
        let pose = pose.into();
        box_of(sum_upward(
            extents_at(self, &pose),
            extents_of(pose.position(), pose.position()),
        ))
    }
}

/// A box that is quicker to make than [`Shape::bounds`], and serves only to be tested against other boxes.
///
/// The position is added with rounding to nearest. That keeps the order of any two numbers, so boxes
/// that would meet still do.
#[inline(always)]
pub fn broad_bounds(shape: &Shape, pose: &Pose) -> Aabb2 {
    box_of(extents_at(shape, pose) + extents_of(pose.position(), pose.position()))
}

/// [`broad_bounds`] for a circle.
#[inline(always)]
pub fn broad_bounds_of_circle(center: Vec2, radius: f32) -> Aabb2 {
    box_of(Vec4::splat(radius) + extents_of(center, center))
}

#[inline(always)]
fn box_of(extents: Vec4) -> Aabb2 {
    let [left, down, right, up] = (extents.clamp(Vec4::MIN, Vec4::MAX) * OUTWARD).to_array();
    Aabb2::new([left, down], [right, up])
}

#[inline(always)]
fn extents_at(shape: &Shape, pose: &Pose) -> Vec4 {
    match shape.0 {
        Form::Circle { center, radius } if is_origin(center) => Vec4::splat(radius),
        Form::Polygon(ref polygon)
            if let Some(small) = polygon.small()
                && is_origin(small.anchor)
                && pose.angle() != 0.0 =>
        {
            turned_small_extents(small, pose.rotation)
        }
        _ => general_extents(shape, pose),
    }
}

fn general_extents(shape: &Shape, pose: &Pose) -> Vec4 {
    let turned = pose.angle() != 0.0;
    match shape.0 {
        // Only a centre of minus zero comes here, which `is_origin` does not take for the origin.
        Form::Circle {
            center: Vec2::ZERO,
            radius,
        } => Vec4::splat(radius),
        Form::Circle { center, radius } => rounded_extents(&[center], radius, pose),
        Form::Capsule { ends, radius } => rounded_extents(&ends, radius, pose),
        Form::Box(ref aabb) if turned => turned_extents(&corners_of(aabb), pose),
        Form::Box(ref aabb) => extents_of(aabb.min(), aabb.max()),
        Form::Polygon(ref polygon) if turned => turned_extents(&polygon.corners, pose),
        Form::Polygon(ref polygon) => extents_of(polygon.bounds.min(), polygon.bounds.max()),
        Form::Composite(ref composite) => outline_extents(composite.outline, pose),
        Form::Tiles(ref tiles) => outline_extents((tiles.outline(), 0.0), pose),
    }
}

#[inline(always)]
fn extents_of(min: Vec2, max: Vec2) -> Vec4 {
    Vec4::new(min.x, min.y, max.x, max.y) * OUTWARD
}

fn rounded_extents(core: &[Vec2], radius: f32, pose: &Pose) -> Vec4 {
    let first = core[0];
    let last = core[core.len() - 1];
    let extents = if pose.angle() == 0.0 {
        extents_of(first.min(last), first.max(last))
    } else {
        turned_extents(core, pose)
    };
    sum_upward(extents, Vec4::splat(radius))
}

#[inline(never)]
fn outline_extents((aabb, radius): (Aabb2, f32), pose: &Pose) -> Vec4 {
    let extents = if pose.angle() == 0.0 {
        extents_of(aabb.min(), aabb.max())
    } else {
        turned_extents(&corners_of(&aabb), pose)
    };
    sum_upward(extents, Vec4::splat(radius))
}

fn turned_extents(corners: &[Vec2], pose: &Pose) -> Vec4 {
    let rotation = pose.precise_rotation();
    let turned = corners
        .iter()
        .map(|corner| rotation.rotate(corner.as_dvec2()));
    let (min, max) = turned.fold((DVec2::MAX, DVec2::MIN), |(min, max), p| {
        (min.min(p), max.max(p))
    });
    padded(min, max)
}

/// Like [`turned_extents`], with a fixed count and so no branch to mispredict.
#[inline(always)]
fn turned_small_extents(polygon: &SmallPolygon, turn: Vec2) -> Vec4 {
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
    let extents =
        (candidates.x_axis.max(candidates.y_axis)).max(candidates.z_axis.max(candidates.w_axis));
    extents + TURN_ROUNDING * polygon.extent
}

/// The extents of turned corners, with a margin for the error of the turn and of the cast to `f32`.
#[inline(always)]
fn padded(min: DVec2, max: DVec2) -> Vec4 {
    /// The cast's error among subnormal numbers, where it is no share of the value.
    const SMALLEST: f64 = f32::from_bits(1) as f64;
    let extents = DVec4::new(-min.x, -min.y, max.x, max.y);
    let margin = extents.abs().max_element() * f64::from(f32::EPSILON) + SMALLEST;
    (extents + margin).as_vec4().max(Vec4::MIN)
}
