//! The rounds of pushes, and when their pairs are searched anew.
//!
//! The store keeps each body where its pairs were last searched, its *anchor*, until the end. A body that has
//! been pushed so far from there that it may have a new pair is a *stray*.

use std::sync::atomic::{AtomicUsize, Ordering};

use jostle_runtime::{SparseBits, for_each, grown, worth_threads};

use super::discs::Discs;
use super::pairs::Pairs;
use super::pushes::Pass;
use super::walls::{MOVES_A_TASK, Move, make_moves};
use crate::bodies::Bodies;
use crate::frame::Detector;
use crate::pairing::{past_the_limit, usual_width};
use crate::rules::Rules;
use crate::{BodyId, BroadError, BroadPhase, Dimension, Placement};

/// The margin of the pairs, as a share of a usual body's width.
const MARGIN: f32 = 0.25;
/// The pairs of up to one mover in so many are searched on their own.
const MOVERS_FOR_ONE_OF_FEW: usize = 16;
/// Among fewer movers than this, every search is of all.
const FEWEST_MOVERS_TO_SPARE: usize = 1024;
/// While many stray, as in a crowd that is far from free, one search serves so many rounds.
const ROUNDS_A_SEARCH: usize = 4;
/// A move among walls takes about as long as this many bodies in the broad phase.
const COST_OF_A_MOVE: usize = 4;

/// The working memory of [`relax`](Self::relax).
#[derive(Default)]
pub(crate) struct Relaxation<S: Dimension<D>, const D: usize, P: Placement<S>> {
    discs: Discs<S, P>,
    pairs: Pairs<D>,
    /// The bodies whose pairs are to be searched next, if they are few.
    few: SparseBits,
    /// For each member of `discs`, where it began this round, and whether a wall may still push it.
    starts: Vec<(P::Point, bool)>,
    moves: Vec<Move<P::Point>>,
    /// The first anchor of each body that has given it up, to go back to after an error.
    anchors: Vec<(u32, P::Point)>,
    has_anchor: SparseBits,
    /// The members that have moved in the end, and where to.
    moved_ids: Vec<BodyId>,
    moved_to: Vec<P::Point>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Relaxation<S, D, P> {
    /// Runs up to `rounds` rounds, and returns the greatest depth that the last one met.
    pub(crate) fn relax(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        detector: &Detector<S, D, P>,
        rounds: usize,
    ) -> Result<f32, BroadError> {
        if rounds == 0 {
            return Ok(0.0);
        }
        let margin = if rounds > 1 {
            MARGIN
                * usual_width(bodies, bodies.movers().slots())
                    .min(f32::MAX)
                    .min(bodies.store().period().direct_reach())
        } else {
            0.0
        };
        self.pairs.clear(margin);
        self.discs.clear(bodies.store());
        self.starts.clear();
        self.anchors.clear();
        self.has_anchor.clear();
        let few = self
            .list_unsettled(bodies, rules, detector)
            .then_some(&self.few);
        self.pairs
            .search(bodies, rules, broad, few, &mut self.discs)?;

        let deepest = self.run(bodies, rules, broad, rounds);
        if deepest.is_ok() {
            self.place_members(bodies);
        } else {
            self.anchors
                .iter()
                .for_each(|&(slot, anchor)| place(bodies, slot, anchor));
        }
        deepest
    }

    /// Puts each member where its disc is.
    fn place_members(&mut self, bodies: &mut Bodies<S, D, P>) {
        let store = bodies.store();
        let members = self.discs.members();
        let ids = grown(&mut self.moved_ids, members.len());
        let positions = grown(&mut self.moved_to, members.len());
        let mut len = 0;
        for &slot in members {
            let ball = &store.balls()[slot as usize];
            // Write always, advance by a bool.
            ids[len] = ball.id_in(slot);
            positions[len] = self.discs.of(slot).position;
            len += usize::from(positions[len] != ball.center);
        }
        let ids = &ids[..len];
        let ascend = ids.is_sorted_by_key(|id| id.slot);
        bodies.move_checked(ids, ascend, &positions[..len], |pose, position| {
            pose.with_position(position)
        });
    }

    /// Makes `few` the bodies that may overlap another, and says whether they are few.
    fn list_unsettled(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        detector: &Detector<S, D, P>,
    ) -> bool {
        let changes = bodies.changes();
        if changes.includes_static()
            || !detector.holds_under(rules)
            || !are_few(changes.slots().count(), bodies)
        {
            return false;
        }
        self.few.clear();
        self.few.union_with(changes.slots());
        // The contact of a fast body says nothing of where it has ended.
        let is_unsettled = |contact: &&crate::Contact<S::Vector, P::Point>| {
            !contact.is_sensor() && (contact.depth() > 0.0 || contact.time_of_impact().is_some())
        };
        let slots = detector
            .contacts()
            .iter()
            .filter(is_unsettled)
            .flat_map(|contact| contact.slots());
        slots.for_each(|slot| _ = self.few.insert(slot as usize));
        are_few(self.few.count(), bodies)
    }

    fn run(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        rounds: usize,
    ) -> Result<f32, BroadError> {
        let has_walls = bodies.static_trees().iter().any(|tree| !tree.is_empty());
        // How many rounds have run since the last search, if many bodies have strayed meanwhile.
        let mut stale_rounds = 0;
        for rounds_left in (0..rounds).rev() {
            let mut deepest = 0.0;
            if rounds_left == 0 {
                deepest = self.deepest(bodies, rules);
                // A small result says that the crowd is nearly free, and so must have seen every pair.
                if stale_rounds > 0 && deepest < self.pairs.margin() {
                    self.search_anew(bodies, rules, broad, false)?;
                    deepest = self.deepest(bodies, rules);
                }
            }
            if has_walls {
                self.note_starts();
            }
            let mut has_moved = Pass::<S, D, P>::new(rules.simd, bodies.store(), &mut self.discs)
                .push_apart(&self.pairs.rows);
            if has_walls {
                has_moved |= self.move_among_walls(bodies, rules)?;
                deepest = self
                    .moves
                    .iter()
                    .fold(deepest, |deepest, made| deepest.max(made.depth));
            }
            if rounds_left == 0 {
                return Ok(deepest);
            }

            let strays = self.list_strays(bodies);
            if strays == 0 && !has_moved {
                return Ok(deepest.max(self.deepest(bodies, rules)));
            }
            let are_many = strays > 0 && !are_few(strays, bodies);
            let is_large = bodies.movers().slots().len() >= FEWEST_MOVERS_TO_SPARE;
            if are_many
                && is_large
                && has_moved
                && self.pairs.has_all()
                && stale_rounds + 1 < ROUNDS_A_SEARCH
            {
                stale_rounds += 1;
                continue;
            }
            if strays > 0 {
                self.search_anew(bodies, rules, broad, !are_many)?;
            }
            stale_rounds = 0;
        }
        Ok(0.0)
    }

    fn deepest(&mut self, bodies: &Bodies<S, D, P>, rules: &Rules) -> f32 {
        Pass::<S, D, P>::new(rules.simd, bodies.store(), &mut self.discs).deepest(&self.pairs.rows)
    }

    fn note_starts(&mut self) {
        let members = self.discs.members();
        // A new member may be in a wall.
        self.starts
            .resize(members.len(), (P::Point::default(), true));
        for (start, &slot) in self.starts.iter_mut().zip(members) {
            start.0 = self.discs.of(slot).position;
        }
    }

    /// Has each member that was pushed, or may be in a wall, end where the walls let it. Says whether any
    /// member has moved in this round.
    fn move_among_walls(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
    ) -> Result<bool, BroadError> {
        let discs = &self.discs;
        let moves = grown(&mut self.moves, discs.members().len());
        let mut len = 0;
        for (member, (&slot, &(start, may_be_walled))) in
            (0..).zip(discs.members().iter().zip(&self.starts))
        {
            let end = discs.of(slot).position;
            // Write always, advance by a bool.
            moves[len] = Move {
                member,
                slot,
                start,
                end,
                depth: 0.0,
            };
            len += usize::from(may_be_walled | (end != start));
        }
        self.moves.truncate(len);

        // Walls stay put, so each body's way among them is found on its own.
        let parallel = worth_threads(len * COST_OF_A_MOVE);
        let pairs = AtomicUsize::new(self.pairs.sure_count());
        for_each(parallel, self.moves.chunks_mut(MOVES_A_TASK), |moves| {
            if let Some(room) = rules.pair_limit.checked_sub(pairs.load(Ordering::Relaxed)) {
                pairs.fetch_add(make_moves(bodies, rules, moves, room), Ordering::Relaxed);
            }
        });
        if pairs.into_inner() > rules.pair_limit {
            return Err(past_the_limit(bodies, rules));
        }

        let mut has_moved = false;
        for made in &self.moves {
            self.starts[made.member as usize].1 = made.depth > 0.0;
            if !self.discs.of(made.slot).is_immovable() {
                has_moved |= made.end != made.start;
                self.discs.place(made.slot, made.end);
            }
        }
        Ok(has_moved)
    }

    /// Says how many members stray. If they are few, it makes them `few`.
    fn list_strays(&mut self, bodies: &Bodies<S, D, P>) -> usize {
        let has_strayed = |&&slot: &&u32| {
            self.pairs.has_lost(
                slot,
                bodies.store().balls()[slot as usize].center,
                self.discs.of(slot).position,
            )
        };
        self.few.clear();
        let mut count = 0;
        for &slot in self.discs.members().iter().filter(has_strayed) {
            self.few.insert(slot as usize);
            count += 1;
            if !are_few(count, bodies) {
                break;
            }
        }
        count
    }

    /// Anchors all members, or only the few, where they now are, and searches their pairs.
    fn search_anew(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        only_few: bool,
    ) -> Result<(), BroadError> {
        for &slot in self
            .discs
            .members()
            .iter()
            .filter(|&&slot| !only_few || self.few.contains(slot as usize))
        {
            if self.has_anchor.insert(slot as usize) {
                self.anchors.push((slot, bodies.store().position(slot)));
            }
            place(bodies, slot, self.discs.of(slot).position);
        }
        self.pairs.search(
            bodies,
            rules,
            broad,
            only_few.then_some(&self.few),
            &mut self.discs,
        )
    }
}

fn are_few<S: Dimension<D>, const D: usize, P: Placement<S>>(
    count: usize,
    bodies: &Bodies<S, D, P>,
) -> bool {
    let movers = bodies.movers().slots().len();
    movers >= FEWEST_MOVERS_TO_SPARE && count * MOVERS_FOR_ONE_OF_FEW <= movers
}

#[inline(always)]
fn place<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &mut Bodies<S, D, P>,
    slot: u32,
    position: P::Point,
) {
    if bodies.store().balls()[slot as usize].center != position {
        bodies.move_to(slot, bodies.store().pose(slot).with_position(position));
    }
}
