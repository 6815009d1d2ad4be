//! The changes since a frame, as plain data with which another world can follow this one.

use super::Mark;
use super::log::marked;
use crate::dimension::{Dimension, PoseOps, VectorOps};
use crate::{Body, BodyId, Error, Geometry, Shape, WorldOf};

/// How one body stands now, where that differs from an earlier frame.
///
/// A change states a value and not a difference, so applying it twice does no harm.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Change<S: Geometry = Shape> {
    /// The body is new, or has changed in more than its pose. It replaces any with the same index.
    Inserted {
        /// Its id.
        id: BodyId,
        /// All about it.
        body: Body<S>,
        /// Where its latest motion began, which matters to fast bodies.
        from: S::Vector,
    },
    /// The body has another pose.
    Moved {
        /// Its id.
        id: BodyId,
        /// Its pose.
        pose: S::Pose,
        /// Where its latest motion began, which matters to fast bodies.
        from: S::Vector,
    },
    /// The body is gone, and no other has its index.
    Removed {
        /// Its id.
        id: BodyId,
    },
}

impl<S: Geometry> Change<S> {
    /// The body that has changed.
    pub fn id(&self) -> BodyId {
        let (Self::Inserted { id, .. } | Self::Moved { id, .. } | Self::Removed { id }) = self;
        *id
    }
}

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// All that has changed from `frame` to the present, sorted by id.
    ///
    /// A world that has this one's bodies as of that frame or later, and its rules, can
    /// [`apply`](Self::apply) them and [`detect`](Self::detect) the same contacts, bit for bit.
    /// Frame 0 is the empty world, and needs no history: its changes bring a newcomer up to date.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that frame.
    pub fn changes_since(&self, frame: u64) -> Result<Vec<Change<S>>, Error> {
        let store = &self.store;
        // With nothing changed since the last frame, the follower is to repeat that frame.
        let is_pending = store.changed.count() > 0;
        let in_motion = if is_pending {
            &store.changed
        } else {
            &self.last_changed
        };
        let change = |slot: u32, is_altered: bool| {
            let (id, Some(body)) = (store.id_at(slot), store.body_at(slot)) else {
                return Change::Removed {
                    id: store.id_at(slot),
                };
            };
            let pose = body.pose;
            let from = if in_motion.contains(id.index()) {
                store.starts[id.index()]
            } else {
                pose.origin()
            };
            if is_altered {
                Change::Inserted { id, body, from }
            } else {
                Change::Moved { id, pose, from }
            }
        };
        if frame == 0 {
            return Ok((0..store.records.len() as u32)
                .map(|slot| change(slot, true))
                .collect());
        }
        let age = self.age_of(frame as f64)?;
        let altered = marked(self.log.since(age), Mark::Altered);
        let slots = self.log.states_at(age).into_iter().map(|(id, _)| id.slot);
        Ok(slots
            .map(|slot| change(slot, altered.binary_search(&slot).is_ok()))
            .collect())
    }

    /// Follows another world by its [changes](Self::changes_since), and takes over its ids.
    ///
    /// So a follower should insert no bodies of its own: a change may replace them.
    ///
    /// # Errors
    ///
    /// If a change is invalid, is out of order, or builds on earlier ones that this world has
    /// missed. None is applied then.
    pub fn apply(&mut self, changes: &[Change<S>]) -> Result<(), Error> {
        self.check_changes(changes)?;
        for change in changes {
            match *change {
                Change::Inserted { id, ref body, from } => {
                    self.put(id, Some(body.clone()));
                    self.start_from(id.index(), from);
                }
                Change::Moved { id, pose, from } => {
                    self.move_checked(id.index(), pose);
                    self.start_from(id.index(), from);
                }
                Change::Removed { id } => self.put(id, None),
            }
        }
        Ok(())
    }

    fn check_changes(&self, changes: &[Change<S>]) -> Result<(), Error> {
        let mut slots = self.store.records.len();
        let mut least_slot = 0;
        for change in changes {
            let id = change.id();
            // The leader reports every slot that it adds, so a gap means that some were missed.
            if !(least_slot..=slots).contains(&id.index()) || id.generation == 0 {
                return Err(Error::OutOfStep(id));
            }
            slots = slots.max(id.index() + 1);
            least_slot = id.index() + 1;
            let (pose, from) = match change {
                Change::Inserted { body, from, .. } => body.check().map(|()| (&body.pose, from))?,
                Change::Moved { pose, from, .. } if self.contains(id) => (pose, from),
                Change::Moved { .. } => return Err(Error::OutOfStep(id)),
                Change::Removed { .. } => continue,
            };
            if !(pose.all_finite() && from.all_finite()) {
                return Err(Error::NonFinitePose(id));
            }
        }
        Ok(())
    }
}
