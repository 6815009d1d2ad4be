//! Seeded plays, and the golden hashes of all that they report.
//!
//! `.ci/platforms` runs them on other CPUs too, so they use no test harness, clock, file or sine of the platform's.

mod characters;
pub mod frames;
#[cfg(feature = "save")]
pub mod game;
#[cfg(feature = "save")]
pub mod kinds;
mod particles;
#[cfg(feature = "save")]
mod saves;
mod solids;
#[cfg(feature = "save")]
mod ties;

use std::fmt::Debug;

use jostle::{Options, SimdLevel};
use jostle_scenes::Digest;

/// A name, a play, and the hash that it must give on every machine. Any change to a result changes that.
pub type Golden = (&'static str, fn(SimdLevel) -> u64, u64);

pub const GOLDEN: &[Golden] = &[
    (
        "frames",
        |simd| frames::play(options(simd), 10_000, 100),
        18_391_269_889_903_034_734,
    ),
    ("particles", particles::play, 4_886_200_878_015_248_866),
    ("solids", solids::play, 11_928_236_175_443_942_808),
    ("characters", characters::play, 3_304_535_560_815_996_589),
    #[cfg(feature = "save")]
    ("saves", saves::play, 16_652_289_778_774_685_968),
    #[cfg(feature = "save")]
    ("ties", ties::play, 14_287_557_200_911_770_526),
];

fn options(simd: SimdLevel) -> Options {
    Options::default().with_simd(simd)
}

/// Adds a value by its text, which has every bit of a number, and no more of a `usize` than its value.
fn note(digest: &mut Digest, value: impl Debug) {
    format!("{value:?}")
        .bytes()
        .for_each(|byte| digest.add(byte.into()));
}
