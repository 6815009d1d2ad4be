//! One message of a feed. Its form is that of the bytes, and so must stay as it is.

use std::fmt;

#[cfg(feature = "save")]
use super::envelope::Envelope;
use crate::bodies::{ShapeRef, Stance, Traits};
use crate::dimension::Wide;
#[cfg(feature = "save")]
use crate::{Error, dimension::WideOps};
use crate::{Geometry, Placement, Shape};

/// What a world must learn to [follow](crate::WorldOf::follow) another: all that a [`Feed`](crate::Feed) shows it,
/// or what has changed there since the delta before.
///
/// With the feature `save` it turns into bytes and back. In the plane, a body that has moved takes 11 of those, or 15 if
/// it is turned, and an edited tile about 5.
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub struct Delta<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose> {
    pub(super) feed: u64,
    pub(super) number: u64,
    pub(super) frame: u64,
    /// Only a full state has one. It is zero where an axis is open.
    pub(super) period: Option<Wide<S>>,
    pub(super) shapes: Vec<S>,
    /// By the leader's slots, as [`Skips`](crate::bodies::Skips).
    pub(super) news: Vec<(u32, News<S, P>)>,
}

/// What has become of one body. The first three are short forms of an [`Edit`].
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) enum News<S: Geometry, P: Placement<S>> {
    Moved(Stance<S, P>),
    MovedFrom(Stance<S, P>, Start<S, P>),
    Tiles(Vec<Tile>),
    Edited(Box<Edit<S, P>>),
    /// It is removed, or out of view.
    Left,
}

/// Where a body's latest motion began.
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) enum Start<S: Geometry, P: Placement<S>> {
    /// Where the follower would take it to: at the body's last pose, or after an arrival or a teleport at its new one.
    Implied,
    /// At its new pose.
    InPlace,
    At(P::Point),
}

/// A column and a row, and whether that cell is solid.
pub(super) type Tile = (u32, u32, bool);

#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) struct Edit<S: Geometry, P: Placement<S>> {
    /// The generation and the shape, if either is new to the follower.
    pub shape: Option<(u32, ShapeRef<S>)>,
    /// They come with every shape.
    pub traits: Option<Traits<S>>,
    pub tiles: Vec<Tile>,
    pub stance: Stance<S, P>,
    pub is_teleport: bool,
    pub start: Start<S, P>,
    /// The angle from which a swept turn began.
    pub turn: Option<S::Pose>,
}

impl<S: Geometry, P: Placement<S>> Delta<S, P> {
    /// Its place among the deltas of its feed, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The leader's [frame](crate::WorldOf::frame) when it was made.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// Whether it is a *full state*, which needs no earlier delta and replaces them all.
    pub fn is_full(&self) -> bool {
        self.period.is_some()
    }
}

#[cfg(feature = "save")]
impl<S: Geometry, P: Placement<S>> Delta<S, P> {
    const ENVELOPE: Envelope = Envelope {
        name: b"jodl",
        title: "delta",
        dimensions: Wide::<S>::AXES,
        is_wide: P::IS_WIDE,
    };

    /// The delta for the wire, with a checksum. It needs the feature `save`.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::ENVELOPE.seal(self)
    }

    /// The delta that [`to_bytes`](Self::to_bytes) made these of.
    ///
    /// # Errors
    ///
    /// A [`FormatError`](crate::FormatError) if they are cut, altered, foreign, newer or of another kind of world.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::ENVELOPE.open(bytes)
    }
}

impl<S: Geometry, P: Placement<S>> fmt::Debug for Delta<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delta")
            .field("feed", &self.feed)
            .field("number", &self.number)
            .field("frame", &self.frame)
            .field("is_full", &self.is_full())
            .field("bodies", &self.news.len())
            .finish()
    }
}
