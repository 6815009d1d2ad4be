//! Many moving shapes in the plane.

use jostle::{Body, Filter, Neighbors, Options, Pose, Shape, Vec2, World};
use jostle_scenes::{Digest, Mix, Recipe, Scene, ShapeScene};

fn shape_scene(bodies: usize) -> ShapeScene {
    let mut shaped = ShapeScene::new(&Scene::STANDARD[0].bake(Recipe::new(bodies)), Mix::Both, 1);
    let arrow = [[-0.6, -0.5], [0.6, 0.0], [-0.6, 0.5], [-0.2, 0.0]].map(Vec2::from);
    let others = [
        Shape::rectangle(Vec2::ONE),
        Shape::capsule(Vec2::ZERO, Vec2::X, 0.2),
        Shape::polygon(&arrow),
    ];
    for (shape, other) in shaped
        .shapes
        .iter_mut()
        .step_by(40)
        .zip(others.iter().cycle())
    {
        *shape = other.clone().unwrap();
    }
    shaped
}

pub fn mixed_bodies(count: usize) -> Vec<Body> {
    let ShapeScene { shapes, poses } = shape_scene(count);
    shapes
        .into_iter()
        .zip(&poses[0])
        .map(|(shape, &pose)| Body::new(shape, pose))
        .collect()
}

/// A hash of all that a run reports.
pub fn play(options: Options, bodies: usize, frames: usize) -> u64 {
    let mut world = World::with_options(options);
    let mut digest = Digest::default();
    let shaped = shape_scene(bodies);
    let mut neighbors = Neighbors::within(2.0);
    let movers = (mixed_bodies(bodies).into_iter().zip(0..))
        .map(|(body, index)| body.with_fast(index % 500 == 0));
    let ids = world.insert_many(movers).unwrap();
    for body in mixed_bodies(200) {
        world.insert(body.with_static(true)).unwrap();
    }
    for frame in 0..frames {
        // In a part of the run, most bodies rest.
        let moving = if frame % 50 < 30 { bodies } else { bodies / 25 };
        let poses: &[Pose] = &shaped.poses[frame % shaped.poses.len()];
        world.set_poses(&ids[..moving], &poses[..moving]).unwrap();
        world.detect().unwrap();
        for contact in world.contacts() {
            let vectors = [contact.normal()]
                .into_iter()
                .chain(contact.points().iter().copied());
            let numbers = vectors
                .flat_map(|vector| vector.to_array())
                .chain([contact.depth()])
                .chain(contact.time_of_impact());
            numbers
                .map(|number| number.to_bits().into())
                .chain([contact.a().to_bits(), contact.b().to_bits()])
                .for_each(|word| digest.add(word));
        }
        world.events().iter().for_each(|event| {
            digest.add(event.a().to_bits() ^ event.b().to_bits() << 1 ^ event.kind() as u64)
        });
    }
    world.relax(2).unwrap();
    world.find_neighbors(Filter::ALL, &mut neighbors).unwrap();
    neighbors
        .iter()
        .flat_map(|(_, list)| list)
        .for_each(|near| digest.add(near.id().to_bits() ^ u64::from(near.distance().to_bits())));
    digest.0
}
