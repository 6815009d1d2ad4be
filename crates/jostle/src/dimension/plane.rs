//! Poses and shapes in the plane.

use std::f64::consts::{PI, TAU};

use glam::DVec2;
use jostle_boxes::Rod;
use jostle_geometry::plane::{self, Border, Form};
use jostle_narrow::{Counting, Kind, Nudge, Placed};
use jostle_runtime::Table;

use super::traits::LEAST_SLENDERNESS;
use super::{Build, NarrowPhase, NeighborShapes, PoseOps, Posed, VectorOps};

use crate::{
    Aabb2, Closest, Hit, Manifold, Pose, Relation, Shape, ShapeError, ShapeKind, SimdLevel,
    SurfaceManifold, Vec2,
};

impl PoseOps<Vec2> for Pose {
    #[inline]
    fn origin(&self) -> Vec2 {
        self.position()
    }

    #[inline]
    fn placed_at(&self, position: Vec2) -> Self {
        self.with_position(position)
    }

    #[inline]
    fn all_finite(&self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        let bits = |pose: &Self| {
            (
                pose.position().to_array().map(f32::to_bits),
                pose.angle().to_bits(),
            )
        };
        bits(self) == bits(other)
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        let position = VectorOps::toward(self.position(), other.position(), share);
        let angle = f64::from(self.angle()) + signed_turn(self, other) * share;
        Self::new(position, angle as f32)
    }

    fn turn_to(&self, other: &Self) -> f64 {
        signed_turn(self, other).abs()
    }

    fn swing_to(&self, other: &Self, arm: Vec2) -> Vec2 {
        arm.perp() * signed_turn(self, other) as f32
    }

    fn displacement_to(&self, other: &Self, point: DVec2) -> DVec2 {
        let shift = other.position().as_dvec2() - self.position().as_dvec2();
        if self.angle() == other.angle() {
            return shift;
        }
        let turn =
            plane::rotation_of(other).rotate(plane::rotation_of(self) * DVec2::new(1.0, -1.0));
        let arm = point - self.position().as_dvec2();
        shift + (turn.rotate(arm) - arm)
    }

    fn is_turned(&self) -> bool {
        self.angle() != 0.0
    }
}

/// Within ±π, which is the shorter way round.
fn signed_turn(from: &Pose, to: &Pose) -> f64 {
    // Most bodies do not turn, and a remainder is slow.
    if from.angle() == to.angle() {
        return 0.0;
    }
    (f64::from(to.angle()) - f64::from(from.angle()) + PI).rem_euclid(TAU) - PI
}

impl NarrowPhase<2> for Shape {
    #[inline]
    fn coordinates(vector: Vec2) -> [f32; 2] {
        vector.into()
    }

    #[inline]
    fn vector(coordinates: [f32; 2]) -> Vec2 {
        coordinates.into()
    }

    fn ball(radius: f32) -> Result<Self, ShapeError> {
        Self::circle(radius)
    }

    fn of_box(aabb: Aabb2) -> Result<Self, ShapeError> {
        Self::aabb(aabb)
    }

    fn relate(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Relation {
        crate::relate(a.0, *a.1, b.0, *b.1)
    }

    #[inline(always)]
    fn prefetch(&self) {
        plane::prefetch_corners(self);
    }

    #[inline(always)]
    fn bounds_at(&self, pose: &Pose) -> Aabb2 {
        self.bounds(*pose)
    }

    #[inline(always)]
    fn broad_bounds(&self, pose: &Pose) -> Aabb2 {
        plane::broad_bounds(self, pose)
    }

    fn contact(simd: SimdLevel, a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Manifold> {
        Some(jostle_narrow::contact_on(simd, a, b))
            .filter(|found| found.relation() != Relation::Apart)
    }

    #[inline(always)]
    fn ball_contact(a: (Vec2, f32), b: (Vec2, f32)) -> Option<Manifold<Vec2>> {
        jostle_narrow::circle_contact(a, b)
    }

    fn ball_radius(&self) -> Option<f32> {
        match self.kind() {
            ShapeKind::Point(Vec2::ZERO) => Some(0.0),
            ShapeKind::Circle(Vec2::ZERO, radius) => Some(radius),
            _ => None,
        }
    }

    #[inline(always)]
    fn ball_bounds(center: Vec2, radius: f32) -> Aabb2 {
        plane::broad_bounds_of_circle(center, radius)
    }

    #[inline]
    fn reach(&self) -> f64 {
        plane::reach_of(self)
    }

    fn build(&self) -> Build {
        /// A round shape has so much of the area of its ball, as a fairly even triangle has.
        const LEAST_FILLING: f64 = 0.28;
        match plane::form_of(self) {
            &Form::Circle { center, .. } if plane::is_origin(center) => return Build::Ball,
            Form::Circle { .. } => return Build::Other,
            _ => {}
        }
        // A box is mostly upright, and its corners lie behind no pointer.
        if let Form::Polygon(polygon) = plane::form_of(self) {
            let doubled_areas = plane::edges_of(&polygon.corners)
                .map(|[from, to]| from.as_dvec2().perp_dot(to.as_dvec2()));
            if 0.5 * doubled_areas.sum::<f64>() >= LEAST_FILLING * PI * self.reach().powi(2) {
                return Build::Round;
            }
        }
        let ([from, to], radius) = plane::spine_of(self);
        if from.distance(to) > LEAST_SLENDERNESS * 2.0 * radius {
            Build::Long
        } else {
            Build::Other
        }
    }

    fn rod_at(&self, pose: &Pose) -> Rod<2> {
        let (ends, radius) = plane::spine_of(self);
        let placed = |end: DVec2| pose.position().as_dvec2() + plane::rotation_of(pose).rotate(end);
        Rod::new(ends.map(|end| placed(end).into()), radius)
    }

    #[inline(always)]
    fn may_reach_into(&self, pose: &Pose, region: &Aabb2) -> bool {
        jostle_narrow::may_reach_into(self, pose, region)
    }

    fn address(&self) -> Option<usize> {
        plane::address_of(self)
    }

    fn cell(&self, [x, y]: [u32; 2]) -> Option<bool> {
        self.tile(x, y).ok()
    }

    fn set_cell(&mut self, [x, y]: [u32; 2], is_solid: bool) {
        _ = self.set_tile(x, y, is_solid);
    }

    #[inline]
    fn is_convex(&self) -> bool {
        plane::hull_of(self).is_some()
    }

    fn narrow_kind(&self) -> Kind {
        Kind::of(self)
    }

    fn find_contacts<B: Placed>(
        simd: SimdLevel,
        bodies: &(impl Table<B> + ?Sized),
        pairs: &[[u32; 2]],
        write: impl FnMut(usize, [&B; 2], Manifold),
    ) {
        jostle_narrow::find_contacts(simd, bodies, pairs, write);
    }

    fn distance(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Closest> {
        crate::distance(a.0, *a.1, b.0, *b.1)
    }

    #[inline]
    fn cast(
        counting: Counting,
        a: Posed<'_, Self>,
        motion: Vec2,
        max_t: f32,
        b: Posed<'_, Self>,
    ) -> Option<Hit> {
        jostle_narrow::cast(counting, a, motion, max_t, b)
    }

    fn cast_among(
        a: Posed<'_, Self>,
        motion: Vec2,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
    ) -> Option<Hit> {
        jostle_narrow::cast_among(a, motion, b, neighbors)
    }

    fn for_each_manifold(
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
        margin: f32,
        visit: impl FnMut(SurfaceManifold),
    ) {
        jostle_narrow::for_each_manifold(a, b, neighbors, margin, visit);
    }

    #[inline]
    fn nudge<'a>(
        [start, goal]: [Vec2; 2],
        radius: f32,
        within: impl FnOnce(f64, &mut dyn FnMut(&'a Self, &Pose, DVec2)),
    ) -> Option<(DVec2, f64)> {
        let mut nudge = Nudge::new(start, goal, radius);
        within(nudge.reach(), &mut |shape, pose, remainder| {
            nudge.add(shape, pose, remainder)
        });
        nudge.finish()
    }

    fn for_each_line(&self, pose: &Pose, mut visit: impl FnMut([Vec2; 2])) {
        let mut add = |ends: [Vec2; 2]| visit(ends.map(|end| pose.transform_point(end)));
        for border in plane::trace(self) {
            match border {
                Border::Line(points) => {
                    // A line lacks the edge that would close it. A point is one edge of no length.
                    let count = points.len().max(2) - 1;
                    plane::edges_of(&points).take(count).for_each(&mut add);
                }
                Border::Rings(rings) => {
                    let edges = rings.iter().flat_map(|ring| plane::edges_of(ring));
                    edges.filter(|[from, to]| from != to).for_each(&mut add);
                }
            }
        }
    }
}
