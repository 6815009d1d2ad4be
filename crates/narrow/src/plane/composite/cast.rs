//! Ray casts and shape casts.

use glam::DVec2;

use super::escape::shortest_escape;
use super::pair::Pair;
use crate::plane::convex::Graze;
use crate::results::narrowed;
use crate::tolerance::PARALLEL;
use crate::{Counting, Hit, Relation};

/// Hits that lie within this share of the scale of each other are one. It is about a hundred times
/// the rounding of a length, since a slanting motion magnifies that.
const SIMULTANEOUS: f64 = 1e-12;

impl Pair<'_> {
    /// Where `a`, moved by `t * motion`, first meets `b`.
    pub(crate) fn cast(&self, counting: Counting, motion: DVec2, max_t: f32) -> Option<Hit> {
        let Some(start) = self.contact() else {
            return self.first_hit(counting, motion, max_t);
        };
        let normal = start.normal().as_dvec2();
        let is_inside = start.relation() == Relation::Overlapping;
        if counting == Counting::All
            || (is_inside && normal.dot(motion) > PARALLEL * motion.length())
        {
            let point = narrowed(
                start.points()[0]
                    .as_dvec2()
                    .midpoint(start.points().last()?.as_dvec2()),
            );
            return Some(Hit {
                t: 0.0,
                point,
                normal: -start.normal(),
            });
        }
        // From within, the next thing in the way would be a cut. So go along the surface instead.
        if is_inside {
            self.with_b_moved(shortest_escape(&[*self], false))
                .first_hit(counting, motion, max_t)
        } else {
            self.first_hit(counting, motion, max_t)
        }
    }

    fn first_hit(&self, counting: Counting, motion: DVec2, max_t: f32) -> Option<Hit> {
        let mut first = None::<(f64, Hit)>;
        let mut is_tied = false;
        let mut grazes = Vec::new();
        let mut may_graze = false;
        let time_tolerance = SIMULTANEOUS * self.scale / motion.length().max(f64::MIN_POSITIVE);
        self.for_each_in_the_way(motion, max_t.into(), |pieces| {
            match (pieces.difference.timed_cast(counting, motion, max_t), first) {
                (Some((t, _)), Some((best, _))) if (t - best).abs() <= time_tolerance => {
                    is_tied = true
                }
                (Some((t, _)), Some((best, _))) if t > best => {}
                (Some(found), _) => (first, is_tied) = (Some(found), false),
                (None, _) if counting == Counting::Closing => {
                    may_graze = true;
                    if pieces.a.is_thin() != pieces.b.is_thin() {
                        grazes.extend(pieces.difference.graze(motion));
                    }
                }
                (None, _) => {}
            }
            // Pieces that may tie with the first hit must still be visited.
            first.map_or(max_t.into(), |(t, _)| t + time_tolerance)
        });
        if let Some(found) = self.hit_along_cut(grazes, motion, time_tolerance)
            && found.0 <= first.map_or(max_t.into(), |(t, _)| t)
        {
            first = Some(found);
            is_tied = true;
        }

        // Where pieces are met together, the normal of any one may be that of a cut.
        let (t, hit) = first?;
        let of_all = (is_tied || may_graze)
            .then(|| self.with_b_moved(-motion * t).normal_of_touch())
            .flatten();
        let normal = of_all
            .filter(|normal| normal.dot(motion) > 0.0)
            .map_or(hit.normal, |normal| -normal.as_vec2());
        Some(Hit { normal, ..hit })
    }

    /// A point or segment that merely grazes pieces on both of its sides is going into a cut.
    fn hit_along_cut(
        &self,
        mut grazes: Vec<Graze>,
        motion: DVec2,
        time_tolerance: f64,
    ) -> Option<(f64, Hit)> {
        grazes.sort_by(|a, b| a.from.total_cmp(&b.from));
        // For each side, when the latest graze there ends. A cut begins where those of both sides overlap.
        let mut grazed_until = [0.0; 2];
        let graze = grazes.into_iter().find(|graze| {
            let side = usize::from(graze.is_left);
            grazed_until[side] = graze.to.max(grazed_until[side]);
            graze.from + time_tolerance < grazed_until[1 - side]
        })?;
        let t = graze.from as f32;
        let normal = -motion.normalize().as_vec2();
        Some((
            graze.from,
            Hit {
                t,
                point: narrowed(graze.point),
                normal,
            },
        ))
    }
}
