//! How a person keeps off walls.

use jostle::Vec2;

use crate::scenario::Parameters;

/// What the engine has told of the walls around a person.
#[derive(Clone, Copy)]
pub(super) struct NearbyWalls {
    /// The sum of their pushes.
    pub push: Vec2,
    /// None is nearer than this.
    pub distance: f32,
    /// A unit vector from the nearest, or zero if that is out of range.
    away: Vec2,
}

impl NearbyWalls {
    /// Nobody heeds a wall that is further away.
    pub(super) fn range(model: &Parameters) -> f32 {
        model.radius + (5.0 * model.wall_repulsion_range).max(0.21)
    }

    pub(super) fn none_within(distance: f32) -> Self {
        Self {
            push: Vec2::ZERO,
            distance,
            away: Vec2::ZERO,
        }
    }

    pub(super) fn add(&mut self, model: &Parameters, distance: f32, away: Vec2) {
        let gap = (distance - model.radius).max(0.0);
        self.push += away * model.wall_repulsion * libm::expf(-gap / model.wall_repulsion_range);
        if distance < self.distance {
            self.distance = distance;
            self.away = away;
        }
    }

    /// `motion` without the part that would brush against the nearest.
    pub(super) fn deflect(&self, model: &Parameters, motion: Vec2) -> Vec2 {
        let room = (self.distance - model.radius - 0.005).max(0.0);
        motion - self.away * (motion.dot(self.away) + room).min(0.0)
    }
}
