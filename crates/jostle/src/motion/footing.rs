//! What a world remembers of each character from one move to the next.

use std::collections::BTreeMap;

use glam::DVec2;
use smallvec::SmallVec;

use crate::{BodyId, Pose, Vec2};

/// How a character's last move ended.
#[derive(Clone, Default)]
pub(super) struct Footing {
    pub id: BodyId,
    pub position: Vec2,
    /// What rounding took from that position, for a body so thin that its side of a wall depends on it.
    pub remainder: DVec2,
    pub ground: Option<Ground>,
    /// The poses that its floor had, and the one-way bodies that it touched or was in.
    pub neighbors: SmallVec<[(BodyId, Pose); 2]>,
}

/// What a character stands on. The points are relative to its position.
#[derive(Clone, Copy)]
pub(super) struct Ground {
    pub id: BodyId,
    /// Where it touches that body.
    pub contact: DVec2,
    /// What the height of a step is measured from: the same, or on a step's edge the floor before it.
    pub base: DVec2,
}

impl Footing {
    pub(super) fn pose_of(&self, neighbor: BodyId) -> Option<Pose> {
        let found = self.neighbors.iter().find(|(id, _)| *id == neighbor);
        found.map(|&(_, pose)| pose)
    }
}

/// By slot, so that a removed character's entry goes to the next one there.
#[derive(Clone, Default)]
pub(crate) struct Footings(BTreeMap<u32, Footing>);

impl Footings {
    pub(super) fn of(&self, id: BodyId) -> Option<&Footing> {
        self.0.get(&id.slot).filter(|footing| footing.id == id)
    }

    /// Whether `rider`, which is at `position`, is still where a move put it down on `floor`.
    pub(super) fn stands_on(&self, rider: BodyId, position: Vec2, floor: BodyId) -> bool {
        let unbroken = self
            .of(rider)
            .filter(|footing| footing.position == position);
        unbroken
            .and_then(|footing| footing.ground)
            .is_some_and(|ground| ground.id == floor)
    }

    pub(super) fn keep(&mut self, footing: Footing) {
        self.0.insert(footing.id.slot, footing);
    }
}
