//! Plain `Particles`, one rank and two ranks take turns at the same steps of a million particles.
//!
//! `cargo bench -p jostle-mpi` starts it under `mpiexec`, with one thread a rank. Words after `--` pick
//! the rows whose names have them.

use std::hint::black_box;
use std::process::{Command, ExitCode};
use std::time::{Duration, Instant};
use std::{array, env, thread};

use jostle::{Metric, Particles};
use jostle_mpi::mpi::topology::SimpleCommunicator;
use jostle_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use jostle_mpi::{Domain, mpi};
use jostle_scenes::{ParticleScene, Random};

const IS_RANK: &str = "JOSTLE_BENCH_IS_RANK";
const COUNT: usize = 1_000_000;
/// Turns are short, so that a busy spell of the machine hits all alike.
const STEPS_A_TURN: usize = 6;
const TURNS: usize = 48;
/// The particles drift out for so many turns, and then back for as many.
const TURNS_A_WAY: usize = 4;
const MOST_STEP: f32 = 0.004;
const SKIN: f32 = 0.15;

struct Case<const D: usize> {
    /// In spatial order, as the guide advises for `Particles`.
    positions: Vec<[f32; D]>,
    radii: Vec<f32>,
    velocities: Vec<[f32; D]>,
    period: [Option<f32>; D],
    /// None for balls that touch.
    distance: Option<f32>,
    skin: f32,
}

impl<const D: usize> Case<D> {
    fn new(scene: &ParticleScene<D>, distance: Option<f32>, skin: f32) -> Self {
        let mut particles = Particles::new();
        let order = particles.spatial_order(&scene.positions).unwrap();
        let mut random = Random::new(1);
        let velocity = |_| array::from_fn(|_| random.between(-MOST_STEP, MOST_STEP));
        Self {
            positions: order
                .iter()
                .map(|&old| scene.positions[old as usize])
                .collect(),
            radii: order.iter().map(|&old| scene.radii[old as usize]).collect(),
            velocities: (0..COUNT).map(velocity).collect(),
            period: [Some(scene.side); D],
            distance,
            skin,
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    searches: Duration,
    steps: Duration,
    /// Each pair counts for both of its particles.
    neighbors: u64,
}

trait Contestant {
    /// Finds the pairs, sums a spring's force over them, and drifts forward or back.
    fn step(&mut self, direction: f32, tally: &mut Tally);

    fn take_turn(&mut self, turn: usize, tally: &mut Tally) {
        let direction = if (turn / TURNS_A_WAY).is_multiple_of(2) {
            1.0
        } else {
            -1.0
        };
        let start = Instant::now();
        for _ in 0..STEPS_A_TURN {
            self.step(direction, tally);
        }
        tally.steps += start.elapsed();
    }
}

/// Gives the number of neighbours.
fn sum_over_pairs<const D: usize>(
    pairs: impl Iterator<Item = [u32; 2]>,
    positions: &[[f32; D]],
    metric: Metric<f32, D>,
    forces: &mut Vec<[f32; D]>,
) -> u64 {
    forces.clear();
    forces.resize(positions.len(), [0.0; D]);
    let mut neighbors = 0;
    for pair in pairs {
        let [a, b] = pair.map(|index| index as usize);
        let apart = metric.displacement(positions[a], positions[b]);
        add(&mut forces[a], apart.map(|x| -x));
        add(&mut forces[b], apart);
        neighbors += 2;
    }
    neighbors
}

fn add<const D: usize>(sum: &mut [f32; D], part: [f32; D]) {
    *sum = array::from_fn(|axis| sum[axis] + part[axis]);
}

struct Plain<'a, const D: usize> {
    case: &'a Case<D>,
    particles: Particles<f32, D>,
    positions: Vec<[f32; D]>,
    forces: Vec<[f32; D]>,
}

impl<'a, const D: usize> Plain<'a, D> {
    fn new(case: &'a Case<D>) -> Self {
        let mut particles = Particles::new();
        particles.set_period(case.period).unwrap();
        particles.set_skin(case.skin).unwrap();
        Self {
            case,
            particles,
            positions: case.positions.clone(),
            forces: Vec::new(),
        }
    }
}

impl<const D: usize> Contestant for Plain<'_, D> {
    fn step(&mut self, direction: f32, tally: &mut Tally) {
        let metric = self.particles.metric();
        let start = Instant::now();
        let pairs = match self.case.distance {
            Some(distance) => self.particles.pairs_within(&self.positions, distance),
            None => self
                .particles
                .pairs_touching(&self.positions, &self.case.radii),
        };
        tally.searches += start.elapsed();
        let pairs = pairs.unwrap().iter().copied();
        tally.neighbors += sum_over_pairs(pairs, &self.positions, metric, &mut self.forces);
        black_box(&self.forces);
        for (position, velocity) in self.positions.iter_mut().zip(&self.case.velocities) {
            add(position, velocity.map(|x| direction * x));
        }
    }
}

struct Ranks<const D: usize> {
    domain: Domain<f32, D, [f32; D]>,
    distance: Option<f32>,
    /// Whether it reads ordered lists, and not pairs.
    is_ordered: bool,
    forces: Vec<[f32; D]>,
}

impl<const D: usize> Ranks<D> {
    fn new(communicator: &SimpleCommunicator, case: &Case<D>, is_ordered: bool) -> Self {
        let mut domain = Domain::new(communicator).unwrap();
        domain.set_period(case.period).unwrap();
        domain.set_skin(case.skin).unwrap();
        // Ids say nothing of places, and each rank starts with particles from everywhere.
        let mut ids: Vec<u64> = (0..COUNT as u64).collect();
        Random::new(2).shuffle(&mut ids);
        for at in (communicator.rank() as usize..COUNT).step_by(communicator.size() as usize) {
            domain.insert(
                ids[at],
                case.positions[at],
                case.radii[at],
                case.velocities[at],
            );
        }
        Self {
            domain,
            distance: case.distance,
            is_ordered,
            forces: Vec::new(),
        }
    }
}

impl<const D: usize> Contestant for Ranks<D> {
    fn step(&mut self, direction: f32, tally: &mut Tally) {
        let metric = self.domain.metric();
        let start = Instant::now();
        let step = match self.distance {
            Some(distance) => self.domain.pairs_within(distance),
            None => self.domain.pairs_touching(),
        };
        let mut step = step.unwrap();
        let lists = self.is_ordered.then(|| step.neighbors());
        tally.searches += start.elapsed();

        let positions = step.positions();
        if let Some(lists) = lists {
            self.forces.clear();
            for (list, &position) in lists.iter().zip(positions) {
                let mut force = [0.0; D];
                for &other in list {
                    add(
                        &mut force,
                        metric.displacement(positions[other as usize], position),
                    );
                }
                self.forces.push(force);
                tally.neighbors += list.len() as u64;
            }
        } else {
            tally.neighbors += sum_over_pairs(step.pairs(), positions, metric, &mut self.forces);
            step.send_to_owners(&mut self.forces, add).unwrap();
        }
        black_box(&self.forces);
        for particle in self.domain.iter_mut() {
            add(particle.position, particle.payload.map(|x| direction * x));
        }
    }
}

/// A barrier that leaves the core idle, so that a rank that waits does not disturb one that is timed.
fn meet(world: &SimpleCommunicator) {
    let mut barrier = world.immediate_barrier();
    while let Err(pending) = barrier.test() {
        barrier = pending;
        thread::sleep(Duration::from_millis(2));
    }
    world.barrier();
}

#[derive(Clone, Copy, PartialEq)]
enum Runs {
    /// On one core while the other rests. The cores take turns at that, since they may differ in speed.
    Alone,
    OnBoth,
}

fn race<const D: usize>(world: &SimpleCommunicator, name: &str, case: &Case<D>) {
    let alone = SimpleCommunicator::self_comm();
    let mut two = Ranks::new(world, case, false);
    let mut contestants: [(&mut dyn Contestant, Runs); _] = [
        (&mut Plain::new(case), Runs::Alone),
        (&mut Plain::new(case), Runs::OnBoth),
        (&mut Ranks::new(&alone, case, false), Runs::Alone),
        (&mut two, Runs::OnBoth),
        (&mut Ranks::new(&alone, case, true), Runs::Alone),
        (&mut Ranks::new(world, case, true), Runs::OnBoth),
    ];
    for (contestant, _) in &mut contestants {
        contestant.step(0.0, &mut Tally::default());
    }
    let gather = |value: u64| {
        let mut values = [0; 2];
        world.all_gather_into(&value, &mut values[..]);
        values
    };
    let slower = |time: Duration| gather(time.as_nanos() as u64).into_iter().max().unwrap();

    let mut searches = [0; 6];
    let mut steps = [0; 6];
    for turn in 0..TURNS {
        let soloist = turn / (2 * TURNS_A_WAY) % 2;
        let mut counts = Vec::new();
        for (at, (contestant, runs)) in contestants.iter_mut().enumerate() {
            let mut tally = Tally::default();
            if *runs == Runs::OnBoth || world.rank() as usize == soloist {
                contestant.take_turn(turn, &mut tally);
            }
            meet(world);
            searches[at] += slower(tally.searches);
            steps[at] += slower(tally.steps);
            counts.push(gather(tally.neighbors).iter().sum::<u64>());
        }
        // Drifting out and back rounds, and those that run alone have done less of it.
        if turn < 2 * TURNS_A_WAY {
            assert_eq!(counts, [1, 2, 1, 1, 1, 1].map(|times| times * counts[0]));
        }
    }

    let most_held = gather(two.domain.statistics().most_held() as u64);
    if world.rank() == 0 {
        let held = 100.0 * most_held[0].max(most_held[1]) as f64 / COUNT as f64;
        println!("{name}: a rank of two holds at most {held:.0}%");
        report("search", searches);
        report("whole step", steps);
    }
}

fn report(part: &str, nanos: [u64; 6]) {
    let each = nanos.map(|nanos| nanos as f64 / (COUNT * STEPS_A_TURN * TURNS) as f64);
    let [plain, twins, one, two, one_ordered, two_ordered] = each;
    println!(
        "  {part:10}  plain {plain:5.1} ns a particle, two unconnected gain {:.2} \
         | pairs: one rank costs {:.2}, two gain {:.2} \
         | ordered lists: one rank costs {:.2}, two gain {:.2}",
        2.0 * plain / twins,
        one / plain,
        one / two,
        one_ordered / plain,
        one_ordered / two_ordered,
    );
}

fn race_all<const D: usize>(world: &SimpleCommunicator) {
    let words: Vec<String> = env::args()
        .skip(1)
        .filter(|word| !word.starts_with('-'))
        .collect();
    let mut particles = Particles::new();
    let mut jam = || {
        ParticleScene::<D>::grains(COUNT, |positions, radii| {
            particles.pairs_touching(positions, radii).unwrap().to_vec()
        })
    };
    let mut grains = None;
    for is_gas in [false, true] {
        for skin in [0.0, SKIN] {
            let name = format!(
                "{} {D}D, skin {skin}",
                if is_gas { "gas" } else { "grains" }
            );
            if !words.iter().all(|word| name.contains(word)) {
                continue;
            }
            let case = if is_gas {
                let distance = ParticleScene::<D>::radius_holding(15.0);
                Case::new(&ParticleScene::gas(COUNT), Some(distance), skin)
            } else {
                Case::new(grains.get_or_insert_with(&mut jam), None, skin)
            };
            race(world, &name, &case);
        }
    }
}

fn main() -> ExitCode {
    if env::var_os(IS_RANK).is_some() {
        let universe = mpi::initialize().expect("it is called once");
        race_all::<2>(&universe.world());
        race_all::<3>(&universe.world());
        return ExitCode::SUCCESS;
    }
    let mut mpiexec = Command::new("mpiexec");
    mpiexec
        .args(["-n", "2", "--bind-to", "core"])
        .args(env::args());
    mpiexec.env(IS_RANK, "1").env("RAYON_NUM_THREADS", "1");
    let status = mpiexec.status().expect("mpiexec is installed");
    ExitCode::from(u8::from(!status.success()))
}
