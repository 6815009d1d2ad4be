//! What a renderer needs to show a world.

use jostle_geometry::plane::{Border, edges_of, trace};

use crate::bodies::Flags;
use crate::{Body, BodyId, Contact, Relation, Vec2, Vector};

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

/// How a body with these flags and contacts stands.
pub(crate) fn state_of<V: Vector>(
    flags: Flags,
    contacts: impl Iterator<Item = Contact<V>>,
) -> BodyState {
    let solid = contacts.filter(|contact| !contact.is_sensor());
    match solid.map(|contact| contact.relation()).max() {
        _ if !flags.contains(Flags::ACTIVE) => BodyState::Inactive,
        _ if flags.contains(Flags::SENSOR) => BodyState::Sensor,
        Some(Relation::Overlapping) => BodyState::Overlapping,
        Some(_) => BodyState::Touching,
        None => BodyState::Free,
    }
}

pub(crate) fn add_outline(id: BodyId, body: &Body, state: BodyState, lines: &mut Vec<DebugLine>) {
    let mut add = |ends: [Vec2; 2]| {
        let ends = ends.map(|end| body.pose.transform_point(end));
        lines.push(DebugLine { ends, id, state });
    };
    for border in trace(&body.shape) {
        match border {
            Border::Line(points) => {
                // A line lacks the edge that would close it. A point is one edge of no length.
                let count = points.len().max(2) - 1;
                edges_of(&points).take(count).for_each(&mut add);
            }
            Border::Rings(rings) => {
                let edges = rings.iter().flat_map(|ring| edges_of(ring));
                edges.filter(|[from, to]| from != to).for_each(&mut add);
            }
        }
    }
}
