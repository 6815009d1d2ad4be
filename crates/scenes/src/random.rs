use glam::{Quat, Vec2, Vec3};
use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;

/// Random numbers that are the same on every machine.
#[derive(Clone, Debug)]
pub struct Random(Pcg32);

impl Random {
    /// The stream for `seed`.
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// A new stream, seeded by this one.
    pub fn fork(&mut self) -> Self {
        Self::new(self.0.next_u64())
    }

    /// From `low` up to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * ((self.0.next_u32() >> 8) as f32 / (1 << 24) as f32)
    }

    /// A point with both coordinates from `low` up to `high`.
    pub fn point(&mut self, low: f32, high: f32) -> Vec2 {
        Vec2::new(self.between(low, high), self.between(low, high))
    }

    /// A whole number below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        ((u64::from(self.0.next_u32()) * count as u64) >> 32) as usize
    }

    /// A unit vector.
    pub fn direction(&mut self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.between(0.0, std::f32::consts::TAU));
        Vec2::new(cos, sin)
    }

    /// A point whose coordinates are normal, with a deviation of 1.
    pub fn gaussian(&mut self) -> Vec2 {
        self.direction() * (-2.0 * libm::logf(1.0 - self.between(0.0, 1.0))).sqrt()
    }

    /// A point in space with all coordinates from `low` up to `high`.
    pub fn point3(&mut self, low: f32, high: f32) -> Vec3 {
        self.point(low, high).extend(self.between(low, high))
    }

    /// A unit vector in space.
    pub fn direction3(&mut self) -> Vec3 {
        let height = self.between(-1.0, 1.0);
        (self.direction() * (1.0 - height * height).sqrt()).extend(height)
    }

    /// A rotation, each as likely as any other.
    pub fn rotation(&mut self) -> Quat {
        let share = self.between(0.0, 1.0);
        let [first, second] = [share, 1.0 - share].map(|square| self.direction() * square.sqrt());
        Quat::from_xyzw(first.x, first.y, second.x, second.y)
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
