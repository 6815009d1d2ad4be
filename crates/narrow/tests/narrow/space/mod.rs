//! Space. `oracle` has brute force over the Minkowski difference, which the other files test against.

mod casts;
mod contacts;
mod manifolds;
mod meshes;
mod oracle;
mod relations;
mod upright;

/// The seeds of a property test. `CASES=100` makes it a hundred times as long.
fn seeds(count: u64) -> impl Iterator<Item = (u64, jostle_scenes::Random)> {
    let factor = std::env::var("CASES").map_or(1, |factor| factor.parse().unwrap());
    (0..count * factor).map(|seed| (seed, jostle_scenes::Random::new(seed)))
}
