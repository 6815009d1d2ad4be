//! Floors, walls and ceilings, and how each turns a motion that leads into it.

use crate::dimension::{Tangents, WideOps};

/// A crease that leans by less than this angle, in radians, is upright.
const LEAST_LEAN: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slope {
    Floor,
    Wall,
    Ceiling,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Slopes<W> {
    /// A unit vector, or zero.
    pub up: W,
    /// How far up a floor's normal points at least.
    least_floor_rise: f64,
    has_constant_speed: bool,
}

impl<W: WideOps> Slopes<W> {
    /// Every surface is a wall, and takes from a motion just the part that leads into it.
    pub(super) const SLIPPERY: Self = Self {
        up: W::ZERO,
        least_floor_rise: 1.0,
        has_constant_speed: false,
    };

    pub(super) fn new(up: W, max_slope: f32, has_constant_speed: bool) -> Self {
        Self {
            up: up.try_normalize().unwrap_or(W::ZERO),
            // A slope that is meant to be just at the limit is off it by the rounding of its corners.
            least_floor_rise: f64::from(libm::cosf(max_slope)) * (1.0 - 1e-6),
            has_constant_speed,
        }
    }

    pub(super) fn slope(&self, normal: W) -> Slope {
        match normal.dot(self.up) {
            rise if rise >= self.least_floor_rise => Slope::Floor,
            rise if -rise >= self.least_floor_rise => Slope::Ceiling,
            _ => Slope::Wall,
        }
    }

    /// The part of `motion` that is neither up nor down.
    pub(super) fn level(&self, motion: W) -> W {
        motion.level(self.up)
    }

    /// Whether `motion` falls while it steers into a slope that is too steep to stand on.
    pub(super) fn steers_into_steep(&self, motion: W, normal: W) -> bool {
        motion.dot(self.up) <= 0.0
            && normal.dot(self.up) > 0.0
            && self.level(motion).dot(normal) < 0.0
    }

    /// The part of `motion` that runs along a surface on the level. In the plane there is none.
    pub(super) fn along_contour(&self, motion: W, normal: W) -> W {
        let contour = normal.tangents(self.up).contour;
        contour * motion.dot(contour)
    }

    /// `motion`, which leads into a surface, turned to run along it.
    pub(super) fn along(&self, motion: W, normal: W) -> W {
        self.along_tangents(
            motion,
            (normal, self.slope(normal)),
            &normal.tangents(self.up),
        )
    }

    /// The same for the line in which two surfaces meet. That is taken for a slope of its own.
    pub(super) fn along_crease(&self, motion: W, normals: [W; 2]) -> Option<W> {
        let line = normals[0].crease(normals[1])?;
        let has_floor = normals
            .iter()
            .any(|&normal| self.slope(normal) == Slope::Floor);
        let holds = has_floor || self.is_wedge(normals);
        if !holds && let Some(slide) = self.with_less_steering(motion, normals) {
            return Some(line * line.dot(slide));
        }
        // An upright crease has no side that is above it.
        let above = self.up - line * line.dot(self.up);
        let above = if above.length() > LEAST_LEAN {
            above / above.length()
        } else {
            W::ZERO
        };
        let is_below = holds || above.dot(normals[0] + normals[1]) >= 0.0;
        let normal = if is_below { above } else { -above };
        let tangents = Tangents {
            fall_line: line,
            sideways: self.level(line),
            contour: W::ZERO,
        };
        let slope = if holds {
            self.slope(normal)
        } else {
            Slope::Wall
        };
        let slide = self.along_tangents(motion, (normal, slope), &tangents);
        // Unless it presses on both sides it soon leaves the crease. If it would then go along a steep slope the other
        // way, it would go back and forth.
        let presses_on_both = normals.iter().all(|&normal| motion.dot(normal) < 0.0);
        let is_steep = |normal: &W| {
            self.slope(*normal) == Slope::Wall && self.steers_into_steep(motion, *normal)
        };
        let goes_back = |normal: W| self.along_contour(motion, normal).dot(slide) < 0.0;
        let stays = slope == Slope::Floor
            && !presses_on_both
            && normals.into_iter().filter(is_steep).any(goes_back);
        Some(if stays { W::ZERO } else { slide })
    }

    /// Whether sliding down either of two surfaces leads into the other.
    fn is_wedge(&self, [a, b]: [W; 2]) -> bool {
        let [rise_a, rise_b] = [a.dot(self.up), b.dot(self.up)];
        rise_a * a.dot(b) < rise_b && rise_b * a.dot(b) < rise_a
    }

    /// The slide along one of two surfaces, with as much of its level part as the other allows, if it is only that
    /// part which leads into the other. Steering into a wall must not hold anybody up on a steep slope.
    fn with_less_steering(&self, motion: W, [a, b]: [W; 2]) -> Option<W> {
        [[a, b], [b, a]].into_iter().find_map(|[own, other]| {
            let steering = self.along_contour(motion, own);
            let fall = self.along(motion, own) - steering;
            let [away, into] = [fall.dot(other), -steering.dot(other)];
            (0.0..into)
                .contains(&away)
                .then(|| fall + steering * (away / into))
        })
    }

    fn along_tangents(&self, motion: W, (normal, slope): (W, Slope), tangents: &Tangents<W>) -> W {
        let &Tangents {
            fall_line,
            sideways,
            contour,
        } = tangents;
        let rise = motion.dot(self.up);
        let speed = match slope {
            // It keeps its pace and follows the floor, so gravity does not drag it downhill.
            Slope::Floor => motion.dot(sideways) / fall_line.dot(sideways),
            // Steering must not hold it up, so only the fall counts.
            _ if self.steers_into_steep(motion, normal) => rise * fall_line.dot(self.up),
            _ => {
                // A wall may be slid down, but lifts nobody faster than they jump.
                let speed = motion.dot(fall_line);
                let lift = speed * fall_line.dot(self.up);
                if lift > rise.max(0.0) {
                    speed * rise.max(0.0) / lift
                } else {
                    speed
                }
            }
        };
        let slide = fall_line * speed + contour * motion.dot(contour);
        match slide.try_normalize() {
            Some(way) if slope == Slope::Floor && self.has_constant_speed => {
                way * self.level(slide).length()
            }
            _ => slide,
        }
    }
}
