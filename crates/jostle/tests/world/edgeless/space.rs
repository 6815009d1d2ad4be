#[path = "frames.rs"]
mod frames;
#[path = "queries.rs"]
mod queries;
#[path = "scene.rs"]
mod scene;

use jostle::{DVec3 as W, Pose3 as Pose, Shape3 as Shape, Vec3 as V, WidePose3 as WidePose};
use jostle::{
    cast_ray3 as cast_ray, contact3 as contact, distance3 as distance, relate3 as relate,
    sweep3 as sweep,
};
use jostle_scenes::{Random, Solid};

const D: usize = 3;
const BODIES: usize = 70;

fn turned_at(position: V, random: &mut Random) -> Pose {
    Pose::new(position, random.rotation())
}

fn random_shape(random: &mut Random) -> Shape {
    let size = random.point3(2.0, 5.0);
    let shape = match random.below(9) {
        0 => Shape::sphere_at(V::X, 2.0),
        1 => Shape::capsule(-size * 0.6, size * 0.6, 0.05),
        2 => Shape::triangle(size * 0.5, -size * 0.5, V::X * 3.0),
        3 => Shape::cuboid(V::splat(4.0)),
        4..6 => Shape::sphere(2.5),
        kind => Ok(Solid::ALL[kind % 3].shape(random, size)),
    };
    shape.unwrap()
}
