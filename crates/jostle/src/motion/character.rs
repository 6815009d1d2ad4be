//! A character's move, with those of the bodies that it pushes.
//!
//! A walk changes nothing, so it can be tried. If it runs into a body that may be pushed, that body
//! makes a move of its own, and the walk is tried again. So nothing is ever pushed through a wall.

use smallvec::SmallVec;

use super::footing::{Footing, Footings};
use super::obstacles::Obstacles;
use super::outcome::SlideOutcome;
use super::slide::Slide;
use super::walker::{Walk, walk};
use crate::bodies::Bodies;
use crate::coordinates::MOST_PERIODS;
use crate::dimension::{PointOps, VectorOps, Wide};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Error, Placement};

/// How many bodies one move may push.
const MOST_PUSHED: usize = 16;

pub(crate) fn move_and_slide<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &mut Bodies<S, D, P>,
    rules: &Rules,
    footings: &mut Footings<S, P>,
    id: BodyId,
    motion: S::Vector,
    slide: Slide<'_, S::Vector>,
) -> Result<SlideOutcome<S::Vector, P::Point>, Error> {
    let start = bodies.store().pose_of(id)?.position();
    if !start.moved_by(motion).is_finite_point() {
        return Err(Error::NonFinite("the motion"));
    }
    slide.check()?;
    let period = bodies.store().period();
    if period.wraps() {
        let rise = slide.slopes().up * slide.snap.max(slide.step).into();
        let periods = period
            .periods_in(motion.widened())
            .max(period.periods_in(rise));
        if periods > MOST_PERIODS {
            return Err(Error::OutOfRange("a move of more than 16 periods"));
        }
    }
    let mut scene = Scene {
        bodies,
        rules,
        footings,
        character: id,
        tried: SmallVec::new(),
        pushed: SmallVec::new(),
    };
    let mut walk = scene.walk_and_push(id, motion.widened(), &slide);
    // What gave way as far as it was asked to has stopped nobody.
    let has_resisted = |id: BodyId| walk.shoves.iter().any(|shove| shove.id == id);
    (walk.outcome).forget_hits(|id| scene.pushed.contains(&id) && !has_resisted(id));
    scene.put(walk.footing);
    walk.outcome.pushed = scene.pushed;
    Ok(walk.outcome)
}

struct Scene<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    bodies: &'a mut Bodies<S, D, P>,
    rules: &'a Rules,
    footings: &'a mut Footings<S, P>,
    character: BodyId,
    /// The bodies that have had their push, and those of them that moved.
    tried: SmallVec<[BodyId; 2]>,
    pushed: SmallVec<[BodyId; 2]>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Scene<'_, S, D, P> {
    fn walk_and_push(
        &mut self,
        id: BodyId,
        motion: Wide<S>,
        slide: &Slide<'_, S::Vector>,
    ) -> Walk<S, P> {
        loop {
            let obstacles = Obstacles::of_character(self.bodies, self.rules, id, slide);
            let walk = walk(obstacles, self.footings, motion, slide);
            let mut shoves = walk.shoves.iter();
            let Some(&shove) = shoves.find(|shove| self.may_push(shove.id, slide)) else {
                return walk;
            };
            self.push(shove.id, shove.motion, slide);
        }
    }

    fn may_push(&self, id: BodyId, slide: &Slide<'_, S::Vector>) -> bool {
        let store = self.bodies.store();
        let mass = store.details(id.slot).mass;
        self.tried.len() < MOST_PUSHED
            && id != self.character
            && !self.tried.contains(&id)
            && store.record(id.slot).flags.is_mover()
            && !store.details(id.slot).is_one_way()
            && mass.is_finite()
            && mass <= slide.heaviest_pushed
    }

    fn push(&mut self, id: BodyId, motion: Wide<S>, slide: &Slide<'_, S::Vector>) {
        self.tried.push(id);
        let mass = self.bodies.store().details(id.slot).mass;
        let mut walk = self.walk_and_push(id, motion, &slide.of_pushed(mass));
        if walk.outcome.motion != S::Vector::default() {
            self.pushed.push(id);
            // Its own next move must still learn how far its platform has gone since its last.
            if let Some(earlier) = self.footings.of(id) {
                for (neighbor, pose) in &mut walk.footing.neighbors {
                    let is_floor = earlier.ground.is_some_and(|ground| ground.id == *neighbor);
                    *pose = earlier
                        .pose_of(*neighbor)
                        .filter(|_| is_floor)
                        .unwrap_or(*pose);
                }
            }
            self.put(walk.footing);
        }
    }

    fn put(&mut self, footing: Footing<S, P>) {
        let slot = footing.id.slot;
        let pose = self.bodies.store().pose(slot);
        self.bodies
            .move_to(slot, pose.with_position(footing.position));
        self.footings.keep(footing);
    }
}
