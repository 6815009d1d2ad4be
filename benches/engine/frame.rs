use criterion::{BenchmarkId, Criterion, Throughput};
use jostle_scenes::Mix;

use crate::stage::{SIZES, staged};

/// New poses in, contacts out.
pub fn whole_frames(criterion: &mut Criterion) {
    for scene in ["uniform", "resting"] {
        let mut group = criterion.benchmark_group(format!("frame/{scene}"));
        for (mix, bodies) in [Mix::Circles, Mix::Both]
            .into_iter()
            .flat_map(|mix| SIZES.map(|bodies| (mix, bodies)))
        {
            let mut stage = None;
            let mut frame = 0;
            group.throughput(Throughput::Elements(bodies as u64));
            group.bench_function(BenchmarkId::new(mix.name(), bodies), |bencher| {
                let (shaped, world, ids) = stage.get_or_insert_with(|| staged(scene, bodies, mix));
                bencher.iter(|| {
                    frame = (frame + 1) % shaped.poses.len();
                    let moved = world.set_poses(ids, &shaped.poses[frame]);
                    moved
                        .and_then(|()| world.detect())
                        .expect("the scenes are valid");
                });
            });
        }
    }
}
