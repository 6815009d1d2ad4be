//! A loose cloud of sand falls onto a floor, in a box that wraps around at its sides.
//!
//! ```sh
//! mpiexec -n 4 target/release/examples/grains --particles 100000 --steps 1000
//! ```
//!
//! The grains are springs with dashpots. Each sums its forces in the order of its neighbours' ids, so it
//! moves alike on any number of ranks, to the last bit. Only the lines on time and traffic differ.

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use jostle::{Metric, Vec3};
use jostle_mpi::mpi::collective::SystemOperation;
use jostle_mpi::mpi::topology::SimpleCommunicator;
use jostle_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use jostle_mpi::mpi::{self, Threading};
use jostle_mpi::{Domain, Statistics, Step};
use jostle_scenes::{Digest, Random};

const RADII: [f32; 2] = [0.35, 0.65];
/// Of the lattice that they start on. The larger ones overlap a little.
const SPACING: f32 = 1.1;
const STIFFNESS: f32 = 2000.0;
const DAMPING: f32 = 4.0;
const GRAVITY: f32 = 1.0;
const TIME_STEP: f32 = 0.002;
const REPORTS: u64 = 10;

/// Each grain has a mass of one and does not turn, so its payload is just its velocity.
type Velocity = [f32; 3];
type Grains = Domain<f32, 3, Velocity>;

/// Sand that falls onto a floor, simulated over the ranks of MPI.
#[derive(Parser)]
struct Arguments {
    /// The number of grains over all ranks.
    #[arg(long, default_value_t = 100_000)]
    particles: u64,
    /// The number of time steps.
    #[arg(long, default_value_t = 1000)]
    steps: u64,
    /// The width of the skin; 0 for none.
    #[arg(long, default_value_t = 0.2, allow_negative_numbers = true)]
    skin: f32,
}

/// Each rank makes its share of the ids. A grain depends on its id alone.
fn create(world: &SimpleCommunicator, arguments: &Arguments) -> Result<Grains, jostle_mpi::Error> {
    // Three to a row keep the period above twice the reach.
    let row = (3_u64..).find(|row| row.saturating_pow(3) >= arguments.particles);
    let row = row.expect("the cubes grow");
    let side = row as f32 * SPACING;
    let mut grains = Grains::new(world)?;
    grains.set_period([Some(side), Some(side), None])?;
    grains.set_skin(arguments.skin)?;

    let share = arguments.particles.div_ceil(world.size() as u64);
    let first = share * world.rank() as u64;
    for id in first..arguments.particles.min(first + share) {
        let mut random = Random::new(id);
        let site = [id % row, id / row % row, id / (row * row)];
        let position = site.map(|at| (at as f32 + 0.5) * SPACING + random.between(-0.05, 0.05));
        let radius = random.between(RADII[0], RADII[1]);
        grains.insert(id, position, radius, random.point3(-1.0, 1.0).into());
    }
    Ok(grains)
}

/// The force of a contact along its normal. It never pulls.
fn push(overlap: f32, parting_speed: f32) -> f32 {
    (STIFFNESS * overlap - DAMPING * parting_speed).max(0.0)
}

fn find_forces(step: &Step<'_, f32, 3, Velocity>, metric: Metric<f32, 3>, forces: &mut Vec<Vec3>) {
    let (positions, radii, velocities) = (step.positions(), step.radii(), step.payloads());
    forces.clear();
    for (grain, neighbors) in step.neighbors().iter().enumerate() {
        let velocity = Vec3::from(velocities[grain]);
        let mut force = Vec3::NEG_Z * GRAVITY;
        let in_floor = radii[grain] - positions[grain][2];
        if in_floor > 0.0 {
            force.z += push(in_floor, velocity.z);
        }
        for other in neighbors.iter().map(|&other| other as usize) {
            let apart = Vec3::from(metric.displacement(positions[grain], positions[other]));
            let (normal, distance) = apart.normalize_and_length();
            let parting_speed = (Vec3::from(velocities[other]) - velocity).dot(normal);
            force -= normal * push(radii[grain] + radii[other] - distance, parting_speed);
        }
        forces.push(force);
    }
}

fn advance(grains: &mut Grains, forces: &[Vec3]) {
    for (grain, &force) in grains.iter_mut().zip(forces) {
        let velocity = Vec3::from(*grain.payload) + force * TIME_STEP;
        *grain.payload = velocity.into();
        *grain.position = (Vec3::from(*grain.position) + velocity * TIME_STEP).into();
    }
}

fn hash(words: impl IntoIterator<Item = u64>) -> u64 {
    let mut digest = Digest::default();
    words.into_iter().for_each(|word| digest.add(word));
    digest.0
}

/// Sums of integers do not depend on their order, as those of floats do.
fn sum_over_ranks(world: &SimpleCommunicator, value: u64) -> u64 {
    let mut values = vec![0; world.size() as usize];
    world.all_gather_into(&value, &mut values[..]);
    values.into_iter().fold(0, u64::wrapping_add)
}

/// The mean height and kinetic energy, and a hash of every bit of the grains.
fn describe(world: &SimpleCommunicator, grains: &Grains, count: u64) -> String {
    const UNIT: f64 = 1e-4;
    let mean = |values: &mut dyn Iterator<Item = f32>| {
        let units: i64 = values.map(|value| (f64::from(value) / UNIT) as i64).sum();
        sum_over_ranks(world, units as u64) as i64 as f64 * UNIT / count.max(1) as f64
    };
    let height = mean(&mut grains.positions().iter().map(|position| position[2]));
    let energy = mean(
        &mut grains
            .payloads()
            .iter()
            .map(|&v| 0.5 * Vec3::from(v).length_squared()),
    );

    let states = grains
        .positions()
        .iter()
        .zip(grains.payloads())
        .zip(grains.ids());
    let hashes = states.map(|((position, velocity), &id)| {
        let bits = position
            .iter()
            .chain(velocity)
            .map(|x| u64::from(x.to_bits()));
        hash(bits.chain([id]))
    });
    let state = sum_over_ranks(world, hashes.fold(0, u64::wrapping_add));
    format!("height {height:.3} energy {energy:.3} state {state:016x}")
}

/// The greatest figures of any rank, from the second step on: the first has the set-up.
fn describe_traffic(
    world: &SimpleCommunicator,
    grains: &Grains,
    first: Statistics,
    steps: u64,
) -> String {
    let most = |value: u64| {
        let mut most = 0.0;
        world.all_reduce_into(&(value as f64), &mut most, SystemOperation::max());
        most
    };
    let now = grains.statistics();
    let a_step =
        |read: fn(&Statistics) -> u64| most(read(&now) - read(&first)) / (steps - 1) as f64;
    format!(
        "the busiest rank, a step: {:.0} bytes, {:.1} messages, {:.1} collectives, {:.1} migrations\n\
         {} halo rebuilds, {} cuts, at most {} particles on a rank",
        a_step(Statistics::bytes),
        a_step(Statistics::messages),
        a_step(Statistics::collectives),
        a_step(Statistics::migrations),
        now.halo_rebuilds(),
        now.cuts(),
        most(now.most_held() as u64),
    )
}

fn simulate(world: &SimpleCommunicator, arguments: &Arguments) -> Result<(), jostle_mpi::Error> {
    let is_root = world.rank() == 0;
    let mut grains = create(world, arguments)?;
    let metric = grains.metric();
    let mut forces = Vec::new();
    let mut pairs = 0;
    let mut digest = 0_u64;
    let mut after_first = (Instant::now(), grains.statistics());

    for number in 1..=arguments.steps {
        let step = grains.pairs_touching()?;
        for pair in step.pairs() {
            let [a, b] = pair.map(|index| step.ids()[index as usize]);
            pairs += 1;
            digest = digest.wrapping_add(hash([number, a.min(b), a.max(b)]));
        }
        find_forces(&step, metric, &mut forces);
        advance(&mut grains, &forces);

        if number == 1 {
            after_first = (Instant::now(), grains.statistics());
        }
        if number % arguments.steps.div_ceil(REPORTS) == 0 || number == arguments.steps {
            let state = describe(world, &grains, arguments.particles);
            if is_root {
                println!("step {number} {state}");
            }
        }
    }

    if arguments.steps > 1 {
        let (start, statistics) = after_first;
        let millis = 1e3 * start.elapsed().as_secs_f64() / (arguments.steps - 1) as f64;
        let traffic = describe_traffic(world, &grains, statistics, arguments.steps);
        if is_root {
            println!("{} ranks, {millis:.2} ms a step\n{traffic}", world.size());
        }
    }
    let [pairs, digest] = [pairs, digest].map(|value| sum_over_ranks(world, value));
    if is_root {
        println!("pairs {pairs} digest {digest:016x}");
    }
    Ok(())
}

fn main() -> ExitCode {
    // The searches may use threads, but only this one calls MPI.
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).expect("it is called once");
    let world = universe.world();
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(usage) => {
            if world.rank() == 0 {
                usage.print().expect("the output is open");
            }
            return ExitCode::from(usage.exit_code() as u8);
        }
    };
    let Err(error) = simulate(&world, &arguments) else {
        return ExitCode::SUCCESS;
    };
    // Every rank has the same error.
    if world.rank() == 0 {
        eprintln!("error: {error}");
    }
    ExitCode::FAILURE
}
