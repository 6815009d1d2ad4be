//! Where people have been held up lately.

use jostle::{Aabb2, UVec2, Vec2};

/// Where a metre counts as fewer than this many more, nobody would turn away.
const LEAST_JAM: f32 = 0.5;

pub(super) struct Congestion {
    /// The middle of the first cell.
    first: Vec2,
    cell_size: f32,
    size: UVec2,
    cells: Vec<Cell>,
    /// For each cell, how many metres more a metre counts.
    delays: Vec<f32>,
    /// How often everyone was noted. It fades as the cells' sums do.
    looks: f32,
}

/// Sums over those who were noted in a cell.
#[derive(Clone, Copy, Default)]
struct Cell {
    people: f32,
    /// Each one's speed along their way, as a share of their free speed.
    progress: f32,
}

impl Congestion {
    pub(super) fn bytes_for(bounds: Aabb2, spacing: f32) -> usize {
        let (_, size) = Self::layout(bounds, spacing);
        size.element_product() as usize * (size_of::<Cell>() + size_of::<f32>())
    }

    /// The size of a cell over nodes of this `spacing`, and how many there are on each axis.
    fn layout(bounds: Aabb2, spacing: f32) -> (f32, UVec2) {
        let cell_size = (2.0 * spacing).max(1.0);
        (cell_size, (bounds.size() / cell_size).ceil().as_uvec2() + 2)
    }

    pub(super) fn over(bounds: Aabb2, spacing: f32) -> Self {
        let (cell_size, size) = Self::layout(bounds, spacing);
        let count = size.element_product() as usize;
        Self {
            // Centred, so that a symmetric floor has symmetric cells.
            first: bounds.center() - (size - 1).as_vec2() * cell_size / 2.0,
            cell_size,
            size,
            cells: vec![Cell::default(); count],
            delays: vec![0.0; count],
            looks: 0.0,
        }
    }

    /// Takes the position of everyone who wants to walk, and the share of their free speed that they make.
    pub(super) fn note(&mut self, walkers: impl Iterator<Item = (Vec2, f32)>) {
        self.looks += 1.0;
        for (position, progress) in walkers {
            let cell = ((position - self.first) / self.cell_size + 0.5).as_uvec2();
            let index = self.index(cell.min(self.size - 1));
            self.cells[index].people += 1.0;
            self.cells[index].progress += progress;
        }
    }

    /// Works out the delays, at `weight` times the truth, and keeps a share of what was noted for the
    /// next time. Says whether there is a jam.
    pub(super) fn review(&mut self, weight: f32, kept: f32, prior: f32) -> bool {
        // As if a few more walked freely in each cell, so that one slow person is no jam.
        let free = prior * self.cell_size * self.cell_size * self.looks;
        let mut has_jam = false;
        for (cell, delay) in self.cells.iter_mut().zip(&mut self.delays) {
            let progress = cell.progress.clamp(0.0, cell.people);
            *delay = weight * (cell.people - progress) / (progress + free);
            has_jam |= *delay > LEAST_JAM;
            // Sums that only faded would end as subnormal numbers, which are slow.
            let kept = if cell.people > 1e-3 { kept } else { 0.0 };
            cell.people *= kept;
            cell.progress *= kept;
        }
        self.looks *= kept;
        has_jam
    }

    /// How many metres more a metre counts at `point`, blended from the four cells around.
    pub(super) fn delay_at(&self, point: Vec2) -> f32 {
        let scaled = (point - self.first) / self.cell_size;
        let cell = scaled.as_uvec2().min(self.size - 2);
        let share = scaled - cell.as_vec2();
        let row = |first: usize| {
            self.delays[first] + (self.delays[first + 1] - self.delays[first]) * share.x
        };
        let low = row(self.index(cell));
        let high = row(self.index(cell + UVec2::Y));
        low + (high - low) * share.y
    }

    fn index(&self, cell: UVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }
}
