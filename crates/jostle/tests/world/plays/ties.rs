//! Shapes on a lattice, where depths tie and zeros have a sign. CPUs differ in which of two equals is the least.

use jostle::{
    DVec3, Filter, Pose, Pose3, Ray, Shape, Shape3, SimdLevel, Vec3, WidePose, WidePose3, WorldOf,
};
use jostle_scenes::{Digest, Random};

use super::kinds::{Kind, Shapes};
use super::{note, options};

pub fn play(simd: SimdLevel) -> u64 {
    let digest = &mut Digest::default();
    for seed in 0..SEEDS {
        play_kind::<Shape, 2, Pose>(simd, seed, digest);
        play_kind::<Shape, 2, WidePose>(simd, seed, digest);
        play_kind::<Shape3, 3, Pose3>(simd, seed, digest);
        play_kind::<Shape3, 3, WidePose3>(simd, seed, digest);
    }
    digest.0
}

const SEEDS: u64 = 4;

fn play_kind<S: Shapes<D>, const D: usize, P: Kind<S>>(
    simd: SimdLevel,
    seed: u64,
    digest: &mut Digest,
) {
    let mut random = Random::new(seed);
    let mut on_lattice = |steps: usize| {
        let mut coordinate = || 0.5 * random.below(steps) as f64 * [1.0, -1.0][random.below(2)];
        DVec3::new(coordinate(), coordinate(), coordinate())
    };
    let mut shapes = S::every_kind();
    shapes.extend([1.0, 2.0, 1.0, 2.0].map(|side| S::block(Vec3::splat(side))));
    let mut world = WorldOf::<S, D, P>::with_options(options(simd));
    world.set_manifold_margin(Some(0.5)).unwrap();
    if seed % 2 == 1 {
        world.set_period([Some(P::length(16.0)); D]).unwrap();
    }
    let steps = if D == 2 { 12 } else { 6 };
    let bodies = (0..40).zip(shapes.iter().cycle()).map(|(index, shape)| {
        P::body(shape.clone(), P::pose(on_lattice(steps), 0.0))
            .with_static(index % 5 == 0)
            .with_fast(index % 7 == 0)
    });
    let ids = world.insert_many(bodies).unwrap();
    world.detect().unwrap();
    note(digest, (world.contacts(), world.manifolds()));

    for (&id, shape) in ids.iter().zip(shapes.iter().cycle()) {
        let start = on_lattice(steps);
        let way = on_lattice(2) * 4.0;
        let motion = S::way(way.as_vec3());
        let ray = Ray::new(P::point_at(start), P::point_at(way));
        note(digest, world.cast_ray_all(ray, 4.0, Filter::ALL));
        note(
            digest,
            world.sweep_all(shape, P::pose(start, 0.0), motion, Filter::ALL),
        );
        note(
            digest,
            (
                world.nearest(ray.origin(), 2, Filter::ALL),
                world.distance(id, ids[1]),
            ),
        );
        note(digest, world.move_and_slide(id, motion, S::walking()));
    }
    world.detect().unwrap();
    note(
        digest,
        (world.contacts(), world.manifolds(), world.first_hit(ids[7])),
    );
    note(digest, world.relax(2));
    note(digest, world.to_bytes());
}
