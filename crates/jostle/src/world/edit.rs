//! Inserting, changing and removing bodies.

use super::WorldOf;
use crate::body::Flags;
use crate::dimension::{Dimension, PoseOps};
use crate::history::Mark;
use crate::{Body, BodyId, Error, World};

/// # Changing bodies
///
/// Each call checks its input first, and on an error changes nothing.
impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// Adds a body.
    ///
    /// # Errors
    ///
    /// If its pose is not finite or its mass not above zero.
    pub fn insert(&mut self, body: Body<S>) -> Result<BodyId, Error> {
        body.check()?;
        let id = self.store.take_free_id()?;
        self.put(id, Some(body));
        Ok(id)
    }

    /// Takes a body out and returns it. Its contacts end with the next frame.
    pub fn remove(&mut self, id: BodyId) -> Result<Body<S>, Error> {
        let body = self.body(id).ok_or(Error::StaleId(id))?;
        self.put(id, None);
        Ok(body)
    }

    /// Moves a body. A plain position serves as a pose without rotation.
    ///
    /// Setting the pose that it has already costs next to nothing, now and in the next frame.
    #[inline]
    pub fn set_pose(&mut self, id: BodyId, pose: impl Into<S::Pose>) -> Result<(), Error> {
        let pose = pose.into();
        let record = self.store.record(id)?;
        if !record.pose.is_same(&pose) {
            if !pose.all_finite() {
                return Err(Error::NonFinitePose(id));
            }
            self.move_to_new_pose(id.index(), pose);
        }
        Ok(())
    }

    /// Moves a body and keeps its angle.
    #[inline]
    pub fn set_position(&mut self, id: BodyId, position: S::Vector) -> Result<(), Error> {
        self.set_pose(id, self.store.record(id)?.pose.placed_at(position))
    }

    /// Puts a body at `pose` without passing through what lies between.
    ///
    /// Unlike [`set_pose`](Self::set_pose), it gives a fast body no path to hit things on, gives
    /// other bodies none on which to be hit by a fast one, and is not interpolated in the past.
    pub fn teleport(&mut self, id: BodyId, pose: impl Into<S::Pose>) -> Result<(), Error> {
        let pose = pose.into();
        self.set_pose(id, pose)?;
        self.start_from(id.index(), pose.origin());
        self.log.mark(id.slot, Mark::Jumped);
        Ok(())
    }

    /// Gives a body another shape.
    pub fn set_shape(&mut self, id: BodyId, shape: S) -> Result<(), Error> {
        self.update(id, |body| body.with_shape(shape))
    }

    /// Switches a body off, so that it has no contacts and no query finds it, or on again.
    pub fn set_active(&mut self, id: BodyId, is_active: bool) -> Result<(), Error> {
        self.update(id, |body| body.with_active(is_active))
    }

    /// Changes anything about a body, with the methods that built it. It keeps its id.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Vec2, World};
    /// # let mut world = World::new();
    /// # let ghost = world.insert(Body::new(Shape::circle(1.0)?, Vec2::ZERO))?;
    /// world.update(ghost, |body| body.with_sensor(true).with_layers(0b100))?;
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn update(
        &mut self,
        id: BodyId,
        change: impl FnOnce(Body<S>) -> Body<S>,
    ) -> Result<(), Error> {
        let body = change(self.body(id).ok_or(Error::StaleId(id))?);
        self.check_move(id, &body.pose)?;
        body.check()?;
        self.put(id, Some(body));
        Ok(())
    }

    #[inline]
    pub(crate) fn check_move(&self, id: BodyId, pose: &S::Pose) -> Result<Flags, Error> {
        let flags = self.store.record(id)?.flags;
        if pose.all_finite() {
            Ok(flags)
        } else {
            Err(Error::NonFinitePose(id))
        }
    }

    #[inline]
    pub(crate) fn move_checked(&mut self, slot: usize, pose: S::Pose) {
        if !self.store.records[slot].pose.is_same(&pose) {
            self.move_to_new_pose(slot, pose);
        }
    }

    #[inline(always)]
    fn move_to_new_pose(&mut self, slot: usize, pose: S::Pose) {
        let is_static = self.store.records[slot].flags.has(Flags::STATIC);
        if is_static | self.log.is_on() | self.indexes.follow_movers() {
            self.move_and_report(slot, pose);
        } else {
            self.store.move_body(slot, pose);
        }
    }

    /// A move of which the history or a tree must hear.
    #[inline(never)]
    fn move_and_report(&mut self, slot: usize, pose: S::Pose) {
        self.touch(slot);
        self.store.move_body(slot, pose);
        self.reindex(slot);
    }

    /// Has the body's motion in this frame begin at `position`.
    pub(crate) fn start_from(&mut self, slot: usize, position: S::Vector) {
        if self.store.start_of(slot) != position {
            self.touch(slot);
            self.store.starts[slot] = position;
        }
    }

    /// Fills or empties the slot of `id` with a checked body, whatever it holds.
    pub(crate) fn put(&mut self, id: BodyId, body: Option<Body<S>>) {
        let slot = id.index();
        self.store.reach(id.slot);
        self.touch(slot);
        self.log.mark(id.slot, Mark::Altered);
        let occupant = self.store.id_at(id.slot);
        let before = self.store.records[slot].flags;
        let tag = self.store.details[slot].tag;
        match &body {
            _ if !before.has(Flags::PRESENT) => {}
            Some(body) if occupant == id && body.tag() == tag => {}
            Some(_) if occupant == id => self.reports.forget_events(),
            _ => self.reports.bury(occupant, tag),
        }
        if let Some(body) = &body
            && !(occupant == id && before.moves())
        {
            self.store.starts[slot] = body.pose.origin();
        }
        self.store.put(id, body);

        let after = self.store.records[slot].flags;
        self.indexes
            .note_layers(after, self.store.details[slot].layers);
        if before.has(Flags::ACTIVE)
            && (!after.has(Flags::ACTIVE) || before.moves() != after.moves())
        {
            self.indexes.remove(id.slot, before);
        }
        self.reindex(slot);
    }

    /// Notes that a slot is about to change.
    #[inline]
    pub(crate) fn touch(&mut self, slot: usize) {
        if self.store.touch(slot) && self.log.is_on() {
            self.log
                .remember(self.store.id_at(slot as u32), &self.store);
        }
    }

    #[inline]
    pub(crate) fn reindex(&mut self, slot: usize) {
        let record = &self.store.records[slot];
        self.statics_changed |= record.flags.has(Flags::STATIC);
        self.indexes.follow(slot as u32, record);
    }
}

impl World {
    /// Makes one cell of a body's [tile map](crate::Shape::tiles) solid or empty.
    pub fn set_tile(&mut self, id: BodyId, x: u32, y: u32, is_solid: bool) -> Result<(), Error> {
        if self.store.record(id)?.shape.tile(x, y)? == is_solid {
            return Ok(());
        }
        self.touch(id.index());
        self.log.mark(id.slot, Mark::Altered);
        self.store.records[id.index()]
            .shape
            .set_tile(x, y, is_solid)?;
        self.reindex(id.index());
        Ok(())
    }
}
