//! Getting a mover out of what it starts in, but never through a wall.

use smallvec::SmallVec;

use super::mover::{Mover, Probe};
use super::obstacles::Obstacle;
use crate::dimension::{PoseOps, Wide, WideOps};
use crate::{Dimension, Placement};

/// How often the way out of obstacles is sought again because it led into further ones.
const MOST_ESCAPE_ROUNDS: usize = 8;
/// How often it is pushed off the piece that it is deepest in.
const MOST_NUDGES: usize = 8;
/// An overlap of this share of the slack is left alone. Rounding a position makes less, so a body at
/// rest is never moved.
pub(super) const HARMLESS: f64 = 1.0 / 3.0;
/// A body that something has moved into gives way by at most so many times the overlap. That lets a
/// wedge of 15° squeeze it out, and a flatter one crush it.
const MOST_SQUEEZE: f64 = 4.0;

/// How a mover came to be where it starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Arrival {
    /// It was put there, and so may be deep within a wall.
    Placed,
    /// Its last move ended there, so whatever it is in has come to it.
    Walked,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Mover<'_, S, D, P> {
    /// Moves it out of what it overlaps. Says whether it is crushed: held in with no way out.
    pub(super) fn recover(&mut self, arrival: Arrival) -> bool {
        if self.is_deep(-self.depth()) {
            let escape = self.shortest_escape();
            // A way out from under a flat press is no giving way, however short it is.
            let gives_way = escape.dot(self.touches[0].touch.normal) >= 0.5 * self.depth();
            let is_near = gives_way && escape.length() <= MOST_SQUEEZE * self.depth();
            if (arrival == Arrival::Placed || is_near) && !self.would_cross_a_wall(escape, arrival)
            {
                self.place(self.probe.offset + escape);
            }
        }
        for _ in 0..MOST_NUDGES {
            let depth = self.depth();
            if depth <= HARMLESS * self.probe.slack {
                return false;
            }
            let before = self.probe.offset;
            self.glide(self.touches[0].touch.normal * depth);
            if self.probe.offset == before {
                break;
            }
        }
        self.is_deep(self.probe.skin - self.depth())
    }

    fn depth(&self) -> f64 {
        self.touches
            .first()
            .map_or(0.0, |deepest| -deepest.touch.gap)
    }

    /// All solid obstacles count as one shape, so it is never squeezed sideways into a seam.
    fn shortest_escape(&self) -> Wide<S> {
        let mut met: SmallVec<[Obstacle<'_, S>; 8]> = SmallVec::new();
        let mut escape = WideOps::ZERO;
        for _ in 0..MOST_ESCAPE_ROUNDS {
            let known = met.len();
            self.obstacles
                .for_each_in(self.region().moved(escape), |other| {
                    if !self.obstacles.is_one_way(other.id) && self.touches_after(escape, other) {
                        met.push(other.clone());
                    }
                });
            let rank = |obstacle: &Obstacle<'_, S>| {
                (
                    obstacle.id,
                    S::coordinates(obstacle.pose.origin()).map(f32::to_bits),
                )
            };
            met.sort_unstable_by_key(rank);
            met.dedup_by_key(|obstacle| rank(obstacle));
            if met.len() == known {
                break;
            }
            // Each round starts again from where it is, with all obstacles met so far. Their remainders are left out,
            // so the way may be off by that rounding; the nudges that follow mend a shortfall.
            escape = S::escape(&self.probe, met.iter().map(Obstacle::posed));
        }
        escape
    }

    fn touches_after(&self, motion: Wide<S>, other: &Obstacle<'_, S>) -> bool {
        let there = Probe {
            offset: self.probe.offset + motion - other.remainder,
            ..self.probe
        };
        let mut touches = false;
        S::for_each_touch(&there, other.posed(), |_| touches = true);
        touches
    }

    /// Whether its middle would go into a body. One that was put down within a wall is on neither side,
    /// and may leave by any way.
    fn would_cross_a_wall(&self, motion: Wide<S>, arrival: Arrival) -> bool {
        let region = self.region();
        let mut is_buried = false;
        let mut crosses = false;
        self.obstacles.for_each_in_the_way(region, motion, |other| {
            if !self.obstacles.is_one_way(other.id)
                && let Some(hit) = other.cast_ray(region.center(), motion, 1.0)
            {
                is_buried |= hit.t() == 0.0;
                crosses |= hit.t() > 0.0;
            }
            1.0
        });
        crosses && !(is_buried && arrival == Arrival::Placed)
    }
}
