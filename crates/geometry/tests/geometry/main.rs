//! Shapes, masks and meshes.

mod masks;
mod measures;
mod meshes;
mod polygons;
mod solids;

use proptest::test_runner::{Config, RngSeed};

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// The shoelace formula.
fn signed_area(ring: &[glam::Vec2]) -> f64 {
    jostle_geometry::plane::edges_of(ring)
        .map(|[a, b]| a.as_dvec2().perp_dot(b.as_dvec2()) / 2.0)
        .sum()
}

fn area_of_pieces(shape: &jostle_geometry::Shape) -> f64 {
    jostle_geometry::plane::Hierarchy::of(shape)
        .pieces()
        .map(|piece| signed_area(piece.corners()))
        .sum()
}
