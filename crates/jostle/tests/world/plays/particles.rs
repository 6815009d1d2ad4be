//! Every search among particles, in the order of its answer.

use std::array;

use jostle::{PairTracker, Particles, Real, SimdLevel};
use jostle_scenes::{Digest, Random};

use super::note;

pub fn play(simd: SimdLevel) -> u64 {
    let mut digest = Digest::default();
    for wraps in [false, true] {
        search::<f32, 2>(simd, wraps, &mut digest);
        search::<f32, 3>(simd, wraps, &mut digest);
        search::<f64, 2>(simd, wraps, &mut digest);
        search::<f64, 3>(simd, wraps, &mut digest);
    }
    digest.0
}

fn search<T: Real + From<f32>, const D: usize>(simd: SimdLevel, wraps: bool, digest: &mut Digest) {
    let side = if D == 2 { 90.0 } else { 20.0 };
    let mut random = Random::new(D as u64);
    // Among a gas are stragglers and giants, which take the tree, and a lattice, whose distances tie.
    let mut start = Vec::from_iter((0..8000).map(|index| {
        array::from_fn::<f32, D, _>(|_| match index % 50 {
            0 => random.between(-1e6, 1e6),
            1..10 => random.below(side as usize) as f32,
            _ => random.between(0.0, side),
        })
    }));
    let radii = Vec::from_iter((0..start.len()).map(|index| {
        let size = if index % 400 == 0 { 7.0 } else { 1.0 };
        T::from(size * random.between(0.3, 0.6))
    }));
    let typed = |positions: &[[f32; D]]| Vec::from_iter(positions.iter().map(|at| at.map(T::from)));
    let positions = typed(&start);
    let (first, second) = positions.split_at(3000);
    let reach = T::from(1.0);

    let mut particles = Particles::<T, D>::new();
    particles.set_simd(simd);
    let period = array::from_fn(|axis| (wraps && axis < 2).then(|| T::from(side)));
    particles.set_period(period).unwrap();
    note(digest, particles.pairs_within(&positions, reach).unwrap());
    note(
        digest,
        particles.pairs_between(first, second, reach).unwrap(),
    );
    note(
        digest,
        particles
            .neighbors_within(&positions, reach)
            .unwrap()
            .indices(),
    );
    note(digest, particles.nearest(&positions, 6).unwrap().indices());
    note(
        digest,
        particles.nearest_to(first, second, 3).unwrap().indices(),
    );
    note(digest, particles.spatial_order(&positions).unwrap());
    let metric = particles.metric();
    for (&from, &to) in first.iter().zip(second).take(200) {
        note(
            digest,
            (metric.distance(from, to), metric.displacement(from, to)),
        );
    }

    particles.set_skin(T::from(0.15)).unwrap();
    let mut tracker = PairTracker::new();
    for _ in 0..6 {
        let pairs = particles.pairs_touching(&typed(&start), &radii).unwrap();
        note(digest, (pairs, tracker.update(pairs)));
        for coordinate in start.as_flattened_mut() {
            *coordinate += random.between(-0.02, 0.02);
        }
    }
    note(digest, particles.skin_rebuilds());
}
