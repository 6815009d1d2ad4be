//! Particles that suit no grid, against a gas of as many. It has no target.

use std::array;

use jostle::Particles;
use jostle_scenes::{ParticleScene, Random};

use crate::race::{Tally, race_parts, timed};
use crate::settings::Settings;
use crate::worlds::VALID;

const COUNT: usize = 100_000;
const CLUSTERS: usize = 20;
const NEAREST: usize = 7;

/// Balls with a radius of a half, one to each unit of area or volume, unless a scene says otherwise.
struct Balls<const D: usize> {
    positions: Vec<[f64; D]>,
    radii: Vec<f64>,
}

pub fn against_a_gas(settings: &Settings) -> Vec<Tally> {
    println!(
        "{:<16} {:>9} {:>9} {:>9}   (times as long as in a gas)",
        "scene", "touching", "nearest", "pairs each"
    );
    race_all::<2>(settings);
    race_all::<3>(settings);
    Vec::new()
}

fn race_all<const D: usize>(settings: &Settings) {
    let gas = Balls::<D>::gas(COUNT);
    let scenes = [
        ("stragglers", Balls::<D>::stragglers()),
        ("clusters", Balls::clusters()),
        ("sizes", Balls::sizes()),
        ("lattice", Balls::lattice()),
    ];
    for (name, balls) in scenes.iter().filter(|scene| settings.includes(scene.0)) {
        let [gas_touching, gas_nearest, touching, nearest] = race_parts(
            [
                &mut gas.touching(),
                &mut gas.nearest(),
                &mut balls.touching(),
                &mut balls.nearest(),
            ],
            settings.budget(),
        );
        let mut particles = Particles::new();
        let pairs = particles.pairs_touching(&balls.positions, &balls.radii);
        println!(
            "{:<16} {:>9.2} {:>9.2} {:>9.1}",
            format!("{name} {D}D"),
            touching.median / gas_touching.median,
            nearest.median / gas_nearest.median,
            pairs.expect(VALID).len() as f64 / COUNT as f64
        );
    }
}

impl<const D: usize> Balls<D> {
    fn at(positions: Vec<[f64; D]>) -> Self {
        Self {
            radii: vec![0.5; positions.len()],
            positions,
        }
    }

    fn gas(count: usize) -> Self {
        let positions = ParticleScene::<D>::gas(count).positions;
        Self::at(positions.iter().map(|point| point.map(f64::from)).collect())
    }

    /// A tenth lie up to 10¹² times as far out.
    fn stragglers() -> Self {
        let mut random = Random::new(3);
        let mut balls = Self::gas(COUNT);
        for position in balls.positions.iter_mut().step_by(10) {
            let factor = 10_f64.powf(random.between(0.0, 12.0).into());
            *position = position.map(|x| factor * x);
        }
        balls
    }

    fn clusters() -> Self {
        let mut random = Random::new(3);
        let cluster = Self::gas(COUNT / CLUSTERS).positions;
        let mut positions = Vec::new();
        for _ in 0..CLUSTERS {
            let corner: [f64; D] = array::from_fn(|_| random.between(0.0, 1e6).into());
            let moved = |point: &[f64; D]| array::from_fn(|axis| corner[axis] + point[axis]);
            positions.extend(cluster.iter().map(moved));
        }
        random.shuffle(&mut positions);
        Self::at(positions)
    }

    /// Radii from 0.1 to 10, with about as much of the area or volume in each octave.
    fn sizes() -> Self {
        let mut balls = Self::gas(COUNT);
        for (index, radius) in balls.radii.iter_mut().enumerate() {
            let rarity = COUNT as f64 / (index + 1) as f64;
            *radius = (0.1 * rarity.powf(1.0 / D as f64)).min(10.0);
        }
        balls.radii[0] = 10.0;
        balls
    }

    /// Each ball just touches its neighbours, and all distances tie.
    fn lattice() -> Self {
        let side = (COUNT as f32).powf(1.0 / D as f32).ceil() as usize;
        let point =
            |index: usize| array::from_fn(|axis| (index / side.pow(axis as u32) % side) as f64);
        Self::at((0..COUNT).map(point).collect())
    }

    fn touching(&self) -> impl FnMut() -> f64 {
        let mut particles = Particles::new();
        move || {
            timed(|| {
                (particles
                    .pairs_touching(&self.positions, &self.radii)
                    .expect(VALID))
                .len()
            })
        }
    }

    fn nearest(&self) -> impl FnMut() -> f64 {
        let mut particles = Particles::new();
        move || {
            timed(|| {
                particles
                    .nearest(&self.positions, NEAREST)
                    .expect(VALID)
                    .len()
            })
        }
    }
}
