//! Every search gives what brute force gives.

use jostle::{Particles, SimdLevel};
use jostle_scenes::Random;

use crate::oracle::{oracle, pairs_of};
use crate::scenes::{LAYOUTS, Layout, Scene, between, pick};
use crate::{Number, owned, sorted};

/// Checks the nearest of one particle in `stride`. Returns how many pairs there were.
fn check<T: Number, const D: usize>(
    scene: &Scene<T, D>,
    stride: usize,
    random: &mut Random,
    label: &str,
) -> usize {
    let Scene {
        positions,
        radii,
        distance,
        ..
    } = scene;
    let exact = oracle(scene);
    let count = positions.len();
    let mut particles = scene.particles();
    particles.set_simd(pick(random, &SimdLevel::available()));

    let neighbors = exact.neighbors();
    let within = pairs_of(&neighbors);
    let touching = exact.pairs_touching();
    let lists = particles.neighbors_within(positions, *distance).unwrap();
    assert!(lists.iter().map(sorted).eq(neighbors), "lists of {label}");
    assert_eq!(lists.indices(), owned(lists).concat());
    assert!(
        (0..count).all(|at| lists.offsets()[at + 1] - lists.offsets()[at] == lists.of(at).len())
    );

    // The two sets are the two ends of the scene.
    let cut = pick(random, &[count / 2, count / 20, count - count / 20]);
    let (first, second) = positions.split_at(cut);
    let (first_radii, second_radii) = radii.split_at(cut);
    let between_ends = |pairs: &[[u32; 2]]| -> Vec<[u32; 2]> {
        let across = pairs
            .iter()
            .filter(|&&[a, b]| a < cut as u32 && b >= cut as u32);
        across.map(|&[a, b]| [a, b - cut as u32]).collect()
    };
    for skin in [
        0.0,
        pick(
            random,
            if count < 500 {
                &[0.2, 1.5, 1e9]
            } else {
                &[0.2, 1.5]
            },
        ) * (*distance).into(),
    ] {
        particles.set_skin(T::of(skin)).unwrap();
        let label = format!("{label} with a skin of {skin}");
        let found = particles.pairs_within(positions, *distance).unwrap();
        assert!(sorted(found) == within, "pairs within, of {label}");
        let found = particles.pairs_touching(positions, radii).unwrap();
        assert!(sorted(found) == touching, "touching pairs of {label}");
        let found = particles.pairs_between(first, second, *distance).unwrap();
        assert!(
            sorted(found) == between_ends(&within),
            "pairs between, of {label}"
        );
        let found = particles.pairs_touching_between(first, first_radii, second, second_radii);
        assert!(
            sorted(found.unwrap()) == between_ends(&touching),
            "touching between, of {label}"
        );
    }

    let k = pick(random, &[1, 2, 6, 7, 7, 12, 40, 150]);
    let lists = particles.nearest(positions, k).unwrap();
    assert_eq!(lists.len(), count);
    for own in (0..count).step_by(stride) {
        assert_eq!(
            lists.of(own),
            exact.nearest(own, 0..count, k),
            "nearest of {own} in {label}"
        );
    }
    let lists = particles.nearest_to(first, second, k).unwrap();
    assert_eq!(lists.len(), second.len());
    for own in (cut..count).step_by(stride) {
        assert_eq!(
            lists.of(own - cut),
            exact.nearest(own, 0..cut, k),
            "nearest to {own} in {label}"
        );
    }

    let order = particles.spatial_order(positions).unwrap();
    assert!(
        sorted(order).into_iter().eq(0..count as u32),
        "order of {label}"
    );
    within.len() + touching.len()
}

fn check_small_scenes<T: Number, const D: usize>() {
    // More can be asked for, to look for rare faults.
    let scenes = std::env::var("PARTICLE_SCENES").map_or(200, |count| count.parse().unwrap());
    let mut pairs = 0;
    for seed in 0..scenes {
        let random = &mut Random::new(seed);
        let layout = LAYOUTS[seed as usize % LAYOUTS.len()];
        let count = pick(random, &[0, 1, 2, 9, 47, 64, 125, 125, 216, 216, 300]);
        let scale = pick(random, T::SCALES);
        let scene = Scene::<T, D>::new(layout, count, scale, random);
        pairs += check(
            &scene,
            2,
            random,
            &format!("{count} in {layout:?} at {scale:e}, seed {seed}"),
        );
    }
    assert!(pairs > 100 * scenes as usize);
}

#[test]
fn small_scenes_in_the_plane_are_exact() {
    check_small_scenes::<f32, 2>();
    check_small_scenes::<f64, 2>();
}

#[test]
fn small_scenes_in_space_are_exact() {
    check_small_scenes::<f32, 3>();
    check_small_scenes::<f64, 3>();
}

#[test]
fn scenes_of_several_tasks_are_exact() {
    /// With fewer bits, the oracle needs no big numbers.
    fn coarse<const D: usize>(mut scene: Scene<f64, D>) -> Scene<f64, D> {
        let periods = scene.period.iter_mut().flatten();
        let lengths = scene.radii.iter_mut().chain([&mut scene.distance]);
        (scene.positions.iter_mut().flatten().chain(lengths))
            .for_each(|x| *x = (*x * 256.0).floor() / 256.0);
        periods.for_each(|period| *period = (*period * 256.0).ceil() / 256.0);
        scene
    }
    for (seed, layout) in (0..)
        .zip(LAYOUTS)
        .filter(|&(_, layout)| layout != Layout::Piles)
    {
        let random = &mut Random::new(seed);
        let label = format!("{layout:?}");
        if seed % 2 == 0 {
            check(
                &coarse(Scene::<f64, 2>::new(layout, 6500, 1.0, random)),
                61,
                random,
                &label,
            );
        } else {
            check(
                &coarse(Scene::<f64, 3>::new(layout, 6500, 1.0, random)),
                61,
                random,
                &label,
            );
        }
    }
}

#[test]
fn a_crowd_in_which_each_meets_thousands_is_exact() {
    let random = &mut Random::new(1);
    let positions = (0..2500).map(|_| [(); 2].map(|()| random.below(40) as f32 / 32.0));
    let scene = Scene {
        positions: positions.collect(),
        radii: vec![0.5; 2500],
        distance: 1.0,
        period: [None, Some(2.5)],
    };
    assert!(check(&scene, 61, random, "a crowd") > 4_000_000);
}

#[test]
fn millimetres_count_two_thousand_kilometres_apart() {
    let random = &mut Random::new(1);
    let mut positions = Vec::new();
    for number in 0..500 {
        let start = [(); 3].map(|()| between(random, -1e6, 1e6));
        let length = if number % 2 == 0 {
            0.000_999
        } else {
            0.001_001
        };
        positions.extend([
            start,
            [start[0] + 0.6 * length, start[1], start[2] - 0.8 * length],
        ]);
    }
    let mut particles = Particles::<f64, 3>::new();
    let expected: Vec<_> = (0..1000)
        .step_by(4)
        .map(|first| [first, first + 1])
        .collect();
    assert_eq!(
        sorted(particles.pairs_within(&positions, 0.001).unwrap()),
        expected
    );
}

#[test]
fn the_ends_of_the_range_are_exact() {
    let numbers = [
        f64::MAX,
        f64::MAX.next_down(),
        0.5 * f64::MAX,
        1.0,
        f64::MIN_POSITIVE,
        5e-324,
        0.0,
    ];
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let mut number = || pick(random, &numbers) * pick(random, &[1.0, -1.0]);
        let is_open = seed % 2 == 0;
        let mut length = || number().abs() / if is_open { 1.0 } else { 8.0 };
        let scene = Scene {
            radii: (0..60).map(|_| length()).collect(),
            distance: length(),
            positions: (0..60).map(|_| [number(), number()]).collect(),
            period: [(!is_open).then_some(f64::MAX), None],
        };
        check(&scene, 1, random, &format!("seed {seed}"));
    }
}

#[test]
fn a_wrapped_position_lies_below_the_period() {
    let mut particles = Particles::<f32, 3>::new();
    let period = [Some(10.0), None, Some(0.5)];
    particles.set_period(period).unwrap();
    assert_eq!(particles.period(), period);
    let metric = particles.metric();
    assert_eq!(metric.wrapped([-1002.0, -7.0, 0.125]), [8.0, -7.0, 0.125]);
    assert_eq!(metric.wrapped([-1e-9, 1e30, 0.5]), [0.0, 1e30, 0.0]);
    assert!(metric.wrapped([f32::NAN; 3]).iter().all(|x| x.is_nan()));
}

#[test]
fn the_metric_goes_by_the_nearest_image_and_loses_no_digits() {
    let mut particles = Particles::<f64, 3>::new();
    particles.set_period([Some(10.0), Some(0.1), None]).unwrap();
    let metric = particles.metric();
    assert_eq!(
        metric.displacement([1.0, 0.0, 1.0], [-1002.0, 0.0, 9.0]),
        [-3.0, 0.0, 8.0]
    );
    assert_eq!(
        metric.displacement([1e-30, 0.0, 0.0], [10.0, 0.0, 0.0]),
        [-1e-30, 0.0, 0.0]
    );
    // Ten times the `f64` that is nearest to a tenth is 2^-54 more than one.
    assert_eq!(
        metric.displacement([0.0; 3], [0.0, 1.0, 0.0])[1],
        -0.25 * f64::EPSILON
    );
    assert_eq!(metric.distance([9.0, 0.0, 0.0], [2.0, 0.0, 4.0]), 5.0);
    assert_eq!(metric.distance([0.0; 3], [0.0, 0.0, 1e200]), 1e200);
    assert_eq!(metric.distance([0.0; 3], [1e-200, 0.0, 0.0]), 1e-200);
}

#[test]
fn neighbours_in_the_spatial_order_are_near_in_space() {
    let random = &mut Random::new(1);
    let (positions, side) = crate::scenes::positions::<2>(Layout::Gas, 10_000, random);
    let mut particles = Particles::<f64, 2>::new();
    let metric = particles.metric();
    for scale in [1.0, 1e-315, 1e306] {
        let scaled: Vec<_> = positions
            .iter()
            .map(|position| position.map(|x| x * scale))
            .collect();
        let order = particles.spatial_order(&scaled).unwrap();
        let steps = order
            .windows(2)
            .map(|two| metric.distance(positions[two[0] as usize], positions[two[1] as usize]));
        // In no order, a step is half the side.
        assert!(steps.sum::<f64>() / 10_000.0 < 0.03 * side, "{scale}");
    }
}
