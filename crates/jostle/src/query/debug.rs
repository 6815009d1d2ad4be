//! What a renderer needs to show a world.

use crate::bodies::{Flags, Store};
use crate::coordinates::{Region, Site};
use crate::dimension::{PointOps, PoseOps, Position, VectorOps, Wide, WideOps};
use crate::{BodyId, Contact, Dimension, Placement, Relation, Vec2, Vector};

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
pub struct DebugLine<P = Vec2> {
    ends: [P; 2],
    id: BodyId,
    state: BodyState,
}

impl<P: Copy> DebugLine<P> {
    /// Its two ends, which are equal for a point.
    pub fn ends(&self) -> [P; 2] {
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
pub(crate) fn state_of<V: Vector, P: Position>(
    flags: Flags,
    contacts: impl Iterator<Item = Contact<V, P>>,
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

/// Adds the lines of a present body: where the world wraps, of its images in the box from zero to the period.
pub(crate) fn add_outline<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    id: BodyId,
    state: BodyState,
    lines: &mut Vec<DebugLine<P::Point>>,
) {
    /// An image that reaches into the box by less than this share of the period only touches it.
    const GRAZE: f64 = 1e-5;
    let body = store.located(id.slot);
    let mut add_at = |position: Wide<S>| {
        let site = Site::<S>::of::<P>(P::Point::from_wide(position));
        body.shape
            .for_each_line(&body.turned.placed_at(site.at), |ends| {
                let ends = ends.map(|end| site.point_at::<P>(end.widened()));
                lines.push(DebugLine { ends, id, state });
            });
    };
    let period = store.period();
    if !period.wraps() {
        return add_at(body.position);
    }
    let region = body.region();
    let mut first = period.wrapped(body.position);
    first -= period.nearest_shift(first + region.center() - period.lengths() * 0.5);
    add_at(first);
    let inside = Region {
        min: period.lengths() * GRAZE,
        max: period.lengths() * (1.0 - GRAZE),
    };
    for shift in period
        .shifts(region.moved(first), inside)
        .filter(|&shift| shift != WideOps::ZERO)
    {
        add_at(first + shift);
    }
}
