//! Tile maps.

use jostle_geometry::Mask;

use crate::Random;

/// The width and the height of each map.
pub const TILES_A_SIDE: u32 = 512;

/// A map that is 15% solid, in blocks of four tiles a side.
pub fn caves() -> Mask {
    scattered(4, 0.15)
}

/// A map of whose tiles 8% are solid, at random.
pub fn specks() -> Mask {
    scattered(1, 0.08)
}

fn scattered(block: u32, share: f32) -> Mask {
    let mut random = Random::new(1);
    let blocks = TILES_A_SIDE / block;
    let solid: Vec<bool> = (0..blocks * blocks)
        .map(|_| random.between(0.0, 1.0) < share)
        .collect();
    let is_solid = |x: u32, y: u32| solid[(y / block * blocks + x / block) as usize];
    Mask::from_fn(TILES_A_SIDE, TILES_A_SIDE, is_solid).expect("the size is within the limits")
}
