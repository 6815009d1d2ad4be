use jostle::ParticleError;

/// Why a collective call was refused. Every rank gets the same error from the same call.
///
/// No particle is lost or altered and no setting changed, so the ranks can mend the cause and go on. A search
/// that finds too many pairs has already moved particles to their owners, and so changed their indices.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A position holds NaN or infinity.
    #[error("particle {id} on rank {rank} has a coordinate that is not finite")]
    #[non_exhaustive]
    NonFinitePosition {
        /// The lowest id of such a particle.
        id: u64,
        /// Its owner.
        rank: usize,
    },
    /// A radius is negative, NaN or infinite.
    #[error(
        "particle {id} on rank {rank} has the radius {radius}, \
         but a radius must be finite and not negative"
    )]
    #[non_exhaustive]
    InvalidRadius {
        /// The lowest id of such a particle.
        id: u64,
        /// Its owner.
        rank: usize,
        /// Its value.
        radius: f64,
    },
    /// Two particles have one id.
    #[error("two particles have the id {id}, but ids must differ over all ranks")]
    #[non_exhaustive]
    RepeatedId {
        /// The lowest such id.
        id: u64,
    },
    /// A slice does not have one value for each particle of the rank and of its halo.
    #[error("rank {rank} gave {values} values for {particles} particles, halo included")]
    #[non_exhaustive]
    LengthMismatch {
        /// The first such rank.
        rank: usize,
        /// The [`len`](crate::Step::len) of its step.
        particles: usize,
        /// The length of the slice.
        values: usize,
    },
    /// A rank has more pairs than the limit.
    #[error("rank {rank} has more than {limit} pairs; `Domain::set_pair_limit` raises that limit")]
    #[non_exhaustive]
    TooManyPairs {
        /// The first such rank.
        rank: usize,
        /// The limit in force.
        limit: usize,
    },
    /// A rank has more particles than [`Particles`](jostle::Particles) takes.
    #[error("rank {rank} has too many particles for one search; run on more ranks")]
    #[non_exhaustive]
    TooManyParticles {
        /// The first such rank.
        rank: usize,
    },
    /// The ranks called different collective methods.
    #[error(
        "rank {rank} called `{called}` while rank 0 called `{expected}`; all ranks must make the same collective calls"
    )]
    #[non_exhaustive]
    DifferentCalls {
        /// The first rank that differs from rank 0.
        rank: usize,
        /// The name of its method.
        called: &'static str,
        /// That of rank 0's.
        expected: &'static str,
    },
    /// The ranks called one method with different arguments, or with types of different sizes.
    #[error("rank {rank} and rank 0 differ in {subject}, which must be the same on all ranks")]
    #[non_exhaustive]
    DifferentArguments {
        /// The first rank that differs from rank 0.
        rank: usize,
        /// What differs, such as `the distance`.
        subject: &'static str,
    },
    /// A rank has dropped its domain, as by an early return. Every later collective call fails too.
    #[error("rank {rank} has dropped its domain")]
    #[non_exhaustive]
    RankLeft {
        /// The first such rank.
        rank: usize,
    },
    /// [`Particles`](jostle::Particles) refuses the period, the skin or the reach.
    #[error(transparent)]
    Particles(#[from] ParticleError),
}
