//! The contact of two bodies of which one is fast: continuous collision detection.

use jostle_narrow::{Counting, manifold_at};

use super::turning::{Path, first_block};
use super::walls::Walls;
use crate::bodies::{Bodies, Flags};
use crate::dimension::{NeighborShapes, PoseOps, Posed, VectorOps, rounding_at};
use crate::pairing::path_box;
use crate::reports::ImpactAndSensor;
use crate::rules::Rules;
use crate::{Aabb, Contact, Dimension, Hit, Manifold, Relation};

#[derive(Default)]
struct Meeting<V: Copy + Default> {
    manifold: Manifold<V>,
    time: f32,
    blocks: bool,
}

/// Replaces the contact of two bodies where they now are with that of their first meeting, if any.
#[inline(never)]
pub(super) fn follow_paths<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    rules: &Rules,
    contact: &mut Contact<S::Vector>,
) {
    let mut slots = contact.slots();
    let mut now = contact.manifold;
    // Only the second body's neighbors are looked at.
    let is_flipped = bodies
        .store()
        .record(slots[0])
        .flags
        .contains(Flags::STATIC);
    if is_flipped {
        slots.reverse();
        now = now.flipped();
    }
    let paths = Paths {
        bodies,
        rules,
        slots,
        paths: slots.map(|slot| Path::of(bodies, slot)),
        now: Some(now).filter(|now| now.relation() != Relation::Apart),
    };
    let Meeting {
        manifold,
        time,
        blocks,
    } = paths
        .first_meeting()
        .map(|meeting| paths.or_overlap(meeting))
        .unwrap_or_default();
    debug_assert!((0.0..=1.0).contains(&time));
    contact.manifold = if is_flipped {
        manifold.flipped()
    } else {
        manifold
    };
    contact.impact_and_sensor =
        ImpactAndSensor::new(contact.is_sensor(), Some(time)).blocking(blocks);
}

/// Two bodies on their way from the last frame to this one.
struct Paths<'a, S: Dimension<D>, const D: usize> {
    bodies: &'a Bodies<S, D>,
    rules: &'a Rules,
    slots: [u32; 2],
    paths: [Path<'a, S>; 2],
    /// Their contact at the end.
    now: Option<Manifold<S::Vector>>,
}

impl<S: Dimension<D>, const D: usize> Paths<'_, S, D> {
    fn starts(&self) -> [Posed<'_, S>; 2] {
        [0, 1].map(|side| (self.paths[side].shape, &self.paths[side].start))
    }

    /// Seen from the second body, only the first moves.
    fn motion(&self) -> S::Vector {
        self.paths[0].motion() - self.paths[1].motion()
    }

    /// The first surface that blocks them, or if none does the first that they brush.
    fn first_meeting(&self) -> Option<Meeting<S::Vector>> {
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
    fn or_overlap(&self, meeting: Meeting<S::Vector>) -> Meeting<S::Vector> {
        let is_dropped =
            !self.rules.touching_counts && meeting.manifold.relation() == Relation::Touching;
        match self.now {
            Some(now) if is_dropped && now.relation() == Relation::Overlapping => {
                let [a, b] = self.starts();
                let starts_in = S::contact(self.rules.simd, a, b).is_some();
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
        Walls::adjoining(self.bodies, self.rules, self.slots, || {
            path_box(self.bodies, self.slots[0])
        })
    }

    fn meeting_while_turning(&self) -> Option<Meeting<S::Vector>> {
        if let Some((manifold, time)) =
            first_block(&self.paths, self.walls_on_the_path().as_neighbors())
        {
            return Some(block(manifold, time));
        }
        let [a, b] = self.starts();
        let at_start = S::contact(self.rules.simd, a, b);
        let time = if at_start.is_some() { 0.0 } else { 1.0 };
        brush(self.now.or(at_start)?, time)
    }

    fn meeting_from(&self, start: Manifold<S::Vector>) -> Option<Meeting<S::Vector>> {
        let depth = start.depth() + self.motion().wide_dot(start.normal()) as f32;
        if depth <= start.depth() {
            return brush(self.now.unwrap_or(start), 0.0);
        }
        // It goes further in. The first normal stays, so that a push sends it back the way it came.
        Some(block(
            manifold_at(start.points()[0], start.normal(), depth),
            0.0,
        ))
    }

    /// The first touch may be a mere brush, and the first closing hit may lie on a cut between two walls.
    /// Each is looked into only where it can be so, since the search among walls is slow.
    fn meeting_by_cast(&self) -> Option<Meeting<S::Vector>> {
        let [a, b] = self.starts();
        let motion = self.motion();
        let Some(touch) = S::cast(Counting::All, a, motion, 1.0, b) else {
            return brush(self.now?, 1.0);
        };
        let starts_clear = || touch.t() > 0.0 && self.has_no_other_wall_in(|| a.0.bounds_at(a.1));
        let is_head_on = self.is_head_on(&touch);
        // A ball that starts clear of all walls meets a surface first, so what it meets later cannot mislead.
        if is_head_on && starts_clear() {
            return Some(self.blocked_by(&touch, NeighborShapes::<S>::NONE));
        }
        let mut hit = if is_head_on {
            Some(touch)
        } else {
            S::cast(Counting::Closing, a, motion, 1.0, b)
        };
        // A hit from outside, with no other wall at that point, is on a surface.
        let is_plain = hit.is_some_and(|hit| touch.t() > 0.0 && self.is_in_the_open(&hit));
        let walls = (!is_plain).then(|| self.walls_on_the_path());
        let neighbors = walls
            .as_ref()
            .map_or(NeighborShapes::<S>::NONE, Walls::as_neighbors);
        if !neighbors.shapes.is_empty() {
            hit = S::cast_among(a, motion, b, neighbors);
        }
        // A point that was forgiven a graze would slip out where two walls touch corner to corner.
        let has_point = (self.paths.iter()).any(|path| path.shape.ball_radius() == Some(0.0));
        let is_earlier =
            hit.is_none_or(|hit| touch.t() < hit.t()) && motion.wide_dot(touch.normal()) < 0.0;
        if has_point && is_earlier && starts_clear() {
            hit = Some(touch);
        }
        match hit {
            Some(hit) => Some(self.blocked_by(&hit, neighbors)),
            None => self.brushed(&touch),
        }
    }

    /// Whether a first touch is that of a ball, within 60° of its motion, and so surely no graze.
    fn is_head_on(&self, touch: &Hit<S::Vector>) -> bool {
        let motion = self.motion();
        let is_ball = |&slot: &u32| {
            let record = self.bodies.store().record(slot);
            record.is_ball() && record.reach > 0.0
        };
        touch.t() > 0.0
            && self.slots.iter().any(is_ball)
            && -motion.wide_dot(touch.normal()) > 0.5 * motion.wide_dot(motion).sqrt()
    }

    /// Whether no other wall comes near the point that was hit.
    fn is_in_the_open(&self, hit: &Hit<S::Vector>) -> bool {
        let around = || S::ball_bounds(hit.point(), rounding_at(hit.point()).max(self.rounding()));
        self.has_no_other_wall_in(around)
    }

    fn has_no_other_wall_in(&self, region: impl FnOnce() -> Aabb<D>) -> bool {
        Walls::within(self.bodies, self.rules, self.slots, region)
            .as_neighbors()
            .shapes
            .is_empty()
    }

    /// The contact of two convex movers that start in each other. They have no other surface to meet.
    fn convex_overlap(&self) -> Option<Manifold<S::Vector>> {
        let [a, b] = self.starts();
        let is_mover = self.bodies.store().record(self.slots[1]).flags.is_mover();
        let start = (is_mover && a.0.is_convex() && b.0.is_convex())
            .then(|| S::contact(self.rules.simd, a, b))??;
        Some(start).filter(|start| start.depth() > self.rounding())
    }

    fn blocked_by(
        &self,
        hit: &Hit<S::Vector>,
        neighbors: NeighborShapes<'_, S>,
    ) -> Meeting<S::Vector> {
        // A hit's normal points out of the second body, and a contact's toward it.
        let normal = -hit.normal();
        let time = hit.t();
        let mut depth = self.motion().wide_dot(normal) as f32 * (1.0 - time);
        if time == 0.0 {
            // It goes further in, and a push should send it all the way back.
            let [a, b] = self.starts();
            let mut nearest = (f64::MIN, 0.0);
            S::for_each_manifold(a, b, neighbors, 0.0, |surface| {
                let likeness = surface.normal().wide_dot(normal);
                if likeness > nearest.0 {
                    nearest = (likeness, surface.depth());
                }
            });
            depth += if nearest.1 > self.rounding() {
                nearest.1
            } else {
                0.0
            };
        }
        let point = hit.point() + self.paths[1].motion() * time;
        block(manifold_at(point, normal, depth), time)
    }

    /// The meeting of bodies that touch on the way, and do not run into each other.
    fn brushed(&self, touch: &Hit<S::Vector>) -> Option<Meeting<S::Vector>> {
        let time = touch.t();
        if let Some(now) = self.now {
            return brush(now, time);
        }
        if time > 0.0 {
            let point = touch.point() + self.paths[1].motion() * time;
            return brush(manifold_at(point, -touch.normal(), 0.0), time);
        }
        // A body that was put down where it hit may be in by a rounding error, and is free to leave.
        let [a, b] = self.starts();
        let start = S::contact(self.rules.simd, a, b)?;
        brush(start, 0.0).filter(|_| start.depth() > self.rounding())
    }

    fn rounding(&self) -> f32 {
        let [a, b] = self.starts().map(|(_, pose)| rounding_at(pose.origin()));
        a.max(b)
    }
}

fn block<V: Copy + Default>(manifold: Manifold<V>, time: f32) -> Meeting<V> {
    Meeting {
        manifold,
        time,
        blocks: true,
    }
}

fn brush<V: Copy + Default>(manifold: Manifold<V>, time: f32) -> Option<Meeting<V>> {
    Some(Meeting {
        manifold,
        time,
        blocks: false,
    })
}
