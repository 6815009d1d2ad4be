//! Tumbling solids in space, on a mesh, and the queries among them.

use jostle::{Body, Filter, Ray, Shape3, SimdLevel, Vec3, World3};
use jostle_scenes::{Digest, Random, Recipe, Solid, SolidScene, hills, space_frames};

use super::{note, options};

pub fn play(simd: SimdLevel) -> u64 {
    let mut digest = Digest::default();
    let mut random = Random::new(3);
    let boxes = space_frames(Recipe::new(1500));
    let SolidScene { mut shapes, poses } = SolidScene::new(&boxes, &Solid::ALL, 300, 1);
    for shape in shapes.iter_mut().step_by(7) {
        *shape = Shape3::sphere(0.6).unwrap();
    }
    for shape in &shapes[..30] {
        note(&mut digest, shape.mass_properties());
    }

    let mut world = World3::with_options(options(simd));
    let bodies = (shapes.iter().zip(&poses[0]).enumerate())
        .map(|(index, (shape, &pose))| Body::new(shape.clone(), pose).with_fast(index % 50 == 0));
    let ids = world.insert_many(bodies).unwrap();
    world
        .insert(Body::new(hills(20), Vec3::ZERO).with_static(true))
        .unwrap();
    for (frame, poses) in poses.iter().take(6).enumerate() {
        world
            .set_manifold_margin((frame >= 4).then_some(0.05))
            .unwrap();
        world.set_poses(&ids, poses).unwrap();
        world.detect().unwrap();
        note(
            &mut digest,
            (world.contacts(), world.events(), world.manifolds()),
        );
    }

    for (&id, shape) in ids.iter().zip(&shapes).take(200) {
        let point = random.point3(0.0, 18.0);
        let way = random.direction3();
        let pose = (point.to_array(), random.rotation().to_array());
        note(
            &mut digest,
            world.cast_ray_all(Ray::new(point, way), 10.0, Filter::ALL),
        );
        note(
            &mut digest,
            world.sweep(shape, pose, way * 3.0, Filter::ALL),
        );
        note(&mut digest, world.bodies_meeting(shape, pose, Filter::ALL));
        note(&mut digest, world.nearest(point, 3, Filter::ALL));
        note(
            &mut digest,
            (world.distance(id, ids[999]), world.first_hit(id)),
        );
    }
    note(&mut digest, world.relax(2));
    ids.iter().for_each(|&id| note(&mut digest, world.pose(id)));
    digest.0
}
