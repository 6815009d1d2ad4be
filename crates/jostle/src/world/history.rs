//! Earlier frames.

use super::setup::WorldOf;
use crate::{Dimension, Error, Past, Placement};

/// # History
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// From the next frame on, keeps the last `frames` frames for [`at`](Self::at), [`delta`](Self::delta) and
    /// [`changes_since`](Self::changes_since). By default none is kept.
    ///
    /// A frame takes 30 to 40 bytes for each body that moved in it, 200 to 250 for one that changed in more, and 55 for
    /// an edited tile.
    pub fn keep_history(&mut self, frames: usize) {
        self.bodies.keep_history(frames);
    }

    /// The world as it was at `time`, counted in [frames](Self::frame). The present is not disturbed.
    ///
    /// Between two frames the bodies are those of the earlier one, with poses interpolated. The cost
    /// follows how many bodies have changed since, and not how many frames have passed. A tile map that has been edited
    /// since is copied. So keep the result for several queries.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that time.
    pub fn at(&self, time: f64) -> Result<Past<'_, S, D, P>, Error> {
        Past::new(&self.bodies, &self.rules, time)
    }
}
