//! Memory follows the particles and their pairs, and a warm search allocates nothing.

use allocation_counter::measure;
use jostle::{PairTracker, Particles};
use jostle_scenes::Random;

use crate::on_threads;
use crate::scenes::{LAYOUTS, Layout, positions};

#[test]
fn a_warm_search_allocates_nothing() {
    for layout in LAYOUTS {
        let count = if layout == Layout::Piles { 1000 } else { 8000 };
        let (start, side) = positions::<3>(layout, count, &mut Random::new(1));
        let moved = |step: f64| -> Vec<_> {
            let shifts = [1.0, -1.0, 0.5].into_iter().cycle();
            (start.iter().zip(shifts))
                .map(|(position, shift)| position.map(|x| x + step * shift))
                .collect()
        };
        let frames = [0.0, 0.01, 0.2].map(moved);
        let radii: Vec<_> = (0..count)
            .map(|at| if at % 500 == 0 { 1.9 } else { 0.4 })
            .collect();
        let mut plain = Particles::<f64, 3>::new();
        plain.set_period([Some(side), None, None]).unwrap();
        let mut skinned = plain.clone();
        skinned.set_skin(0.2).unwrap();
        let mut tracker = PairTracker::new();
        let mut play = || {
            for frame in &frames {
                tracker.update(skinned.pairs_touching(frame, &radii).unwrap());
                plain.pairs_between(&frame[..300], frame, 1.0).unwrap();
                plain.neighbors_within(frame, 1.0).unwrap().indices();
                plain.nearest(frame, 6).unwrap();
                plain.nearest_to(frame, &frame[..20], 120).unwrap();
                plain.spatial_order(frame).unwrap();
            }
        };
        let allocations = on_threads(1, || (0..3).map(|_| measure(&mut play).count_total).last());
        assert_eq!(allocations, Some(0), "{layout:?}");
    }
}

/// The most that `search` holds at once, in bytes for each of `count` particles. That includes room
/// which is never touched.
fn bytes_each(count: usize, search: impl FnOnce(&mut Particles<f64, 3>) + Send) -> u64 {
    on_threads(1, || measure(|| search(&mut Particles::new())).bytes_max) / count as u64
}

#[test]
fn memory_does_not_follow_the_space_between_particles() {
    const COUNT: usize = 200_000;
    for layout in [
        Layout::Gas,
        Layout::Clusters,
        Layout::Stragglers,
        Layout::Diagonal,
    ] {
        let (positions, _) = positions::<3>(layout, COUNT, &mut Random::new(1));
        let bytes = bytes_each(COUNT, |particles| {
            _ = particles.pairs_within(&positions, 0.3).unwrap()
        });
        assert!(
            bytes < if layout == Layout::Gas { 70 } else { 150 },
            "{layout:?}: {bytes}"
        );
    }
}

#[test]
fn one_spot_has_its_nearest_and_is_refused_its_pairs_in_little_memory() {
    const COUNT: usize = 200_000;
    let positions = vec![[1.0; 3]; COUNT];
    let bytes = bytes_each(COUNT, |particles| {
        let lists = particles.nearest(&positions, 3).unwrap();
        assert_eq!([lists.of(1), lists.of(COUNT - 1)], [[0, 2, 3], [0, 1, 2]]);
    });
    assert!(bytes < 150, "{bytes}");
    let bytes = bytes_each(COUNT, |particles| {
        particles.set_pair_limit(COUNT);
        assert!(particles.pairs_within(&positions, 0.0).is_err());
    });
    assert!(bytes < 400, "{bytes}");
}
