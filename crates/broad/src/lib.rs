//! The broad phase: every pair of overlapping boxes among many, in two or three dimensions.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

pub mod balls;
mod cells;
mod driver;
mod entries;
mod error;
mod finder;
mod kernel;
mod lanes;
mod options;
mod phase;
mod strategies;

pub use error::{BroadError, CrowdedPlace, too_many_pairs};
pub use finder::{PairFinder, PairSink};
pub use kernel::MAX_BODIES;
pub use options::{
    Options, ParseStrategyError, Strategy, pair_limit_of, simd_of, strategy_of, tuning_of,
    with_strategy,
};
pub use phase::{BroadPhase, check_options, update_within};
