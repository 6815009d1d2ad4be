//! What the world needs of a shape and a pose. `plane` and `space` provide it.

use glam::{DVec2, DVec3};
use jostle_boxes::Rod;
use jostle_narrow::{Counting, Kind, Placed, Probed};
use jostle_runtime::Table;

use super::plain::{Plain, Serial};
use super::point::PointOps;
use super::vector::{Vector, VectorOps};
use crate::{
    Aabb, Closest, Hit, Manifold, Pose, Pose3, Relation, Shape, Shape3, ShapeError, SimdLevel,
    SurfaceManifold, Vec2, Vec3, WidePose, WidePose3,
};

/// [`Shape`] or [`Shape3`]: what the bodies of a world are made of. It cannot be implemented
/// outside jostle.
pub trait Geometry: Plain + Serial + Sealed {
    /// [`Vec2`] or [`Vec3`].
    type Vector: Vector;
    /// [`Pose`] or [`Pose3`].
    type Pose: PoseOps<Self::Vector> + Placement<Self, Point = Self::Vector, Real = f32>;
    /// [`WidePose`] or [`WidePose3`].
    type WidePose: Placement<Self, Point = Wide<Self>, Real = f64> + From<Self::Pose>;
}

impl Geometry for Shape {
    type Vector = Vec2;
    type Pose = Pose;
    type WidePose = WidePose;
}

impl Geometry for Shape3 {
    type Vector = Vec3;
    type Pose = Pose3;
    type WidePose = WidePose3;
}

/// A [`Geometry`] in `D` dimensions: the bound for code that takes either kind of
/// [world](crate::WorldOf). It cannot be implemented outside jostle, and the methods of its hidden
/// supertraits may change in any release.
pub trait Dimension<const D: usize>: Geometry + NarrowPhase<D> {}

impl Dimension<2> for Shape {}
impl Dimension<3> for Shape3 {}

/// The pose of a world's bodies, which says how precise their positions are: [`Pose`], [`WidePose`] or their kin in
/// space. It cannot be implemented outside jostle, and the items of its hidden supertraits may change in any release.
pub trait Placement<S: Geometry>:
    PlacementOps<S, <Self as Placement<S>>::Point, <Self as Placement<S>>::Real>
    + From<<Self as Placement<S>>::Point>
{
    /// A position: [`Vec2`] or [`Vec3`], and in a wide world [`DVec2`] or [`DVec3`].
    type Point: PointOps<S::Vector>;
    /// One of its coordinates: `f32`, and in a wide world `f64`.
    type Real: Plain + Copy + PartialOrd + Into<f64>;

    /// Where the shape's origin is.
    fn position(&self) -> Self::Point;
    /// The same turn at another position.
    #[must_use]
    fn with_position(self, position: Self::Point) -> Self;
    /// Whether the position and the turn are neither NaN nor infinite.
    fn is_finite(&self) -> bool;
}

#[doc(hidden)]
pub trait PlacementOps<S: Geometry, Point, Real>: Plain + Serial + Copy {
    const IS_WIDE: bool;
    /// What `f32` holds of it: all, or of a wide pose its turn at the origin.
    fn single(&self) -> S::Pose;
    /// The pose that has this [`single`](Self::single) and this position.
    fn joined(single: &S::Pose, position: Point) -> Self;
    /// The pose that is turned as `turned` is, at `position`.
    fn turned_at(turned: &S::Pose, position: Point) -> Self;
    fn real(number: f64) -> Real;
    /// Whether they agree bit for bit in all that `f32` holds, and else are equal.
    fn is_same_as(&self, other: &Self) -> bool;
}

macro_rules! placements {
    ($shape:ty, $pose:ty, $vector:ty, $wide:ty, $point:ty) => {
        placements!(@public $shape, $pose, $vector, f32);
        placements!(@public $shape, $wide, $point, f64);

        impl PlacementOps<$shape, $vector, f32> for $pose {
            const IS_WIDE: bool = false;

            #[inline(always)]
            fn single(&self) -> Self {
                *self
            }

            #[inline(always)]
            fn joined(single: &Self, _: $vector) -> Self {
                *single
            }

            #[inline(always)]
            fn turned_at(turned: &Self, position: $vector) -> Self {
                turned.with_position(position)
            }

            fn real(number: f64) -> f32 {
                number as f32
            }

            #[inline(always)]
            fn is_same_as(&self, other: &Self) -> bool {
                self.is_same(other)
            }
        }

        impl PlacementOps<$shape, $point, f64> for $wide {
            const IS_WIDE: bool = true;

            #[inline(always)]
            fn single(&self) -> $pose {
                self.turned()
            }

            #[inline(always)]
            fn joined(single: &$pose, position: $point) -> Self {
                Self::turned_as(single, position)
            }

            #[inline(always)]
            fn turned_at(turned: &$pose, position: $point) -> Self {
                Self::turned_as(turned, position)
            }

            fn real(number: f64) -> f64 {
                number
            }

            #[inline(always)]
            fn is_same_as(&self, other: &Self) -> bool {
                self.position() == other.position() && self.turned().is_same(&other.turned())
            }
        }
    };
    (@public $shape:ty, $pose:ty, $point:ty, $real:ty) => {
        impl Placement<$shape> for $pose {
            type Point = $point;
            type Real = $real;

            #[inline(always)]
            fn position(&self) -> $point {
                <$pose>::position(self)
            }

            #[inline(always)]
            fn with_position(self, position: $point) -> Self {
                <$pose>::with_position(self, position)
            }

            #[inline(always)]
            fn is_finite(&self) -> bool {
                <$pose>::is_finite(self)
            }
        }
    };
}

placements!(Shape, Pose, Vec2, WidePose, DVec2);
placements!(Shape3, Pose3, Vec3, WidePose3, DVec3);

// The traits below are public only so that they may bound public items. Users cannot name them,
// and their methods are no part of the API.

pub trait Sealed {}

impl Sealed for Shape {}
impl Sealed for Shape3 {}

#[doc(hidden)]
pub trait PoseOps<V: VectorOps>: Plain + Copy + From<V> {
    fn origin(&self) -> V;
    fn placed_at(&self, position: V) -> Self;
    fn all_finite(&self) -> bool;
    /// Whether it was made from a quaternion that is zero or not finite.
    fn has_bad_quaternion(&self) -> bool {
        false
    }
    /// Whether they agree bit for bit, which is quicker to test than `==`.
    fn is_same(&self, other: &Self) -> bool;
    /// The pose `share` of the way to `other`, turning the shorter way round.
    fn toward(&self, other: &Self, share: f64) -> Self;
    /// The size of that turn, in radians.
    fn turn_to(&self, other: &Self) -> f64;
    /// How fast that turn moves the point at the end of `arm`, for each whole turn made.
    fn swing_to(&self, other: &Self, arm: V) -> V;
    /// How a point of the world moves with a body that goes from this pose to `other`.
    fn displacement_to(&self, other: &Self, point: V::Wide) -> V::Wide;
    fn is_turned(&self) -> bool;
}

/// A shape is [long](Build::Long) if it is so many times as long as it is wide.
pub(super) const LEAST_SLENDERNESS: f64 = 8.0;

/// Which bounds suit a shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Build {
    /// It is a ball around its origin.
    Ball,
    /// It is a polygon that fills much of the ball that it turns in, whose box is then as good as its own.
    Round,
    /// It is so thin that its box may be nearly empty.
    Long,
    #[default]
    Other,
}

pub type Posed<'a, S> = (&'a S, &'a <S as Geometry>::Pose);

/// A vector of `f64` in the dimension of `S`.
pub type Wide<S> = <<S as Geometry>::Vector as VectorOps>::Wide;

pub type NeighborShapes<'a, S> = jostle_narrow::NeighborShapes<'a, S, <S as Geometry>::Pose>;

#[doc(hidden)]
pub trait NarrowPhase<const D: usize>:
    Geometry + Probed<<Self as Geometry>::Pose, Wide<Self>>
{
    fn coordinates(vector: Self::Vector) -> [f32; D];
    fn vector(coordinates: [f32; D]) -> Self::Vector;
    fn ball(radius: f32) -> Result<Self, ShapeError>;
    fn of_box(aabb: Aabb<D>) -> Result<Self, ShapeError>;
    /// Has the cache fetch what lies behind the shape's pointers.
    fn prefetch(&self);
    fn bounds_at(&self, pose: &Self::Pose) -> Aabb<D>;
    fn relate(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Relation;
    /// The poses must be finite.
    fn contact(
        simd: SimdLevel,
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
    ) -> Option<Manifold<Self::Vector>>;
    /// A box that is good only for the broad phase, and may be quicker to make.
    fn broad_bounds(&self, pose: &Self::Pose) -> Aabb<D> {
        self.bounds_at(pose)
    }
    /// The [`broad_bounds`](Self::broad_bounds) of a ball.
    fn ball_bounds(center: Self::Vector, radius: f32) -> Aabb<D>;
    /// The contact of two balls, unless they are too near touching to tell. That of balls which are apart says so.
    fn ball_contact(
        a: (Self::Vector, f32),
        b: (Self::Vector, f32),
    ) -> Option<Manifold<Self::Vector>>;
    /// The radius, if it is a ball around its origin.
    fn ball_radius(&self) -> Option<f32>;
    /// A distance from its origin that it stays within, however it turns.
    fn reach(&self) -> f64;
    fn build(&self) -> Build;
    /// Whether its rod could be much tighter than its box. This is quick, and mostly says yes.
    fn may_slant(&self, _pose: &Self::Pose) -> bool {
        true
    }
    /// A rod that holds it, and is thin if it is [long](Build::Long).
    fn rod_at(&self, pose: &Self::Pose) -> Rod<D>;
    /// Whether it may have a point in `region`, given that its box has. This is quick, and mostly says yes.
    fn may_reach_into(&self, _pose: &Self::Pose, _region: &Aabb<D>) -> bool {
        true
    }
    fn is_convex(&self) -> bool;
    /// That of the corners or cells which its clones share, if it has any.
    fn address(&self) -> Option<usize>;
    /// Unlike `==`, this takes no longer for a large shape.
    fn is_clone_of(&self, other: &Self) -> bool {
        self.address() == other.address() && (self.address().is_some() || self == other)
    }
    /// Whether the cell in a column and a row is solid, if it is a map that has one there.
    fn cell(&self, _place: [u32; 2]) -> Option<bool> {
        None
    }
    /// Makes that cell solid or empty, if there is one.
    fn set_cell(&mut self, _place: [u32; 2], _is_solid: bool) {}
    fn narrow_kind(&self) -> Kind {
        Kind::Other
    }
    /// Calls `write` with the place, the bodies and the manifold of each of the first [`BATCH`](jostle_narrow::BATCH) pairs. That of a
    /// pair without a contact says `Apart`.
    fn find_contacts<B: Placed<Self, Self::Pose>>(
        simd: SimdLevel,
        bodies: &(impl Table<B> + ?Sized),
        pairs: &[[u32; 2]],
        write: impl FnMut(usize, [&B; 2], Manifold<Self::Vector>),
    );
    fn distance(a: Posed<'_, Self>, b: Posed<'_, Self>) -> Option<Closest<Self::Vector>>;
    fn cast(
        counting: Counting,
        a: Posed<'_, Self>,
        motion: Self::Vector,
        max_t: f32,
        b: Posed<'_, Self>,
    ) -> Option<Hit<Self::Vector>>;
    /// The first surface of `b` that `motion` leads into. `neighbors` may turn parts of it into cuts.
    fn cast_among(
        a: Posed<'_, Self>,
        motion: Self::Vector,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
    ) -> Option<Hit<Self::Vector>>;
    fn for_each_manifold(
        a: Posed<'_, Self>,
        b: Posed<'_, Self>,
        neighbors: NeighborShapes<'_, Self>,
        margin: f32,
        visit: impl FnMut(SurfaceManifold<Self::Vector>),
    );
    /// A short move of a ball among the solids that `within` offers for a distance from its start, and how deep in one it
    /// starts. Each solid comes with what rounding took from its position. There is nothing if that takes a character's care.
    fn nudge<'a>(
        way: [Self::Vector; 2],
        radius: f32,
        within: impl FnOnce(f64, &mut dyn FnMut(&'a Self, &Self::Pose, Wide<Self>)),
    ) -> Option<(Wide<Self>, f64)>;
    /// Calls `visit` with the lines that show it, in the world.
    fn for_each_line(&self, pose: &Self::Pose, visit: impl FnMut([Self::Vector; 2]));
}
