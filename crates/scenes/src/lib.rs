//! Seeded scenes of moving bodies, baked into frames so that every contestant gets the same ones.
//!
//! This crate serves jostle's benchmarks and tests.

mod digest;
mod layouts;
mod maps;
mod particles;
mod random;
mod recipe;
mod scene;
mod shapes;
mod solids;

pub use digest::{Digest, pair_set_digest};
pub use maps::{TILES_A_SIDE, caves, specks};
pub use particles::ParticleScene;
pub use random::Random;
pub use recipe::Recipe;
pub use scene::{Scene, space_frames};
pub use shapes::{Mix, ShapeScene, random_polygon};
pub use solids::{Solid, SolidScene, bumpy_ball, hills};
