use crate::{BodyId, BroadError, FormatError, ParticleError, ShapeError};

/// Why a world refused a call. The world is then as it was before.
///
/// The errors of shapes, particles and the broad phase convert into this one, so one `?` serves for all.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A shape cannot be made.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// A frame is past the pair limit, or an option is invalid.
    #[error(transparent)]
    Broad(#[from] BroadError),
    /// The id names no body of this world.
    #[error("body {0} is not in the world; it may have been removed")]
    StaleId(BodyId),
    /// The body was to take a pose that holds NaN or infinity, or was made from a zero quaternion.
    #[error("the new pose of body {0} is not finite, or has a zero quaternion")]
    NonFinitePose(BodyId),
    /// The named value holds NaN or infinity. The name is for people, and may be reworded.
    #[error("{0} is not finite")]
    NonFinite(&'static str),
    /// A mass is zero, negative or NaN.
    #[error("the mass is {0}, but must be above zero")]
    InvalidMass(f32),
    /// The named value is outside the range that its documentation gives. Its name may be reworded.
    #[error("{0} is out of range")]
    OutOfRange(&'static str),
    /// A batch has not as many poses as ids.
    #[error("the batch has {ids} ids but {poses} poses")]
    #[non_exhaustive]
    LengthMismatch {
        /// The number of ids.
        ids: usize,
        /// The number of poses.
        poses: usize,
    },
    /// The history does not reach the frame that was asked for.
    #[error("frame {asked} is not in the history, which holds frames {oldest} to {newest}")]
    #[non_exhaustive]
    NotInHistory {
        /// The frame or time.
        asked: f64,
        /// The earliest frame that is kept.
        oldest: u64,
        /// The latest frame.
        newest: u64,
    },
    /// A change does not fit this world, which has missed earlier ones or has changed that body itself.
    #[error(
        "the change to body {0} does not fit this world, which has missed earlier changes or made its own"
    )]
    OutOfStep(BodyId),
    /// A search among [`Particles`](crate::Particles) was refused.
    #[error(transparent)]
    Particles(#[from] ParticleError),
    /// One of many bodies cannot be inserted.
    #[error("the body at index {index} of the batch cannot be inserted: {reason}")]
    #[non_exhaustive]
    InvalidBody {
        /// The first such body.
        index: usize,
        /// What is wrong with it. This is for people, and may be reworded.
        reason: &'static str,
    },
    /// A batch names a body twice.
    #[error("body {0} comes twice in the batch")]
    RepeatedId(BodyId),
    /// A new body's pose was made from a quaternion that stands for no rotation.
    #[error("the body's quaternion is zero or not finite")]
    InvalidRotation,
    /// A period is not a number from 10⁻³⁰ to 10³⁰.
    #[error("the period on axis {axis} is {period:?}, but must be from 1e-30 to 1e30")]
    #[non_exhaustive]
    InvalidPeriod {
        /// The axis, from 0.
        axis: usize,
        /// Its value.
        period: f64,
    },
    /// A body is too large for a world that [wraps around](crate::World::set_period).
    #[error(
        "{} is {width} wide, too large for the period of {period} on axis {axis}: \
         one that moves must be under half a period wide, and a static one at most a whole",
        id.map_or("the new body".into(), |id| format!("body {id}"))
    )]
    #[non_exhaustive]
    TooLargeForPeriod {
        /// The body, unless it was to be inserted.
        id: Option<BodyId>,
        /// The first such axis, from 0.
        axis: usize,
        /// A static body's width along that axis, and any other's however it turns.
        width: f32,
        /// The period on that axis.
        period: f64,
    },
    /// A save or a delta cannot be read.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// The world was saved with a pair filter, which a save cannot hold, and none was given to load it.
    #[error("the world was saved with a pair filter: give it again in the `LoadOptions`")]
    NeedsPairFilter,
    /// The same for a [finder of your own](crate::WorldOf::with_finder).
    #[error("the world was saved with a finder of your own: give it again in the `LoadOptions`")]
    NeedsFinder,
    /// A [`Feed`](crate::Feed) has waited longer than the [history](crate::WorldOf::keep_history) reaches.
    #[error(
        "the feed's last delta is not in the history: restart it, and keep at least {frames} frames"
    )]
    #[non_exhaustive]
    HistoryTooShort {
        /// How many would have done.
        frames: usize,
    },
    /// A delta builds on one that this world has not had. It needs that one, or a full state.
    #[error(
        "delta {number} builds on one that this world has missed; it needs that, or a full state"
    )]
    #[non_exhaustive]
    MissedDelta {
        /// The [number](crate::Delta::number) of the one that was refused.
        number: u64,
    },
    /// This world has had that delta, or a later one of its feed. It can be dropped.
    #[error("delta {number} comes twice or late")]
    #[non_exhaustive]
    LateDelta {
        /// The [number](crate::Delta::number) of the one that was refused.
        number: u64,
    },
}

pub(crate) fn invalid(reason: &'static str) -> Error {
    FormatError::Invalid { reason }.into()
}

/// Refuses a save or a delta for that `reason`, unless it is valid.
#[inline]
pub(crate) fn ensure(is_valid: bool, reason: &'static str) -> Result<(), Error> {
    if is_valid {
        Ok(())
    } else {
        Err(invalid(reason))
    }
}
