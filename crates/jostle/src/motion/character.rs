//! A character's move, with those of the bodies that it pushes.
//!
//! A walk changes nothing, so it can be tried. If it runs into a body that may be pushed, that body
//! makes a move of its own, and the walk is tried again. So nothing is ever pushed through a wall.

use smallvec::SmallVec;

use super::footing::{Footing, Footings};
use super::obstacles::{Obstacles, is_one_way};
use super::outcome::SlideOutcome;
use super::slide::Slide;
use super::walker::{Walk, walk};
use crate::bodies::Bodies;
use crate::dimension::{PoseOps, VectorOps, Wide};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Error};

/// How many bodies one move may push.
const MOST_PUSHED: usize = 16;

pub(crate) fn move_and_slide<S: Dimension<D>, const D: usize>(
    bodies: &mut Bodies<S, D>,
    rules: &Rules,
    footings: &mut Footings<S>,
    id: BodyId,
    motion: S::Vector,
    slide: Slide<'_, S::Vector>,
) -> Result<SlideOutcome<S::Vector>, Error> {
    let start = bodies.store().get(id)?.pose.origin();
    if !(start + motion).all_finite() {
        return Err(Error::NonFinite("the motion"));
    }
    slide.check()?;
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

struct Scene<'a, S: Dimension<D>, const D: usize> {
    bodies: &'a mut Bodies<S, D>,
    rules: &'a Rules,
    footings: &'a mut Footings<S>,
    character: BodyId,
    /// The bodies that have had their push, and those of them that moved.
    tried: SmallVec<[BodyId; 2]>,
    pushed: SmallVec<[BodyId; 2]>,
}

impl<S: Dimension<D>, const D: usize> Scene<'_, S, D> {
    fn walk_and_push(
        &mut self,
        id: BodyId,
        motion: Wide<S>,
        slide: &Slide<'_, S::Vector>,
    ) -> Walk<S> {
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
            && !is_one_way(store, id)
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

    fn put(&mut self, footing: Footing<S>) {
        let slot = footing.id.slot;
        let pose = self.bodies.store().record(slot).pose;
        self.bodies.move_to(slot, pose.placed_at(footing.position));
        self.footings.keep(footing);
    }
}
