//! The six parts together, and what other folders may read of them.

use jostle_boxes::{BoxTree, Layers, Wanted};
use jostle_runtime::{Scratch, SparseBits, Stamp};

use super::changes::Changes;
use super::flags::Flags;
use super::journal::Journal;
use super::movers::Movers;
use super::store::Store;
use super::trees::Trees;
use super::turns::Turns;
use crate::coordinates::Survey;
use crate::dimension::{PointOps, Wide};
use crate::{Dimension, Placement, SimdLevel};

#[derive(Clone)]
pub(crate) struct Bodies<S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub(super) store: Store<S, P>,
    pub(super) movers: Movers,
    pub(super) changes: Changes<P::Point>,
    pub(super) turns: Turns<S::Pose>,
    pub(super) trees: Trees<D>,
    pub(super) journal: Journal<S, P>,
    /// Working memory: the slots that a batch changes.
    pub(super) in_batch: Scratch<SparseBits>,
    /// The moves since a wide world's last survey, and the working memory of those.
    pub(super) edits: usize,
    pub(super) survey: Scratch<Survey<Wide<S>>>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    pub(crate) fn new(simd: SimdLevel) -> Self {
        Self {
            store: Store::default(),
            movers: Movers::default(),
            changes: Changes::default(),
            turns: Turns::default(),
            trees: Trees::new(simd),
            journal: Journal::default(),
            in_batch: Scratch::default(),
            edits: 0,
            survey: Scratch::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn store(&self) -> &Store<S, P> {
        &self.store
    }

    #[inline(always)]
    pub(crate) fn movers(&self) -> &Movers {
        &self.movers
    }

    #[inline(always)]
    pub(crate) fn changes(&self) -> &Changes<P::Point> {
        &self.changes
    }

    pub(crate) fn turns(&self) -> &Turns<S::Pose> {
        &self.turns
    }

    pub(crate) fn journal(&self) -> &Journal<S, P> {
        &self.journal
    }

    /// The trees of the active static bodies, by slot. The second has the long ones.
    #[inline]
    pub(crate) fn static_trees(&self) -> [&BoxTree<D>; 2] {
        [
            self.trees.statics(&self.store, false),
            self.trees.statics(&self.store, true),
        ]
    }

    /// It changes whenever a long static body does.
    pub(crate) fn long_statics_stamp(&self) -> Stamp {
        self.trees.long_statics_stamp
    }

    /// The tree of the movers, by slot.
    pub(crate) fn mover_tree(&self) -> &BoxTree<D> {
        self.trees.movers(&self.store, &self.movers)
    }

    /// The trees that may hold a body on layers that are `wanted`. A query for walls alone then does
    /// not have the movers' tree built.
    #[inline]
    pub(crate) fn trees_for(&self, wanted: Wanted) -> [Option<&BoxTree<D>>; 3] {
        let may_hold = |on: u64| wanted.admits(&Layers { on, ..Layers::ALL });
        let statics = may_hold(self.trees.static_layers).then(|| self.static_trees());
        [
            statics.map(|trees| trees[0]),
            statics.map(|trees| trees[1]),
            may_hold(self.trees.mover_layers).then(|| self.mover_tree()),
        ]
    }

    /// Where a body's path since the last frame begins. A static body has none: it jumps.
    #[inline]
    pub(crate) fn path_start(&self, slot: u32) -> P::Point {
        let is_static = || {
            self.changes.includes_static && self.store.record(slot).flags.contains(Flags::STATIC)
        };
        if self.changes.slots.contains(slot as usize) && !is_static() {
            self.changes.latest_start(slot)
        } else {
            self.store.balls[slot as usize].center
        }
    }

    /// Where a body's motion begins for a world that follows this one, and if its turns are swept at which angle.
    ///
    /// That is the motion since the last frame, unless the follower `repeats` that frame, after which nothing has changed.
    #[inline]
    pub(crate) fn start_to_follow(&self, slot: u32, repeats: bool) -> (P::Point, Option<S::Pose>) {
        let in_motion = if repeats {
            &self.changes.last_slots
        } else {
            &self.changes.slots
        };
        let position = if in_motion.contains(slot as usize) {
            self.changes.latest_start(slot)
        } else {
            self.store.position(slot)
        };
        let turn = self.turns.of(slot).map(|starts| {
            if repeats {
                starts.of_last_frame
            } else {
                starts.of_this_frame
            }
        });
        (position, turn)
    }

    /// How far the [path](Self::path_start) leads. Where the world wraps, it goes the short way.
    #[inline(always)]
    pub(crate) fn motion(&self, slot: u32) -> Wide<S> {
        let end = self.store.balls[slot as usize].center;
        self.store
            .period()
            .displacement(self.path_start(slot).to_wide(), end.to_wide())
    }

    /// How the body is turned where that path begins: as it is now, unless its turns are swept.
    #[inline]
    pub(crate) fn start_turn(&self, slot: u32) -> &S::Pose {
        let turned = self.turns.of(slot).map(|starts| &starts.of_this_frame);
        turned.unwrap_or(&self.store.record(slot).pose)
    }
}
