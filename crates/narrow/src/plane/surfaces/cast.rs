//! Ray casts and shape casts among pieces.
//!
//! From outside, the first piece that is hit gives the time. From within, a piece may be entered by a
//! cut, so each time counts only if a surface is in the way then.

use glam::DVec2;
use jostle_geometry::plane::Hierarchy;

use super::facing::Facing;
use crate::NeighborShapes;
use crate::plane::composite::Pair;
use crate::plane::convex::Graze;
use crate::tolerance::PARALLEL;
use crate::{Counting, Hit, Relation};

/// Hits that lie within this share of the scale of each other are one. It is about a hundred times
/// the rounding of a length, since a slanting motion magnifies that.
const SIMULTANEOUS: f64 = 1e-12;
/// Surfaces are looked at from this share of the scale before a hit, where it is plain from which side
/// the shape comes. That is far below what `f32` can show.
const STANDOFF: f64 = 1e-10;

/// `a` of a pair, moved by `t * motion` for `t` up to `max_t`.
pub(crate) struct Cast<'a> {
    pub pair: Pair<'a>,
    pub neighbors: NeighborShapes<'a>,
    pub motion: DVec2,
    pub max_t: f32,
}

impl Cast<'_> {
    pub(crate) fn hit(&self, counting: Counting) -> Option<Hit> {
        match (counting, self.pair.relation()) {
            (_, Relation::Apart) | (Counting::Closing, Relation::Touching) => {
                self.first_piece(counting)
            }
            (Counting::All, _) => self.surface_at_start().map(|facing| facing.hit(0.0)),
            (Counting::Closing, Relation::Overlapping) => {
                let closing = self
                    .surface_at_start()
                    .filter(|facing| self.leads_into(facing));
                closing
                    .map(|facing| facing.hit(0.0))
                    .or_else(|| self.first_surface())
            }
        }
    }

    /// The most opposed one. A shape that lies too deep to meet any gets its shortest way out.
    fn surface_at_start(&self) -> Option<Facing> {
        self.surface_at(0.0).or_else(|| {
            let contact = self.pair.contact()?;
            let points = contact.points();
            Some(Facing {
                normal: contact.normal().as_dvec2(),
                point: points[0].as_dvec2().midpoint(points.last()?.as_dvec2()),
            })
        })
    }

    /// The hit of a shape that starts outside.
    fn first_piece(&self, counting: Counting) -> Option<Hit> {
        let mut first = None::<(f64, Hit)>;
        let mut is_tied = false;
        let mut grazes = Vec::new();
        let mut may_graze = false;
        let time_tolerance = self.time_tolerance();
        self.pair
            .for_each_in_the_way(self.motion, self.max_t.into(), |pieces| {
                match (
                    pieces
                        .difference
                        .timed_cast(counting, self.motion, self.max_t),
                    first,
                ) {
                    (Some((t, _)), Some((best, _))) if (t - best).abs() <= time_tolerance => {
                        is_tied = true
                    }
                    (Some((t, _)), Some((best, _))) if t > best => {}
                    (Some(found), _) => (first, is_tied) = (Some(found), false),
                    (None, _) if counting == Counting::Closing => {
                        may_graze = true;
                        if pieces.a.is_thin() != pieces.b.is_thin() {
                            grazes.extend(pieces.difference.graze(self.motion));
                        }
                    }
                    (None, _) => {}
                }
                // Pieces that may tie with the first hit must still be visited.
                first.map_or(self.max_t.into(), |(t, _)| t + time_tolerance)
            });
        if let Some(cut) = self.cuts(grazes).next()
            && cut.from <= first.map_or(self.max_t.into(), |(t, _)| t)
        {
            let head_on = Facing {
                normal: self.motion.normalize(),
                point: cut.point,
            };
            first = Some((cut.from, head_on.hit(cut.from)));
            is_tied = true;
        }

        // Where pieces are met together, the normal of any one may be that of a cut.
        let (t, hit) = first?;
        let surface = (is_tied || may_graze).then(|| self.surface_at(t)).flatten();
        let surface = surface.filter(|facing| facing.normal.dot(self.motion) >= 0.0);
        Some(surface.map_or(hit, |facing| facing.hit(t)))
    }

    /// The first surface that the motion leads into, whatever it is in at the start.
    pub(crate) fn first_surface(&self) -> Option<Hit> {
        let mut first = None;
        let mut limit = f64::from(self.max_t);
        let mut try_time = |t: f64, limit: &mut f64| {
            let surface = (t <= *limit).then(|| self.surface_at(t)).flatten();
            if let Some(facing) = surface.filter(|facing| self.leads_into(facing)) {
                first = Some(facing.hit(t));
                *limit = t;
            }
        };
        let mut grazes = Vec::new();
        self.pair.for_each_in_the_way(self.motion, limit, |pieces| {
            (pieces.difference).for_each_meeting_time(self.motion, |t| try_time(t, &mut limit));
            if pieces.a.is_thin() != pieces.b.is_thin() {
                grazes.extend(pieces.difference.graze(self.motion));
            }
            limit
        });
        let neighbors = if grazes.is_empty() {
            &[]
        } else {
            self.neighbors.shapes
        };
        for &neighbor in neighbors {
            let pair = self.pair.with_b(neighbor);
            pair.for_each_in_the_way(self.motion, limit, |pieces| {
                grazes.extend(pieces.difference.graze(self.motion));
                limit
            });
        }
        self.cuts(grazes)
            .for_each(|cut| try_time(cut.from, &mut limit));
        first
    }

    /// The most opposed of the surfaces that it touches at a time.
    fn surface_at(&self, t: f64) -> Option<Facing> {
        let there = self.pair.with_b_moved(-self.motion * t);
        if t == 0.0 {
            let gaps = f64::MIN..=there.at_least_rounding(0.0);
            return there.most_opposed(self.neighbors, self.motion, gaps);
        }
        let standoff = STANDOFF * there.scale;
        let back = self.motion.normalize() * standoff;
        // A ray passes the surfaces around it for as long as it is within. It hits only one that it is on.
        let is_ray = matches!(self.pair.a, Hierarchy::Convex(hull) if hull.is_thin() && hull.corners().len() == 1);
        let gaps = if is_ray { -standoff } else { f64::MIN }..=2.0 * standoff;
        let facing = there
            .with_b_moved(back)
            .most_opposed(self.neighbors, self.motion, gaps)?;
        // It was `b` that moved, so `a` is still where it started.
        let point = match self.pair.a {
            Hierarchy::Convex(hull) if is_ray => self
                .pair
                .pose_a
                .transform_point(hull.corners()[0])
                .as_dvec2(),
            _ => facing.point - facing.normal * (0.5 * facing.normal.dot(back)),
        };
        Some(Facing {
            point: point + self.motion * t,
            ..facing
        })
    }

    fn leads_into(&self, facing: &Facing) -> bool {
        facing.normal.dot(self.motion) > PARALLEL * self.motion.length()
    }

    fn time_tolerance(&self) -> f64 {
        SIMULTANEOUS * self.pair.scale / self.motion.length().max(f64::MIN_POSITIVE)
    }

    /// A point or segment that merely grazes pieces on both of its sides is going into a cut. These
    /// are the grazes with which that begins, in order.
    fn cuts(&self, mut grazes: Vec<Graze>) -> impl Iterator<Item = Graze> {
        let time_tolerance = self.time_tolerance();
        grazes.sort_by(|a, b| a.from.total_cmp(&b.from));
        // For each side, when the latest graze there ends.
        let mut grazed_until = [0.0; 2];
        grazes.into_iter().filter(move |graze| {
            let side = usize::from(graze.is_left);
            grazed_until[side] = graze.to.max(grazed_until[side]);
            graze.from + time_tolerance < grazed_until[1 - side]
        })
    }
}
