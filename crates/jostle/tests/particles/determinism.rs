//! The same pairs in the same order, on every thread count and level of vector instructions.

use std::hash::{DefaultHasher, Hash, Hasher};

use jostle::SimdLevel;
use jostle_scenes::Random;

use crate::scenes::{LAYOUTS, Layout, Scene};
use crate::{Number, on_threads, owned};

fn digest<T: Number, const D: usize>(scene: &Scene<T, D>, simd: SimdLevel) -> u64 {
    let Scene {
        positions,
        radii,
        distance,
        ..
    } = scene;
    let (first, second) = positions.split_at(positions.len() / 2);
    let mut particles = scene.particles();
    particles.set_simd(simd);
    let hasher = &mut DefaultHasher::new();
    particles
        .pairs_touching(positions, radii)
        .unwrap()
        .hash(hasher);
    particles
        .pairs_between(first, second, *distance)
        .unwrap()
        .hash(hasher);
    owned(particles.neighbors_within(positions, *distance).unwrap()).hash(hasher);
    owned(particles.nearest(positions, 5).unwrap()).hash(hasher);
    particles.spatial_order(positions).unwrap().hash(hasher);
    particles.set_skin(T::of(0.3)).unwrap();
    particles
        .pairs_within(positions, *distance)
        .unwrap()
        .hash(hasher);
    particles
        .clone()
        .pairs_within(positions, *distance)
        .unwrap()
        .hash(hasher);
    hasher.finish()
}

fn check<T: Number, const D: usize>(layout: Layout, seed: u64) {
    let mut scene = Scene::<T, D>::new(layout, 26_000, 1.0, &mut Random::new(seed));
    // Short periods would fold so many into too many pairs.
    scene.period = scene
        .period
        .map(|period| period.filter(|&period| period.into() > 4.0));
    let expected = on_threads(1, || digest(&scene, SimdLevel::best()));
    for (simd, threads) in SimdLevel::available().into_iter().zip([2, 1, 7, 3, 2]) {
        assert_eq!(
            on_threads(threads, || digest(&scene, simd)),
            expected,
            "{layout:?}, {simd}, {threads}"
        );
    }
}

#[test]
fn the_order_depends_on_neither_threads_nor_instructions() {
    for (seed, layout) in (0..)
        .zip(LAYOUTS)
        .filter(|&(_, layout)| layout != Layout::Piles)
    {
        if seed % 2 == 0 {
            check::<f64, 3>(layout, seed);
        } else {
            check::<f32, 2>(layout, seed);
        }
    }
}
