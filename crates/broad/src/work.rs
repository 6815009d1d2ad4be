//! What a caller knows of a frame, and how much of the search is left to do.

use std::ops::Range;

use jostle_runtime::BitSet;

/// Which boxes differ from those of the last update.
///
/// One broad phase is given either `Unknown` or `Only`, and never both.
#[derive(Clone, Copy)]
pub enum Moved<'a> {
    /// The caller cannot say, so a strategy that wants to know must compare boxes.
    Unknown,
    /// Too many to be worth listing.
    Most,
    /// No others than these, which include every box that is new at its index.
    Only {
        /// Their indices.
        boxes: &'a BitSet,
        /// Whether the caller still has what it made of the other boxes' pairs with each other. They
        /// may then be left out.
        other_pairs_are_known: bool,
    },
}

/// Which of a finder's prepared tasks to run.
pub(crate) struct Work {
    pub tasks: Range<usize>,
    /// How many pairs the other tasks have.
    pub omitted_pairs: usize,
}

impl Work {
    pub(crate) fn all(tasks: usize) -> Self {
        Self {
            tasks: 0..tasks,
            omitted_pairs: 0,
        }
    }
}
