//! The broad phase: every pair of overlapping boxes among many, in two or three dimensions.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod cells;
mod driver;
mod error;
mod finder;
mod kernel;
mod lanes;
mod options;
mod phase;
mod strategies;

pub use error::{BroadError, too_many_pairs};
pub use finder::{PairFinder, PairSink};
pub use options::{Options, ParseStrategyError, Strategy};
pub use phase::{BroadPhase, update_around};

/// The most boxes, or bodies, that one search takes: 2^29.
pub const MAX_BODIES: usize = 1 << kernel::INDEX_BITS;

/// The pair limit of `options`, which a world applies to the pairs that it finds by other means.
pub fn pair_limit_of(options: &Options) -> usize {
    options.pair_limit
}

/// The vector instructions that `options` asks for.
pub fn simd_of(options: &Options) -> jostle_runtime::SimdLevel {
    options.simd
}
