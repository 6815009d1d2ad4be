//! Bad input on one rank is the same error on all, after which they can go on.

use std::collections::BTreeSet;
use std::thread;
use std::time::Duration;

use jostle::ParticleError;
use jostle_mpi::mpi::traits::Communicator;
use jostle_mpi::{Domain, Error};
use jostle_scenes::{Digest, Random};

use crate::launch::{World, as_rank, gather, is_rank, launch, on, on_ranks};
use crate::replica::{Ask, Ball, Replica, uniform};

const SEVERAL: [usize; 4] = [2, 3, 4, 8];

fn searched(world: &World, skin: f64) -> Replica<'_, f64, 2> {
    let mut replica = Replica::new(world, [Some(20.0), None], skin);
    replica.insert(uniform(&mut Random::new(1), 400, [0.0, 20.0]));
    replica.check(Ask::Touching);
    replica
}

/// The error, which must be the same on every rank.
fn refusal<T>(world: &World, outcome: Result<T, Error>) -> Error {
    let error = outcome.err().expect("it is refused");
    let mut digest = Digest::default();
    format!("{error} {error:?}")
        .bytes()
        .for_each(|byte| digest.add(byte.into()));
    assert!(
        gather(world, &[digest.0])
            .iter()
            .all(|&other| other == digest.0)
    );
    error
}

fn is_last(world: &World) -> bool {
    world.rank() == world.size() - 1
}

/// The id of a particle that the last rank owns.
fn victim(world: &World, replica: &Replica<'_, f64, 2>) -> u64 {
    *gather(world, replica.domain.ids()).last().unwrap()
}

#[test]
fn a_position_that_is_not_finite() {
    on_ranks(|world| {
        for skin in [0.0, 0.3] {
            let mut replica = searched(world, skin);
            for (axis, bad) in [
                (0, f64::NAN),
                (1, f64::NAN),
                (0, f64::INFINITY),
                (1, f64::NEG_INFINITY),
            ] {
                let victim = victim(world, &replica);
                let set = |x: f64| {
                    move |id, ball: &mut Ball<2>| {
                        if id == victim {
                            ball.position[axis] = x
                        }
                    }
                };
                let ids = replica.domain.ids().to_vec();
                replica.change(set(bad));
                let error = refusal(world, replica.search(Ask::Touching));
                let last = world.size() as usize - 1;
                assert!(
                    matches!(error, Error::NonFinitePosition { id, rank, .. } if id == victim && rank == last)
                );
                assert_eq!(replica.domain.ids(), ids);
                replica.change(set(1.0));
                replica.check(Ask::Touching);
            }
        }
    });
}

#[test]
fn of_several_faults_the_lowest_id_is_named() {
    on_ranks(|world| {
        let mut replica = searched(world, 0.0);
        let lowest = *replica.balls.keys().nth(123).unwrap();
        replica.change(|id, ball| ball.position[0] += if id >= lowest { f64::NAN } else { 0.0 });
        let error = refusal(world, replica.search(Ask::Touching));
        assert!(matches!(error, Error::NonFinitePosition { id, .. } if id == lowest));
        replica.retain(|id| id < lowest);
        replica.check(Ask::Touching);
    });
}

#[test]
fn a_bad_radius() {
    on_ranks(|world| {
        // So wide a skin takes in the change to a small negative radius.
        let mut replica = searched(world, 2.0);
        for (bad, ask) in [
            (-0.01, Ask::Touching),
            (f64::NAN, Ask::Touching),
            (f64::INFINITY, Ask::Within(1.0)),
        ] {
            let victim = victim(world, &replica);
            let set = |radius: f64| {
                move |id, ball: &mut Ball<2>| {
                    if id == victim {
                        ball.radius = radius
                    }
                }
            };
            replica.change(set(bad));
            let error = refusal(world, replica.search(ask));
            assert!(
                matches!(error, Error::InvalidRadius { id, radius, .. } if id == victim && radius.total_cmp(&bad).is_eq())
            );
            replica.change(set(0.5));
            replica.check(Ask::Touching);
        }
    });
}

#[test]
fn an_id_used_twice() {
    on_ranks(|world| {
        let mut numbered_alike = Domain::<f32, 2>::new(world).unwrap();
        for id in [7, 8, 7 + u64::from(world.size() > 1) * 2] {
            numbered_alike.insert(id, [100.0 * world.rank() as f32, 0.0], 0.5, ());
        }
        for _ in 0..2 {
            let error = refusal(world, numbered_alike.pairs_touching());
            assert!(matches!(error, Error::RepeatedId { id: 7, .. }));
        }

        let mut replica = searched(world, 0.3);
        let taken = victim(world, &replica);
        if world.rank() == 0 {
            replica.domain.insert(taken, [0.0, -50.0], 0.5, [0; 2]);
        }
        let error = refusal(world, replica.search(Ask::Touching));
        assert!(matches!(error, Error::RepeatedId { id, .. } if id == taken));
        replica
            .domain
            .retain(|particle| particle.position[1] > -50.0);
        replica.check(Ask::Touching);
    });
}

/// Only the ids within some rank's range of new ones are compared.
#[test]
fn an_id_used_twice_among_ranges_that_nest_touch_or_lie_apart() {
    on(&[3], |world| {
        let mut random = Random::new(2);
        let mut domain = Domain::<f32, 2>::new(world).unwrap();
        let mut taken = BTreeSet::new();
        let mut refusals = 0;
        for _ in 0..1000 {
            let mut repeats = BTreeSet::new();
            let mut new = BTreeSet::new();
            for rank in 0..world.size() {
                let first = random.below(60);
                let width = [3, 60][random.below(2)];
                for _ in 0..random.below(3) {
                    let id = 500 * (first + random.below(width)) as u64;
                    if taken.contains(&id) || !new.insert(id) {
                        repeats.insert(id);
                    }
                    if rank == world.rank() {
                        domain.insert(id, [(id % 7) as f32, 0.0], 0.0, ());
                    }
                }
            }
            match domain.pairs_touching() {
                Err(Error::RepeatedId { id, .. }) => assert_eq!(Some(&id), repeats.first()),
                outcome => assert!(outcome.is_ok() && repeats.is_empty()),
            }
            refusals += usize::from(!repeats.is_empty());
            let gone = random.below(3) as u64;
            let keep = |id: u64| !repeats.contains(&id) && id % 3 != gone;
            taken.extend(new);
            taken.retain(|&id| keep(id));
            domain.retain(|particle| keep(particle.id()));
            domain.pairs_touching().unwrap();
        }
        assert!((100..900).contains(&refusals), "{refusals}");
    });
}

#[test]
fn a_reach_is_judged_by_the_largest_radii_of_all_ranks() {
    on_ranks(|world| {
        let is_too_long =
            |error| matches!(error, Error::Particles(ParticleError::ReachTooLong { .. }));
        let mut replica = searched(world, 0.5);
        assert!(is_too_long(refusal(
            world,
            replica.search(Ask::Within(10.0))
        )));
        replica.insert_on(
            0,
            1,
            Ball {
                position: [0.0, -100.0],
                radius: 6.0,
            },
        );
        replica.insert_on(
            0,
            2,
            Ball {
                position: [10.0, 100.0],
                radius: 3.9375,
            },
        );
        replica.check(Ask::Touching);
        replica.change(|id, ball| ball.radius += if id == 2 { 0.0625 } else { 0.0 });
        assert!(is_too_long(refusal(world, replica.search(Ask::Touching))));
        replica.check(Ask::Within(1.0));
    });
}

#[test]
fn bad_settings() {
    on_ranks(|world| {
        let mut replica = searched(world, 0.3);
        let errors = [
            refusal(world, replica.domain.set_period([Some(0.0), None])),
            refusal(world, replica.domain.set_skin(f64::NAN)),
            refusal(world, replica.search(Ask::Within(-1.0))),
        ];
        for (error, subject) in errors.into_iter().zip(["period", "skin", "distance"]) {
            assert!(matches!(error, Error::Particles(_)) && error.to_string().contains(subject));
        }
        replica.check(Ask::Touching);
    });
}

#[test]
fn too_many_pairs_on_one_rank() {
    on_ranks(|world| {
        let mut replica = searched(world, 0.3);
        let balls = replica.balls.clone();
        replica.domain.set_pair_limit(600).unwrap();
        replica.change(|_, ball| {
            if ball.position[1] > 15.0 {
                ball.position = [1.0, 30.0]
            }
        });
        let error = refusal(world, replica.search(Ask::Touching));
        assert!(matches!(error, Error::TooManyPairs { limit: 600, .. }));
        replica.change(|id, ball| *ball = balls[&id]);
        replica.check(Ask::Touching);
    });
}

#[test]
fn values_of_the_wrong_length_on_one_rank() {
    on_ranks(|world| {
        let mut replica = searched(world, 0.0);
        let mut step = replica.search(Ask::Touching).unwrap();
        let mut values = vec![1_u8; step.len() - usize::from(is_last(world))];
        for outcome in [
            step.send_to_halo(&mut values),
            step.send_to_owners(&mut values, |a, b| *a += b),
        ] {
            let error = refusal(world, outcome);
            assert!(
                matches!(error, Error::LengthMismatch { particles, values, .. } if particles == values + 1)
            );
        }
        assert!(values.iter().all(|&value| value == 1));
        replica.check(Ask::Touching);
    });
}

#[test]
fn ranks_that_disagree() {
    on(&SEVERAL, |world| {
        let is_odd = is_last(world);
        let last = world.size() as usize - 1;
        let check = |outcome: Result<(), Error>, expected: &str| {
            let error = refusal(world, outcome);
            assert!(
                matches!(error, Error::DifferentArguments { rank, subject, .. } if rank == last && subject == expected),
                "{error}"
            );
        };
        let mut replica = searched(world, 0.3);
        let domain = &mut replica.domain;
        let length = if is_odd { f64::NAN } else { 1.0 };
        check(domain.pairs_within(length).map(drop), "the distance");
        check(domain.set_skin(length), "the skin");
        check(
            domain.set_period([Some(20.0), is_odd.then_some(20.0)]),
            "the period",
        );
        check(domain.set_pair_limit(usize::from(is_odd)), "the pair limit");

        let mut step = domain.pairs_touching().unwrap();
        let len = step.len();
        let outcome = if is_odd {
            step.send_to_halo(&mut vec![0_u8; len])
        } else {
            step.send_to_halo(&mut vec![0_u16; len])
        };
        check(outcome, "the type of the values");
        let outcome = if is_odd {
            step.refresh_payloads()
        } else {
            domain.pairs_touching().map(drop)
        };
        let error = refusal(world, outcome);
        assert!(
            matches!(error, Error::DifferentCalls { rank, called: "refresh_payloads", expected: "pairs_touching", .. } if rank == last)
        );
        replica.check(Ask::Touching);

        let outcome = if is_odd {
            Domain::<f32, 2>::new(world).map(drop)
        } else {
            Domain::<f64, 2>::new(world).map(drop)
        };
        check(outcome, "the types of the domain");
    });
}

#[test]
fn a_rank_that_returns_early() {
    on(&SEVERAL, |world| {
        let mut replica = searched(world, 0.3);
        if is_last(world) {
            return;
        }
        for _ in 0..2 {
            let error = replica.search(Ask::Touching).unwrap_err();
            assert!(
                matches!(error, Error::RankLeft { rank, .. } if rank == world.size() as usize - 1)
            );
        }
    });
}

/// The exit code is left open: `mpiexec` may report that of a rank which it has killed.
#[test]
fn a_panic_ends_ranks_that_are_busy_elsewhere() {
    const SURVIVED: &str = "this rank has survived";
    if is_rank() {
        return as_rank(|world| {
            let _replica = searched(world, 0.0);
            assert!(!is_last(world), "the last rank gives up");
            thread::sleep(Duration::from_secs(60));
            println!("{SURVIVED}");
        });
    }
    let output = launch(3);
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("the last rank gives up"));
    assert!(!String::from_utf8_lossy(&output.stdout).contains(SURVIVED));
}
