use criterion::{Criterion, Throughput};
use jostle::{Filter, Ray};
use jostle_scenes::{Mix, Random};

use crate::stage::staged;

const BODIES: usize = 100_000;
const ROUNDS: usize = 10_000;

/// Rays alone, and with a body moved before each: a short way, or to anywhere.
pub fn rays_among_moves(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    group.throughput(Throughput::Elements(ROUNDS as u64));
    for (name, stride) in [
        ("alone", None),
        ("after_a_step", Some(0.5)),
        ("after_a_jump", Some(200.0)),
    ] {
        let mut stage = None;
        let mut random = Random::new(3);
        group.bench_function(name, |bencher| {
            let (shaped, world, ids) =
                stage.get_or_insert_with(|| staged("uniform", BODIES, Mix::Both));
            let mut round = || {
                let moved = random.below(BODIES);
                let near = random.below(BODIES);
                if let Some(stride) = stride {
                    let position = shaped.poses[0][moved].position() + random.direction() * stride;
                    world
                        .set_position(ids[moved], position)
                        .expect("the scenes are valid");
                }
                let origin = shaped.poses[0][near].position() + random.point(-20.0, 20.0);
                world.cast_ray(Ray::new(origin, random.direction()), f32::MAX, Filter::ALL)
            };
            bencher.iter(|| (0..ROUNDS).filter_map(|_| round()).count());
        });
    }
}
