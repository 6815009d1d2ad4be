//! What a renderer needs to show a world.

use jostle_geometry::edges_of;
use jostle_geometry::trace::{Border, trace};

use crate::body::Flags;
use crate::dimension::Dimension;
use crate::{BodyId, Relation, Vec2, World, WorldOf};

/// How a body stands, for colouring it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BodyState {
    /// It had no contact in the last frame.
    Free,
    /// It touched others, and overlapped none.
    Touching,
    /// It overlapped another.
    Overlapping,
    /// It is a sensor.
    Sensor,
    /// It is inactive.
    Inactive,
}

/// A stretch of a body's outline, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DebugLine {
    ends: [Vec2; 2],
    id: BodyId,
    state: BodyState,
}

impl DebugLine {
    /// Its two ends, which are equal for a point.
    pub fn ends(&self) -> [Vec2; 2] {
        self.ends
    }

    /// The body.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// How that body stands.
    pub fn state(&self) -> BodyState {
        self.state
    }
}

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// How a body stands, by its contacts in the last frame. Those with sensors do not count.
    pub fn state(&self, id: BodyId) -> Option<BodyState> {
        let flags = self.store.record(id).ok()?.flags;
        let solid = self.contacts_of(id).filter(|contact| !contact.is_sensor());
        Some(match solid.map(|contact| contact.relation()).max() {
            _ if !flags.has(Flags::ACTIVE) => BodyState::Inactive,
            _ if flags.has(Flags::SENSOR) => BodyState::Sensor,
            Some(Relation::Overlapping) => BodyState::Overlapping,
            Some(_) => BodyState::Touching,
            None => BodyState::Free,
        })
    }
}

impl World {
    /// The outline of every body as plain lines, for any renderer. A circle has 32 sides.
    pub fn debug_lines(&self) -> Vec<DebugLine> {
        let mut lines = Vec::new();
        for (id, body) in self.bodies() {
            let state = self.state(id).unwrap_or(BodyState::Free);
            let mut add = |ends: [Vec2; 2]| {
                let ends = ends.map(|end| body.pose.transform_point(end));
                lines.push(DebugLine { ends, id, state });
            };
            for border in trace(&body.shape) {
                match border {
                    Border::Line(points) => edges_of(&points)
                        .take(points.len().max(2) - 1)
                        .for_each(&mut add),
                    Border::Rings(rings) => {
                        let edges = rings.iter().flat_map(|ring| edges_of(ring));
                        edges.filter(|[from, to]| from != to).for_each(&mut add);
                    }
                }
            }
        }
        lines
    }
}
