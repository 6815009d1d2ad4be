/// Why [`Particles`](crate::Particles) refused a call. Its settings are then as they were.
///
/// An `argument` is the name of the parameter at fault, such as `positions`.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ParticleError {
    /// A position holds NaN or infinity.
    #[error("{argument}[{index}] has a coordinate that is not finite")]
    #[non_exhaustive]
    NonFinitePosition {
        /// The slice.
        argument: &'static str,
        /// The first such position.
        index: usize,
    },
    /// A radius is negative, NaN or infinite.
    #[error("{argument}[{index}] is {radius}, but a radius must be finite and not negative")]
    #[non_exhaustive]
    InvalidRadius {
        /// The slice.
        argument: &'static str,
        /// The first such radius.
        index: usize,
        /// Its value.
        radius: f64,
    },
    /// There are not as many radii as positions.
    #[error("{argument} has {radii} radii for {positions} positions")]
    #[non_exhaustive]
    LengthMismatch {
        /// The slice of radii.
        argument: &'static str,
        /// The number of positions.
        positions: usize,
        /// The number of radii.
        radii: usize,
    },
    /// A distance or a skin is negative, NaN or infinite.
    #[error("the {argument} is {length}, but must be finite and not negative")]
    #[non_exhaustive]
    InvalidLength {
        /// `distance` or `skin`.
        argument: &'static str,
        /// Its value.
        length: f64,
    },
    /// A period is zero, negative, NaN or infinite.
    #[error("the period on axis {axis} is {period}, but must be finite and above zero")]
    #[non_exhaustive]
    InvalidPeriod {
        /// The axis, from 0.
        axis: usize,
        /// Its value.
        period: f64,
    },
    /// The distance, or the sum of the two largest radii, is half a period or more.
    #[error(
        "a reach of {reach} is half the period of {period} on axis {axis} or more, \
         so a particle could meet two images of another"
    )]
    #[non_exhaustive]
    ReachTooLong {
        /// The first such axis, from 0.
        axis: usize,
        /// The greatest distance at which two particles would be a pair.
        reach: f64,
        /// The period on that axis.
        period: f64,
    },
    /// The answer has more pairs than the limit.
    #[error("there are more than {limit} pairs; `Particles::set_pair_limit` raises that limit")]
    #[non_exhaustive]
    TooManyPairs {
        /// The limit in force.
        limit: usize,
    },
    /// A slice has more than 2^29 positions.
    #[error("{argument} has more than {} positions", jostle_broad::MAX_BODIES)]
    #[non_exhaustive]
    TooManyParticles {
        /// The slice.
        argument: &'static str,
    },
}
