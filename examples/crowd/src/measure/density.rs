//! How crowded it was, place by place.

use std::f32::consts::TAU;

use jostle::glam::Vec4;
use jostle::{Aabb2, UVec2, Vec2};
use rayon::prelude::*;

use crate::route::Lattice;
use crate::simulation::{Crowd, Simulation};

/// A person's density is taken within this distance, or their sight if that is less.
const RANGE: f32 = 1.4;
/// It counts for their own cell, and for those whose middles are this near and not behind a wall.
const FOOTPRINT: f32 = 0.5;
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

    pub(super) fn observe(&mut self, simulation: &Simulation<'_>, sight: f32) {
        let people = simulation.crowd.people();
        let places = (0..people.len()).into_par_iter().with_min_len(64);
        let densities: Vec<f32> = places
            .map(|place| density_around(&simulation.crowd, place, RANGE.min(sight)))
            .collect();
        self.latest.resize(simulation.journeys.len(), 0.0);
        let everyone = people.iter().zip(densities);
        for (person, density) in everyone.filter(|(person, _)| !person.has_left) {
            let position = person.path[0];
            self.latest[person.id] = density;
            self.add(&simulation.routes.lattice, position, density);
            if density > self.peak.density {
                self.peak = Peak {
                    density,
                    position,
                    time: simulation.time(),
                };
            }
        }
    }

    fn add(&mut self, lattice: &Lattice, position: Vec2, density: f32) {
        let clearance = lattice.clearance_at(position);
        // No wall is between two points whose free discs meet.
        let is_covered = |point: Vec2| {
            let distance = position.distance(point);
            distance <= FOOTPRINT && distance < clearance + lattice.clearance_at(point)
        };
        let cell_of = |point: Vec2| {
            ((point - self.corner) / self.cell_size)
                .as_uvec2()
                .min(self.size - 1)
        };
        let [low, own, high] = [position - FOOTPRINT, position, position + FOOTPRINT].map(cell_of);
        for cell in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| UVec2::new(x, y))) {
            if cell == own || is_covered(self.middle(cell)) {
                let (sum, count) = &mut self.sums[(cell.y * self.size.x + cell.x) as usize];
                *sum += f64::from(density);
                *count += 1;
            }
        }
    }

    pub fn region(&self) -> Aabb2 {
        Aabb2::from_corner(self.corner, self.size.as_vec2() * self.cell_size)
    }

    pub fn middle(&self, cell: UVec2) -> Vec2 {
        self.corner + (cell.as_vec2() + 0.5) * self.cell_size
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

/// The people in sight of the one at `place`, they too, over the floor in sight. Both count by 1 − (d/`range`)²
/// at the distance d, since with a sharp edge the count would jump with the spacing of a queue.
fn density_around(crowd: &Crowd, place: usize, range: f32) -> f32 {
    let weight = |distance: Vec4| (1.0 - distance * distance / (range * range)).max(Vec4::ZERO);
    let others: Vec4 = crowd.distances_from(place).map(weight).sum();
    // The weight's integral over a disc.
    let area_within =
        |reach: f32| TAU * (reach * reach / 2.0) * (1.0 - (reach / range).powi(2) / 2.0);
    let area = crowd
        .reaches_from(place, range)
        .map_or(area_within(range), |reaches| {
            let reaches = reaches.as_ref();
            reaches.iter().copied().map(area_within).sum::<f32>() / reaches.len() as f32
        });
    (1.0 + others.element_sum()) / area
}
