//! Values travel to the halo and back, and a simulation is that of one process.

use std::collections::BTreeMap;
use std::process::Command;

use jostle::Particles;
use jostle_mpi::Domain;
use jostle_mpi::mpi::traits::Communicator;
use jostle_scenes::Random;

use crate::launch::{RANKS, mpiexec, on_ranks};
use crate::replica::{Ask, Replica, uniform};

#[test]
fn sums_reach_the_owners_and_go_out_again() {
    on_ranks(|world| {
        // The box is so small that a particle is a ghost on several ranks.
        let mut replica = Replica::<f32, 3>::new(world, [Some(5.0); 3], 0.2);
        replica.insert(uniform(&mut Random::new(1), 300, [0.0, 5.0]));
        let mut expected: BTreeMap<u64, u64> = replica.balls.keys().map(|&id| (id, 0)).collect();
        for (id, other) in replica
            .expected(Ask::Touching)
            .into_iter()
            .flat_map(|[a, b]| [(a, b), (b, a)])
        {
            expected.insert(id, expected[&id].wrapping_add(other));
        }

        let mut step = replica.search(Ask::Touching).unwrap();
        let expected: Vec<u64> = step.ids().iter().map(|id| expected[id]).collect();
        let mut sums = vec![0_u64; step.len()];
        for pair in step.pairs() {
            let [a, b] = pair.map(|index| index as usize);
            sums[a] = sums[a].wrapping_add(step.ids()[b]);
            sums[b] = sums[b].wrapping_add(step.ids()[a]);
        }
        step.send_to_owners(&mut sums, |sum, part| *sum = sum.wrapping_add(part))
            .unwrap();
        assert_eq!(sums[..step.owned_count()], expected[..step.owned_count()]);
        step.send_to_halo(&mut sums).unwrap();
        assert_eq!(sums, expected);

        for (payload, sum) in step.owned_payloads_mut().iter_mut().zip(sums) {
            payload[1] = sum;
        }
        step.refresh_payloads().unwrap();
        assert!(
            step.payloads()
                .iter()
                .map(|payload| payload[1])
                .eq(expected)
        );
    });
}

/// Repelling points are chaotic, so one sum in another order would show.
#[test]
fn a_simulation_has_the_bits_of_one_process() {
    on_ranks(|world| {
        let balls = uniform::<2>(&mut Random::new(2), 500, [0.0, 12.0]);
        let mut positions: Vec<[f32; 2]> = balls
            .iter()
            .map(|ball| ball.position.map(|x| x as f32))
            .collect();
        let mut domain = Domain::<f32, 2>::new(world).unwrap();
        domain.set_period([Some(12.0); 2]).unwrap();
        assert_eq!(domain.period(), [Some(12.0); 2]);
        domain.set_skin(0.4).unwrap();
        for (id, &position) in positions.iter().enumerate() {
            if id as i32 % world.size() == world.rank() {
                domain.insert(id as u64, position, 0.0, ());
            }
        }
        let mut alone = Particles::<f32, 2>::new();
        alone.set_period([Some(12.0); 2]).unwrap();
        let metric = domain.metric();
        let moved = |positions: &[[f32; 2]], index: usize, neighbors: &[u32]| {
            let mut position = positions[index];
            for &other in neighbors {
                let [x, y] = metric.displacement(positions[index], positions[other as usize]);
                position[0] -= 0.02 * (x + y);
                position[1] -= 0.02 * (y - x);
            }
            position
        };

        for _ in 0..100 {
            let lists = alone.neighbors_within(&positions, 1.5).unwrap();
            let next = lists.iter().enumerate().map(|(index, list)| {
                let mut list = list.to_vec();
                list.sort_unstable();
                moved(&positions, index, &list)
            });
            positions = next.collect();

            let step = domain.pairs_within(1.5).unwrap();
            let lists = step.neighbors().iter().enumerate();
            let next: Vec<_> = lists
                .map(|(index, list)| moved(step.positions(), index, list))
                .collect();
            for (particle, position) in domain.iter_mut().zip(next) {
                *particle.position = position;
                assert_eq!(position, positions[particle.id() as usize]);
            }
        }
        assert!(world.size() == 1 || domain.statistics().migrations() > 0);
    });
}

#[test]
fn the_example_prints_the_same_on_any_number_of_ranks() {
    let mut build = Command::new(env!("CARGO"));
    build.args([
        "build",
        "--locked",
        "-p",
        "jostle-mpi",
        "--example",
        "grains",
    ]);
    build.args((!cfg!(debug_assertions)).then_some("--release"));
    assert!(build.status().unwrap().success());
    let tests = std::env::current_exe().unwrap();
    let example = tests
        .parent()
        .unwrap()
        .with_file_name("examples")
        .join("grains");

    let run = |ranks: usize, skin: &str| {
        let arguments = ["--particles", "2000", "--steps", "500", "--skin", skin];
        let output = mpiexec(ranks)
            .arg(&example)
            .args(arguments)
            .output()
            .unwrap();
        assert!(output.status.success());
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(text.lines().last().unwrap().starts_with("pairs "));
        let lines = text
            .lines()
            .filter(|line| line.starts_with("step ") || line.starts_with("pairs "));
        lines.map(str::to_owned).collect::<Vec<_>>()
    };
    let expected = run(1, "0");
    assert!(expected.len() == 11 && !expected[10].starts_with("pairs 0 "));
    for ranks in RANKS {
        assert_eq!(run(ranks, "0.2"), expected);
    }
}
