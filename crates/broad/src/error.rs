/// Why a broad phase refused an update. Its pairs are then still those of the last good one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BroadError {
    /// A box holds NaN or infinity.
    #[error("box {index} has a coordinate that is not finite")]
    #[non_exhaustive]
    NonFiniteBox {
        /// The first such box.
        index: usize,
    },
    /// A box's least corner lies past its greatest.
    #[error("box {index} has a negative size")]
    #[non_exhaustive]
    NegativeSize {
        /// The first such box.
        index: usize,
    },
    /// More boxes overlap than [`Options::with_pair_limit`](crate::Options::with_pair_limit) allows.
    #[error("more than {limit} pairs of boxes overlap, which is the pair limit")]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        limit: usize,
    },
    /// There are more than 2^29 boxes.
    #[error("there are more than {} boxes", crate::MAX_BODIES)]
    TooManyBoxes,
    /// The named option is negative, zero or not finite.
    #[error("the option `{0}` must be finite and above zero")]
    InvalidOption(&'static str),
}

/// For `jostle`, which counts further pairs and does not re-export this.
pub fn too_many_pairs(limit: usize) -> BroadError {
    BroadError::TooManyPairs { limit }
}
