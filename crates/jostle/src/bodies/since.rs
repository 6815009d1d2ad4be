//! Reads from the journal what has been done to each slot since a frame, or since a moment between two edits.

use jostle_runtime::Stamp;

use super::journal::Journal;
use super::log::oldest_entries;
use super::step::{Marks, Step};
use crate::{Error, Geometry, Placement};

/// A point between two edits of one world.
pub(crate) struct Moment {
    timeline: Stamp,
    frame: u64,
    edits: u64,
}

/// The edits after a number, which lie in the steps back to some age.
pub(crate) struct Since<'a, S: Geometry, P: Placement<S>> {
    journal: &'a Journal<S, P>,
    age: usize,
    number: u64,
}

impl<S: Geometry, P: Placement<S>> Journal<S, P> {
    /// The present one, unless no frame is kept.
    pub(crate) fn moment(&self) -> Option<Moment> {
        self.is_on().then_some(Moment {
            timeline: self.timeline.0,
            frame: self.frame,
            edits: self.edits,
        })
    }

    pub(crate) fn since_frame(&self, frame: u64) -> Result<Since<'_, S, P>, Error> {
        Ok(Since {
            journal: self,
            age: self.age_of(frame as f64)?,
            number: 0,
        })
    }

    /// There is nothing for the moment of another world, such as one that this was rolled back from.
    pub(crate) fn since(&self, moment: &Moment) -> Result<Option<Since<'_, S, P>>, Error> {
        if moment.timeline != self.timeline.0 {
            return Ok(None);
        }
        let too_short = |_| Error::HistoryTooShort {
            frames: usize::try_from(self.frame - moment.frame + 1).unwrap_or(usize::MAX),
        };
        let since = self.since_frame(moment.frame).map_err(too_short)?;
        Ok(Some(Since {
            number: moment.edits,
            ..since
        }))
    }
}

impl<S: Geometry, P: Placement<S>> Since<'_, S, P> {
    fn steps(&self) -> impl Iterator<Item = &Step<S, P>> {
        self.journal.steps_since(self.age).map(|(_, step)| step)
    }

    /// Whether any came before the last frame.
    pub(crate) fn includes_last_frame(&self) -> bool {
        self.number < self.journal.edits_by_the_last_frame
    }

    /// The slots that have changed in any way, sorted. For a moment, so are those that changed earlier in its frame.
    pub(crate) fn slots(&self) -> Vec<u32> {
        let logs = self
            .journal
            .steps_since(self.age)
            .map(|(age, step)| (age, &step.poses));
        oldest_entries(logs)
            .iter()
            .map(|found| found.slot)
            .collect()
    }

    #[inline]
    pub(crate) fn marks(&self, slot: u32) -> Marks {
        let later = |old: u64, new: u64| if new > self.number { new } else { old };
        let all = self.steps().filter_map(|step| step.marks.get(&slot));
        all.fold(Marks::default(), |old, new| Marks {
            altered: later(old.altered, new.altered),
            reshaped: later(old.reshaped, new.reshaped),
            teleported: later(old.teleported, new.teleported),
        })
    }

    /// The columns and rows of the cells of a slot's map that have been edited, sorted.
    #[inline]
    pub(crate) fn cells(&self, slot: u32) -> Vec<[u32; 2]> {
        let mut cells = Vec::new();
        for step in self.steps().filter(|step| !step.tiles.is_empty()) {
            let edits = step.tiles.range([slot, 0, 0]..=[slot, u32::MAX, u32::MAX]);
            cells.extend(
                edits
                    .filter(|(_, edit)| edit.number > self.number)
                    .map(|(&[_, x, y], _)| [x, y]),
            );
        }
        cells.sort_unstable();
        cells.dedup();
        cells
    }
}
