//! What a frame reports. `V` is `Vec2` in the plane and `Vec3` in space.

use std::fmt;

use crate::{BodyId, Manifold, Relation, Vec2, Vector};

/// Two bodies that meet, and how.
#[derive(Clone, Copy, PartialEq)]
pub struct Contact<V = Vec2> {
    pub(crate) ids: [BodyId; 2],
    pub(crate) manifold: Manifold<V>,
    pub(crate) impact_and_sensor: ImpactAndSensor,
}

// Frames at rest spend much of their time copying contacts.
const _: () = assert!(size_of::<Contact>() == 48);

/// The time of impact as the bits of an `f32`. It is never negative, so the sign bit is free to say
/// that a body is a sensor. A `bool` would make each contact four bytes longer.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ImpactAndSensor(u32);

impl ImpactAndSensor {
    const SENSOR: u32 = 1 << 31;
    const NO_IMPACT: f32 = f32::INFINITY;

    #[inline(always)]
    pub(crate) fn new(is_sensor: bool, time_of_impact: Option<f32>) -> Self {
        let time = time_of_impact.unwrap_or(Self::NO_IMPACT).abs();
        Self(time.to_bits() | if is_sensor { Self::SENSOR } else { 0 })
    }
}

/// A placeholder that names no body, and whose relation is `Apart`.
impl<V: Vector> Default for Contact<V> {
    fn default() -> Self {
        Self {
            ids: [BodyId::default(); 2],
            manifold: Manifold::default(),
            impact_and_sensor: ImpactAndSensor::new(false, None),
        }
    }
}

impl<V: Vector> Contact<V> {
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
        self.manifold.normal()
    }

    /// How far `b` must move along the normal to be only touching; 0 if it already is.
    #[inline]
    #[doc(
        alias = "MTV",
        alias = "minimum translation vector",
        alias = "penetration"
    )]
    pub fn depth(&self) -> f32 {
        self.manifold.depth()
    }

    /// One or two points in the world, each midway between the two surfaces.
    #[inline]
    pub fn points(&self) -> &[V] {
        self.manifold.points()
    }

    /// Touching or overlapping.
    #[inline]
    pub fn relation(&self) -> Relation {
        self.manifold.relation()
    }

    /// Whether either body is a sensor.
    #[inline]
    pub fn is_sensor(&self) -> bool {
        self.impact_and_sensor.0 & ImpactAndSensor::SENSOR != 0
    }

    /// Where either body is [fast](crate::Body::with_fast): when they first met, from 0 at the last
    /// frame to 1 at this one.
    ///
    /// The normal and the point are then those of the impact, and the depth is how far the bodies
    /// went on along the normal. So pushing them apart puts them back on the side they came from.
    /// Do that with [`teleport`](crate::World::teleport): a plain move would be swept back through
    /// the obstacle, and hit it from behind.
    ///
    /// A fast body has a contact with everything on its path. The first has the least time.
    #[inline]
    #[doc(alias = "TOI")]
    pub fn time_of_impact(&self) -> Option<f32> {
        Some(f32::from_bits(self.impact_and_sensor.0).abs())
            .filter(|&time| time != ImpactAndSensor::NO_IMPACT)
    }

    /// The same contact with `a` and `b` exchanged.
    #[inline]
    #[must_use]
    pub fn flipped(self) -> Self {
        Self {
            ids: [self.ids[1], self.ids[0]],
            manifold: self.manifold.flipped(),
            ..self
        }
    }

    /// What contacts are sorted by.
    #[inline(always)]
    pub(crate) fn slots(&self) -> [u32; 2] {
        [self.ids[0].slot, self.ids[1].slot]
    }
}

impl<V: Vector> fmt::Debug for Contact<V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Contact").field("ids", &self.ids))
            .field("manifold", &self.manifold)
            .field("time_of_impact", &self.time_of_impact())
            .field("is_sensor", &self.is_sensor())
            .finish()
    }
}

/// A contact that this frame has and the last had not, or the other way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub(crate) kind: EventKind,
    pub(crate) ids: [BodyId; 2],
    pub(crate) tags: [u64; 2],
    pub(crate) is_sensor: bool,
}

/// What happened to a contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
