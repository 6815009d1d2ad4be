//! How crowded it was, place by place.

use jostle::{Aabb2, UVec2, Vec2};
use jostle_draw::{HeatMap, Picture};

use crate::place::Place;
use crate::simulation::Simulation;

const SECONDS_A_LOOK: f64 = 0.5;
const SMALLEST_CELL: f32 = 0.25;
const MOST_CELLS_A_SIDE: f32 = 400.0;
/// In people a square metre: where the colours end, here and in the replay.
pub(super) const TOP_OF_SCALE: f32 = 5.0;

pub(super) struct DensityMap {
    corner: Vec2,
    cell_size: f32,
    size: UVec2,
    /// For each cell, the sum of the densities that people met there, and how many those are.
    sums: Vec<(f32, u32)>,
    pub peak: Peak,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Peak {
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
        let sums = vec![(0.0, 0); size.element_product() as usize];
        Self {
            corner: bounds.min(),
            cell_size,
            size,
            sums,
            peak: Peak::default(),
        }
    }

    pub(super) fn observe(&mut self, simulation: &Simulation) {
        let time = simulation.time();
        if time == 0.0 || !simulation.is_at_multiple_of(SECONDS_A_LOOK) {
            return;
        }
        for (_, person) in simulation.inside() {
            let density = person.stride.density;
            let position = person.path[0];
            let cell = ((position - self.corner) / self.cell_size)
                .as_uvec2()
                .min(self.size - 1);
            let (sum, count) = &mut self.sums[(cell.y * self.size.x + cell.x) as usize];
            *sum += density;
            *count += 1;
            if density > self.peak.density {
                self.peak = Peak {
                    density,
                    position,
                    time,
                };
            }
        }
    }

    pub(super) fn picture(&self, place: &Place) -> Picture {
        let region = Aabb2::from_corner(self.corner, self.size.as_vec2() * self.cell_size);
        let mean = |x: u32, y: u32| {
            let (sum, count) = self.sums[(y * self.size.x + x) as usize];
            (count > 0).then(|| sum / count as f32)
        };
        HeatMap::from_fn(region, self.size.x, self.size.y, mean)
            .with_title(format!("{}: the mean density that people met", place.name))
            .with_scale(TOP_OF_SCALE, "people/m²")
            .with_floor(place.floor.shape.clone())
            .with_y_down(place.y_points_down)
            .picture()
    }
}
