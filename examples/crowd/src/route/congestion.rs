//! Where people have been held up lately.

use jostle::{Aabb2, UVec2, Vec2};

/// Where a metre takes less than this many times as long, nobody would turn away.
const LEAST_JAM: f32 = 2.0;
/// So many more people a square metre are taken to walk freely everywhere, so that one slow person is no jam.
const FREE_WALKERS: f32 = 0.1;

#[derive(Clone)]
pub(super) struct Congestion {
    /// The middle of the first cell.
    first: Vec2,
    cell_size: f32,
    size: UVec2,
    /// Two sums over the people noted in each cell: the share of their free speed that they lost, and the
    /// share that they made.
    cells: Vec<Vec2>,
    /// How often everyone was noted. It fades as the sums do.
    looks: f32,
}

impl Congestion {
    pub(super) fn bytes_for(bounds: Aabb2, spacing: f32) -> usize {
        let (_, size) = Self::layout(bounds, spacing);
        size.element_product() as usize * size_of::<Vec2>()
    }

    /// The size of a cell over nodes of this `spacing`, and how many there are on each axis.
    fn layout(bounds: Aabb2, spacing: f32) -> (f32, UVec2) {
        let cell_size = (2.0 * spacing).max(1.0);
        (cell_size, (bounds.size() / cell_size).ceil().as_uvec2() + 2)
    }

    pub(super) fn over(bounds: Aabb2, spacing: f32) -> Self {
        let (cell_size, size) = Self::layout(bounds, spacing);
        Self {
            // Centred, so that a symmetric floor has symmetric cells.
            first: bounds.center() - (size - 1).as_vec2() * cell_size / 2.0,
            cell_size,
            size,
            cells: vec![Vec2::ZERO; size.element_product() as usize],
            looks: 0.0,
        }
    }

    /// Takes the position of everyone who wants to walk, and the share of their free speed that they make.
    pub(super) fn note(&mut self, walkers: impl Iterator<Item = (Vec2, f32)>) {
        self.looks += 1.0;
        for (position, made) in walkers {
            for (cell, weight) in self.cells_around(position) {
                self.cells[cell] += Vec2::new(1.0 - made, made) * weight;
            }
        }
    }

    /// Keeps only a share of what was noted.
    pub(super) fn fade(&mut self, kept: f32) {
        self.looks *= kept;
        for sums in &mut self.cells {
            // Sums that only faded would end as subnormal numbers, which are slow.
            *sums *= if sums.element_sum() > 1e-3 { kept } else { 0.0 };
        }
    }

    pub(super) fn has_jam(&self) -> bool {
        self.cells
            .iter()
            .any(|&sums| 1.0 + self.delay(sums) > LEAST_JAM)
    }

    /// The seconds lost at `point` for each second of free walking.
    #[inline]
    pub(super) fn delay_at(&self, point: Vec2) -> f32 {
        // Blending sums, not delays, keeps the empty cells within a wall from thinning the jam beside it.
        let parts = self.cells_around(point).into_iter();
        self.delay(parts.map(|(cell, weight)| self.cells[cell] * weight).sum())
    }

    fn delay(&self, sums: Vec2) -> f32 {
        let [lost, made] = sums.max(Vec2::ZERO).to_array();
        lost / (made + FREE_WALKERS * self.cell_size * self.cell_size * self.looks)
    }

    /// The four cells around `point`, each with a weight for how near it is.
    #[inline]
    fn cells_around(&self, point: Vec2) -> [(usize, f32); 4] {
        let scaled = (point - self.first) / self.cell_size;
        let least = scaled.as_uvec2().min(self.size - 2);
        let share = scaled - least.as_vec2();
        let rest = 1.0 - share;
        let low = (least.y * self.size.x + least.x) as usize;
        let high = low + self.size.x as usize;
        [
            (low, rest.x * rest.y),
            (low + 1, share.x * rest.y),
            (high, rest.x * share.y),
            (high + 1, share.x * share.y),
        ]
    }
}
