//! How crowded it was, place by place.

use jostle::{Aabb2, UVec2, Vec2};
use rayon::prelude::*;

use crate::simulation::Simulation;

/// A person's density is taken within this distance.
const RANGE: f32 = 1.0;
/// It counts for the cells whose middles are this near, unless a wall may be nearer, and for their own.
const FOOTPRINT: f32 = 0.4;
const SMALLEST_CELL: f32 = 0.2;
const MOST_CELLS_A_SIDE: f32 = 400.0;

pub struct DensityMap {
    corner: Vec2,
    cell_size: f32,
    pub size: UVec2,
    /// For each cell, the sum of the densities that people met there, and how many those are.
    sums: Vec<(f64, u32)>,
    /// By id, the density that each person met last.
    latest: Vec<f32>,
    pub peak: Peak,
}

#[derive(Clone, Copy, Default)]
pub struct Peak {
    pub density: f32,
    pub position: Vec2,
    pub time: f64,
}

impl DensityMap {
    pub(super) fn over(bounds: Aabb2) -> Self {
        let cell_size = (bounds.size().max_element() / MOST_CELLS_A_SIDE).max(SMALLEST_CELL);
        let size = (bounds.size() / cell_size)
            .ceil()
            .as_uvec2()
            .max(UVec2::ONE);
        Self {
            corner: bounds.min(),
            cell_size,
            size,
            sums: vec![(0.0, 0); size.element_product() as usize],
            latest: Vec::new(),
            peak: Peak::default(),
        }
    }

    pub(super) fn observe(&mut self, simulation: &Simulation<'_>) {
        let people = simulation.people();
        let places = (0..people.len()).into_par_iter().with_min_len(64);
        let densities: Vec<f32> = places
            .map(|place| simulation.density_around(place, RANGE))
            .collect();
        self.latest.resize(simulation.journeys().len(), 0.0);
        for (person, density) in people.iter().zip(densities) {
            let position = person.path[0];
            self.latest[person.id] = density;
            self.add(
                position,
                simulation.routes.lattice.clearance_at(position),
                density,
            );
            if density > self.peak.density {
                self.peak = Peak {
                    density,
                    position,
                    time: simulation.time(),
                };
            }
        }
    }

    fn add(&mut self, position: Vec2, clearance: f32, density: f32) {
        let reach = clearance.clamp(0.0, FOOTPRINT);
        let cell_of = |point: Vec2| {
            ((point - self.corner) / self.cell_size)
                .as_uvec2()
                .min(self.size - 1)
        };
        let [low, own, high] = [position - reach, position, position + reach].map(cell_of);
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y))) {
            let middle = self.corner + (cell.as_vec2() + 0.5) * self.cell_size;
            if cell == own || middle.distance_squared(position) <= reach * reach {
                let (sum, count) = &mut self.sums[(cell.y * self.size.x + cell.x) as usize];
                *sum += f64::from(density);
                *count += 1;
            }
        }
    }

    pub fn region(&self) -> Aabb2 {
        Aabb2::from_corner(self.corner, self.size.as_vec2() * self.cell_size)
    }

    /// The mean density that people met in a cell, if any were there.
    pub fn mean(&self, x: u32, y: u32) -> Option<f32> {
        let (sum, count) = self.sums[(y * self.size.x + x) as usize];
        (count > 0).then(|| (sum / f64::from(count)) as f32)
    }

    /// Zero for someone who has only just come.
    pub fn latest(&self, id: usize) -> f32 {
        self.latest.get(id).copied().unwrap_or(0.0)
    }
}
