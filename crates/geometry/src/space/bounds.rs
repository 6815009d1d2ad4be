//! Boxes, balls and rods that hold a shape.

use glam::{DMat3, DVec3, Vec3, Vec4};
use jostle_boxes::Aabb3;

use super::piece::Piece;
use super::pose::{Pose3, is_turned, rotation_of};
use super::shape::{Shape3, piece_of, upright_core};
use crate::rounding::sum_upward;

/// Far more than a turned corner is off in `f64`, as a share of its distance from the shape's origin.
const TURN_ROUNDING: f64 = 1e-10;

impl Shape3 {
    /// A box around the shape at `pose`, rounded outward and cut off at the limits of `f32`.
    ///
    /// That of a turned mesh or compound is the box around its own turned box, and so may be larger than it need be.
    #[inline(always)]
    pub fn bounds(&self, pose: impl Into<Pose3>) -> Aabb3 {
        let pose = pose.into();
        match upright_core(self, &pose) {
            Some((core, radius)) => upright_bounds(&core, radius, pose.position()),
            None => any_bounds(self, &pose),
        }
    }
}

/// It is out of line, so that what a loop over upright bodies inlines stays small.
#[inline(never)]
fn any_bounds(shape: &Shape3, pose: &Pose3) -> Aabb3 {
    let piece = piece_of(shape).unwrap_or_else(|composite| Piece::Box(composite.bounds));
    piece_bounds(&piece, pose)
}

#[inline(always)]
pub(super) fn piece_bounds(piece: &Piece<'_>, pose: &Pose3) -> Aabb3 {
    if is_turned(pose) {
        return turned_bounds(piece, pose);
    }
    upright_bounds(&piece.core_bounds(), piece.radius(), pose.position())
}

#[inline(always)]
fn upright_bounds(core: &Aabb3, radius: f32, position: Vec3) -> Aabb3 {
    let upper = |corner: Vec3, position: Vec3| {
        let grown = sum_upward(corner.extend(0.0), Vec4::splat(radius));
        let placed = sum_upward(grown, position.extend(0.0));
        placed.clamp(Vec4::MIN, Vec4::MAX).truncate()
    };
    // The least corner is rounded down as the greatest corner of the mirrored shape.
    Aabb3::new(-upper(-core.min(), -position), upper(core.max(), position))
}

fn turned_bounds(piece: &Piece<'_>, pose: &Pose3) -> Aabb3 {
    let rotation = rotation_of(pose);
    let [min, max] = match piece {
        Piece::Box(aabb) => turned_box(aabb, &rotation),
        _ => {
            let corners = piece.corners().map(|corner| rotation * corner.as_dvec3());
            corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], corner| {
                [min.min(corner), max.max(corner)]
            })
        }
    };
    let margin = f64::from(piece.radius()) + TURN_ROUNDING * max.max(-min).max_element();
    let position = pose.position().as_dvec3();
    rounded_outward(position + (min - margin), position + (max + margin))
}

fn turned_box(aabb: &Aabb3, rotation: &DMat3) -> [DVec3; 2] {
    let [min, max] = [aabb.min().as_dvec3(), aabb.max().as_dvec3()];
    let center = *rotation * min.midpoint(max);
    let half = rotation.abs() * (max - min) * 0.5;
    [center - half, center + half]
}

/// A box of `f32` around one of `f64`, as far as `f32` reaches.
#[inline]
pub fn rounded_outward(min: DVec3, max: DVec3) -> Aabb3 {
    // Rounding takes off half an epsilon at most, or half of the least number.
    let upper = |corner: DVec3| {
        let grown =
            corner + (corner.abs() * f64::from(f32::EPSILON) + f64::from(f32::from_bits(1)));
        grown.as_vec3().min(Vec3::MAX).max(Vec3::MIN)
    };
    Aabb3::new(-upper(-min), upper(max))
}

pub(super) fn piece_reach(piece: &Piece<'_>) -> f64 {
    let squares = piece
        .corners()
        .map(|corner| corner.as_dvec3().length_squared());
    squares.fold(0.0, f64::max).sqrt() + f64::from(piece.radius())
}

/// The greatest distance of `shape` from its origin.
pub fn reach_of(shape: &Shape3) -> f64 {
    piece_of(shape).map_or_else(|composite| composite.reach, |piece| piece_reach(&piece))
}

/// The ends and the radius of a capsule that holds `shape`.
pub fn spine_of(shape: &Shape3) -> ([DVec3; 2], f64) {
    let bounds = match piece_of(shape) {
        Ok(Piece::Sphere(center, radius)) => return ([center.as_dvec3(); 2], radius.into()),
        Ok(Piece::Capsule(ends, radius)) => return (ends.map(|end| end.as_dvec3()), radius.into()),
        Ok(piece) => piece.core_bounds(),
        Err(composite) => composite.bounds,
    };
    let [min, max] = [bounds.min().as_dvec3(), bounds.max().as_dvec3()];
    let half = (max - min) * 0.5;
    let along = half * DVec3::AXES[half.max_position()];
    let center = min.midpoint(max);
    ([center - along, center + along], (half - along).length())
}
