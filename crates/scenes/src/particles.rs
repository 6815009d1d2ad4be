//! Round particles in a square or cubic box, on plain arrays.

use std::array;
use std::f32::consts::PI;

use crate::Random;

/// The most that a particle moves in a step, on each axis.
const MOST_STEP: f32 = 0.004;
const PUSHES_TO_JAM: usize = 80;

/// Particles that each drift at a steady speed.
#[derive(Clone, Debug)]
pub struct ParticleScene<const D: usize> {
    /// Where they start, from zero to `side` on each axis.
    pub positions: Vec<[f32; D]>,
    /// Zero in a gas.
    pub radii: Vec<f32>,
    /// The side of the box.
    pub side: f32,
    steps: Vec<[f32; D]>,
}

impl<const D: usize> ParticleScene<D> {
    /// Uniform points in no order, one to each unit of area or volume.
    pub fn gas(count: usize) -> Self {
        Self::uniform(vec![0.0; count], count as f32)
    }

    /// Balls with radii of 0.35 to 0.65 in no order, pushed apart to a jam at 90% of the area or 65%
    /// of the volume. `touching` gives the pairs that overlap.
    pub fn grains(
        count: usize,
        mut touching: impl FnMut(&[[f32; D]], &[f32]) -> Vec<[u32; 2]>,
    ) -> Self {
        let mut random = Random::new(1);
        let radii: Vec<f32> = (0..count).map(|_| random.between(0.35, 0.65)).collect();
        let filled: f64 = radii
            .iter()
            .map(|&radius| f64::from(volume::<D>(radius)))
            .sum();
        let share = if D == 2 { 0.9 } else { 0.65 };
        let mut scene = Self::uniform(radii, (filled / share) as f32);
        for _ in 0..PUSHES_TO_JAM {
            for pair in touching(&scene.positions, &scene.radii) {
                scene.push_apart(pair.map(|index| index as usize));
            }
        }
        scene
    }

    /// The radius that holds so many neighbours in a gas.
    pub fn radius_holding(neighbors: f32) -> f32 {
        libm::powf(neighbors / volume::<D>(1.0), 1.0 / D as f32)
    }

    /// The same particles, numbered by place with x fastest.
    #[must_use]
    pub fn sorted(&self) -> Self {
        let mut order: Vec<usize> = (0..self.positions.len()).collect();
        let cell = |position: [f32; D]| -> [u32; D] {
            array::from_fn(|axis| position[D - 1 - axis] as u32)
        };
        order.sort_by_key(|&index| cell(self.positions[index]));
        Self {
            positions: order.iter().map(|&index| self.positions[index]).collect(),
            radii: order.iter().map(|&index| self.radii[index]).collect(),
            side: self.side,
            steps: order.iter().map(|&index| self.steps[index]).collect(),
        }
    }

    /// The positions in `count` frames. They drift out for half of them and then back, so that the
    /// last leads to the first. Those at a wall stay inside.
    pub fn frames(&self, count: usize) -> Vec<Vec<[f32; D]>> {
        let frame = |number: usize| {
            let time = number.min(count - number) as f32;
            let moved = |(start, step): (&[f32; D], &[f32; D])| {
                array::from_fn(|axis| self.inside(start[axis] + time * step[axis]))
            };
            self.positions.iter().zip(&self.steps).map(moved).collect()
        };
        (0..count).map(frame).collect()
    }

    fn uniform(radii: Vec<f32>, volume: f32) -> Self {
        let mut random = Random::new(2);
        let side = libm::powf(volume, 1.0 / D as f32);
        let mut points = |low: f32, high: f32| -> Vec<[f32; D]> {
            let point = |_| array::from_fn(|_| random.between(low, high));
            (0..radii.len()).map(point).collect()
        };
        Self {
            positions: points(0.0, side),
            steps: points(-MOST_STEP, MOST_STEP),
            radii,
            side,
        }
    }

    fn push_apart(&mut self, [a, b]: [usize; 2]) {
        let apart: [f32; D] =
            array::from_fn(|axis| self.positions[b][axis] - self.positions[a][axis]);
        let distance = apart.iter().map(|x| x * x).sum::<f32>().sqrt();
        let overlap = (self.radii[a] + self.radii[b] - distance).max(0.0);
        for (axis, length) in apart.into_iter().enumerate() {
            let push = 0.5 * overlap * length / distance.max(1e-6);
            self.positions[a][axis] = self.inside(self.positions[a][axis] - push);
            self.positions[b][axis] = self.inside(self.positions[b][axis] + push);
        }
    }

    fn inside(&self, x: f32) -> f32 {
        x.clamp(0.0, self.side.next_down())
    }
}

fn volume<const D: usize>(radius: f32) -> f32 {
    if D == 2 {
        PI * radius * radius
    } else {
        4.0 / 3.0 * PI * radius * radius * radius
    }
}
