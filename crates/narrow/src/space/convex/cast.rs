//! Where one piece, moved along a line, first meets another.

use glam::DVec3;

use super::difference::Difference;
use crate::tolerance::{DEEPEST_GRAZE, PARALLEL, sinking};
use crate::{Counting, Relation};

/// When and how `a` meets `b`.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub t: f64,
    /// A unit vector from `a` toward `b`.
    pub normal: DVec3,
    /// It is zero, unless they start in each other.
    pub gap: f64,
}

impl Difference<'_> {
    /// Where `a`, moved by `t * motion`, first meets `b` in a way that counts.
    pub(crate) fn cast(&self, counting: Counting, motion: DVec3, max_t: f64) -> Option<Entry> {
        let mut entry = self.entry(motion, max_t)?;
        if entry.t == 0.0 {
            let nearest = self.nearest();
            entry.normal = nearest.normal;
            entry.gap = nearest.gap.min(0.0);
            if self.relation_at(&nearest) == Relation::Apart && entry.normal.dot(motion) <= 0.0 {
                return None;
            }
        }
        let closes = || {
            entry.normal.dot(motion) > PARALLEL * motion.length() && !self.is_graze(motion, &entry)
        };
        (counting == Counting::All || closes()).then_some(entry)
    }

    /// The first time at which the gap is nothing. If that is zero, the normal is a mere guess.
    ///
    /// Each step goes up to the plane that parts them, and so cannot pass the hit. That is Newton's method on a convex
    /// function: it ends on a face, and doubles its digits with each step toward a round part.
    pub(crate) fn entry(&self, motion: DVec3, max_t: f64) -> Option<Entry> {
        let mut normal = self.first_guess();
        let mut t = 0.0;
        loop {
            let there = self.with_a_moved(motion * t);
            // Any plane that parts them serves for the first step, and often shows a miss.
            let enough = if t == 0.0 {
                self.radius + self.depth_tolerance()
            } else {
                f64::INFINITY
            };
            let found = there.approach(normal, enough);
            let gap = found.gap - self.radius;
            let has_arrived = gap <= there.tolerance();
            // Sharp pieces that touch have no normal of their own, so they keep that of the last plane.
            if !has_arrived || t == 0.0 || (self.radius > 0.0 && found.gap > 0.0) {
                normal = found.normal;
            }
            if has_arrived {
                return Some(Entry {
                    t,
                    normal,
                    gap: 0.0,
                });
            }
            let closing = normal.dot(motion);
            if closing <= 0.0 || t == max_t {
                return None;
            }
            t = (t + gap / closing).min(max_t);
        }
    }

    /// Whether `a`, anywhere on the line along a unit vector, is deeper than `depth` in `b`, as seen along that line.
    pub(crate) fn cuts_deeper_than(&self, direction: DVec3, depth: f64) -> bool {
        let drawn_out = self.with_a_drawn_out(direction);
        let least = if self.radius > depth {
            drawn_out.tolerance()
        } else {
            drawn_out.depth_tolerance()
        };
        drawn_out.is_deeper_than(depth.max(least))
    }

    /// Whether the line cuts no deeper than rounding a position to `f32` can explain. A body that has come to rest on
    /// one triangle must not catch on the edge of the next.
    fn is_graze(&self, motion: DVec3, entry: &Entry) -> bool {
        let direction = motion.normalize();
        let width = self.a.piece.thickness() + self.b.piece.thickness();
        if width == 0.0 {
            // What crosses a flat piece at its very edge would else pass between two that share that edge.
            let mut crosses = false;
            for core in [self.a, self.b] {
                core.for_each_face(|normal, _| crosses |= normal.dot(direction).abs() > PARALLEL);
            }
            // A point that lies on one may leave to either side.
            let is_crossing = crosses && entry.t > 0.0;
            if is_crossing || self.a.is_ball() || self.b.is_ball() {
                return !is_crossing;
            }
        }
        let magnitude = self.b.in_world(self.offset).abs().max_element();
        // A direction that is off by a hair sinks in further the longer it runs.
        let drift = PARALLEL * entry.t * motion.length();
        let slack =
            (sinking(magnitude, self.a.size + self.a.radius) + drift).min(width * DEEPEST_GRAZE);
        !self
            .with_a_moved(motion * entry.t)
            .cuts_deeper_than(direction, slack)
    }
}
