//! What a renderer needs to show a world.

use crate::bodies::Flags;
use crate::{Body, BodyId, Contact, Dimension, Relation, Vec2, Vector};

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
pub struct DebugLine<V = Vec2> {
    ends: [V; 2],
    id: BodyId,
    state: BodyState,
}

impl<V: Vector> DebugLine<V> {
    /// Its two ends, which are equal for a point.
    pub fn ends(&self) -> [V; 2] {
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

pub(crate) fn add_outline<S: Dimension<D>, const D: usize>(
    id: BodyId,
    body: &Body<S>,
    state: BodyState,
    lines: &mut Vec<DebugLine<S::Vector>>,
) {
    body.shape
        .for_each_line(&body.pose, |ends| lines.push(DebugLine { ends, id, state }));
}
