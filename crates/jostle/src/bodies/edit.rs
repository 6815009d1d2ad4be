//! Inserting, changing and removing one body.
//!
//! Each call that returns a `Result` checks its input first, and on an error changes nothing. Each
//! write then goes the same way: `touch` the slot, change the store, `reindex` the slot. A move alone
//! takes a shorter way, since it changes no flag and no list.

use super::body::Body;
use super::charting::MOVES_AN_INSERT;
use super::fit::check_fit;
use super::flags::Flags;

use super::parts::Bodies;
use crate::coordinates::Period;
use crate::dimension::{PointOps, Wide};
use crate::{BodyId, Dimension, Error, Placement, Shape};

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    pub(crate) fn insert(&mut self, body: Body<S, P>) -> Result<BodyId, Error> {
        self.check(None, &body)?;
        self.insert_checked(body)
    }

    pub(crate) fn insert_checked(&mut self, body: Body<S, P>) -> Result<BodyId, Error> {
        let id = self.store.take_free_id()?;
        self.put(id, Some(body));
        Ok(id)
    }

    /// Whether the world can have `body`. The error names it by `id`.
    pub(crate) fn check(&self, id: Option<BodyId>, body: &Body<S, P>) -> Result<(), Error> {
        Self::check_under(self.store.period(), id, body)
    }

    /// The same for a world with another `period`.
    pub(crate) fn check_under(
        period: &Period<Wide<S>>,
        id: Option<BodyId>,
        body: &Body<S, P>,
    ) -> Result<(), Error> {
        body.check()?;
        check_fit(
            period,
            id,
            (&body.shape, &body.pose.single()),
            body.is_static(),
        )
    }

    /// Whether a present body can take a finite `pose`. A static one may fit the period at some angles only.
    #[inline(never)]
    pub(crate) fn check_turn(&self, id: BodyId, pose: P) -> Result<(), Error> {
        let record = self.store.record(id.slot);
        if !record.flags.contains(Flags::STATIC) {
            return Ok(());
        }
        check_fit(
            self.store.period(),
            Some(id),
            (&record.shape, &pose.single()),
            true,
        )
    }

    pub(crate) fn remove(&mut self, id: BodyId) -> Result<Body<S, P>, Error> {
        let body = self.store.body(id)?;
        self.put(id, None);
        Ok(body)
    }

    pub(crate) fn update(
        &mut self,
        id: BodyId,
        change: impl FnOnce(Body<S, P>) -> Body<S, P>,
    ) -> Result<(), Error> {
        let body = change(self.store.body(id)?);
        if !body.pose.is_finite() {
            return Err(Error::NonFinitePose(id));
        }
        self.check(Some(id), &body)?;
        self.put(id, Some(body));
        Ok(())
    }

    #[inline]
    pub(crate) fn set_pose(&mut self, id: BodyId, pose: P) -> Result<(), Error> {
        // The pose that it has is finite, so a body at rest skips that check too.
        if !self.store.pose_of(id)?.is_same_as(&pose) {
            if !pose.is_finite() {
                return Err(Error::NonFinitePose(id));
            }
            if self.store.record(id.slot).flags.contains(Flags::STATIC) {
                self.check_turn(id, pose)?;
            }
            self.move_to_new_pose(id.slot, pose);
        }
        Ok(())
    }

    pub(crate) fn teleport(&mut self, id: BodyId, pose: P) -> Result<(), Error> {
        self.set_pose(id, pose)?;
        self.forget_path(id.slot);
        Ok(())
    }

    /// Makes a teleport of a body's moves since the last frame.
    pub(crate) fn forget_path(&mut self, slot: u32) {
        let pose = self.store.pose(slot);
        self.set_path_start(slot, pose.position());
        self.turns.restart(slot, pose.single());
        self.note_teleport(slot);
    }

    /// Keeps the history from interpolating a body's way to the next frame.
    pub(crate) fn note_teleport(&mut self, slot: u32) {
        self.journal.note_teleport(slot);
    }

    /// [`set_pose`](Self::set_pose) for a body that is known to be there and a pose that it can take.
    #[inline(always)]
    pub(crate) fn move_to(&mut self, slot: u32, pose: P) {
        if !self.store.pose(slot).is_same_as(&pose) {
            self.move_to_new_pose(slot, pose);
        }
    }

    /// Has the body's path in this frame begin at `position`. A static body has none.
    pub(crate) fn set_path_start(&mut self, slot: u32, position: P::Point) {
        debug_assert!(position.is_finite_point());
        let is_static = self.store.record(slot).flags.contains(Flags::STATIC);
        if !is_static && self.path_start(slot) != position {
            self.touch(slot);
            self.changes.starts[slot as usize] = position;
        }
    }

    /// Has the body's turn in this frame begin at the angle of `pose`, if its turns are swept.
    pub(crate) fn set_turn_start(&mut self, slot: u32, pose: S::Pose) {
        if self.turns.of(slot).is_some() {
            self.touch(slot);
            self.turns.restart(slot, pose);
        }
    }

    /// Fills or empties the slot of `id` with a checked body, whatever it holds. The slot may be the
    /// first past the end.
    pub(crate) fn put(&mut self, id: BodyId, body: Option<Body<S, P>>) {
        let slot = id.slot;
        debug_assert!(id.index() <= self.store.slot_count());
        if id.index() == self.store.slot_count() {
            self.add_slot();
        }
        self.touch(slot);
        if self.journal.is_on() {
            let present = self.store.get(id).ok();
            let keeps_shape = present
                .zip(body.as_ref())
                .is_some_and(|(record, body)| record.shape.is_clone_of(&body.shape));
            self.journal
                .note_alteration(slot, !keeps_shape, &self.store);
        }
        self.changes.are_only_moves = false;

        let before = self.store.record(slot).flags;
        let occupant = self.store.id_at(slot);
        let stays = occupant == id && body.is_some();
        let build_before = self.store.record(slot).build;
        let layers_before = self.store.layers(slot);
        if !(stays && before.contains(Flags::PRESENT)) {
            let leaver = self.store.tag(occupant).map(|tag| (occupant, tag));
            self.changes.note_replacement(slot, leaver);
        }
        // Only a body that was a mover already has a path. Any other appears where it is.
        let has_path = stays && before.is_mover();
        if let Some(body) = &body
            && !has_path
        {
            self.changes.starts[id.index()] = body.pose.position();
        }
        // The same goes for a swept turn.
        if !has_path {
            self.turns.remove(slot);
        }
        match body
            .as_ref()
            .filter(|body| body.has_swept_turns() && body.flags.is_mover())
        {
            Some(_) if has_path => self.turns.add(slot, self.store.record(slot).pose),
            Some(body) => self.turns.add(slot, body.pose.single()),
            None => self.turns.remove(slot),
        }

        self.store.put(id, body);

        let after = self.store.record(slot).flags;
        self.movers.follow(slot, before, after);
        let leaves_its_tree = !after.contains(Flags::ACTIVE)
            || before.is_mover() != after.is_mover()
            || build_before != self.store.record(slot).build
            || layers_before != self.store.layers(slot);
        if before.contains(Flags::ACTIVE) && leaves_its_tree {
            self.trees.remove(slot, before, build_before);
        }
        self.trees
            .note_layers(after, self.store.details(slot).layers);
        self.reindex(slot);
        if P::IS_WIDE && self.store.len() == 1 {
            self.survey();
        }
        self.count_edits(MOVES_AN_INSERT);
    }

    pub(super) fn add_slot(&mut self) {
        self.store.add_slot();
        self.movers.add_slot();
        self.changes.add_slot();
    }

    /// Makes a cell solid or empty, which the body in `slot` must have.
    pub(crate) fn set_cell(&mut self, slot: u32, [x, y]: [u32; 2], is_solid: bool) {
        let was_solid = self.store.record(slot).shape.cell([x, y]);
        debug_assert!(was_solid.is_some());
        if was_solid == Some(is_solid) {
            return;
        }
        self.touch(slot);
        self.journal.note_tile([slot, x, y], !is_solid);
        self.changes.are_only_moves = false;
        self.store.records[slot as usize]
            .shape
            .set_cell([x, y], is_solid);
        self.reindex(slot);
    }

    /// Has the journal keep so many frames, from the next one on.
    pub(crate) fn keep_history(&mut self, frames: usize) {
        self.journal.set_capacity(frames);
    }

    /// Makes the bodies as they are those of the last frame, from which later changes count.
    pub(crate) fn end_frame(&mut self) {
        self.changes.end_frame();
        self.turns.end_frame(|slot| self.store.record(slot).pose);
        self.journal.end_frame();
    }

    /// The usual move is inlined into the user's loop, and writes only the pose, the ball, a bit and a start.
    #[inline(always)]
    fn move_to_new_pose(&mut self, slot: u32, pose: P) {
        let flags = self.store.record(slot).flags;
        debug_assert!(flags.contains(Flags::PRESENT) && pose.is_finite());
        // `|` and not `||`, so that the three tests make one branch.
        if flags.contains(Flags::STATIC) | self.journal.is_on() | self.trees.follows_movers() {
            self.move_and_report(slot, pose);
        } else {
            let from = self.store.replace_pose(slot, pose);
            self.changes.note(slot, from);
        }
        self.count_edits(1);
    }

    /// A move of which the journal or a tree must hear.
    #[inline(never)]
    fn move_and_report(&mut self, slot: u32, pose: P) {
        self.touch(slot);
        self.store.replace_pose(slot, pose);
        self.reindex(slot);
    }

    /// Notes that a slot is about to change.
    #[inline]
    pub(super) fn touch(&mut self, slot: u32) {
        let position = self.store.position(slot);
        let is_first = self.changes.note(slot, position);
        self.journal.note(slot, is_first, &self.store);
    }

    /// Notes that a slot has changed, and so may have another box.
    #[inline]
    pub(super) fn reindex(&mut self, slot: u32) {
        debug_assert!(self.changes.slots.contains(slot as usize), "not touched");
        let record = self.store.record(slot);
        self.changes.includes_static |= record.flags.contains(Flags::STATIC);
        self.trees.note(slot, record.flags, record.build);
    }
}

impl<P: Placement<Shape>> Bodies<Shape, 2, P> {
    pub(crate) fn set_tile(
        &mut self,
        id: BodyId,
        x: u32,
        y: u32,
        is_solid: bool,
    ) -> Result<(), Error> {
        // Reading the tile checks that there is one.
        self.store.get(id)?.shape.tile(x, y)?;

        self.set_cell(id.slot, [x, y], is_solid);
        Ok(())
    }
}
