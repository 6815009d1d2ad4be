//! Advancing a frame, and what it found.

use super::setup::WorldOf;
use crate::{BodyId, BodyManifold, Contact, Dimension, Error, Event, Impact, Placement};

/// # Frames
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// Finds this frame's contacts. Its cost follows what has changed since the last.
    ///
    /// # Errors
    ///
    /// Past the [pair limit](crate::Options::with_pair_limit), or if an option is invalid. The frame
    /// then does not count, and the last one's contacts and events remain.
    pub fn detect(&mut self) -> Result<(), Error> {
        self.bodies.survey_for_a_search();
        self.detector
            .detect(&self.bodies, &self.rules, &self.broad)?;
        self.bodies.end_frame();
        Ok(())
    }

    /// The contacts of the last [`detect`](Self::detect), sorted by `a` and then `b`.
    pub fn contacts(&self) -> &[Contact<S::Vector, P::Point>] {
        self.detector.contacts()
    }

    /// One body's contacts in the last frame, each turned so that the body is `a`, sorted by `b`.
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = Contact<S::Vector, P::Point>> {
        self.detector.contacts_of(id)
    }

    /// For each of the [`contacts`](Self::contacts), the index that the same two bodies had there in the
    /// frame before. With it, state of your own can lie in a list beside the contacts.
    pub fn previous_indices(&self) -> &[Option<u32>] {
        self.detector.previous_indices()
    }

    /// The last frame's contacts for a solver, sorted by `a` and then `b`: one for each surface on which
    /// two bodies meet. It is empty until a [margin is set](Self::set_manifold_margin).
    ///
    /// An inside corner has two, and a cut none, be it within a shape or between static
    /// bodies. Fast bodies count where they are, and sensors not at all.
    pub fn manifolds(&self) -> &[BodyManifold<S::Vector, P::Point>] {
        self.detector.manifolds()
    }

    /// The first surface that blocked a [fast](crate::Body::with_fast) body on its way to the last frame.
    ///
    /// What it only brushed or moved out of does not count, nor a sensor, nor the back of a one-way body.
    /// The body itself has gone on: [`teleport`](Self::teleport) it to [`Impact::pose`] to stop it.
    pub fn first_hit(&self, id: BodyId) -> Option<Impact<S, P>> {
        self.detector.first_hit(id)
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
