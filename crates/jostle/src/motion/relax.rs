//! Pushing all overlapping bodies apart.
//!
//! Each round finds the contacts, pushes the movers apart pair by pair, and then has each make
//! the sum of its pushes again as a glide among the *walls*, which are the static bodies.

use std::mem;

use jostle_narrow::narrowed;
use jostle_runtime::{BitSet, Buffer, for_each, worth_threads};

use super::mover::Mover;
use super::obstacles::{Obstacles, Region, is_one_way};
use super::recover::Arrival;
use crate::bodies::{Bodies, Flags};
use crate::dimension::{NarrowPhase, rounding_at};
use crate::frame::Detector;
use crate::response::push_apart;
use crate::rules::Rules;
use crate::{BodyId, Contact, Error, Relation, Shape, Vec2};

/// Freeing a body from walls takes about as long as this many bodies in the broad phase.
const COST_OF_FREEING: usize = 40;
const BODIES_A_TASK: usize = 64;

/// The working memory of [`relax`](Self::relax).
#[derive(Default)]
pub(crate) struct Relaxation {
    contacts: Buffer<Contact>,
    earlier_contacts: Buffer<Contact>,
    pushes: Pushes,
    /// The bodies that may have met a wall, each with its position at the start of the round, and
    /// later with that at which the walls let it end.
    walled: Vec<(BodyId, Vec2)>,
}

/// Who has been pushed.
#[derive(Default)]
struct Pushes {
    this_round: BitSet,
    /// The position of each of those before this round.
    starts: Vec<(BodyId, Vec2)>,
    ever: BitSet,
    /// The position of each body before its first push, to put it back after an error.
    origins: Vec<(u32, Vec2)>,
}

impl Relaxation {
    /// Runs up to `rounds` rounds, and returns the greatest depth that the last one met.
    pub(crate) fn relax(
        &mut self,
        bodies: &mut Bodies<Shape, 2>,
        rules: &Rules,
        detector: &mut Detector<Shape, 2>,
        rounds: usize,
    ) -> Result<f32, Error> {
        self.pushes.origins.clear();
        self.pushes.ever.clear();
        let mut deepest = 0.0;
        for round in 0..rounds {
            mem::swap(&mut self.contacts, &mut self.earlier_contacts);
            let searched = if round == 0 {
                detector.search(bodies, rules, &mut self.contacts)
            } else {
                let pushed = &self.pushes.this_round;
                detector.search_again(
                    bodies,
                    rules,
                    pushed,
                    &self.earlier_contacts,
                    &mut self.contacts,
                )
            };
            searched.inspect_err(|_| self.pushes.undo(bodies))?;

            self.pushes.this_round.clear();
            self.pushes.starts.clear();
            deepest = self.push_pairs_apart(bodies, rules);
            self.free_from_walls(bodies, rules);
            if self.pushes.this_round.count() == 0 {
                break;
            }
        }
        Ok(deepest)
    }

    /// One Gauss-Seidel pass, in the order of the contacts: each push sees those before it. Bodies in
    /// walls are only noted. Returns the greatest depth.
    fn push_pairs_apart(&mut self, bodies: &mut Bodies<Shape, 2>, rules: &Rules) -> f32 {
        let mut deepest = 0.0_f32;
        self.walled.clear();
        for contact in self.contacts.iter() {
            let store = bodies.store();
            let ids = contact.ids;
            if contact.depth() == 0.0
                || contact.is_sensor()
                || ids.iter().any(|&id| is_one_way(store, id))
            {
                continue;
            }
            deepest = deepest.max(contact.depth());
            let [a, b] = ids.map(|id| store.record(id.slot));
            if (a.flags | b.flags).contains(Flags::STATIC) {
                let mover = if a.flags.is_mover() { ids[0] } else { ids[1] };
                self.walled
                    .push((mover, store.record(mover.slot).pose.position()));
                continue;
            }
            // The contact is from before this round's pushes, so the pair is tested again.
            if let Some(now) = Shape::contact(rules.simd, a.posed(), b.posed())
                && now.depth() > rounding_at(a.pose.position())
            {
                let masses = ids.map(|id| store.details(id.slot).mass);
                let [push_a, push_b] = push_apart(now.normal(), now.depth(), masses);
                let to_a = moved(a.pose.position(), push_a);
                let to_b = moved(b.pose.position(), push_b);
                self.pushes.push(bodies, ids[0], to_a);
                self.pushes.push(bodies, ids[1], to_b);
            }
        }
        deepest
    }

    fn free_from_walls(&mut self, bodies: &mut Bodies<Shape, 2>, rules: &Rules) {
        if bodies.static_tree().is_unused() {
            return;
        }
        // Any push may have met a wall.
        let pushed = &self.pushes.this_round;
        self.walled.retain(|(id, _)| !pushed.contains(id.index()));
        self.walled.extend(&self.pushes.starts);
        self.walled.sort_unstable_by_key(|&(id, _)| id);
        self.walled.dedup_by_key(|&mut (id, _)| id);

        // Walls stay put, so each body's way among them is found on its own.
        let parallel = worth_threads(self.walled.len() * COST_OF_FREEING);
        for_each(parallel, self.walled.chunks_mut(BODIES_A_TASK), |walled| {
            for (id, position) in walled {
                *position = end_among_walls(Obstacles::walls(bodies, rules, *id), *position);
            }
        });
        for &(id, position) in &self.walled {
            if bodies.store().details(id.slot).mass.is_finite() {
                self.pushes.push(bodies, id, position);
            }
        }
    }
}

impl Pushes {
    fn push(&mut self, bodies: &mut Bodies<Shape, 2>, id: BodyId, position: Vec2) {
        let record = bodies.store().record(id.slot);
        debug_assert!(record.flags.is_mover());
        let pose = record.pose;
        if pose.position() != position {
            if self.ever.insert(id.index()) {
                self.origins.push((id.slot, pose.position()));
            }
            if self.this_round.insert(id.index()) {
                self.starts.push((id, pose.position()));
            }
            bodies.move_to(id.slot, pose.with_position(position));
        }
    }

    fn undo(&self, bodies: &mut Bodies<Shape, 2>) {
        for &(slot, origin) in &self.origins {
            let pose = bodies.store().record(slot).pose;
            bodies.move_to(slot, pose.with_position(origin));
        }
    }
}

/// Where a body ends that heads from `start` for where it now is.
fn end_among_walls(walls: Obstacles<'_>, start: Vec2) -> Vec2 {
    let (_, goal) = walls.posed(walls.id);
    let motion = goal.position().as_dvec2() - start.as_dvec2();
    let reach = motion.abs().max_element();
    if !is_near_a_wall(&walls, motion.length()) {
        return goal.position();
    }
    let start = goal.with_position(start);
    let mut mover = Mover::new(walls, &start);
    mover.wrap_in_lasting_skin(reach);
    mover.place(glam::DVec2::ZERO);
    mover.recover(Arrival::Placed);
    if reach > 0.0 {
        mover.glide(motion - mover.probe.offset);
    }
    narrowed(mover.position())
}

/// Whether a wall may lie within `distance` of a body. It is many times quicker than a move.
fn is_near_a_wall(walls: &Obstacles<'_>, distance: f64) -> bool {
    let (shape, pose) = walls.posed(walls.id);
    let region = Region::around((shape, pose));
    let center = narrowed(region.min.midpoint(region.max));
    let radius = shape
        .ball_radius()
        .map_or(0.5 * region.size().length(), f64::from)
        + distance;
    let disc = Shape::circle(radius as f32 * 1.001 + 2.0 * rounding_at(center));
    let mut is_near = false;
    walls.for_each_in(region.grown(distance), |wall| {
        let (wall, &place) = walls.posed(wall);
        let is_apart = |disc: &Shape| crate::relate(disc, center, wall, place) == Relation::Apart;
        is_near = is_near || !disc.as_ref().is_ok_and(is_apart);
    });
    is_near
}

/// `position + motion`, kept within the range of `f32`.
fn moved(position: Vec2, motion: Vec2) -> Vec2 {
    (position + motion).clamp(Vec2::MIN, Vec2::MAX)
}
