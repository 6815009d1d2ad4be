//! Random spots that keep a distance from each other.

use jostle::{Aabb2, Vec2};
use jostle_scenes::Random;
use rayon::prelude::*;

/// The height of an equilateral triangle of side 1.
const ROW_HEIGHT: f32 = 0.866;
/// In a narrow place much depends on where the rows fall, so with few spots so many shifts are tried.
const SHIFTS: u8 = 8;
const FEW_SPOTS: usize = 10_000;

/// No more than so many spots fit in `region`, if none is nearer to another than `least`.
pub(super) fn most_spots(region: Aabb2, least: f32) -> usize {
    (region.size() / (Vec2::new(1.0, ROW_HEIGHT) * least) + 1.0).element_product() as usize
}

/// A shaken honeycomb over a region.
pub(super) struct Honeycomb {
    region: Aabb2,
    spacing: f32,
    /// No two spots are nearer than this.
    least: f32,
    /// By how many of [`SHIFTS`] parts of a cell the whole is moved.
    shift: u8,
}

impl Honeycomb {
    pub(super) fn new(region: Aabb2, spacing: f32, least: f32) -> Self {
        Self {
            region,
            spacing: spacing.max(least),
            least,
            shift: 0,
        }
    }

    /// Narrows the mesh until it has the free spots that are `wanted`, or else gives the most that it found.
    pub(super) fn free_spots(
        mut self,
        wanted: usize,
        random: &mut Random,
        is_free: impl Fn(&Vec2) -> bool + Sync,
    ) -> Vec<Vec2> {
        let mut best = Vec::new();
        loop {
            let spots = self.spots(random, &is_free);
            if spots.len() > best.len() {
                best = spots;
            }
            if best.len() >= wanted {
                return best;
            } else if self.spacing > self.least {
                self.spacing = (0.8 * self.spacing).max(self.least);
            } else if best.len() < FEW_SPOTS && self.shift + 1 < SHIFTS {
                self.shift += 1;
            } else {
                return best;
            }
        }
    }

    /// The free spots, each moved at random as far as it can be without coming too near another.
    fn spots(&self, random: &mut Random, is_free: impl Fn(&Vec2) -> bool + Sync) -> Vec<Vec2> {
        let pitch = Vec2::new(self.spacing, self.spacing * ROW_HEIGHT);
        let count = (self.region.size() / pitch).floor();
        let shift = f32::from(self.shift) / f32::from(SHIFTS);
        let first = self.region.center() + (shift - count / 2.0) * pitch;
        let play = (self.spacing - self.least) / 2.0;
        // Each row has random numbers of its own, so that threads change nothing.
        let rows: Vec<_> = (0..=count.y as u32).map(|y| (y, random.fork())).collect();
        let row = |(y, mut random): (u32, Random)| {
            let spot = move |x: u32| {
                let cell = Vec2::new(x as f32 + (y % 2) as f32 / 2.0, y as f32);
                first + cell * pitch + random.direction() * play * random.between(0.0, 1.0).sqrt()
            };
            (0..=count.x as u32).map(spot).filter(&is_free)
        };
        rows.into_par_iter().flat_map_iter(row).collect()
    }
}
