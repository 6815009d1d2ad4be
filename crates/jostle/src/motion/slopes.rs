//! Floors, walls and ceilings, and how each turns a motion that leads into it.

use glam::DVec2;

use super::slide::Slide;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slope {
    Floor,
    Wall,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slopes {
    /// A unit vector, or zero.
    pub up: DVec2,
    /// How far up a floor's normal points at least.
    least_floor_rise: f64,
    has_constant_speed: bool,
}

impl Slopes {
    /// Every surface is a wall, and takes from a motion just the part that leads into it.
    pub(super) const SLIPPERY: Self = Self {
        up: DVec2::ZERO,
        least_floor_rise: 1.0,
        has_constant_speed: false,
    };

    pub(super) fn of(slide: &Slide<'_>) -> Self {
        Self {
            up: slide.up.as_dvec2().normalize_or_zero(),
            // A slope that is meant to be just at the limit is off it by the rounding of its corners.
            least_floor_rise: f64::from(libm::cosf(slide.max_slope)) * (1.0 - 1e-6),
            has_constant_speed: slide.has_constant_speed,
        }
    }

    pub(super) fn slope(&self, normal: DVec2) -> Slope {
        match normal.dot(self.up) {
            rise if rise >= self.least_floor_rise => Slope::Floor,
            rise if -rise >= self.least_floor_rise => Slope::Ceiling,
            _ => Slope::Wall,
        }
    }

    /// The part of `motion` that is neither up nor down.
    pub(super) fn level(&self, motion: DVec2) -> DVec2 {
        self.up.perp() * motion.dot(self.up.perp())
    }

    /// Whether `motion` falls while it steers into a slope that is too steep to stand on.
    pub(super) fn steers_into_steep(&self, motion: DVec2, normal: DVec2) -> bool {
        motion.dot(self.up) <= 0.0
            && normal.dot(self.up) > 0.0
            && self.level(motion).dot(normal) < 0.0
    }

    /// `motion`, which leads into a surface, turned to run along it.
    pub(super) fn along(&self, motion: DVec2, normal: DVec2) -> DVec2 {
        let tangent = normal.perp();
        let sideways = self.up.perp();
        let rise = motion.dot(self.up);
        let speed = match self.slope(normal) {
            // It keeps its pace and follows the floor, so gravity does not drag it downhill.
            Slope::Floor if self.has_constant_speed => motion.dot(sideways),
            Slope::Floor => motion.dot(sideways) / tangent.dot(sideways),
            // Steering must not hold it up, so only the fall counts.
            _ if self.steers_into_steep(motion, normal) => rise * tangent.dot(self.up),
            _ => {
                // A wall may be slid down, but lifts nobody faster than they jump.
                let speed = motion.dot(tangent);
                let lift = speed * tangent.dot(self.up);
                if lift > rise.max(0.0) {
                    speed * rise.max(0.0) / lift
                } else {
                    speed
                }
            }
        };
        tangent * speed
    }
}
