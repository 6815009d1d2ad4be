//! Ray casts and shape casts: where a line through the origin enters and leaves the difference.
//!
//! The difference is the set of moves of `b` after which it meets `a`. Moving `a` along a line is
//! moving `b` the other way, so the first hit is where that ray from the origin enters the set. The
//! set is a polygon grown by a radius: its border is the edges pushed outward, and an arc at each corner.

use glam::DVec2;

use super::difference::Difference;
use crate::results::narrowed;
use crate::tolerance::{DEEPEST_GRAZE, PARALLEL, sinking};
use crate::{Counting, Hit, Relation};

/// An entry within this share of the scale from the start is checked by the exact relation. It must
/// exceed the entry's error: a line at an angle of [`PARALLEL`] to an edge magnifies the rounding of
/// `f64` a million times, to about 1e-10 of the scale.
const NEAR_START: f64 = 1e-3;

/// How a line passes through the difference. Distances are along the line, from the origin.
struct Crossing {
    enters: f64,
    leaves: f64,
    /// Out of the difference, where the line enters.
    normal: DVec2,
    /// How far the line would have to move sideways to only touch the difference.
    penetration: f64,
    /// Of the difference, across the line.
    width: f64,
    /// Whether more of the difference lies to the left of the line.
    is_left: bool,
}

/// Where the line enters a part of the border.
#[derive(Clone, Copy)]
struct Entry {
    at: f64,
    /// A normal of any length.
    outward: DVec2,
}

impl Entry {
    const NONE: Self = Self {
        at: f64::INFINITY,
        outward: DVec2::ZERO,
    };
}

/// Two times between which one shape slides along another, and the first point of contact.
pub(crate) struct Graze {
    pub from: f64,
    pub to: f64,
    /// On which side of the motion the other shape lies.
    pub is_left: bool,
    pub point: DVec2,
}

impl Difference<'_> {
    /// Where `a`, moved by `t * motion`, first meets `b`.
    #[inline]
    pub(crate) fn cast(&self, counting: Counting, motion: DVec2, max_t: f32) -> Option<Hit> {
        self.timed_cast(counting, motion, max_t).map(|(_, hit)| hit)
    }

    /// The same, with the time not yet rounded.
    #[inline]
    pub(crate) fn timed_cast(
        &self,
        counting: Counting,
        motion: DVec2,
        max_t: f32,
    ) -> Option<(f64, Hit)> {
        debug_assert!(motion.is_finite() && (0.0..=f32::MAX).contains(&max_t));
        let speed = motion.length();
        if speed == 0.0 {
            return self.hit_at_start(counting, motion);
        }
        // The difference holds the moves of `b`, which are the opposite of those of `a`.
        let direction = -motion / speed;
        let crossing = self.crossing(direction)?;
        // A caller who wants only what it moves into, as a character does, passes over a graze.
        if counting == Counting::Closing && self.is_graze(&crossing) {
            return None;
        }

        let near_start = self.scale * NEAR_START;
        if crossing.leaves < -near_start {
            return None;
        }
        if crossing.enters < near_start {
            if self.relation() != Relation::Apart {
                // A point that lies on a segment may leave it to either side, so no motion closes.
                let is_flat = crossing.leaves - crossing.enters <= self.tolerance();
                let heading = if is_flat { DVec2::ZERO } else { motion / speed };
                return self.hit_at_start(counting, heading);
            }
            // They start apart, so the crossing lies wholly ahead or behind. Its middle says which.
            if crossing.enters + crossing.leaves < 0.0 {
                return None;
            }
        }

        let runs_along =
            counting == Counting::Closing && crossing.normal.dot(direction) > -PARALLEL;
        let is_too_far = crossing.enters > f64::from(max_t) * speed + self.tolerance();
        if runs_along || is_too_far {
            return None;
        }
        let t = (crossing.enters / speed).clamp(0.0, max_t.into());
        let hit = Hit {
            t: t as f32,
            point: narrowed(self.point_after(motion * t, crossing.normal)),
            normal: -crossing.normal.as_vec2(),
            on_mesh: None,
        };
        Some((t, hit))
    }

    /// The distances at which `a`, on the whole line along a unit vector, enters and leaves `b`, if it
    /// cuts deeper than `slack`.
    #[inline]
    pub(crate) fn stretch_within(&self, direction: DVec2, slack: f64) -> Option<[f64; 2]> {
        let crossing = self.crossing(-direction)?;
        (crossing.penetration > slack).then_some([crossing.enters, crossing.leaves])
    }

    /// Calls `visit` with each time at which `a` may come to a new face or corner of `b`: when it enters,
    /// and when, within, it reaches the line of a face or comes over the face. A graze has none.
    pub(crate) fn for_each_meeting_time(&self, motion: DVec2, mut visit: impl FnMut(f64)) {
        let Some(direction) = (-motion).try_normalize() else {
            return;
        };
        let crossing = self.crossing(direction);
        let Some(crossing) = crossing.filter(|found| found.leaves >= 0.0 && !self.is_graze(found))
        else {
            return;
        };
        let speed = motion.length();
        let enters = if crossing.enters > self.tolerance() {
            crossing.enters
        } else {
            0.0
        };
        if enters == 0.0 && crossing.leaves <= self.tolerance() {
            return;
        }
        visit(enters / speed);
        // A sunken ball enters the foot of a ramp by its corner, and meets its face only later.
        self.for_each_edge(|edge| {
            let projection = edge.projection();
            let closing = -projection.normal.dot(direction);
            let over = |end: DVec2| edge.vector.dot(end) / edge.vector.dot(direction);
            let comes_over = over(edge.start).min(over(edge.start + edge.vector));
            let distances = [(projection.across - self.radius) / closing, comes_over];
            let is_within = |at: &f64| closing > PARALLEL && *at > enters && *at < crossing.leaves;
            distances
                .into_iter()
                .filter(is_within)
                .for_each(|at| visit(at / speed));
        });
    }

    /// The stretch of the motion, if any, over which `a` slides along `b` without going in.
    pub(crate) fn graze(&self, motion: DVec2) -> Option<Graze> {
        let direction = -motion.try_normalize()?;
        let speed = motion.length();
        let crossing = self
            .crossing(direction)
            .filter(|crossing| self.is_graze(crossing))?;
        let from = crossing.enters.max(0.0);
        (crossing.leaves > from + self.tolerance()).then(|| Graze {
            from: from / speed,
            to: crossing.leaves / speed,
            is_left: crossing.is_left,
            point: self.point_after(motion * (from / speed), crossing.normal),
        })
    }

    /// The hit of shapes that start in contact, if it counts. `heading` is a unit vector or zero.
    fn hit_at_start(&self, counting: Counting, heading: DVec2) -> Option<(f64, Hit)> {
        let nearest = self.nearest();
        let counts = counting == Counting::All || nearest.normal.dot(heading) > PARALLEL;
        if !counts || self.relation_at(&nearest) == Relation::Apart {
            return None;
        }
        let hit = Hit {
            t: 0.0,
            point: narrowed(self.point_after(DVec2::ZERO, nearest.normal)),
            normal: -nearest.normal.as_vec2(),
            on_mesh: None,
        };
        Some((0.0, hit))
    }

    /// The point of contact once `a` has moved.
    #[inline]
    fn point_after(&self, motion: DVec2, normal: DVec2) -> DVec2 {
        // A ray or a circle touches where the normal leaves it, which needs no search.
        if self.a.corners.len() == 1 {
            return self.anchor + motion + normal * f64::from(self.a.radius);
        }
        let moved = self.with_a_moved(motion);
        let [first, second] = moved.points(&moved.nearest());
        first.midpoint(second)
    }

    /// Whether the line cuts no deeper than rounding a position to `f32` can explain. A body that
    /// has come to rest on one tile must not catch on the corner of the next.
    fn is_graze(&self, crossing: &Crossing) -> bool {
        // A ray that crosses a segment at its very end would else pass between two that share that end.
        let is_flat = self.radius == 0.0 && self.a.corners.len() + self.b.corners.len() == 3;
        if is_flat && crossing.width > self.tolerance() {
            return false;
        }
        let sinking = sinking(self.anchor.abs().max_element(), self.a.size());
        // A direction that is off by a hair sinks in further the longer it runs.
        let drift = PARALLEL * crossing.enters.max(0.0);
        let slack = (sinking + drift).min(crossing.width * DEEPEST_GRAZE);
        crossing.penetration <= slack + self.tolerance()
    }

    /// How the whole line along `direction` crosses the difference, unless it misses.
    #[inline]
    fn crossing(&self, direction: DVec2) -> Option<Crossing> {
        debug_assert!(direction.is_normalized());
        let radius = self.radius;
        let tolerance = self.tolerance();
        // The line's own coordinates: x runs along it, and y to its left. The line is y = 0.
        let to_line = |point: DVec2| DVec2::new(direction.dot(point), direction.perp_dot(point));
        let mut by_edge = Entry::NONE;
        let mut by_corner = Entry::NONE;
        let mut leaves = f64::NEG_INFINITY;
        // The greatest and the least y of any corner.
        let mut left = f64::MIN;
        let mut right = f64::MAX;

        // A corner is a disc of the radius, which the line cuts in a chord.
        let mut cross_corner = |corner: DVec2, leaves: &mut f64| {
            left = left.max(corner.y);
            right = right.min(corner.y);
            if corner.y.abs() <= radius + tolerance {
                let half_chord = half_chord(radius, corner.y);
                if corner.x - half_chord < by_corner.at {
                    // A sharp corner has no normal of its own, so it faces the ray.
                    let outward = if radius > 0.0 {
                        DVec2::new(-half_chord, -corner.y)
                    } else {
                        DVec2::NEG_X
                    };
                    by_corner = Entry {
                        at: corner.x - half_chord,
                        outward: direction.rotate(outward),
                    };
                }
                *leaves = leaves.max(corner.x + half_chord);
            }
        };
        // The difference of two points or circles is a single corner, with no edge to visit it by.
        if self.a.corners.len() + self.b.corners.len() == 2 {
            cross_corner(to_line(self.offset), &mut leaves);
        }
        self.for_each_edge(|edge| {
            let mut start = to_line(edge.start);
            let vector = to_line(edge.vector);
            cross_corner(start, &mut leaves);
            // Edges run counter-clockwise, so outward is to their right.
            if radius > 0.0 {
                start -= vector.perp() * (radius / vector.length());
            }
            // An edge along the line is left to its corners.
            let straddles = vector.y != 0.0
                && start.y.min(start.y + vector.y) <= tolerance
                && start.y.max(start.y + vector.y) >= -tolerance;
            if straddles {
                let at = start.x + vector.x * (-start.y / vector.y).clamp(0.0, 1.0);
                leaves = leaves.max(at);
                // Only an edge that runs from the line's left to its right faces the ray.
                if vector.y < 0.0 && at < by_edge.at {
                    let outward = -edge.vector.perp();
                    by_edge = Entry { at, outward };
                }
            }
        });

        // Where a corner is met along with its edge, the edge has the more useful normal.
        let entry = if by_edge.at <= by_corner.at + tolerance {
            by_edge
        } else {
            by_corner
        };
        (entry.at < f64::INFINITY).then(|| Crossing {
            enters: entry.at,
            leaves,
            normal: entry.outward.try_normalize().unwrap_or(-direction),
            penetration: radius + left.min(-right),
            width: 2.0 * radius + left - right,
            is_left: left > -right,
        })
    }
}

/// Half of what a circle cuts off a line that passes its centre at a distance of `across`.
#[inline]
pub(crate) fn half_chord(radius: f64, across: f64) -> f64 {
    // r² - y² as a product, which does not cancel where the line is near a tangent.
    ((radius - across) * (radius + across)).max(0.0).sqrt()
}
