//! Advancing a frame, and what it found.

use super::setup::WorldOf;
use crate::{BodyId, Contact, Dimension, Error, Event};

/// # Frames
impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// Finds this frame's contacts. Its cost follows what has changed since the last.
    ///
    /// # Errors
    ///
    /// Past the [pair limit](crate::Options::with_pair_limit), or if an option is invalid. The frame
    /// then does not count, and the last one's contacts and events remain.
    pub fn detect(&mut self) -> Result<(), Error> {
        self.detector.detect(&self.bodies, &self.rules)?;
        self.bodies.end_frame();
        Ok(())
    }

    /// The contacts of the last [`detect`](Self::detect), sorted by `a` and then `b`.
    pub fn contacts(&self) -> &[Contact<S::Vector>] {
        self.detector.contacts()
    }

    /// One body's contacts in the last frame, each turned so that the body is `a`, sorted by `b`.
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = Contact<S::Vector>> {
        self.detector.contacts_of(id)
    }

    /// The contacts that began or ended with the last [`detect`](Self::detect), each once, sorted by
    /// `a` and then `b`.
    pub fn events(&self) -> &[Event] {
        self.detector.events(&self.bodies)
    }

    /// How many frames have been [detected](Self::detect), which is the number of the last.
    pub fn frame(&self) -> u64 {
        self.bodies.journal().frame()
    }
}
