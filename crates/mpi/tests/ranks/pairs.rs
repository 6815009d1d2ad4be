//! The pairs, the lists and the halo are those of one process.

use std::array;

use jostle_mpi::mpi::traits::Communicator;
use jostle_scenes::Random;

use crate::launch::{World, gather, on, on_ranks};
use crate::replica::{Ask, Ball, Number, Replica, between, in_all_types, uniform};

const ASKS: [Ask; 2] = [Ask::Within(1.0), Ask::Touching];

/// The side of a cube with a unit of room for each.
fn side_for<const D: usize>(count: usize) -> f64 {
    (count as f64).powf(1.0 / D as f64).round()
}

/// Open, wrapping on the first axis, and wrapping on all.
fn periods<const D: usize>(side: f64) -> [[Option<f64>; D]; 3] {
    [0, 1, D].map(|wrapped| array::from_fn(|axis| (axis < wrapped).then_some(side)))
}

#[test]
fn uniform_particles() {
    fn test<T: Number, const D: usize>(world: &World) {
        let side = side_for::<D>(2000);
        for period in periods::<D>(side) {
            for low in [0.0, -0.5 * side] {
                let mut replica = Replica::<T, D>::new(world, period, 0.0);
                replica.insert(uniform(&mut Random::new(1), 2000, [low, low + side]));
                assert!(ASKS.iter().all(|&ask| replica.check(ask) > 1000));
            }
        }
    }
    in_all_types!(test);
}

#[test]
fn clusters_with_strays_and_giants() {
    fn test<T: Number, const D: usize>(world: &World) {
        let mut random = Random::new(2);
        for period in periods::<D>(1000.0) {
            let mut replica = Replica::<T, D>::new(world, period, 0.1);
            // The first lies across the corner of the box.
            for (count, middle) in [(900, 0.0), (300, 40.0), (100, 700.0)] {
                let half = 0.4 * side_for::<D>(count);
                replica.insert(uniform(&mut random, count, [middle - half, middle + half]));
            }
            replica.insert(uniform(&mut random, 20, [-1e12, 1e12]));
            for (place, radius) in [(20.0, 30.0), (500.0, 290.0)] {
                let position = [place; D];
                replica.insert([Ball { position, radius }]);
            }
            assert!(ASKS.iter().all(|&ask| replica.check(ask) > 1000));
        }
    }
    in_all_types!(test);
}

#[test]
fn drifting_particles_with_and_without_a_skin() {
    fn test<T: Number, const D: usize>(world: &World) {
        let side = side_for::<D>(600);
        let settings = periods::<D>(side).into_iter().zip([0.5, 0.0, 0.5]);
        for ((period, skin), ask) in settings.zip([Ask::Touching, Ask::Touching, Ask::Within(1.0)])
        {
            let mut replica = Replica::<T, D>::new(world, period, skin);
            replica.insert(uniform(&mut Random::new(3), 600, [0.0, side]));
            for _ in 0..30 {
                replica.check(ask);
                replica.change(|id, ball| {
                    let mut random = Random::new(id);
                    for (x, period) in ball.position.iter_mut().zip(period) {
                        *x += between(&mut random, -0.02, 0.04);
                        // Half of them are wrapped into the box, which is no move.
                        *x = period
                            .filter(|_| id % 2 == 0)
                            .map_or(*x, |period| x.rem_euclid(period));
                    }
                });
            }
            let statistics = replica.domain.statistics();
            let rebuilds = if skin > 0.0 { 5..=8 } else { 30..=30 };
            assert!(
                rebuilds.contains(&statistics.halo_rebuilds()),
                "{statistics:?}"
            );
        }
    }
    in_all_types!(test);
}

/// Two rows face each other across the cut, as far apart as the skin allows, and close in.
#[test]
fn the_skin_holds_to_its_very_end() {
    fn test<T: Number, const D: usize>(world: &World) {
        for (speed, growth) in [(0.01, 0.0), (0.0, 0.01), (0.005, 0.005)] {
            let mut replica = Replica::<T, D>::new(world, [None; D], 0.4);
            for id in 0..16 {
                let mut position = [0.0; D];
                position[0] = id as f64 * 1.401;
                replica.insert_on(
                    0,
                    id,
                    Ball {
                        position,
                        radius: 0.5,
                    },
                );
            }
            let mut counts = Vec::new();
            for _ in 0..23 {
                counts.push(replica.check(Ask::Touching));
                replica.change(|id, ball| {
                    ball.position[0] += if id % 2 == 1 { speed } else { -speed };
                    ball.radius += growth;
                });
            }
            assert!(counts[20] == 0 && counts[21] >= 7, "{counts:?}");
            assert_eq!(replica.domain.statistics().halo_rebuilds(), 2);
        }
    }
    in_all_types!(test);
}

#[test]
fn radii_that_grow_and_shrink_back_within_the_skin() {
    on_ranks(|world| {
        let mut replica = Replica::<f64, 2>::new(world, [Some(20.0); 2], 0.4);
        replica.insert(uniform(&mut Random::new(4), 400, [0.0, 20.0]));
        let first = replica.balls.clone();
        for growth in [0.0, 0.125, 0.0, -0.125, 0.0] {
            replica.change(|id, ball| ball.radius = first[&id].radius + growth);
            replica.check(Ask::Touching);
        }
        assert_eq!(replica.domain.statistics().halo_rebuilds(), 1);
    });
}

/// Neither the growth nor the move would use up the skin alone.
#[test]
fn growth_still_counts_in_later_steps() {
    on(&[2], |world| {
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.4);
        for id in 0..2 {
            let position = [id as f64 * 1.41, 0.0];
            replica.insert_on(
                0,
                id,
                Ball {
                    position,
                    radius: 0.5,
                },
            );
        }
        replica.check(Ask::Touching);
        replica.change(|_, ball| ball.radius += 0.15);
        assert_eq!(replica.check(Ask::Touching), 0);
        replica.change(|id, ball| ball.position[0] += if id == 0 { 0.1 } else { -0.1 });
        assert_eq!(replica.check(Ask::Touching), 1);
    });
}

#[test]
fn regions_thinner_than_the_reach() {
    fn test<T: Number, const D: usize>(world: &World) {
        // A thread of length 3, so that eight regions are each 0.375 long.
        for period in periods::<D>(3.0) {
            let mut replica = Replica::<T, D>::new(world, period, 0.2);
            let mut balls = uniform::<D>(&mut Random::new(5), 200, [0.0, 3.0]);
            for ball in &mut balls {
                ball.position[1..].iter_mut().for_each(|x| *x *= 0.01);
            }
            replica.insert(balls);
            for ask in [Ask::Within(1.49), Ask::Touching] {
                assert!(replica.check(ask) > 5000);
            }
        }
    }
    in_all_types!(test);
}

#[test]
fn ties_in_places_and_distances() {
    fn test<T: Number, const D: usize>(world: &World) {
        for period in periods::<D>(6.0) {
            let mut replica = Replica::<T, D>::new(world, period, 0.0);
            let site = |at: usize| Ball {
                position: array::from_fn(|axis| (at / 6_usize.pow(axis as u32) % 6) as f64),
                radius: 0.5,
            };
            replica.insert((0..6_usize.pow(D as u32)).map(site));
            let counts = ASKS.map(|ask| replica.check(ask));
            assert!(counts[0] >= 60 && counts[0] == counts[1]);

            replica.change(|id, ball| ball.position = [if id % 2 == 0 { 0.0 } else { -0.0 }; D]);
            let count = replica.balls.len();
            assert_eq!(replica.check(Ask::Within(0.0)), count * (count - 1) / 2);
            assert!(replica.domain.len() <= count / world.size() as usize * 11 / 10 + 2);
        }
    }
    in_all_types!(test);
}

/// Lists are ordered in three ways, by their length.
#[test]
fn lists_of_every_length_with_the_most_extreme_ids() {
    on(&[1, 3], |world| {
        let mut ids = vec![u64::MAX, 0, 1 << 63, u64::MAX - 1, (1 << 63) - 1, 1 << 32];
        let mut others: Vec<u64> = (1..135).map(|id| id << 56 | 1).collect();
        Random::new(11).shuffle(&mut others);
        ids.extend(others);
        let mut replica = Replica::<f32, 2>::new(world, [None; 2], 0.0);
        for (others, id) in ids.into_iter().enumerate() {
            let position = [0.001 * others as f64, 0.0];
            replica.insert_on(
                0,
                id,
                Ball {
                    position,
                    radius: 0.5,
                },
            );
            assert_eq!(replica.check(Ask::Touching), others * (others + 1) / 2);
        }
    });
}

#[test]
fn jumps_of_any_length() {
    fn test<T: Number, const D: usize>(world: &World) {
        let side = side_for::<D>(500);
        let mut random = Random::new(6);
        for period in periods::<D>(side) {
            let mut replica = Replica::<T, D>::new(world, period, 0.3);
            replica.insert(uniform(&mut random, 500, [0.0, side]));
            for (one_in, far) in [(1, 0.0), (97, 0.0), (2, 1000.0 * side), (1, -77.0 * side)] {
                replica.change(|id, ball| {
                    if id % one_in == 0 {
                        ball.position = array::from_fn(|_| far + between(&mut random, 0.0, side));
                    }
                });
                assert!(replica.check(Ask::Touching) > 100);
            }
        }
    }
    in_all_types!(test);
}

#[test]
fn particles_come_and_go_and_ranks_are_empty() {
    fn test<T: Number, const D: usize>(world: &World) {
        let mut random = Random::new(7);
        let mut replica = Replica::<T, D>::new(world, [Some(5.0); D], 0.3);
        assert_eq!(replica.check(Ask::Touching), 0);
        for count in [1, 1, 1, 100] {
            replica.insert(uniform(&mut random, count, [0.0, 1.0]));
            replica.check(Ask::Touching);
            let loads = gather(world, &[replica.domain.len() as u64]);
            assert!(replica.balls.len() >= loads.len() || loads.contains(&0));
        }
        for one_in in [3, 2, 1] {
            replica.retain(|id| id % one_in != 0);
            replica.check(Ask::Touching);
        }
        assert!(replica.domain.is_empty());
    }
    in_all_types!(test);
}

#[test]
fn settings_that_change_between_searches() {
    on_ranks(|world| {
        let mut replica = Replica::<f32, 3>::new(world, [None; 3], 0.5);
        replica.insert(uniform(&mut Random::new(8), 1000, [0.0, 10.0]));
        for side in [10.0, 9.9, 4.0, 30.0] {
            for period in periods::<3>(side) {
                replica.set_period(period);
                replica.check(Ask::Touching);
            }
        }
        for (skin, distance) in [(0.5, 1.0), (0.5, 2.0), (0.0, 2.0), (100.0, 0.5)] {
            replica.domain.set_skin(skin).unwrap();
            replica.check(Ask::Within(distance));
        }
    });
}

#[test]
fn numbers_of_any_magnitude() {
    on_ranks(|world| {
        for scale in [1e-320, 1e-300, 1e-150, 1e150, 1e306] {
            for period in periods::<2>(16.0 * scale) {
                let mut replica = Replica::<f64, 2>::new(world, period, 0.25 * scale);
                replica.insert(uniform(&mut Random::new(9), 250, [-8.0, 8.0]));
                replica.change(|_, ball| {
                    ball.position = ball.position.map(|x| x * scale);
                    ball.radius *= scale;
                });
                for _ in 0..4 {
                    assert!(replica.check(Ask::Touching) > 100);
                    replica.change(|id, ball| ball.position[(id % 2) as usize] += 0.05 * scale);
                }
                replica.check(Ask::Within(scale));
            }
        }
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.0);
        let ends = [f64::MIN, -1.0, 0.0, 1.0, f64::MAX];
        let ball = |x, y| Ball {
            position: [x, y],
            radius: f64::MAX,
        };
        replica.insert(ends.iter().flat_map(|&x| ends.map(|y| ball(x, y))));
        assert!(replica.check(Ask::Touching) > replica.check(Ask::Within(f64::MAX)));
    });
}

/// Wrapping rounds a place by far more than these reaches.
#[test]
fn a_reach_below_the_rounding_of_the_period() {
    on_ranks(|world| {
        let mut replica = Replica::<f64, 2>::new(world, [Some(1e18); 2], 0.0);
        replica.insert(uniform(&mut Random::new(10), 2000, [-100.0, 100.0]));
        assert!(replica.check(Ask::Within(3.0)) > 1000);
    });
}

#[test]
fn a_domain_on_some_of_the_ranks() {
    on(&[5], |world| {
        let color = jostle_mpi::mpi::topology::Color::with_value(world.rank() % 2);
        let group = world.split_by_color(color).unwrap();
        let mut replica = Replica::<f32, 2>::new(&group, [Some(20.0), None], 0.0);
        replica.insert(uniform(
            &mut Random::new(group.size() as u64),
            400,
            [0.0, 20.0],
        ));
        assert!(replica.check(Ask::Touching) > 100);
    });
}
