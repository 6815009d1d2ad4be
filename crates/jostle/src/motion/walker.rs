//! One move of a character. It changes nothing in the world.
//!
//! The character goes with its platform, gets out of what it is in, walks, and settles. A walk is a
//! chain of straight legs. Each takes its course from the motion that was asked for and the pieces that
//! are touched there, and never from the leg before, so no error builds up along a curve.

use smallvec::SmallVec;

use super::course::{Course, MOST_LEGS, Surface, Surfaces};
use super::footing::{Footing, Footings, Ground};
use super::mover::Mover;
use super::obstacles::Obstacles;
use super::outcome::SlideOutcome;
use super::recover::{Arrival, HARMLESS};
use super::slide::Slide;
use super::slopes::{Slope, Slopes};
use super::stairs::{Landing, Stairs};
use crate::dimension::{PointOps, Wide, WideOps};
use crate::{BodyHit, BodyId, Dimension, Geometry, Placement};

/// A wall that was in the way, and the motion that would take it out of the way.
#[derive(Clone, Copy)]
pub(super) struct Shove<W> {
    pub id: BodyId,
    pub motion: W,
}

pub(super) struct Walk<S: Geometry, P: Placement<S>> {
    pub outcome: SlideOutcome<S::Vector, P::Point>,
    pub footing: Footing<S, P>,
    /// In the order in which they were met. It is empty unless the character pushes.
    pub shoves: Vec<Shove<Wide<S>>>,
}

pub(super) fn walk<'a, S: Dimension<D>, const D: usize, P: Placement<S>>(
    obstacles: Obstacles<'a, S, D, P>,
    footings: &'a Footings<S, P>,
    motion: Wide<S>,
    slide: &Slide<'_, S::Vector>,
) -> Walk<S, P> {
    let store = obstacles.bodies.store();
    // That is its pose in its own site.
    let pose = &store.record(obstacles.id.slot).pose;
    let footing = footings.of(obstacles.id);
    let way_back = footing
        .and_then(|footing| footing.way_from(store.position(obstacles.id.slot), store.period()));
    let unbroken = footing.filter(|_| way_back.is_some());
    let arrival = unbroken.map_or(Arrival::Placed, |_| Arrival::Walked);
    let mut mover = Mover::new(obstacles, pose);
    mover.wrap_in_hidden_skin(motion.length() + f64::from(slide.snap.max(slide.step)));
    mover.place(
        unbroken
            .zip(way_back)
            .map_or(WideOps::ZERO, |(footing, way)| footing.remainder + way),
    );
    if let Some(footing) = footing.filter(|_| slide.is_carried) {
        mover.ride(footing, footings, arrival);
    }
    mover.rise_with_lifts(footing, arrival);
    let is_crushed = mover.recover(arrival);

    let slopes = slide.slopes();
    let ground = unbroken.and_then(|footing| footing.ground);
    let mut walker = Walker {
        base: ground.map(|ground| mover.position() + ground.base),
        mover,
        slide,
        slopes,
        motion,
        edge: None,
        unspent_fall: 0.0,
        outcome: SlideOutcome::new(slopes, is_crushed),
        shoves: Vec::new(),
    };
    if walker.base.is_none() && (slide.step > 0.0 || slide.snaps_from_ground_only) {
        walker.note_base();
    }
    let was_on_ground = walker.base.is_some();
    walker.follow_legs();
    let floor = walker.settle(was_on_ground);
    walker.finish(floor)
}

struct Walker<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    mover: Mover<'a, S, D, P>,
    slide: &'a Slide<'a, S::Vector>,
    slopes: Slopes<Wide<S>>,
    motion: Wide<S>,
    /// The point of the site at which it last stood on a floor, in this move or just before.
    base: Option<Wide<S>>,
    /// The edge of a step on which it now stands.
    edge: Option<Surface<Wide<S>>>,
    /// The fall that was asked for, if a floor took it from the last leg.
    unspent_fall: f64,
    outcome: SlideOutcome<S::Vector, P::Point>,
    shoves: Vec<Shove<Wide<S>>>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Walker<'a, S, D, P> {
    fn follow_legs(&mut self) {
        // The share of the motion that is left, and the share of the last leg that was made.
        let mut left = 1.0;
        let mut made = 0.0;
        for _ in 0..MOST_LEGS {
            let course = self.course();
            if left > 0.0
                && let Some(rest) = self.step_up(&course, left)
            {
                left *= rest;
                if left == 0.0 {
                    break;
                }
                continue;
            }
            self.report(&course, made, left);
            if course.motion == WideOps::ZERO || left == 0.0 {
                break;
            }
            self.edge = None;
            let is_on_floor = (course.surfaces.iter())
                .any(|surface| self.slopes.slope(surface.normal) == Slope::Floor);
            self.unspent_fall = if is_on_floor {
                -self.motion.dot(self.slopes.up)
            } else {
                0.0
            };
            let Some(share) = self.mover.advance(course.motion * left) else {
                break;
            };
            made = share;
            left *= 1.0 - share;
        }
    }

    fn course(&self) -> Course<Wide<S>> {
        let course = self.mover.course(self.motion, &self.slopes);
        // Downhill it would leave the floor, and the snap back would add to its speed.
        let keeps_to_floor =
            self.slide.has_constant_speed && self.slide.snap > 0.0 && !self.is_rising();
        if keeps_to_floor
            && course.surfaces.is_empty()
            && let Some(floor) = self.mover.support(&self.slopes)
            && self.slopes.slope(floor.normal) == Slope::Floor
            && let motion = self.slopes.along(self.motion, floor.normal)
            && !motion
                .try_normalize()
                .is_none_or(|way| self.mover.is_blocked(way))
        {
            return Course {
                motion,
                surfaces: smallvec::smallvec![floor],
            };
        }
        course
    }

    /// Climbs what blocks the course, if that is a step. Returns the share of `left` that remains.
    fn step_up(&mut self, course: &Course<Wide<S>>, left: f64) -> Option<f64> {
        let stride = self.slopes.level(self.motion) * left;
        let is_riser = |surface: &Surface<Wide<S>>| {
            self.slopes.slope(surface.normal) == Slope::Wall && surface.normal.dot(stride) < 0.0
        };
        if self.slide.step == 0.0 || self.is_rising() {
            return None;
        }
        let risers: Surfaces<Wide<S>> = course.surfaces.iter().copied().filter(is_riser).collect();
        let &riser = risers.first()?;
        if self.note_base() {
            let foot = self.stairs()?.foot_of(&self.mover, riser);
            self.base = foot.or(self.base);
        }
        let climb = self.stairs()?.climb(&self.mover, stride, &risers)?;
        let hit = climb
            .wall
            .map(|wall| self.mover.hit(wall.touch, wall.normal, 0.0));
        self.outcome.add_hits(hit.into_iter());
        self.land(climb.landing);
        Some(climb.left)
    }

    /// Says whether it stands on anything.
    fn note_base(&mut self) -> bool {
        let floor = self.mover.support(&self.slopes);
        self.base = floor
            .map(|floor| self.mover.point_of(floor.touch))
            .or(self.base);
        floor.is_some()
    }

    fn stairs(&self) -> Option<Stairs<'_, S, D>> {
        Some(Stairs {
            slopes: &self.slopes,
            step: self.slide.step.into(),
            base: self.base?.dot(self.slopes.up),
        })
    }

    fn land(&mut self, landing: Landing<'a, S, D, P>) {
        self.mover = landing.mover;
        self.edge = landing.edge;
    }

    fn is_rising(&self) -> bool {
        self.motion.dot(self.slopes.up) > 0.0
    }

    fn report(&mut self, course: &Course<Wide<S>>, t: f64, left: f64) {
        let hit_of = |surface: &Surface<Wide<S>>| self.mover.hit(surface.touch, surface.normal, t);
        self.outcome.add_hits(course.surfaces.iter().map(hit_of));
        if self.slide.heaviest_pushed == 0.0 {
            return;
        }
        for &Surface { touch, normal } in &course.surfaces {
            let wanted = self.motion * left;
            // From the side a crate goes along the ground, and from above straight away from the push.
            let motion = if self.slopes.up == WideOps::ZERO {
                normal * wanted.dot(normal)
            } else {
                self.slopes.level(wanted) - self.slopes.along_contour(wanted, normal)
            };
            let is_wall = self.slopes.slope(normal) == Slope::Wall;
            if is_wall && motion.dot(normal) < -HARMLESS * self.mover.probe.slack {
                let id = self.mover.touches[touch].id;
                self.shoves.push(Shove { id, motion });
            }
        }
    }

    /// What it stands on in the end, after a snap if there is one.
    fn settle(&mut self, was_on_ground: bool) -> Option<BodyHit<S::Vector, P::Point>> {
        let mut floor = self.mover.support(&self.slopes).or(self.edge);
        let may_snap = was_on_ground || !self.slide.snaps_from_ground_only;
        let snap = if may_snap {
            f64::from(self.slide.snap)
        } else {
            0.0
        };
        // A leg runs straight on past a crest, where the fall would have kept it on the floor.
        let reach = snap.max(self.unspent_fall);
        let mut t = 0.0;
        if floor.is_none() && reach > 0.0 && self.slopes.up != WideOps::ZERO && !self.is_rising() {
            let distance = reach + self.mover.probe.slack;
            let on_flat = Stairs {
                slopes: &self.slopes,
                step: 0.0,
                base: 0.0,
            };
            let stairs = self.stairs().unwrap_or(on_flat);
            let landing = stairs.snap(&self.mover, distance, self.slopes.level(self.motion))?;
            t = ((landing.mover.probe.offset - self.mover.probe.offset).length() / distance)
                .min(1.0);
            self.land(landing);
            floor = self.mover.support(&self.slopes).or(self.edge);
        }
        let Surface { touch, normal } = floor?;
        let hit = self.mover.hit(touch, normal, t);

        // Within its slack it counts as standing, but should not be seen to hover.
        let gap = self.mover.touches[touch].touch.gap;
        let hovers = gap > HARMLESS * self.mover.probe.slack && !self.is_rising();
        if hovers && self.slopes.slope(normal) == Slope::Floor {
            self.mover.probe.offset -= self.slopes.up * gap;
        }
        Some(hit)
    }

    fn finish(mut self, floor: Option<BodyHit<S::Vector, P::Point>>) -> Walk<S, P> {
        let mover = &self.mover;
        let obstacles = &mover.obstacles;
        let position = mover.rounded_position();
        let store = obstacles.bodies.store();
        self.outcome.motion = store.position(obstacles.id.slot).way_to(position);
        self.outcome.floor = floor;

        let touched = mover
            .touches
            .iter()
            .chain(&mover.passing)
            .map(|found| found.id);
        let one_way = touched.filter(|&id| obstacles.is_one_way(id));
        let mut neighbors = SmallVec::<[_; 2]>::new();
        for id in floor.map(|floor| floor.id()).into_iter().chain(one_way) {
            if neighbors.iter().all(|&(known, _)| known != id) {
                neighbors.push((id, store.pose(id.slot)));
            }
        }
        let ground = floor.map(|floor| {
            let contact = obstacles.site.coordinates_of::<P>(floor.point());
            let base = self.edge.and(self.base).unwrap_or(contact);
            Ground {
                id: floor.id(),
                contact: contact - mover.position(),
                base: base - mover.position(),
            }
        });
        let remainder = mover.position() - obstacles.site.coordinates_of::<P>(position);
        let footing = Footing {
            id: obstacles.id,
            position,
            remainder: if mover.is_fragile() {
                remainder
            } else {
                WideOps::ZERO
            },
            ground,
            neighbors,
        };
        Walk {
            outcome: self.outcome,
            footing,
            shoves: self.shoves,
        }
    }
}
