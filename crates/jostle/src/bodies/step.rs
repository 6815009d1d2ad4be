//! The way back to one frame from the next: what changed on the way, and what it was before.

use std::collections::BTreeMap;

use super::body::Body;
use super::log::Log;
use crate::{BodyId, Geometry, Placement};

/// What a slot held: the id of its occupant and that body, or if it was empty the id of its last.
pub(super) type SlotState<S, P> = (BodyId, Option<Body<S, P>>);

/// A body's slot, and the column and row of a cell of its map.
pub(crate) type Cell = [u32; 3];

/// The number of a slot's latest edit of each kind that is more than a plain move, or else 0.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marks {
    /// It was filled or emptied, or its body was updated.
    pub altered: u64,
    /// That left it with another id or shape.
    pub reshaped: u64,
    pub teleported: u64,
}

#[derive(Clone, Copy)]
pub(crate) struct TileEdit {
    /// Whether the cell was solid, unless the step has the whole body from before this edit.
    pub was_solid: Option<bool>,
    /// That of the latest edit.
    pub number: u64,
}

#[derive(Clone, Default)]
pub(super) struct Step<S: Geometry, P: Placement<S>> {
    /// Of each slot that changed in any way.
    pub poses: Log<P>,
    /// Of those that were altered. A body here may have moved already, and lost or gained tiles.
    pub states: Log<SlotState<S, P>>,
    pub marks: BTreeMap<u32, Marks>,
    pub tiles: BTreeMap<Cell, TileEdit>,
}

impl<S: Geometry, P: Placement<S>> Step<S, P> {
    pub(super) fn close(&mut self, older: Option<&Self>) {
        self.poses.close(older.map(|older| &older.poses));
        self.states.close(older.map(|older| &older.states));
    }

    pub(super) fn clear(&mut self) {
        self.poses.clear();
        self.states.clear();
        self.marks.clear();
        self.tiles.clear();
    }
}
