//! What lasts from call to call: the skin's candidates, and the places of pairs.

use std::collections::HashMap;

use jostle::{PairTracker, Particles, SimdLevel};
use jostle_scenes::Random;

use crate::oracle::{oracle, pairs_of};
use crate::scenes::{LAYOUTS, Scene, between, pick};
use crate::{Number, sorted};

/// Returns how many of its 30 steps needed no rebuild.
fn play<T: Number, const D: usize>(seed: u64) -> u64 {
    let random = &mut Random::new(seed);
    let mut scene = Scene::<T, D>::new(LAYOUTS[seed as usize % LAYOUTS.len()], 70, 1.0, random);
    let mut particles = scene.particles();
    particles.set_skin(T::of(0.25)).unwrap();
    let has_radii = !seed.is_multiple_of(3);
    let scaled = |length: T, factor: f64| T::of(length.into() * factor);
    let built_radii = scene.radii.clone();
    for step in 0..30 {
        for x in scene.positions.iter_mut().flatten() {
            *x = T::of((*x).into() + between(random, -0.02, 0.02));
        }
        let one = random.below(scene.positions.len());
        match random.below(16) {
            0 => scene.positions[one] = pick(random, &scene.positions),
            1 => {
                scene.positions[one][0] =
                    T::of(scene.positions[one][0].into() + scene.period[0].map_or(0.1, T::into))
            }
            2 => scene
                .radii
                .iter_mut()
                .for_each(|radius| *radius = scaled(*radius, 0.93)),
            3 => scene.radii = built_radii[..scene.radii.len()].to_vec(),
            4 => scene.distance = scaled(scene.distance, 0.9),
            5 => {
                scene.positions.pop();
                scene.radii.pop();
            }
            _ => (),
        }
        let exact = oracle(&scene);
        let (found, expected) = if has_radii {
            (
                particles.pairs_touching(&scene.positions, &scene.radii),
                exact.pairs_touching(),
            )
        } else {
            (
                particles.pairs_within(&scene.positions, scene.distance),
                pairs_of(&exact.neighbors()),
            )
        };
        assert_eq!(sorted(found.unwrap()), expected, "seed {seed}, step {step}");
    }
    30 - particles.skin_rebuilds()
}

#[test]
fn a_skin_never_changes_the_pairs() {
    let reused: u64 = (0..30)
        .map(|seed| play::<f32, 2>(seed) + play::<f64, 3>(seed))
        .sum();
    assert!(reused > 900, "{reused}");
}

/// Twos that are about one apart, with one of each some turns of the box away.
fn sift_across_the_seam<T: Number, const D: usize>(side: f64, turns: f64) {
    let random = &mut Random::new(1);
    let side = T::of(side);
    let mut positions = Vec::new();
    for row in 0..150 {
        let angle = between(random, -1.0, 1.0);
        let length = 1.0 + between(random, -1e-7, 1e-7) * turns * side.into();
        let mut ends = [[0.0; D]; 2];
        ends[0][0] = between(random, 0.0, 0.5);
        ends[0][D - 1] = f64::from(4 * (row % 5));
        ends[1][0] = ends[0][0] - length * angle.cos() + turns * side.into();
        ends[1][D - 1] = ends[0][D - 1] + length * angle.sin();
        positions.extend(ends.map(|end| end.map(T::of)));
    }
    let scene = Scene::<T, D> {
        radii: vec![T::of(0.5); positions.len()],
        positions,
        distance: T::of(1.0),
        period: std::array::from_fn(|axis| (axis == 0).then_some(side)),
    };
    let expected = oracle(&scene).pairs_touching();
    for simd in SimdLevel::available() {
        let mut particles = scene.particles();
        particles.set_simd(simd);
        particles.set_skin(T::of(0.3)).unwrap();
        let found = particles.pairs_touching(&scene.positions, &scene.radii);
        assert!(sorted(found.unwrap()) == expected, "{turns} turns, {simd}");
    }
}

#[test]
fn a_skin_is_exact_where_wrapping_loses_digits() {
    for side in [3.1, 47.3, 1000.1, 100_000.7] {
        for turns in [1.0, 3.0, 1001.0] {
            sift_across_the_seam::<f32, 3>(side, turns);
            sift_across_the_seam::<f64, 2>(side, turns);
        }
    }
}

#[test]
fn a_skin_lasts_until_moves_and_growth_add_up_to_half_of_it() {
    let mut particles = Particles::<f64, 2>::new();
    particles.set_period([Some(16.0), None]).unwrap();
    particles.set_skin(1.0).unwrap();
    let mut step = |left: f64, right: f64, radius: f64| {
        let pairs = particles
            .pairs_touching(&[[left, 0.0], [right, 0.0]], &[radius; 2])
            .unwrap()
            .len();
        (pairs, particles.skin_rebuilds())
    };
    assert_eq!(step(0.0, 2.001, 0.5), (0, 1));
    assert_eq!(step(0.49, 1.511, 0.5), (0, 1));
    assert_eq!(step(15.9, 2.001, 0.5), (0, 1), "wrapping is no move");
    assert_eq!(step(0.25, 1.751, 0.74), (0, 1));
    assert_eq!(step(0.25, 1.751, 0.76), (1, 2));
    assert_eq!(step(0.25, 1.751, 0.74), (0, 2));
    assert_eq!(step(0.25, 1.751, 0.76), (1, 2));
    assert_eq!(step(0.25, 2.26, 0.76), (0, 3));
}

#[test]
fn a_skin_notices_a_longer_distance_a_new_period_and_a_move_in_the_second_set() {
    let mut particles = Particles::<f32, 2>::new();
    particles.set_skin(0.5).unwrap();
    let positions = [[0.0, 0.0], [9.0, 0.0]];
    assert!(particles.pairs_within(&positions, 1.0).unwrap().is_empty());
    assert_eq!(particles.pairs_within(&positions, 9.0).unwrap(), [[0, 1]]);
    assert!(particles.pairs_within(&positions, 1.0).unwrap().is_empty());
    particles.set_period([Some(10.0), None]).unwrap();
    assert_eq!(particles.pairs_within(&positions, 1.0).unwrap(), [[0, 1]]);
    assert!(
        particles
            .pairs_between(&positions, &[[4.0, 0.0]], 1.0)
            .unwrap()
            .is_empty()
    );
    assert_eq!(
        particles
            .pairs_between(&positions, &[[8.0, 0.0]], 1.0)
            .unwrap(),
        [[1, 0]]
    );
}

#[test]
fn a_tracker_agrees_with_a_hash_map() {
    let random = &mut Random::new(1);
    let mut tracker = PairTracker::new();
    let mut last: Vec<[u32; 2]> = Vec::new();
    let mut lasted = 0;
    for step in 0..40 {
        let mut pairs = last.clone();
        pairs.retain(|_| random.below(10) > 0 && step % 13 > 0);
        pairs.extend(
            (0..pick(random, &[0, 5, 9000]))
                .map(|_| [random.below(3), random.below(1 << 16)].map(|n| n as u32)),
        );
        pairs.sort();
        pairs.dedup();
        if step % 3 == 0 {
            random.shuffle(&mut pairs);
        }
        let places: HashMap<[u32; 2], u32> = last.into_iter().zip(0..).collect();
        let expected: Vec<_> = pairs.iter().map(|pair| places.get(pair).copied()).collect();
        assert!(tracker.update(&pairs) == expected, "step {step}");
        lasted += expected.iter().flatten().count();
        last = pairs;
    }
    assert!(lasted > 100_000);
}
