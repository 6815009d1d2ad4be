//! A bounded history of frames, kept as what each changed body was before.

mod changes;
mod log;
mod past;

pub use changes::Change;
pub(crate) use log::{Log, Mark};
pub(crate) use past::Overlay;
pub use past::Past;

use crate::dimension::Dimension;
use crate::{Error, WorldOf};

/// # History
impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// From the next frame on, keeps the last `frames` frames for [`at`](Self::at) and
    /// [`changes_since`](Self::changes_since). By default none is kept.
    ///
    /// A frame takes about 130 bytes for each body that changed in it.
    pub fn keep_history(&mut self, frames: usize) {
        self.log.set_capacity(frames);
    }

    /// How many frames before the last one `time` lies, rounded up, if the history reaches there.
    fn age_of(&self, time: f64) -> Result<usize, Error> {
        let newest = self.frame();
        let oldest = newest + 1 - self.log.len() as u64;
        if (oldest as f64..=newest as f64).contains(&time) {
            Ok((newest - time as u64) as usize)
        } else {
            Err(Error::NotInHistory {
                asked: time,
                oldest,
                newest,
            })
        }
    }
}
