//! Rays and sweeps: where a line through the origin enters and leaves the difference.

use glam::DVec2;

use super::PARALLEL;
use super::difference::Difference;
use crate::results::narrowed;
use crate::{Counting, Hit, Relation};

/// Distances are along the line, from the origin.
struct Crossing {
    enters: f64,
    leaves: f64,
    /// Out of the difference, where the line enters.
    normal: DVec2,
    /// How far the line is from merely grazing, and how wide the difference is across it.
    bite: f64,
    width: f64,
    /// Whether more of the difference lies to the left of the line.
    is_left: bool,
}

/// Two times between which one shape slides along another, and the first point of contact.
pub(crate) struct Flank {
    pub from: f64,
    pub to: f64,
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
        let speed = motion.length();
        if speed == 0.0 {
            return self.hit_at_start(counting, motion);
        }
        // The difference holds the moves of `b`, which are the opposite of those of `a`.
        let direction = -motion / speed;
        let crossing = self.crossing(direction)?;
        if counting == Counting::Closing && self.is_graze(&crossing) {
            return None;
        }
        // A shallow line magnifies rounding, so anywhere near the start, ask the exact question.
        let doubt = self.scale * 1e-3;
        if crossing.leaves < -doubt {
            return None;
        }
        if crossing.enters < doubt {
            if self.relation() != Relation::Apart {
                let is_flat = crossing.leaves - crossing.enters <= self.tolerance();
                // A point that lies on a segment may leave it to either side.
                return self
                    .hit_at_start(counting, if is_flat { DVec2::ZERO } else { motion / speed });
            }
            if crossing.enters + crossing.leaves < 0.0 {
                return None;
            }
        }
        let runs_along =
            counting == Counting::Closing && crossing.normal.dot(direction) > -PARALLEL;
        if runs_along || crossing.enters > f64::from(max_t) * speed + self.tolerance() {
            return None;
        }
        let t = (crossing.enters / speed).clamp(0.0, max_t.into());
        let hit = Hit {
            t: t as f32,
            point: narrowed(self.point_after(motion * t, crossing.normal)),
            normal: -crossing.normal.as_vec2(),
        };
        Some((t, hit))
    }

    /// The stretch of the motion, if any, over which `a` slides along `b` without going in.
    pub(crate) fn flank(&self, motion: DVec2) -> Option<Flank> {
        let direction = -motion.try_normalize()?;
        let speed = motion.length();
        let crossing = self
            .crossing(direction)
            .filter(|crossing| self.is_graze(crossing))?;
        let from = crossing.enters.max(0.0);
        (crossing.leaves > from + self.tolerance()).then(|| Flank {
            from: from / speed,
            to: crossing.leaves / speed,
            is_left: crossing.is_left,
            point: self.point_after(motion * (from / speed), crossing.normal),
        })
    }

    fn hit_at_start(&self, counting: Counting, heading: DVec2) -> Option<(f64, Hit)> {
        let nearest = self.nearest();
        let counts = counting == Counting::All || nearest.normal.dot(heading) > PARALLEL;
        (counts && self.relation_at(&nearest) != Relation::Apart).then(|| {
            let point = narrowed(self.point_after(DVec2::ZERO, nearest.normal));
            let normal = -nearest.normal.as_vec2();
            (
                0.0,
                Hit {
                    t: 0.0,
                    point,
                    normal,
                },
            )
        })
    }

    /// The point of contact once `a` has moved.
    #[inline]
    fn point_after(&self, motion: DVec2, normal: DVec2) -> DVec2 {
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
        let place = self.anchor.abs().max_element() + self.a.size();
        let slack = 2.0 * f64::from(f32::EPSILON) * place + PARALLEL * crossing.enters.max(0.0);
        crossing.bite <= slack.min(crossing.width / 64.0) + self.tolerance()
    }

    #[inline]
    fn crossing(&self, direction: DVec2) -> Option<Crossing> {
        let radius = self.radius;
        let tolerance = self.tolerance();
        // In the line's own coordinates: x along it, y to its left.
        let seen = |point: DVec2| DVec2::new(direction.dot(point), direction.perp_dot(point));
        let mut by_edge = (f64::INFINITY, DVec2::ZERO);
        let mut by_corner = (f64::INFINITY, DVec2::ZERO);
        let mut leaves = f64::NEG_INFINITY;
        let mut left = f64::MIN;
        let mut right = f64::MAX;

        let mut pass_corner = |corner: DVec2, leaves: &mut f64| {
            left = left.max(corner.y);
            right = right.min(corner.y);
            if corner.y.abs() <= radius + tolerance {
                let half_chord = ((radius - corner.y) * (radius + corner.y)).max(0.0).sqrt();
                if corner.x - half_chord < by_corner.0 {
                    let outward = if radius > 0.0 {
                        DVec2::new(-half_chord, -corner.y)
                    } else {
                        DVec2::NEG_X
                    };
                    by_corner = (corner.x - half_chord, direction.rotate(outward));
                }
                *leaves = leaves.max(corner.x + half_chord);
            }
        };
        if self.a.corners.len() + self.b.corners.len() == 2 {
            pass_corner(seen(self.offset), &mut leaves);
        }
        self.for_each_edge(|edge| {
            let mut start = seen(edge.start);
            let vector = seen(edge.vector);
            pass_corner(start, &mut leaves);
            if radius > 0.0 {
                start -= vector.perp() * (radius / vector.length());
            }
            if vector.y != 0.0
                && start.y.min(start.y + vector.y) <= tolerance
                && start.y.max(start.y + vector.y) >= -tolerance
            {
                let at = start.x + vector.x * (-start.y / vector.y).clamp(0.0, 1.0);
                leaves = leaves.max(at);
                if vector.y < 0.0 && at < by_edge.0 {
                    by_edge = (at, -edge.vector.perp());
                }
            }
        });

        // Where a corner is met along with its edge, the edge has the more useful normal.
        let (enters, outward) = if by_edge.0 <= by_corner.0 + tolerance {
            by_edge
        } else {
            by_corner
        };
        (enters < f64::INFINITY).then(|| Crossing {
            enters,
            leaves,
            normal: outward.try_normalize().unwrap_or(-direction),
            bite: radius + left.min(-right),
            width: 2.0 * radius + left - right,
            is_left: left > -right,
        })
    }
}
