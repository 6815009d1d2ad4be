//! Poses and shapes in space.

use jostle_boxes::Rod;
use jostle_geometry::space::core_of;
use jostle_narrow::Counting;

use super::{Build, NarrowPhase, NeighborShapes, PoseOps, Posed, VectorOps};
use crate::{
    Aabb3, Closest, Hit, Manifold, Pose3, Relation, Shape3, ShapeError, ShapeKind3, SimdLevel,
    SurfaceManifold, Vec3,
};

impl PoseOps<Vec3> for Pose3 {
    #[inline]
    fn origin(&self) -> Vec3 {
        self.position()
    }

    #[inline]
    fn placed_at(&self, position: Vec3) -> Self {
        Self::at(position)
    }

    #[inline]
    fn all_finite(&self) -> bool {
        self.is_finite()
    }

    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        let bits = |pose: &Self| pose.position().to_array().map(f32::to_bits);
        bits(self) == bits(other)
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        Self::at(VectorOps::toward(self.position(), other.position(), share))
    }

    fn turn_to(&self, _: &Self) -> f64 {
        0.0
    }

    fn swing_to(&self, _: &Self, _: Vec3) -> Vec3 {
        Vec3::ZERO
    }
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

    #[inline]
    fn bounds_at(&self, pose: &Pose3) -> Aabb3 {
        self.bounds(*pose)
    }

    #[inline]
    fn contact(_: SimdLevel, a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Manifold<Vec3>> {
        crate::contact3(a.0, *a.1, b.0, *b.1)
    }

    #[inline(always)]
    fn ball_bounds(center: Vec3, radius: f32) -> Aabb3 {
        Aabb3::new(
            (center - radius).max(Vec3::MIN),
            (center + radius).min(Vec3::MAX),
        )
    }

    fn ball_radius(&self) -> Option<f32> {
        match self.kind() {
            ShapeKind3::Point(Vec3::ZERO) => Some(0.0),
            ShapeKind3::Sphere(Vec3::ZERO, radius) => Some(radius),
            _ => None,
        }
    }

    fn reach(&self) -> f64 {
        let (core, radius) = core_of(self);
        core.max().max(-core.min()).as_dvec3().length() + f64::from(radius)
    }

    /// An upright box is never slanted, however long it is.
    fn build(&self) -> Build {
        self.ball_radius().map_or(Build::Other, |_| Build::Ball)
    }

    fn rod_at(&self, pose: &Pose3) -> Rod<3> {
        let bounds = self.bounds(Vec3::ZERO);
        let [min, max] = [bounds.min(), bounds.max()]
            .map(|corner| corner.as_dvec3() + pose.position().as_dvec3());
        Rod::new([min.midpoint(max).into(); 2], 0.5 * min.distance(max))
    }

    fn is_convex(&self) -> bool {
        true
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

    fn for_each_manifold(
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
        _: NeighborShapes<'_, Self>,
        margin: f32,
        visit: impl FnMut(SurfaceManifold<Vec3>),
    ) {
        jostle_narrow::manifold3(a, b, margin)
            .into_iter()
            .for_each(visit);
    }
}
