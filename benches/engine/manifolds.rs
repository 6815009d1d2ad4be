use criterion::{Criterion, Throughput};
use jostle::{Body, Pose, Shape, Vec2, World};
use jostle_scenes::Random;

const SIDE: usize = 100;

/// Frames of a brick wall in which every brick rocks, without the table of manifolds and with it.
pub fn brick_wall(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("manifolds");
    group.throughput(Throughput::Elements((SIDE * SIDE) as u64));
    let mut random = Random::new(5);
    let mut pose_of = |brick: usize| {
        let (column, row) = (brick % SIDE, brick / SIDE);
        let x = 1.1 * (column as f32 + 0.5 * (row % 2) as f32);
        Pose::new(Vec2::new(x, 0.995 * row as f32), random.between(0.0, 0.002))
    };
    let frames = [(); 2].map(|()| Vec::from_iter((0..SIDE * SIDE).map(&mut pose_of)));
    for (name, margin) in [("off", None), ("on", Some(0.02))] {
        let mut world = World::new();
        world
            .set_manifold_margin(margin)
            .expect("the margin is valid");
        let brick = Shape::rectangle(Vec2::ONE).expect("the brick is valid");
        let ids = frames[0]
            .iter()
            .map(|&pose| world.insert(Body::new(brick.clone(), pose)));
        let ids: Vec<_> = ids.collect::<Result<_, _>>().expect("the bodies are valid");
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                let poses = &frames[world.frame() as usize % 2];
                world.set_poses(&ids, poses).and_then(|()| world.detect())
            });
        });
    }
}
