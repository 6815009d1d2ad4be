//! One entry of a list of changes.

use crate::{Body, BodyId, Geometry, Placement, Shape};

/// How one body stands now, where that differs from an earlier frame.
///
/// A change states a value and not a difference, so applying it twice does no harm. It does not know its frame, and
/// so a lost one goes unnoticed: over a network, send a [`Delta`](crate::Delta).
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(bound = "", rename_all = "snake_case")
)]
#[non_exhaustive]
pub enum Change<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose> {
    /// The body is new, or has changed in more than its pose. It replaces any with the same index.
    Inserted {
        /// Its id.
        id: BodyId,
        /// All about it.
        body: Body<S, P>,
        /// Where its latest motion began, which matters to fast bodies.
        from: P::Point,
    },
    /// The body has another pose. If it is the body's second change in a list, it says that the body was
    /// [teleported](crate::WorldOf::teleport).
    Moved {
        /// Its id.
        id: BodyId,
        /// Its pose.
        pose: P,
        /// Where its latest motion began, which matters to fast bodies.
        from: P::Point,
    },
    /// It follows the other change of a body whose [turns are swept](Body::with_swept_turns).
    Turned {
        /// Its id.
        id: BodyId,
        /// The pose at which its latest motion began.
        from: P,
    },
    /// The body is gone, and no other has its index.
    Removed {
        /// Its id.
        id: BodyId,
    },
}

impl<S: Geometry, P: Placement<S>> Change<S, P> {
    /// The body that has changed.
    pub fn id(&self) -> BodyId {
        let (Self::Inserted { id, .. }
        | Self::Moved { id, .. }
        | Self::Turned { id, .. }
        | Self::Removed { id }) = self;
        *id
    }
}
