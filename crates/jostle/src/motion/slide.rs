//! Moving a character.
//!
//! There is no skin of some fixed width around it. It comes to rest touching a surface, and sweeps
//! count only what it moves into. So it works at any scale, and does not catch on seams.

use smallvec::SmallVec;

use super::{moved, passes, rounding_at};
use crate::query::Cast;
use crate::response::stop;
use crate::{BodyHit, BodyId, Error, Filter, Pose, Shape, Vec2, World};

/// How often one move may change its direction.
const MOST_SLIDES: usize = 8;

/// How a character [moves and slides](World::move_and_slide).
#[derive(Clone, Copy, Debug)]
pub struct Slide<'a> {
    up: Vec2,
    max_slope: f32,
    snap: f32,
    drops_through: bool,
    filter: Filter<'a>,
}

impl<'a> Slide<'a> {
    /// For a game seen from above, where every surface is a wall.
    pub const TOP_DOWN: Self = Self::side_view(Vec2::ZERO);

    /// For a game seen from the side, where `up` points away from the ground.
    pub const fn side_view(up: Vec2) -> Self {
        Self {
            up,
            max_slope: 0.8,
            snap: 0.0,
            drops_through: false,
            filter: Filter::ALL,
        }
    }

    /// The steepest floor, in radians from 0 to below π/2; by default 0.8, a little over 45°.
    ///
    /// A character stands still on a floor and walks up it. Anything steeper is a wall.
    #[must_use]
    pub const fn with_max_slope(self, radians: f32) -> Self {
        Self {
            max_slope: radians,
            ..self
        }
    }

    /// Has a character that is not moving up drop onto a floor within `distance` below, so that it
    /// walks down slopes and steps without leaving the ground.
    #[must_use]
    pub const fn with_snap(self, distance: f32) -> Self {
        Self {
            snap: distance,
            ..self
        }
    }

    /// Whether it passes through [one-way](crate::Body::with_one_way) bodies from their solid side too.
    #[must_use]
    pub const fn with_drop_through(self, drops_through: bool) -> Self {
        Self {
            drops_through,
            ..self
        }
    }

    /// Narrows what can block it, beyond its own layers and mask. Sensors never do.
    #[must_use]
    pub const fn with_filter(self, filter: Filter<'a>) -> Self {
        Self { filter, ..self }
    }
}

/// What happened in a [`move_and_slide`](World::move_and_slide).
#[derive(Clone, Debug, PartialEq)]
pub struct SlideOutcome {
    motion: Vec2,
    up: Vec2,
    hits: SmallVec<[BodyHit; 4]>,
    surfaces: SmallVec<[Surface; 4]>,
    floor: Option<BodyHit>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Surface {
    Floor,
    Wall,
    Ceiling,
}

impl SlideOutcome {
    /// How far it really moved.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// What it ran into, in order. Each time is a share of the motion that was then left.
    pub fn hits(&self) -> &[BodyHit] {
        &self.hits
    }

    /// The floor that it now stands on.
    pub fn floor(&self) -> Option<BodyHit> {
        self.floor
    }

    /// Whether it now stands on a floor.
    pub fn on_floor(&self) -> bool {
        self.floor.is_some()
    }

    /// Whether it ran into a wall.
    pub fn on_wall(&self) -> bool {
        self.surfaces.contains(&Surface::Wall)
    }

    /// Whether it ran into a ceiling.
    pub fn on_ceiling(&self) -> bool {
        self.surfaces.contains(&Surface::Ceiling)
    }

    /// What is left of `velocity` for the next frame: no fall on a floor, and none into a wall or ceiling.
    pub fn remaining(&self, mut velocity: Vec2) -> Vec2 {
        if self.on_floor() {
            velocity = stop(velocity, self.up);
        }
        let others = self
            .hits
            .iter()
            .zip(&self.surfaces)
            .filter(|(_, surface)| **surface != Surface::Floor);
        others.fold(velocity, |velocity, (hit, _)| {
            along_wall(velocity, hit.normal(), self.up)
        })
    }
}

/// `motion` along a wall, which it may slide down but not climb.
fn along_wall(motion: Vec2, normal: Vec2, up: Vec2) -> Vec2 {
    let slid = stop(motion, normal);
    let rise = motion.dot(up).max(0.0);
    if slid.dot(up) > rise {
        slid * (rise / slid.dot(up))
    } else {
        slid
    }
}

impl World {
    /// Moves a body by `motion` as far as it can go, sliding along whatever is in its way.
    ///
    /// A body that starts inside something is first moved out. Nothing else is pushed.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Slide, Vec2, World};
    /// let mut world = World::new();
    /// world.insert(Body::new(Shape::rectangle(Vec2::new(100.0, 2.0))?, Vec2::NEG_Y).with_static(true))?;
    /// let hero = world.insert(Body::new(Shape::circle(0.5)?, Vec2::new(0.0, 1.5)))?;
    ///
    /// let slid = world.move_and_slide(hero, Vec2::new(3.0, -2.0), Slide::side_view(Vec2::Y))?;
    /// assert!(slid.on_floor());
    /// assert_eq!(slid.motion(), Vec2::new(3.0, -1.0));
    /// # Ok::<(), jostle::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the id is stale, or the motion or a setting is not finite or out of range.
    pub fn move_and_slide(
        &mut self,
        id: BodyId,
        motion: Vec2,
        slide: Slide<'_>,
    ) -> Result<SlideOutcome, Error> {
        let (shape, &pose) = self.store.record(id)?.posed();
        if !(pose.position() + motion).is_finite() {
            return Err(Error::NonFinite("the motion"));
        } else if !slide.up.is_finite() {
            return Err(Error::NonFinite("the direction up"));
        } else if !(0.0..std::f32::consts::FRAC_PI_2).contains(&slide.max_slope) {
            return Err(Error::OutOfRange("the steepest slope"));
        } else if !(0.0..f32::INFINITY).contains(&slide.snap) {
            return Err(Error::OutOfRange("the distance to snap"));
        }
        let mut walker = Walker {
            world: self,
            id,
            shape,
            pose,
            up: slide.up.as_dvec2().normalize_or_zero().as_vec2(),
            least_floor_rise: libm::cosf(slide.max_slope),
            slide,
        };
        let slid = walker.walk(motion);
        self.set_pose(id, walker.pose)?;
        Ok(slid)
    }
}

struct Walker<'a> {
    world: &'a World,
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
            if hit.t() == 0.0
                && hits
                    .last()
                    .is_some_and(|last| left.dot(last.normal()) < -1e-4 * left.length())
            {
                left = Vec2::ZERO;
            }
            hits.push(hit);
        }
        let floor = self.settle(if motion.dot(self.up) > 0.0 {
            0.0
        } else {
            self.slide.snap
        });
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
        passes(&self.slide.filter, self.world, other) && self.world.can_block(self.id, other)
    }

    fn leave_obstacles(&mut self) {
        let is_solid = |other: BodyId, _: u64| self.blocks(other) && !self.world.is_one_way(other);
        let near = |pose: &Pose| {
            self.world
                .bodies_meeting(self.shape, *pose, Filter::ALL.matching(&is_solid))
        };
        self.pose = self
            .pose
            .with_position(self.world.freed(self.id, self.pose, near));
    }

    /// Drops by up to `distance` onto a floor, if there is one.
    fn settle(&mut self, distance: f32) -> Option<BodyHit> {
        let size = self.shape.bounds(Pose::IDENTITY).size().max_element();
        let drop = -self.up * (distance + rounding_at(self.pose.position().abs() + size));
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
        hits.into_iter().rev().max_by(|a, b| {
            progress(a)
                .total_cmp(&progress(b))
                .then(rise(a).total_cmp(&rise(b)))
        })
    }

    /// The hits that come first, or within rounding of that.
    fn first_hits(&self, from: &Pose, motion: Vec2) -> Vec<BodyHit> {
        let blocks = |other: BodyId, _: u64| self.blocks(other);
        let view = self
            .world
            .view(Filter::ALL.matching(&blocks).closing_only());
        let mut hits = view.all_hits(&Cast::sweep(self.shape, from, motion));
        hits.retain(|hit| self.is_on_solid_side(from, hit));
        let moment = rounding_at(from.position()) / motion.length();
        let last = hits.first().map_or(0.0, |first| first.t() + moment);
        hits.retain(|hit| hit.t() <= last);
        hits
    }

    fn is_on_solid_side(&self, from: &Pose, hit: &BodyHit) -> bool {
        let Some(side) = self.world.store.details[hit.id().index()]
            .solid_side
            .try_normalize()
        else {
            return true;
        };
        // A character that is part of the way through from the other side must not be caught.
        let (platform, at) = self.world.store.records[hit.id().index()].posed();
        let size = self.shape.bounds(Pose::IDENTITY).size().max_element();
        let is_through = || {
            let contact = crate::contact(self.shape, *from, platform, *at);
            contact.is_some_and(|contact| {
                contact.depth() > 4.0 * rounding_at(from.position().abs() + size)
            })
        };
        !self.slide.drops_through
            && hit.normal().dot(side) > 0.1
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
