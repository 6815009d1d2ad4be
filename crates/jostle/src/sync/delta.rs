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
pub struct Delta<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose>(
    pub(super) Contents<S, P>,
);

#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) struct Contents<S: Geometry, P: Placement<S>> {
    pub(super) feed: u64,
    pub(super) number: u64,
    pub(super) frame: u64,
    /// Of all that its feed has sent up to and with it. A follower only compares it with the next one's basis.
    pub(super) digest: Digest,
    pub(super) basis: Basis<S>,
    pub(super) shapes: Vec<S>,
    /// By the leader's slots, as [`Skips`](crate::bodies::Skips).
    pub(super) news: Vec<(u32, News<S, P>)>,
}

pub(super) type Digest = [u8; 4];

#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) enum Basis<S: Geometry> {
    /// It builds on nothing, and has the period, which is zero where an axis is open.
    Full(Wide<S>),
    /// The digest of the delta before. Numbers alone would take two feeds with one id for the same.
    After(Digest),
}

/// What has become of one body. The first three are short forms of an [`Edit`].
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "save",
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
    feature = "save",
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

/// Where the follower gets a shape.
#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) enum Source<S: Geometry> {
    Sent(ShapeRef<S>),
    /// From the body that it had for this slot of the leader, before the delta.
    Like(u32),
}

/// A column and a row, and whether that cell is solid.
pub(super) type Tile = (u32, u32, bool);

#[derive(Clone, PartialEq)]
#[cfg_attr(
    feature = "save",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "")
)]
pub(super) struct Edit<S: Geometry, P: Placement<S>> {
    /// The generation and the shape, if either is new to the follower.
    pub shape: Option<(u32, Source<S>)>,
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
    /// The id of its [feed](crate::Feed::new).
    pub fn feed_id(&self) -> u64 {
        self.0.feed
    }

    /// Its place among the deltas of its feed, from 1.
    pub fn number(&self) -> u64 {
        self.0.number
    }

    /// The leader's [frame](crate::WorldOf::frame) when it was made.
    pub fn frame(&self) -> u64 {
        self.0.frame
    }

    /// Whether it is a *full state*, which needs no earlier delta and replaces them all.
    pub fn is_full(&self) -> bool {
        matches!(self.0.basis, Basis::Full(_))
    }
}

#[cfg(feature = "save")]
impl<S: Geometry, P: Placement<S>> Delta<S, P> {
    const ENVELOPE: Envelope = Envelope {
        name: b"jodl",
        version: 1,
        title: "delta",
        dimensions: Wide::<S>::AXES,
        is_wide: P::IS_WIDE,
    };

    /// The delta for the wire, with a checksum. It needs the feature `save`.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::ENVELOPE.seal(&self.0)
    }

    /// The delta that [`to_bytes`](Self::to_bytes) made these of.
    ///
    /// # Errors
    ///
    /// A [`FormatError`](crate::FormatError) if they are cut, altered, foreign, newer or of another kind of world.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        Self::ENVELOPE.open(bytes).map(Self)
    }
}

impl<S: Geometry, P: Placement<S>> fmt::Debug for Delta<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Delta")
            .field("feed", &self.0.feed)
            .field("number", &self.0.number)
            .field("frame", &self.0.frame)
            .field("is_full", &self.is_full())
            .field("bodies", &self.0.news.len())
            .finish()
    }
}
