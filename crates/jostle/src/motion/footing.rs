//! What a world remembers of each character from one move to the next.

use std::collections::BTreeMap;

use crate::coordinates::Period;
use crate::dimension::{PointOps, Wide, WideOps};
use crate::{BodyId, Geometry, Placement};
use smallvec::SmallVec;

/// How a character's last move ended.
#[derive(Clone, Default)]
pub(super) struct Footing<S: Geometry, P: Placement<S>> {
    pub id: BodyId,
    pub position: P::Point,
    /// What rounding took from that position, for a body so thin that its side of a wall depends on it.
    pub remainder: Wide<S>,
    pub ground: Option<Ground<Wide<S>>>,
    /// The poses that its floor had, and the one-way bodies that it touched or was in.
    pub neighbors: SmallVec<[(BodyId, P); 2]>,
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

impl<S: Geometry, P: Placement<S>> Footing<S, P> {
    /// The way from `position` to where the move ended, if the character is still there. It may have been brought back
    /// across a border since, which rounds.
    pub(super) fn way_from(&self, position: P::Point, period: &Period<Wide<S>>) -> Option<Wide<S>> {
        if position == self.position {
            return Some(WideOps::ZERO);
        }
        let [from, to] = [position.to_wide(), self.position.to_wide()];
        let way = period.displacement(from, to);
        let rounding = position.rounding().max(self.position.rounding());
        (period.periods_in(to - from) > 0.5 && way.largest_magnitude() <= rounding.into())
            .then_some(way)
    }

    pub(super) fn pose_of(&self, neighbor: BodyId) -> Option<P> {
        let found = self.neighbors.iter().find(|(id, _)| *id == neighbor);
        found.map(|&(_, pose)| pose)
    }
}

/// By slot, so that a removed character's entry goes to the next one there.
#[derive(Clone, Default)]
pub(crate) struct Footings<S: Geometry, P: Placement<S>>(pub(super) BTreeMap<u32, Footing<S, P>>);

impl<S: Geometry, P: Placement<S>> Footings<S, P> {
    pub(super) fn of(&self, id: BodyId) -> Option<&Footing<S, P>> {
        self.0.get(&id.slot).filter(|footing| footing.id == id)
    }

    /// Whether `rider`, which is at `position`, is still where a move put it down on `floor`.
    pub(super) fn stands_on(
        &self,
        rider: BodyId,
        position: P::Point,
        period: &Period<Wide<S>>,
        floor: BodyId,
    ) -> bool {
        let unbroken = self
            .of(rider)
            .filter(|footing| footing.way_from(position, period).is_some());
        unbroken
            .and_then(|footing| footing.ground)
            .is_some_and(|ground| ground.id == floor)
    }

    pub(super) fn keep(&mut self, footing: Footing<S, P>) {
        self.0.insert(footing.id.slot, footing);
    }
}
