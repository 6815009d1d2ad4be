//! All that differs between the plane and space, so that one world serves both.

use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use jostle_narrow::{BATCH, Counting, Kind};

use crate::store::Record;
use crate::{
    Aabb, Aabb2, Aabb3, Closest, Hit, Manifold, Pose, Pose3, Relation, Shape, Shape3, ShapeError,
    ShapeKind, ShapeKind3, SimdLevel, Vec2, Vec3,
};

/// [`Vec2`] or [`Vec3`]. It cannot be implemented outside jostle.
pub trait Vector: VectorOps {}

impl Vector for Vec2 {}
impl Vector for Vec3 {}

/// [`Shape`] or [`Shape3`]: what the bodies of a world are made of. It cannot be implemented
/// outside jostle.
pub trait Geometry: Plain + Sealed {
    /// [`Vec2`] or [`Vec3`].
    type Vector: Vector;
    /// [`Pose`] or [`Pose3`].
    type Pose: PoseOps<Self::Vector>;
}

impl Geometry for Shape {
    type Vector = Vec2;
    type Pose = Pose;
}

impl Geometry for Shape3 {
    type Vector = Vec3;
    type Pose = Pose3;
}

/// A [`Geometry`] in `D` dimensions: the bound for code that takes either kind of
/// [world](crate::WorldOf). It cannot be implemented outside jostle, and the methods of its hidden
/// supertraits may change in any release.
pub trait Dimension<const D: usize>: Geometry + NarrowPhase<D> {}

impl Dimension<2> for Shape {}
impl Dimension<3> for Shape3 {}

// The traits below are public only so that they may bound public items. Users cannot name them,
// and their methods are no part of the API.

pub trait Sealed {}

impl Sealed for Shape {}
impl Sealed for Shape3 {}

pub trait Plain: Clone + Debug + Default + PartialEq + Send + Sync + 'static {}

impl<T: Clone + Debug + Default + PartialEq + Send + Sync + 'static> Plain for T {}

#[doc(hidden)]
pub trait VectorOps:
    Plain
    + Copy
    + Add<Output = Self>
    + Sub<Output = Self>
    + Neg<Output = Self>
    + Mul<f32, Output = Self>
{
    /// The dot product in `f64`, where it cannot overflow.
    fn wide_dot(self, other: Self) -> f64;
    fn all_finite(self) -> bool;
    fn largest_magnitude(self) -> f32;
    /// The point `share` of the way to `other`.
    fn toward(self, other: Self, share: f64) -> Self;
}

macro_rules! vector_ops {
    ($vector:ty, $widen:ident, $narrow:ident) => {
        impl VectorOps for $vector {
            #[inline]
            fn wide_dot(self, other: Self) -> f64 {
                self.$widen().dot(other.$widen())
            }

            #[inline]
            fn all_finite(self) -> bool {
                self.is_finite()
            }

            #[inline]
            fn largest_magnitude(self) -> f32 {
                self.abs().max_element()
            }

            fn toward(self, other: Self, share: f64) -> Self {
                (self.$widen() + (other.$widen() - self.$widen()) * share).$narrow()
            }
        }
    };
}

vector_ops!(Vec2, as_dvec2, as_vec2);
vector_ops!(Vec3, as_dvec3, as_vec3);

#[doc(hidden)]
pub trait PoseOps<V>: Plain + Copy + From<V> {
    fn origin(&self) -> V;
    fn placed_at(&self, position: V) -> Self;
    fn all_finite(&self) -> bool;
    /// Whether they agree bit for bit, which is quicker to test than `==`.
    fn is_same(&self, other: &Self) -> bool;
    /// The pose `share` of the way to `other`, turning the shorter way round.
    fn toward(&self, other: &Self, share: f64) -> Self;
}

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
        use std::f64::consts::{PI, TAU};
        let from = f64::from(self.angle());
        let turn = (f64::from(other.angle()) - from + PI).rem_euclid(TAU) - PI;
        let position = VectorOps::toward(self.position(), other.position(), share);
        Self::new(position, (from + turn * share) as f32)
    }
}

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
}

pub type Posed<'a, S> = (&'a S, &'a <S as Geometry>::Pose);

#[doc(hidden)]
pub trait NarrowPhase<const D: usize>: Geometry {
    fn coordinates(vector: Self::Vector) -> [f32; D];
    fn vector(coordinates: [f32; D]) -> Self::Vector;
    fn ball(radius: f32) -> Result<Self, ShapeError>;
    fn of_box(aabb: Aabb<D>) -> Result<Self, ShapeError>;
    /// Has the cache fetch what lies behind the shape's pointers.
    fn prefetch(&self) {}
    fn bounds_at(&self, pose: &Self::Pose) -> Aabb<D>;
    fn relate(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Relation;
    /// The poses must be finite.
    fn contact(
        simd: SimdLevel,
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
    ) -> Option<Manifold<Self::Vector>>;
    /// A box that is good only for finding pairs, and may be quicker to make.
    fn pairing_bounds(&self, pose: &Self::Pose) -> Aabb<D> {
        self.bounds_at(pose)
    }
    /// The [`pairing_bounds`](Self::pairing_bounds) of a ball.
    fn ball_bounds(center: Self::Vector, radius: f32) -> Aabb<D>;
    /// The radius, if it is a ball around its origin.
    fn ball_radius(&self) -> Option<f32>;
    fn narrow_kind(&self) -> Kind {
        Kind::Other
    }
    /// The manifolds of the first [`BATCH`] pairs. That of a pair without a contact says `Apart`.
    fn find_contacts(
        simd: SimdLevel,
        records: &[Record<Self>],
        pairs: &[[u32; 2]],
        manifolds: &mut [Manifold<Self::Vector>; BATCH],
    ) {
        for (manifold, pair) in manifolds.iter_mut().zip(pairs) {
            let [a, b] = pair.map(|slot| records[slot as usize].posed());
            *manifold = Self::contact(simd, a, b).unwrap_or_default();
        }
    }
    fn distance(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Closest<Self::Vector>>;
    fn cast(
        counting: Counting,
        a: Posed<'_, Self>,
        motion: Self::Vector,
        max_t: f32,
        b: Posed<'_, Self>,
    ) -> Option<Hit<Self::Vector>>;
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
        jostle_geometry::form::prefetch_corners(self);
    }

    #[inline(always)]
    fn bounds_at(&self, pose: &Pose) -> Aabb2 {
        self.bounds(*pose)
    }

    #[inline(always)]
    fn pairing_bounds(&self, pose: &Pose) -> Aabb2 {
        jostle_geometry::pairing_bounds(self, pose)
    }

    fn contact(simd: SimdLevel, a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Manifold> {
        Some(jostle_narrow::contact_on(simd, a, b))
            .filter(|found| found.relation() != Relation::Apart)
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
        jostle_geometry::pairing_bounds_of_ball(center, radius)
    }

    fn narrow_kind(&self) -> Kind {
        Kind::of(self)
    }

    fn find_contacts(
        simd: SimdLevel,
        records: &[Record<Self>],
        pairs: &[[u32; 2]],
        manifolds: &mut [Manifold; BATCH],
    ) {
        jostle_narrow::find_contacts(simd, records, pairs, manifolds);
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
}
