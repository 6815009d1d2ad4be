//! Rounds what bodies share alike, although each has an origin of its own.
//!
//! A body rounds a coordinate to a power of two that grows with the distance from its origin. So where several share
//! one, the result of the body whose origin is farthest is a number that all can hold, and all take that.
//!
//! This goes axis by axis, and not corner by corner. So a level edge stays level, and a body that stands on its middle
//! stays on it.

use glam::{DVec2, DVec3};

/// All the corners of one body that have one coordinate.
#[derive(Clone, Copy)]
struct Level<B> {
    body: B,
    value: f64,
    origin: f64,
    /// Their box on the other two axes.
    low: DVec2,
    high: DVec2,
}

impl<B> Level<B> {
    fn offset(&self) -> f64 {
        self.value - self.origin
    }

    fn rounded(&self) -> f64 {
        self.origin + f64::from(self.offset() as f32)
    }
}

/// The coordinates of bodies on one axis.
pub struct Borders<B> {
    axis: usize,
    levels: Vec<Level<B>>,
}

impl<B: Copy> Borders<B> {
    /// With no body yet.
    pub fn along(axis: usize) -> Self {
        Self {
            axis,
            levels: Vec::new(),
        }
    }

    /// Adds a body, whose `corners` are left in another order.
    pub fn add_shape(&mut self, body: B, origin: DVec3, corners: &mut [DVec3]) {
        let axis = self.axis;
        corners.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        for same in corners.chunk_by(|a, b| a[axis] == b[axis]) {
            self.levels.push(self.level(body, origin, same));
        }
    }

    /// Adds bodies that are their own origin. They may be very many, so only those level with a shape are kept.
    pub fn add_points(&mut self, points: impl Iterator<Item = (B, DVec3)>) {
        self.sort();
        let shapes = self.levels.len();
        for (body, point) in points {
            let value = point[self.axis];
            let of_shapes = &self.levels[..shapes];
            let place = of_shapes.partition_point(|level| level.value < value);
            if of_shapes.get(place).is_some_and(|at| at.value == value) {
                self.levels.push(self.level(body, point, &[point]));
            }
        }
    }

    /// Calls `replace` with a body, a coordinate of its, and what it must have in place of that; in rising order.
    pub fn settle(mut self, mut replace: impl FnMut(B, f64, f64)) {
        self.sort();
        for same in self.levels.chunk_by_mut(|a, b| a.value == b.value) {
            // In space, what the second cut parts may have held together what the first could not part.
            for_each_group(same, &[0, 1, 0], &mut |group| {
                let coarsest = group
                    .iter()
                    .max_by(|a, b| a.offset().abs().total_cmp(&b.offset().abs()));
                let agreed = coarsest.unwrap_or(&group[0]).rounded();
                for level in group.iter().filter(|level| level.rounded() != agreed) {
                    replace(level.body, level.value, agreed);
                }
            });
        }
    }

    fn sort(&mut self) {
        self.levels.sort_by(|a, b| a.value.total_cmp(&b.value));
    }

    fn level(&self, body: B, origin: DVec3, corners: &[DVec3]) -> Level<B> {
        let across = |at: &DVec3| DVec2::new(at[(self.axis + 1) % 3], at[(self.axis + 2) % 3]);
        let others = corners.iter().map(across);
        Level {
            body,
            value: corners[0][self.axis],
            origin: origin[self.axis],
            low: others.clone().fold(DVec2::INFINITY, DVec2::min),
            high: others.fold(DVec2::NEG_INFINITY, DVec2::max),
        }
    }
}

/// Cuts `levels` at every gap between their boxes on each of `axes` in turn, and visits what is left of two or more.
fn for_each_group<B>(levels: &mut [Level<B>], axes: &[usize], visit: &mut impl FnMut(&[Level<B>])) {
    if levels.len() < 2 {
        return;
    }
    let Some((&axis, later)) = axes.split_first() else {
        return visit(levels);
    };
    levels.sort_by(|a, b| a.low[axis].total_cmp(&b.low[axis]));
    let mut start = 0;
    let mut reached = levels[0].high[axis];
    for next in 1..levels.len() {
        if levels[next].low[axis] > reached {
            for_each_group(&mut levels[start..next], later, visit);
            start = next;
        }
        reached = reached.max(levels[next].high[axis]);
    }
    for_each_group(&mut levels[start..], later, visit);
}
