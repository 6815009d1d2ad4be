//! What a world remembers of each character from one move to the next.

use std::collections::BTreeMap;

use crate::dimension::Wide;
use crate::{BodyId, Geometry};
use smallvec::SmallVec;

/// How a character's last move ended.
#[derive(Clone, Default)]
pub(super) struct Footing<S: Geometry> {
    pub id: BodyId,
    pub position: S::Vector,
    /// What rounding took from that position, for a body so thin that its side of a wall depends on it.
    pub remainder: Wide<S>,
    pub ground: Option<Ground<Wide<S>>>,
    /// The poses that its floor had, and the one-way bodies that it touched or was in.
    pub neighbors: SmallVec<[(BodyId, S::Pose); 2]>,
}

/// What a character stands on. The points are relative to its position.
#[derive(Clone, Copy)]
pub(super) struct Ground<W> {
    pub id: BodyId,
    /// Where it touches that body.
    pub contact: W,
    /// What the height of a step is measured from: the same, or on a step's edge the floor before it.
    pub base: W,
}

impl<S: Geometry> Footing<S> {
    pub(super) fn pose_of(&self, neighbor: BodyId) -> Option<S::Pose> {
        let found = self.neighbors.iter().find(|(id, _)| *id == neighbor);
        found.map(|&(_, pose)| pose)
    }
}

/// By slot, so that a removed character's entry goes to the next one there.
#[derive(Clone, Default)]
pub(crate) struct Footings<S: Geometry>(BTreeMap<u32, Footing<S>>);

impl<S: Geometry> Footings<S> {
    pub(super) fn of(&self, id: BodyId) -> Option<&Footing<S>> {
        self.0.get(&id.slot).filter(|footing| footing.id == id)
    }

    /// Whether `rider`, which is at `position`, is still where a move put it down on `floor`.
    pub(super) fn stands_on(&self, rider: BodyId, position: S::Vector, floor: BodyId) -> bool {
        let unbroken = self
            .of(rider)
            .filter(|footing| footing.position == position);
        unbroken
            .and_then(|footing| footing.ground)
            .is_some_and(|ground| ground.id == floor)
    }

    pub(super) fn keep(&mut self, footing: Footing<S>) {
        self.0.insert(footing.id.slot, footing);
    }
}
