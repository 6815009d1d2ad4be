//! Earlier frames, and following another world.

use super::setup::WorldOf;
use crate::{Change, Dimension, Error, Past, Placement, sync};

/// # History
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// From the next frame on, keeps the last `frames` frames for [`at`](Self::at) and
    /// [`changes_since`](Self::changes_since). By default none is kept.
    ///
    /// A frame takes about 130 bytes for each body that changed in it.
    pub fn keep_history(&mut self, frames: usize) {
        self.bodies.keep_history(frames);
    }

    /// The world as it was at `time`, counted in [frames](Self::frame). The present is not disturbed.
    ///
    /// Between two frames the bodies are those of the earlier one, with poses interpolated. The cost
    /// follows how many bodies have changed since, so keep the result for several queries.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that time.
    pub fn at(&self, time: f64) -> Result<Past<'_, S, D, P>, Error> {
        Past::new(&self.bodies, &self.rules, time)
    }

    /// All that has changed from `frame` to the present, sorted by id.
    ///
    /// A world that has this one's bodies as of that frame or later, and its rules, can
    /// [`apply`](Self::apply) them and [`detect`](Self::detect) the same contacts, bit for bit.
    /// Frame 0 is the empty world, and needs no history: its changes bring a newcomer up to date.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that frame.
    pub fn changes_since(&self, frame: u64) -> Result<Vec<Change<S, P>>, Error> {
        sync::changes_since(&self.bodies, frame)
    }

    /// Follows another world by its [changes](Self::changes_since), and takes over its ids.
    ///
    /// So a follower should insert no bodies of its own: a change may replace them.
    ///
    /// # Errors
    ///
    /// If a change is invalid, is out of order, or builds on earlier ones that this world has
    /// missed. None is applied then.
    pub fn apply(&mut self, changes: &[Change<S, P>]) -> Result<(), Error> {
        sync::apply(&mut self.bodies, changes)?;
        self.detector.forget_events();
        Ok(())
    }
}
