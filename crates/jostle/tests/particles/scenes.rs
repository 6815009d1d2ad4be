//! Seeded scenes that are hard on a search.

use std::array;

use jostle::Particles;
use jostle_scenes::Random;

use crate::Number;

#[derive(Clone, Debug)]
pub struct Scene<T, const D: usize> {
    pub positions: Vec<[T; D]>,
    pub radii: Vec<T>,
    pub distance: T,
    pub period: [Option<T>; D],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Gas,
    /// Neighbours are exactly one apart, and those at the ends lie on the faces of the box.
    Lattice,
    /// A lattice, with each number off by a few of its last bits.
    ShakenLattice,
    /// Twos that are one apart in any direction, as nearly as the numbers allow.
    Dimers,
    /// Groups of many sizes, very far apart.
    Clusters,
    /// A gas, and a tenth of the particles up to a billion times as far out.
    Stragglers,
    /// Many at each of a few places.
    Piles,
    Line,
    Diagonal,
    Sheet,
}

pub const LAYOUTS: [Layout; 10] = [
    Layout::Gas,
    Layout::Lattice,
    Layout::ShakenLattice,
    Layout::Dimers,
    Layout::Clusters,
    Layout::Stragglers,
    Layout::Piles,
    Layout::Line,
    Layout::Diagonal,
    Layout::Sheet,
];

pub fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len())]
}

/// From `low` to `high`, with all the bits of an `f64`.
pub fn between(random: &mut Random, low: f64, high: f64) -> f64 {
    let mut bits = || random.below(1 << 26) as f64 / f64::from(1 << 26);
    low + (high - low) * (bits() + bits() / f64::from(1 << 26))
}

/// About one apart, in a box of the side that is returned.
pub fn positions<const D: usize>(
    layout: Layout,
    count: usize,
    random: &mut Random,
) -> (Vec<[f64; D]>, f64) {
    let cells = (1..)
        .find(|cells: &usize| cells.pow(D as u32) >= count)
        .unwrap()
        .max(3);
    let side = cells as f64;
    let mut centres: Vec<([f64; D], f64)> = Vec::new();
    for _ in 0..5 {
        let spread = pick(random, &[3.0, 1e3, 2e9]) * side;
        let centre = array::from_fn(|_| between(random, -spread, spread).round());
        centres.push((centre, pick(random, &[0.4, 0.7, 2.0]) * side));
    }
    let mut all: Vec<[f64; D]> = Vec::new();
    for index in 0..count {
        let gas: [f64; D] = array::from_fn(|_| between(random, 0.0, side));
        let site: [f64; D] = array::from_fn(|axis| (index / cells.pow(axis as u32) % cells) as f64);
        let (centre, size) = pick(random, &centres);
        all.push(match layout {
            Layout::Lattice => site.map(|x| if x == 0.0 && index % 3 == 0 { side } else { x }),
            Layout::ShakenLattice => {
                site.map(|x| x * (1.0 + pick(random, &[0.0, 3e-16, -3e-16, 1e-7, -1e-7])))
            }
            Layout::Dimers if index % 2 == 1 => {
                let length = gas
                    .iter()
                    .map(|x| (x - 0.5 * side).powi(2))
                    .sum::<f64>()
                    .sqrt();
                array::from_fn(|axis| all[index - 1][axis] + (gas[axis] - 0.5 * side) / length)
            }
            Layout::Clusters => array::from_fn(|axis| centre[axis] + gas[axis] * size / side),
            Layout::Stragglers if index % 10 == 0 => {
                let stretch = f64::from(1 << random.below(30));
                gas.map(|x| (x - 0.5 * side) * stretch)
            }
            Layout::Piles => gas.map(|x| (3.0 * x / side).floor()),
            Layout::Line => array::from_fn(|axis| {
                if axis == D - 1 {
                    0.5 * index as f64
                } else {
                    2.0
                }
            }),
            Layout::Diagonal => [between(random, 0.0, count as f64); D],
            Layout::Sheet => array::from_fn(|axis| if axis == 0 { 1.0 } else { 2.0 * gas[axis] }),
            Layout::Gas | Layout::Dimers | Layout::Stragglers => gas,
        });
    }
    (all, side)
}

fn radius(kind: usize, random: &mut Random) -> f64 {
    match kind {
        0 | 1 => 0.5,
        2 => between(random, 0.35, 0.65),
        3 => 0.02 * pick(random, &[1.0, 2.0, 4.0, 10.0, 25.0, 50.0, 100.0]),
        4 if random.below(40) == 0 => pick(random, &[2.5, 30.0, 1e6]),
        4 => 0.5,
        _ => pick(random, &[0.0, 0.0, 1.0]),
    }
}

impl<T: Number, const D: usize> Scene<T, D> {
    /// Any mix of sizes, periods and offsets, with all numbers times `scale`.
    pub fn new(layout: Layout, count: usize, scale: f64, random: &mut Random) -> Self {
        let (mut positions, side) = positions::<D>(layout, count, random);
        if random.below(2) == 0 {
            random.shuffle(&mut positions);
        }
        let periods = [
            None,
            Some(side),
            Some(side),
            Some(3.0),
            Some(2.000_001),
            Some(1e7 * side),
        ];
        let wraps = random.below(3) > 0;
        let period: [Option<f64>; D] = array::from_fn(|_| pick(random, &periods).filter(|_| wraps));
        let offset = pick(random, &[0.0, 0.0, -0.5 * side, -4096.0, 2e6]);
        let turns = pick(random, &[0.0, 0.0, 1.0, 7.0, 1e6]);
        let mut place = |position: [f64; D]| -> [T; D] {
            array::from_fn(|axis| {
                let shift =
                    period[axis].unwrap_or(0.0) * turns * pick(random, &[0.0, 0.0, 1.0, -1.0]);
                T::of((position[axis] + offset + shift) * scale)
            })
        };
        let positions = positions.into_iter().map(&mut place).collect();
        let period = period.map(|period| period.map(|period| T::of(period * scale)));

        // Reaches stay under half a period, by a hair where that is short.
        let shortest = period
            .iter()
            .flatten()
            .fold(f64::INFINITY, |least, &period| least.min(period.into()));
        let under = |length: f64, share: f64| {
            let choices = [length * scale, 0.9999 * share * shortest, 0.0].map(T::of);
            choices
                .into_iter()
                .find(|&length| length.into() / share < shortest)
                .unwrap()
        };
        let kind = random.below(6);
        Self {
            positions,
            radii: (0..count)
                .map(|_| under(radius(kind, random), 0.25))
                .collect(),
            distance: under(
                pick(random, &[1.0, 1.0, 1.0, 2.0_f64.sqrt(), 2.0, 0.05, 0.0]),
                0.5,
            ),
            period,
        }
    }

    pub fn particles(&self) -> Particles<T, D> {
        let mut particles = Particles::new();
        particles.set_period(self.period).unwrap();
        particles
    }
}
