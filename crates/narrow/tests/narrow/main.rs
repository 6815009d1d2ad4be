//! The narrow phase against rational arithmetic, and against what its answers promise.

mod batches;
mod casts;
mod contacts;
mod figures;
mod large;
mod oracle;
mod relations;
mod space;
mod tiles;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_local_rejects: u32::MAX,
        ..Config::default()
    }
}
