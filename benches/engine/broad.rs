use std::cell::LazyCell;

use criterion::{BenchmarkId, Criterion, Throughput};
use jostle::{BroadPhase, Strategy};
use jostle_scenes::{Recipe, Scene};

use crate::stage::SIZES;

const MOST_FOR_BRUTE_FORCE: usize = 10_000;

/// One frame of each strategy on each everyday scene.
pub fn strategies(criterion: &mut Criterion) {
    for scene in Scene::STANDARD {
        let mut group = criterion.benchmark_group(format!("broad/{}", scene.name));
        for bodies in SIZES {
            let frames = LazyCell::new(|| scene.bake(Recipe::new(bodies)));
            group.throughput(Throughput::Elements(bodies as u64));
            for &strategy in Strategy::ALL {
                if strategy == Strategy::BruteForce && bodies > MOST_FOR_BRUTE_FORCE {
                    continue;
                }
                let mut broad = BroadPhase::new(strategy);
                let mut frame = 0;
                group.bench_function(BenchmarkId::new(strategy.name(), bodies), |bencher| {
                    let frames = &*frames;
                    bencher.iter(|| {
                        frame = (frame + 1) % frames.len();
                        broad.update(&frames[frame]).expect("the scenes are valid");
                    });
                });
            }
        }
    }
}
