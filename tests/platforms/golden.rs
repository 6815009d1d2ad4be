//! Plays for each golden hash on each level of vector instructions. `.ci/platforms` runs it.
//!
//! WebAssembly has no output, so the exit status also says what differs: a bit for each hash, from the lowest.

#[path = "../../crates/jostle/tests/world/plays/mod.rs"]
#[allow(dead_code, unused, reason = "the tests use more of it")]
mod plays;

use std::process::ExitCode;

use jostle::SimdLevel;

fn main() -> ExitCode {
    let mut failures = 0;
    for simd in SimdLevel::available() {
        for (bit, &(name, play, golden)) in plays::GOLDEN.iter().enumerate() {
            let hash = play(simd);
            if hash == golden {
                println!("{simd}: {name} holds");
            } else {
                println!("{simd}: {name} gives {hash}, and not {golden}");
                failures |= 1 << bit;
            }
        }
    }
    ExitCode::from(failures)
}
