#[path = "frames.rs"]
mod frames;
#[path = "queries.rs"]
mod queries;
#[path = "scene.rs"]
mod scene;

use jostle::{DVec2 as W, Pose, Shape, Vec2 as V, WidePose};
use jostle::{cast_ray, contact, distance, relate, sweep};
use jostle_scenes::Random;

use crate::model::random_shape;

const D: usize = 2;
const BODIES: usize = 60;

fn turned_at(position: V, random: &mut Random) -> Pose {
    Pose::new(position, random.between(0.0, 7.0))
}
