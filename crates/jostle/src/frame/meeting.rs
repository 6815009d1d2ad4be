//! When and where two bodies first meet on their paths, and whether that blocks them.

use jostle_narrow::{Counting, manifold_at, manifold_in};

use super::path::Path;
use super::turning::first_block;
use super::walls::{Encounter, Walls};
use crate::bodies::Bodies;
use crate::coordinates::Site;
use crate::dimension::{PointOps, PoseOps, Posed, VectorOps, rounding_at};
use crate::pairing::box_of_path;
use crate::rules::Rules;
use crate::{Aabb, Dimension, Geometry, Hit, Manifold, Placement, Relation, SurfaceManifold};

#[derive(Default)]
pub(super) struct Meeting<S: Geometry, P: Placement<S>> {
    pub manifold: Manifold<S::Vector, P::Point>,
    pub time: f32,
    pub blocks: bool,
}

/// Two bodies on their way from the last frame to this one.
pub(super) struct Paths<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    encounter: Encounter<'a, S, D, P>,
    paths: [Path<'a, S>; 2],
    /// Their contact at the end.
    now: Option<Manifold<S::Vector, P::Point>>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Paths<'a, S, D, P> {
    /// The first body starts at the anchor of `site`, and the second at `second_start` there.
    #[inline]
    pub(super) fn new(
        bodies: &'a Bodies<S, D, P>,
        rules: &'a Rules,
        slots: [u32; 2],
        site: Site<S>,
        second_start: S::Vector,
        now: Option<Manifold<S::Vector, P::Point>>,
    ) -> Self {
        let paths = [
            Path::of(bodies, slots[0], site.at),
            Path::of(bodies, slots[1], second_start),
        ];
        let encounter = Encounter {
            bodies,
            rules,
            slots,
            site,
            second_pose: paths[1].start,
        };
        Self {
            encounter,
            paths,
            now,
        }
    }

    pub(super) fn meeting(&self) -> Option<Meeting<S, P>> {
        self.first_meeting().map(|meeting| self.or_overlap(meeting))
    }

    /// A manifold of the site, with its points in the world.
    fn in_world(&self, manifold: Manifold<S::Vector>) -> Manifold<S::Vector, P::Point> {
        manifold_in(manifold, |point| {
            self.encounter.site.point_at::<P>(point.widened())
        })
    }

    fn contact_at_start(&self) -> Option<Manifold<S::Vector>> {
        let [a, b] = self.starts();
        S::contact(self.encounter.rules.simd, a, b)
    }

    fn starts(&self) -> [Posed<'_, S>; 2] {
        [0, 1].map(|side| (self.paths[side].shape, &self.paths[side].start))
    }

    /// Seen from the second body, only the first moves.
    fn motion(&self) -> S::Vector {
        self.paths[0].motion - self.paths[1].motion
    }

    /// The first surface that blocks them, or if none does the first that they brush.
    fn first_meeting(&self) -> Option<Meeting<S, P>> {
        if self.paths.iter().any(Path::turns) {
            self.meeting_while_turning()
        } else if self.motion() == S::Vector::default() {
            brush(self.now?, 0.0)
        } else if let Some(start) = self.convex_overlap() {
            self.meeting_from(start)
        } else {
            self.meeting_by_cast()
        }
    }

    /// A touch that is no contact must not hide that they end in each other at another surface.
    fn or_overlap(&self, meeting: Meeting<S, P>) -> Meeting<S, P> {
        let is_dropped = !self.encounter.rules.touching_counts
            && meeting.manifold.relation() == Relation::Touching;
        match self.now {
            Some(now) if is_dropped && now.relation() == Relation::Overlapping => {
                let starts_in = self.contact_at_start().is_some();
                Meeting {
                    manifold: now,
                    time: if starts_in { 0.0 } else { meeting.time },
                    blocks: false,
                }
            }
            _ => meeting,
        }
    }

    fn walls_on_the_path(&self) -> Walls<'_, S> {
        let Encounter { bodies, slots, .. } = self.encounter;
        let ends = [self.paths[0].start.origin(), self.paths[0].end.origin()];
        self.encounter
            .adjoining_walls(|| box_of_path(bodies, slots[0], ends))
    }

    fn meeting_while_turning(&self) -> Option<Meeting<S, P>> {
        let found = self
            .walls_on_the_path()
            .as_neighbors(|neighbors| first_block(&self.paths, neighbors));
        if let Some((manifold, time)) = found {
            return Some(block(self.in_world(manifold), time));
        }
        let at_start = self.contact_at_start().map(|start| self.in_world(start));
        let time = if at_start.is_some() { 0.0 } else { 1.0 };
        brush(self.now.or(at_start)?, time)
    }

    fn meeting_from(&self, start: Manifold<S::Vector>) -> Option<Meeting<S, P>> {
        let depth = start.depth() + self.motion().wide_dot(start.normal()) as f32;
        if depth <= start.depth() {
            return brush(self.now.unwrap_or(self.in_world(start)), 0.0);
        }
        // It goes further in. The first normal stays, so that a push sends it back the way it came.
        Some(block(
            self.in_world(manifold_at(start.points()[0], start.normal(), depth)),
            0.0,
        ))
    }

    /// The first touch may be a mere brush, and the first closing hit may lie on a cut between two walls.
    /// Each is looked into only where it can be so, since the search among walls is slow.
    fn meeting_by_cast(&self) -> Option<Meeting<S, P>> {
        let [a, b] = self.starts();
        let motion = self.motion();
        let Some(touch) = S::cast(Counting::All, a, motion, 1.0, b) else {
            return brush(self.now?, 1.0);
        };
        let starts_clear = || touch.t() > 0.0 && self.has_no_other_wall_in(|| a.0.bounds_at(a.1));
        let is_head_on = self.is_head_on(&touch);
        // A ball that starts clear of all walls meets a surface first, so what it meets later cannot mislead.
        if is_head_on && starts_clear() {
            return Some(self.blocked_by(&touch, &Walls::none()));
        }
        let mut hit = if is_head_on {
            Some(touch)
        } else {
            S::cast(Counting::Closing, a, motion, 1.0, b)
        };
        // A hit from outside, with no other wall at that point, is on a surface.
        let is_plain = hit.is_some_and(|hit| touch.t() > 0.0 && self.is_in_the_open(&hit));
        let walls = if is_plain {
            Walls::none()
        } else {
            self.walls_on_the_path()
        };
        if !walls.is_empty() {
            hit = walls.as_neighbors(|neighbors| S::cast_among(a, motion, b, neighbors));
        }
        // A point that was forgiven a graze would slip out where two walls touch corner to corner.
        let has_point = (self.paths.iter()).any(|path| path.shape.ball_radius() == Some(0.0));
        let is_earlier =
            hit.is_none_or(|hit| touch.t() < hit.t()) && motion.wide_dot(touch.normal()) < 0.0;
        if has_point && is_earlier && starts_clear() {
            hit = Some(touch);
        }
        match hit {
            Some(hit) => Some(self.blocked_by(&hit, &walls)),
            None => self.brushed(&touch),
        }
    }

    /// Whether a first touch is that of a ball, within 60° of its motion, and so surely no graze.
    fn is_head_on(&self, touch: &Hit<S::Vector>) -> bool {
        let motion = self.motion();
        let is_ball = |&slot: &u32| {
            let record = self.encounter.bodies.store().record(slot);
            record.is_ball() && record.reach > 0.0
        };
        touch.t() > 0.0
            && self.encounter.slots.iter().any(is_ball)
            && -motion.wide_dot(touch.normal()) > 0.5 * motion.wide_dot(motion).sqrt()
    }

    /// Whether no other wall comes near the point that was hit.
    fn is_in_the_open(&self, hit: &Hit<S::Vector>) -> bool {
        let around = || S::ball_bounds(hit.point(), rounding_at(hit.point()).max(self.rounding()));
        self.has_no_other_wall_in(around)
    }

    fn has_no_other_wall_in(&self, region: impl FnOnce() -> Aabb<D>) -> bool {
        self.encounter.walls_within(region).is_empty()
    }

    /// The contact of two convex movers that start in each other. They have no other surface to meet.
    fn convex_overlap(&self) -> Option<Manifold<S::Vector>> {
        let [a, b] = self.starts();
        let is_mover = self
            .encounter
            .bodies
            .store()
            .record(self.encounter.slots[1])
            .flags
            .is_mover();
        let start =
            (is_mover && a.0.is_convex() && b.0.is_convex()).then(|| self.contact_at_start())??;
        Some(start).filter(|start| start.depth() > self.rounding())
    }

    fn blocked_by(&self, hit: &Hit<S::Vector>, walls: &Walls<'_, S>) -> Meeting<S, P> {
        // A hit's normal points out of the second body, and a contact's toward it.
        let normal = -hit.normal();
        let time = hit.t();
        let mut depth = self.motion().wide_dot(normal) as f32 * (1.0 - time);
        if time == 0.0 {
            // It goes further in, and a push should send it all the way back.
            let [a, b] = self.starts();
            let mut nearest = (f64::MIN, 0.0);
            let note = |surface: SurfaceManifold<S::Vector>| {
                let likeness = surface.normal().wide_dot(normal);
                if likeness > nearest.0 {
                    nearest = (likeness, surface.depth());
                }
            };
            walls.as_neighbors(|neighbors| S::for_each_manifold(a, b, neighbors, 0.0, note));
            depth += if nearest.1 > self.rounding() {
                nearest.1
            } else {
                0.0
            };
        }
        let point = hit.point() + self.paths[1].motion * time;
        block(self.in_world(manifold_at(point, normal, depth)), time)
    }

    /// The meeting of bodies that touch on the way, and do not run into each other.
    fn brushed(&self, touch: &Hit<S::Vector>) -> Option<Meeting<S, P>> {
        let time = touch.t();
        if let Some(now) = self.now {
            return brush(now, time);
        }
        if time > 0.0 {
            let point = touch.point() + self.paths[1].motion * time;
            return brush(
                self.in_world(manifold_at(point, -touch.normal(), 0.0)),
                time,
            );
        }
        // A body that was put down where it hit may be in by a rounding error, and is free to leave.
        let start = self.contact_at_start()?;
        brush(self.in_world(start), 0.0).filter(|_| start.depth() > self.rounding())
    }

    fn rounding(&self) -> f32 {
        let [a, b] = self.starts().map(|(_, pose)| rounding_at(pose.origin()));
        // A wide world's sites are finer than its positions, far out. The same goes for a site across a border.
        let anchor = P::Point::from_wide(self.encounter.site.anchor);
        a.max(b).max(anchor.rounding())
    }
}

fn block<S: Geometry, P: Placement<S>>(
    manifold: Manifold<S::Vector, P::Point>,
    time: f32,
) -> Meeting<S, P> {
    Meeting {
        manifold,
        time,
        blocks: true,
    }
}

fn brush<S: Geometry, P: Placement<S>>(
    manifold: Manifold<S::Vector, P::Point>,
    time: f32,
) -> Option<Meeting<S, P>> {
    Some(Meeting {
        manifold,
        time,
        blocks: false,
    })
}
