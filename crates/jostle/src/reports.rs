//! What a frame reports. `V` is `Vec2` in the plane and `Vec3` in space. `P` is the type of a point, which is
//! the same unless the world is wide.

use std::fmt;

use jostle_narrow::{manifold_of_parts, parts_of_manifold};

use crate::dimension::Position;
use crate::{
    BodyId, ContactPoint, DVec2, Geometry, Hit, Manifold, Placement, Relation, Shape,
    SurfaceManifold, Vec2, Vector,
};

/// Two bodies that meet, and how.
#[derive(Clone, Copy, PartialEq)]
pub struct Contact<V = Vec2, P = V> {
    pub(crate) ids: [BodyId; 2],
    // The parts of its manifold. Whole, that would be padded in a wide world.
    points: [P; 2],
    normal: V,
    depth: f32,
    pub(crate) impact_and_sensor: ImpactAndSensor,
}

pub(crate) type ContactOf<S, P> = Contact<<S as Geometry>::Vector, <P as Placement<S>>::Point>;

// Frames at rest spend much of their time copying contacts.
const _: () = assert!(size_of::<Contact>() == 48 && size_of::<Contact<Vec2, DVec2>>() == 64);

/// The time of impact as the bits of an `f32`. It is never negative, so the sign bit is free to say
/// that a body is a sensor. It is at most 1, so the next bit can say that the impact blocks the motion.
/// A `bool` would make each contact four bytes longer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ImpactAndSensor(u32);

impl ImpactAndSensor {
    const SENSOR: u32 = 1 << 31;
    const BLOCKS: u32 = 1 << 30;
    const NO_IMPACT: f32 = 1.5;

    #[inline(always)]
    pub(crate) fn new(is_sensor: bool, time_of_impact: Option<f32>) -> Self {
        let time = time_of_impact.unwrap_or(Self::NO_IMPACT).abs();
        Self(time.to_bits() | if is_sensor { Self::SENSOR } else { 0 })
    }

    pub(crate) fn blocking(self, blocks: bool) -> Self {
        Self(self.0 | if blocks { Self::BLOCKS } else { 0 })
    }

    /// That of a contact which has been read, unless its time is out of range.
    #[cfg(feature = "serde")]
    pub(crate) fn checked(
        is_sensor: bool,
        time_of_impact: Option<f32>,
        leads_into: bool,
    ) -> Option<Self> {
        let is_valid = time_of_impact.is_none_or(|time| (0.0..=1.0).contains(&time));
        is_valid.then(|| Self::new(is_sensor, time_of_impact).blocking(leads_into))
    }

    /// Whether a motion leads into the other body.
    #[cfg(feature = "serde")]
    pub(crate) fn leads_into(self) -> bool {
        self.0 & Self::BLOCKS != 0
    }

    /// Whether a motion leads into the other body, and neither is a sensor.
    #[inline]
    pub(crate) fn blocks(self) -> bool {
        self.0 & (Self::BLOCKS | Self::SENSOR) == Self::BLOCKS
    }
}

/// A placeholder that names no body, and whose relation is `Apart`.
impl<V: Vector, P: Position> Default for Contact<V, P> {
    fn default() -> Self {
        Self::new([BodyId::default(); 2], Manifold::default())
    }
}

impl<V: Vector, P: Position> Contact<V, P> {
    /// That of two solid bodies where they now are.
    #[inline(always)]
    pub(crate) fn new(ids: [BodyId; 2], manifold: Manifold<V, P>) -> Self {
        let (points, normal, depth) = parts_of_manifold(manifold);
        Self {
            ids,
            points,
            normal,
            depth,
            impact_and_sensor: ImpactAndSensor::new(false, None),
        }
    }

    #[inline(always)]
    pub(crate) fn manifold(&self) -> Manifold<V, P> {
        manifold_of_parts(self.points, self.normal, self.depth)
    }

    #[inline(always)]
    pub(crate) fn set_manifold(&mut self, manifold: Manifold<V, P>) {
        (self.points, self.normal, self.depth) = parts_of_manifold(manifold);
    }

    /// The first body. In a world's list of contacts it has the lower id.
    #[inline]
    pub fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// The second body.
    #[inline]
    pub fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// A unit vector from `a` toward `b`.
    #[inline]
    pub fn normal(&self) -> V {
        self.normal
    }

    /// How far `b` must move along the normal to be only touching; 0 if it already is.
    #[inline]
    #[doc(
        alias = "MTV",
        alias = "minimum translation vector",
        alias = "penetration"
    )]
    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// One or two points in the world, and in space one, each midway between the two surfaces.
    #[inline]
    pub fn points(&self) -> &[P] {
        &self.points[..self.manifold().points().len()]
    }

    /// Touching or overlapping.
    #[inline]
    pub fn relation(&self) -> Relation {
        self.manifold().relation()
    }

    /// Whether either body is a sensor.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.impact_and_sensor.0 & ImpactAndSensor::SENSOR != 0
    }

    /// Where either body is [fast](crate::Body::with_fast): when one first ran into the other, from 0
    /// at the last frame to 1 at this one. If they only brushed, it is when that began.
    ///
    /// The normal and the point are then those of the impact, and the depth is how far the bodies
    /// went on along the normal. A fast body has a contact with everything on its path;
    /// [`first_hit`](crate::World::first_hit) gives the one that stops it.
    #[inline]
    #[doc(alias = "TOI")]
    pub fn time_of_impact(&self) -> Option<f32> {
        Some(f32::from_bits(self.impact_and_sensor.0 & !ImpactAndSensor::BLOCKS).abs())
            .filter(|&time| time != ImpactAndSensor::NO_IMPACT)
    }

    /// The same contact with `a` and `b` exchanged.
    #[inline]
    #[must_use]
    pub fn flipped(mut self) -> Self {
        self.ids.reverse();
        self.set_manifold(self.manifold().flipped());
        self
    }

    /// What contacts are sorted by.
    #[inline(always)]
    pub(crate) fn slots(&self) -> [u32; 2] {
        [self.ids[0].slot, self.ids[1].slot]
    }
}

impl<V: Vector, P: Position> fmt::Debug for Contact<V, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Contact").field("ids", &self.ids))
            .field("manifold", &self.manifold())
            .field("time_of_impact", &self.time_of_impact())
            .field("is_sensor", &self.is_sensor())
            .finish()
    }
}

/// Two bodies that meet, or nearly meet, on one surface: a row of
/// [`World::manifolds`](crate::World::manifolds).
///
/// The default is a placeholder that names no body and has no points.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyManifold<V: Copy = Vec2, P: Copy = V> {
    pub(crate) ids: [BodyId; 2],
    pub(crate) manifold: SurfaceManifold<V, P>,
    pub(crate) previous_index: Option<u32>,
}

impl<V: Vector, P: Copy> BodyManifold<V, P> {
    /// The body with the lower id.
    #[inline]
    pub fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// The other body.
    #[inline]
    pub fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// A unit vector from `a` toward `b`.
    #[inline]
    pub fn normal(&self) -> V {
        self.manifold.normal()
    }

    /// One or two points in the plane, and up to four in space, each with its depth and id.
    #[inline]
    pub fn points(&self) -> &[ContactPoint<P>] {
        self.manifold.points()
    }

    /// Its index in the last frame's table: that of the same bodies' manifold with which it shares the
    /// id of a point.
    #[inline]
    pub fn previous_index(&self) -> Option<u32> {
        self.previous_index
    }
}

/// What stopped a fast body: see [`World::first_hit`](crate::World::first_hit).
#[derive(Clone, Debug, PartialEq)]
pub struct Impact<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose> {
    pub(crate) id: BodyId,
    pub(crate) hit: Hit<S::Vector, P::Point>,
    pub(crate) pose: P,
}

// A derived one would ask that of `S` too.
impl<S: Geometry, P: Placement<S>> Copy for Impact<S, P> {}

impl<S: Geometry, P: Placement<S>> Impact<S, P> {
    /// The body that was hit.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// When, from 0 at the last frame to 1 at this one.
    pub fn t(&self) -> f32 {
        self.hit.t()
    }

    /// Where, in the world.
    pub fn point(&self) -> P::Point {
        self.hit.point()
    }

    /// A unit vector out of the body that was hit.
    pub fn normal(&self) -> S::Vector {
        self.hit.normal()
    }

    /// The fast body's pose just before the hit. Rounding never puts it on the far side.
    ///
    /// To be sure of that it is set back along its path, and the further the more it only glanced off.
    pub fn pose(&self) -> P {
        self.pose
    }
}

/// A contact that this frame has and the last had not, or the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) ids: [BodyId; 2],
    pub(crate) tags: [u64; 2],
    pub(crate) is_sensor: bool,
}

/// What happened to a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum EventKind {
    /// This is its first frame.
    Began,
    /// The bodies have parted, or one was removed or made inactive.
    Ended,
}

impl Event {
    /// Began or ended.
    pub fn kind(&self) -> EventKind {
        self.kind
    }

    /// The body with the lower id. It may have been removed.
    pub fn a(&self) -> BodyId {
        self.ids[0]
    }

    /// The other body. It may have been removed.
    pub fn b(&self) -> BodyId {
        self.ids[1]
    }

    /// The tags of `a` and `b`, also where they have been removed.
    pub fn tags(&self) -> [u64; 2] {
        self.tags
    }

    /// Whether either body is a sensor, or for an ended contact was one in its last frame.
    pub fn is_sensor(&self) -> bool {
        self.is_sensor
    }
}
