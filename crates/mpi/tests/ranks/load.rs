//! The load is even, and the traffic small.

use jostle_mpi::mpi::traits::Communicator;
use jostle_mpi::{Domain, Statistics};
use jostle_scenes::Random;

use crate::launch::{World, gather, on, on_ranks};
use crate::replica::{Ask, Ball, Replica, between, uniform};

fn heaviest(world: &World, len: usize) -> f64 {
    let loads = gather(world, &[len as u64]);
    (loads.len() as u64 * loads.iter().max().unwrap()) as f64 / loads.iter().sum::<u64>() as f64
}

#[test]
fn space_is_cut_anew_when_the_load_is_uneven_and_only_then() {
    on_ranks(|world| {
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.0);
        replica.insert(uniform(&mut Random::new(1), 4000, [0.0, 100.0]));
        for _ in 0..3 {
            replica.check(Ask::Touching);
            assert!(heaviest(world, replica.domain.len()) < 1.01);
            replica.change(|_, ball| ball.position[0] += 0.01);
        }
        assert_eq!(replica.domain.statistics().cuts(), 1);
        for _ in 0..20 {
            replica.change(|_, ball| ball.position = ball.position.map(|x| 0.97 * x));
            replica.check(Ask::Touching);
            assert!(heaviest(world, replica.domain.len()) < 1.11);
        }
        let cuts = replica.domain.statistics().cuts();
        assert!(world.size() == 1 || (3..=20).contains(&cuts), "{cuts}");
    });
}

/// A cube's axes are equally wide, so chance would choose among them anew at each cut.
#[test]
fn a_new_cut_leaves_most_particles_where_they_are() {
    const COUNT: usize = 4000;
    on(&[4, 8], |world| {
        let mut replica = Replica::<f64, 3>::new(world, [None; 3], 0.0);
        replica.insert(uniform(&mut Random::new(5), COUNT, [0.0, 100.0]));
        replica.check(Ask::Touching);
        for turn in 0..12 {
            let before = replica.domain.statistics().migrations();
            // Each axis in turn is a little wider than the others.
            replica.change(|_, ball| {
                ball.position[turn % 3] *= 1.1;
                ball.position[(turn + 2) % 3] /= if turn > 0 { 1.1 } else { 1.0 };
            });
            replica.change(|_, ball| ball.position = ball.position.map(|x| x + 2.0));
            replica.check(Ask::Touching);
            let moved = gather(world, &[replica.domain.statistics().migrations() - before]);
            assert!(moved.iter().sum::<u64>() < COUNT as u64 / 5, "{moved:?}");
        }
        assert!(replica.domain.statistics().cuts() > 6);
    });
}

#[test]
fn particles_that_are_near_in_space_are_near_in_memory() {
    on(&[1, 2], |world| {
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.0);
        replica.insert(uniform(&mut Random::new(6), 10_000, [0.0, 100.0]));
        replica.check(Ask::Touching);
        let metric = replica.domain.metric();
        let hops = replica.domain.positions().array_windows();
        let way: f64 = hops.map(|&[from, to]| metric.distance(from, to)).sum();
        // As they were inserted, a hop is about 50.
        assert!(way < 5.0 * replica.domain.len() as f64, "{way}");
    });
}

#[test]
fn new_ids_that_rise_on_each_rank_keep_the_old_ones_at_home() {
    on(&[8], |world| {
        let mut domain = Domain::<f32, 2>::new(world).unwrap();
        let rank = world.rank() as u64;
        let mut counters = 0..;
        let mut bytes_to_insert = |count: usize| {
            let before = domain.statistics().bytes();
            for counter in counters.by_ref().take(count) {
                let position = [(rank * 10_000 + counter) as f32, 0.0];
                domain.insert(rank << 40 | counter, position, 0.0, ());
            }
            domain.pairs_touching().unwrap();
            domain.statistics().bytes() - before
        };
        bytes_to_insert(5000);
        assert!(bytes_to_insert(1) < 500);
    });
}

/// There are so many that the cuts go by a sample, and their ids follow a lattice.
#[test]
fn a_sample_cuts_evenly() {
    on(&[2, 3], |world| {
        let mut domain = Domain::<f32, 2>::new(world).unwrap();
        for id in (world.rank() as u64..360_000).step_by(world.size() as usize) {
            domain.insert(id, [(id % 600) as f32, (id / 600) as f32], 0.0, ());
        }
        let pairs = domain.pairs_within(1.0).unwrap().pairs().count();
        assert_eq!(
            gather(world, &[pairs as u64]).iter().sum::<u64>(),
            2 * 600 * 599
        );
        assert!(heaviest(world, domain.len()) < 1.03);
    });
}

#[test]
fn no_rank_holds_all_even_if_all_jump_to_one_region_or_swap() {
    const COUNT: usize = 20_000;
    on(&[2, 3, 4, 8], |world| {
        let mut replica = Replica::<f32, 2>::new(world, [None; 2], 0.0);
        replica.insert(uniform(&mut Random::new(2), COUNT, [-100.0, 100.0]));
        replica.check(Ask::Touching);
        replica.change(|_, ball| ball.position = ball.position.map(|x| -x));
        replica.check(Ask::Touching);
        replica.change(|_, ball| ball.position = ball.position.map(|x| 5000.0 - x));
        replica.check(Ask::Touching);
        let statistics = replica.domain.statistics();
        let share = COUNT / world.size() as usize;
        assert!(statistics.migrations() as usize > share);
        // Its old particles and its new ones at worst, but of two ranks each sends as fast as it gets.
        let most = if world.size() == 2 {
            share * 5 / 4
        } else {
            share * 2
        };
        assert!(
            (share..most).contains(&statistics.most_held()),
            "{statistics:?}"
        );
    });
}

/// The same by the allocator's count. The payloads are so large that little else matters.
#[test]
fn no_rank_allocates_room_for_all() {
    const COUNT: usize = 8000;
    type Payload = [u64; 256];
    on(&[8], |world| {
        let allocations = allocation_counter::measure(|| {
            let mut domain = Domain::<f32, 2, Payload>::new(world).unwrap();
            let mut random = Random::new(world.rank() as u64);
            for id in (world.rank() as u64..COUNT as u64).step_by(8) {
                domain.insert(id, random.point(0.0, 200.0).into(), 0.5, [id; _]);
            }
            for _ in 0..3 {
                domain.pairs_touching().unwrap();
                for particle in domain.iter_mut() {
                    assert_eq!(*particle.payload, [particle.id(); _]);
                    *particle.position = particle.position.map(|x| 1000.0 - x);
                }
            }
        });
        let all = (COUNT * size_of::<Payload>()) as u64;
        assert!(
            (all / 8..all * 2 / 3).contains(&allocations.bytes_max),
            "{allocations:?}"
        );
    });
}

/// The regions are a row, so each has one or two neighbours. Strays across it do not turn the cuts.
#[test]
fn halos_go_to_neighbours_only() {
    on(&[4, 8], |world| {
        let mut random = Random::new(3);
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.5);
        let mut ball = |width: f64| Ball {
            position: [
                between(&mut random, 0.0, 400.0),
                between(&mut random, 0.0, width),
            ],
            radius: 0.5,
        };
        replica.insert((0..4000).map(|at| ball(if at < 20 { 1e6 } else { 10.0 })));
        let step = replica.search(Ask::Touching).unwrap();
        let ghosts = (step.len() - step.owned_count()) as u64;
        assert!((1..60).contains(&ghosts), "{ghosts}");

        // New radii travel once.
        replica.change(|_, ball| ball.radius += 0.01);
        replica.check(Ask::Touching);
        let before = replica.domain.statistics();
        replica.check(Ask::Touching);
        let since =
            |read: fn(&Statistics) -> u64| read(&replica.domain.statistics()) - read(&before);
        let is_end = world.rank() == 0 || world.rank() == world.size() - 1;
        // One has the positions, and one the payloads.
        assert_eq!(since(Statistics::messages), if is_end { 2 } else { 4 });
        assert_eq!(since(Statistics::collectives), 2);
        let total = |value: u64| gather(world, &[value]).iter().sum::<u64>();
        assert_eq!(total(since(Statistics::bytes)), total(ghosts) * 32);
    });
}

#[test]
fn a_giant_inside_a_region_does_not_thicken_the_halo() {
    on(&[2], |world| {
        let mut replica = Replica::<f64, 2>::new(world, [None; 2], 0.0);
        let mut balls = uniform::<2>(&mut Random::new(4), 4000, [0.0, 50.0]);
        balls.iter_mut().for_each(|ball| ball.position[0] *= 2.0);
        balls.push(Ball {
            position: [20.0, 25.0],
            radius: 20.0,
        });
        replica.insert(balls);
        replica.check(Ask::Touching);
        assert!(replica.domain.statistics().most_held() < 2300);
        let step = replica.search(Ask::Touching).unwrap();
        assert!(step.len() - step.owned_count() < 100);
    });
}
