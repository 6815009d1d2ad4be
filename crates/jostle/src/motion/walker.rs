//! Moving a character: cast, step to the hit, deflect what is left, and again.
//!
//! There is no skin of some fixed width around it. It comes to rest touching a surface, and its casts
//! count only what it moves into. So it works at any scale, and does not catch on seams.

use smallvec::SmallVec;

use super::obstacles::{can_block, is_one_way, moved, nearest_free_position};
use super::slide::{Slide, SlideOutcome, Surface, along_wall};
use crate::bodies::Bodies;
use crate::dimension::rounding_at;
use crate::query::{Cast, View};
use crate::rules::Rules;
use crate::{BodyHit, BodyId, Error, Filter, Pose, Shape, Vec2};

/// How often one move may change its direction.
const MOST_SLIDES: usize = 8;
/// A motion leads back into a surface if it does so by more than this angle, in radians. That is far
/// above the rounding of a deflected motion (10⁻⁷), and far below any corner that a level means to have.
const LEAST_TURN_BACK: f32 = 1e-4;
/// A one-way body blocks where the cosine between its normal and its solid side is above this. That
/// is within 84°, so that the ends of a platform, at 90°, never do.
const LEAST_FACING: f32 = 0.1;
/// A character is part of the way through a one-way body if it is in by this many roundings. Standing
/// on it leaves it in by one at most.
const ROUNDINGS_THROUGH: f32 = 4.0;

pub(crate) fn move_and_slide(
    bodies: &mut Bodies<Shape, 2>,
    rules: &Rules,
    id: BodyId,
    motion: Vec2,
    slide: Slide<'_>,
) -> Result<SlideOutcome, Error> {
    let (shape, &pose) = bodies.store().get(id)?.posed();
    if !(pose.position() + motion).is_finite() {
        return Err(Error::NonFinite("the motion"));
    }
    slide.check()?;
    let mut walker = Walker {
        bodies,
        rules,
        id,
        shape,
        pose,
        up: slide.up.as_dvec2().normalize_or_zero().as_vec2(),
        least_floor_rise: libm::cosf(slide.max_slope),
        slide,
    };
    let outcome = walker.walk(motion);
    bodies.set_pose(id, walker.pose)?;
    Ok(outcome)
}

struct Walker<'a> {
    bodies: &'a Bodies<Shape, 2>,
    rules: &'a Rules,
    id: BodyId,
    shape: &'a Shape,
    pose: Pose,
    /// A unit vector, or zero.
    up: Vec2,
    /// How far up a floor's normal points at least.
    least_floor_rise: f32,
    slide: Slide<'a>,
}

impl Walker<'_> {
    fn walk(&mut self, motion: Vec2) -> SlideOutcome {
        let start = self.pose.position();
        self.leave_obstacles();
        let mut hits = SmallVec::<[BodyHit; 4]>::new();
        let mut left = motion;
        while left != Vec2::ZERO && hits.len() < MOST_SLIDES {
            let hit = self.obstacle(left);
            self.step(left * hit.map_or(1.0, |hit| hit.t()));
            let Some(hit) = hit else { break };
            left = self.deflected(left * (1.0 - hit.t()), hit.normal());
            // Turned back into an earlier surface at once, it is in a corner.
            let turns_back =
                |last: &BodyHit| left.dot(last.normal()) < -LEAST_TURN_BACK * left.length();
            if hit.t() == 0.0 && hits.last().is_some_and(turns_back) {
                left = Vec2::ZERO;
            }
            hits.push(hit);
        }
        let is_rising = motion.dot(self.up) > 0.0;
        let floor = self.settle(if is_rising { 0.0 } else { self.slide.snap });
        SlideOutcome {
            motion: self.pose.position() - start,
            up: self.up,
            surfaces: hits.iter().map(|hit| self.surface(hit.normal())).collect(),
            hits,
            floor,
        }
    }

    fn step(&mut self, motion: Vec2) {
        self.pose = self.pose.with_position(moved(self.pose.position(), motion));
    }

    fn blocks(&self, other: BodyId) -> bool {
        let store = self.bodies.store();
        self.slide.filter.accepts_slot(store, other.slot)
            && can_block(store, self.rules, self.id, other)
    }

    fn leave_obstacles(&mut self) {
        let store = self.bodies.store();
        let is_solid = |other: BodyId, _: u64| self.blocks(other) && !is_one_way(store, other);
        let view = View::new(self.bodies, self.rules, Filter::ALL.matching(&is_solid));
        let obstacles_at = |pose: &Pose| view.meeting((self.shape, pose));
        let position = nearest_free_position(store, self.shape, self.pose, obstacles_at);
        self.pose = self.pose.with_position(position);
    }

    /// How far its outline can be off through rounding when it stands at `pose`.
    fn rounding_of_outline(&self, pose: &Pose) -> f32 {
        let size = self.shape.bounds(Pose::IDENTITY).size().max_element();
        rounding_at(pose.position().abs() + size)
    }

    /// Drops by up to `distance` onto a floor, if there is one.
    fn settle(&mut self, distance: f32) -> Option<BodyHit> {
        let drop = -self.up * (distance + self.rounding_of_outline(&self.pose));
        let mut hits = self.first_hits(&self.pose, drop).into_iter();
        let floor = hits.find(|hit| self.surface(hit.normal()) == Surface::Floor)?;
        self.step(drop * floor.t());
        Some(floor)
    }

    /// The first thing in the way.
    ///
    /// At a seam between two bodies the corner of one is met along with the face of the other, and
    /// its normal may point along that face. The true one is that along which it gets furthest.
    fn obstacle(&self, motion: Vec2) -> Option<BodyHit> {
        let hits = self.first_hits(&self.pose, motion);
        if hits.iter().all(|hit| hit.normal() == hits[0].normal()) {
            return hits.first().copied();
        }
        let progress = |hit: &BodyHit| {
            let there = self
                .pose
                .with_position(moved(self.pose.position(), motion * hit.t()));
            let onward = self.deflected(motion, hit.normal());
            self.first_hits(&there, onward)
                .first()
                .map_or(1.0, BodyHit::t)
        };
        let rise = |hit: &BodyHit| hit.normal().dot(self.up);
        // `max_by` takes the last of equals, so reversing gives a tie to the earliest hit.
        hits.into_iter().rev().max_by(|a, b| {
            progress(a)
                .total_cmp(&progress(b))
                .then(rise(a).total_cmp(&rise(b)))
        })
    }

    /// The hits that come first, or within rounding of that.
    fn first_hits(&self, from: &Pose, motion: Vec2) -> Vec<BodyHit> {
        let blocks = |other: BodyId, _: u64| self.blocks(other);
        let filter = Filter::ALL.matching(&blocks).closing_only();
        let view = View::new(self.bodies, self.rules, filter);
        let mut hits = view.all_hits(&Cast::of_shape(self.shape, from, motion));
        hits.retain(|hit| self.is_on_solid_side(from, hit));
        let moment = rounding_at(from.position()) / motion.length();
        let last = hits.first().map_or(0.0, |first| first.t() + moment);
        hits.retain(|hit| hit.t() <= last);
        hits
    }

    fn is_on_solid_side(&self, from: &Pose, hit: &BodyHit) -> bool {
        let store = self.bodies.store();
        let slot = hit.id().slot;
        let Some(side) = store.details(slot).solid_side.try_normalize() else {
            return true;
        };
        // A character that is part of the way through from the other side must not be caught.
        let (platform, at) = store.record(slot).posed();
        let is_through = || {
            let contact = crate::contact(self.shape, *from, platform, *at);
            contact.is_some_and(|contact| {
                contact.depth() > ROUNDINGS_THROUGH * self.rounding_of_outline(from)
            })
        };
        !self.slide.drops_through
            && hit.normal().dot(side) > LEAST_FACING
            && !(hit.t() == 0.0 && is_through())
    }

    fn surface(&self, normal: Vec2) -> Surface {
        match normal.dot(self.up) {
            rise if rise >= self.least_floor_rise => Surface::Floor,
            rise if -rise >= self.least_floor_rise => Surface::Ceiling,
            _ => Surface::Wall,
        }
    }

    fn deflected(&self, motion: Vec2, normal: Vec2) -> Vec2 {
        match self.surface(normal) {
            // It keeps its pace sideways and follows the floor, so gravity does not drag it downhill.
            Surface::Floor => {
                let sideways = self.up.perp();
                let tangent = normal.perp();
                tangent * (motion.dot(sideways) / tangent.dot(sideways))
            }
            Surface::Wall | Surface::Ceiling => along_wall(motion, normal, self.up),
        }
    }
}
