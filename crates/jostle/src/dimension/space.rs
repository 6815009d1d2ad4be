//! Poses and shapes in space.

use std::iter::zip;

use glam::{DQuat, DVec3};
use jostle_boxes::Rod;
use jostle_geometry::space;
use jostle_narrow::{Counting, Placed};
use jostle_runtime::Table;

use super::traits::LEAST_SLENDERNESS;
use super::{Build, NarrowPhase, NeighborShapes, PoseOps, Posed, VectorOps};
use crate::{
    Aabb3, Closest, Hit, Manifold, Pose3, Relation, Shape3, ShapeError, SimdLevel, SurfaceManifold,
    Vec3,
};

impl PoseOps<Vec3> for Pose3 {
    #[inline]
    fn origin(&self) -> Vec3 {
        self.position()
    }

    #[inline]
    fn placed_at(&self, position: Vec3) -> Self {
        self.with_position(position)
    }

    #[inline]
    fn all_finite(&self) -> bool {
        self.is_finite()
    }

    fn has_bad_quaternion(&self) -> bool {
        self.rotation().is_nan()
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        // Number by number, so that a pose which has just been put together stays in registers.
        let is_same = |(a, b): (f32, f32)| a.to_bits() == b.to_bits();
        let positions = zip(self.position().to_array(), other.position().to_array());
        let rotations = zip(self.rotation().to_array(), other.rotation().to_array());
        positions.chain(rotations).all(is_same)
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        let position = VectorOps::toward(self.position(), other.position(), share);
        let turn = turn_between(self, other) * share;
        let Some(axis) = turn.try_normalize() else {
            return self.with_position(position);
        };
        // The platform's own sine differs from one system to the next.
        let (sin, cos) = libm::sincos(0.5 * turn.length());
        let part = DQuat::from_vec4((axis * sin).extend(cos));
        Self::new(position, (part * space::quaternion_of(self)).as_quat())
    }

    fn turn_to(&self, other: &Self) -> f64 {
        turn_between(self, other).length()
    }

    fn swing_to(&self, other: &Self, arm: Vec3) -> Vec3 {
        turn_between(self, other).cross(arm.as_dvec3()).as_vec3()
    }

    fn displacement_to(&self, other: &Self, point: DVec3) -> DVec3 {
        let shift = other.position().as_dvec3() - self.position().as_dvec3();
        if self.rotation() == other.rotation() {
            return shift;
        }
        let arm = point - self.position().as_dvec3();
        shift + (space::rotation_of(other) * space::rotation_of(self).transpose_mul_vec3(arm) - arm)
    }

    fn is_turned(&self) -> bool {
        space::is_turned(self)
    }
}

/// The axis of the shorter turn from one pose to the other, as long as its angle.
fn turn_between(from: &Pose3, to: &Pose3) -> DVec3 {
    if from.rotation() == to.rotation() {
        return DVec3::ZERO;
    }
    let turn = space::quaternion_of(to) * space::quaternion_of(from).conjugate();
    let angle = 2.0 * libm::atan2(turn.xyz().length(), turn.w.abs());
    turn.xyz().normalize_or_zero() * angle.copysign(turn.w)
}

impl NarrowPhase<3> for Shape3 {
    #[inline]
    fn coordinates(vector: Vec3) -> [f32; 3] {
        vector.into()
    }

    #[inline]
    fn vector(coordinates: [f32; 3]) -> Vec3 {
        coordinates.into()
    }

    fn ball(radius: f32) -> Result<Self, ShapeError> {
        Self::sphere(radius)
    }

    fn of_box(aabb: Aabb3) -> Result<Self, ShapeError> {
        Self::aabb(aabb)
    }

    fn relate(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Relation {
        crate::relate3(a.0, *a.1, b.0, *b.1)
    }

    #[inline(always)]
    fn prefetch(&self) {
        space::prefetch_hull(self);
    }

    #[inline(always)]
    fn bounds_at(&self, pose: &Pose3) -> Aabb3 {
        self.bounds(*pose)
    }

    #[inline]
    fn contact(simd: SimdLevel, a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Manifold<Vec3>> {
        jostle_narrow::contact3_on(simd, a, b)
    }

    #[inline(always)]
    fn ball_bounds(center: Vec3, radius: f32) -> Aabb3 {
        Aabb3::new(
            (center - radius).max(Vec3::MIN),
            (center + radius).min(Vec3::MAX),
        )
    }

    #[inline(always)]
    fn ball_contact(a: (Vec3, f32), b: (Vec3, f32)) -> Option<Manifold<Vec3>> {
        jostle_narrow::sphere_contact(a, b)
    }

    fn ball_radius(&self) -> Option<f32> {
        space::centered_radius(self)
    }

    fn reach(&self) -> f64 {
        space::reach_of(self)
    }

    fn build(&self) -> Build {
        if self.ball_radius().is_some() {
            return Build::Ball;
        }
        let ([from, to], radius) = space::spine_of(self);
        if from.distance(to) > LEAST_SLENDERNESS * 2.0 * radius {
            Build::Long
        } else {
            Build::Other
        }
    }

    #[inline]
    fn may_slant(&self, pose: &Pose3) -> bool {
        space::is_turned(pose) || !matches!(space::piece_of(self), Ok(space::Piece::Box(_)))
    }

    fn rod_at(&self, pose: &Pose3) -> Rod<3> {
        let (ends, radius) = space::spine_of(self);
        let rotation = space::rotation_of(pose);
        let placed = |end: DVec3| pose.position().as_dvec3() + rotation * end;
        Rod::new(ends.map(|end| placed(end).into()), radius)
    }

    fn address(&self) -> Option<usize> {
        space::address_of(self)
    }

    fn is_convex(&self) -> bool {
        space::piece_of(self).is_ok()
    }

    fn find_contacts<B: Placed<Self, Pose3>>(
        simd: SimdLevel,
        bodies: &(impl Table<B> + ?Sized),
        pairs: &[[u32; 2]],
        write: impl FnMut(usize, [&B; 2], Manifold<Vec3>),
    ) {
        jostle_narrow::find_contacts3(simd, bodies, pairs, write);
    }

    fn distance(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Closest<Vec3>> {
        crate::distance3(a.0, *a.1, b.0, *b.1)
    }

    #[inline]
    fn cast(
        counting: Counting,
        a: Posed<'_, Self>,
        motion: Vec3,
        max_t: f32,
        b: Posed<'_, Self>,
    ) -> Option<Hit<Vec3>> {
        jostle_narrow::cast3(counting, a, motion, max_t, b)
    }

    fn cast_among(
        a: Posed<'_, Self>,
        motion: Vec3,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
    ) -> Option<Hit<Vec3>> {
        jostle_narrow::cast_among3(a, motion, b, neighbors)
    }

    fn for_each_manifold(
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
        margin: f32,
        mut visit: impl FnMut(SurfaceManifold<Vec3>),
    ) {
        jostle_narrow::for_each_manifold3(a, b, neighbors, margin, &mut visit);
    }

    fn nudge<'a>(
        _way: [Vec3; 2],
        _radius: f32,
        _within: impl FnOnce(f64, &mut dyn FnMut(&'a Self, &Pose3, DVec3)),
    ) -> Option<(DVec3, f64)> {
        None
    }

    fn for_each_line(&self, pose: &Pose3, mut visit: impl FnMut([Vec3; 2])) {
        space::for_each_wire(self, &mut |ends| {
            visit(ends.map(|end| pose.transform_point(end)))
        });
    }
}
