//! For each fast body, the first contact that blocked it. It needs the paths, so it cannot wait until
//! someone asks.

use super::turning::Path;
use crate::bodies::{Bodies, Flags};
use crate::dimension::{PoseOps, VectorOps, rounding_at};
use crate::{BodyId, Contact, Dimension, Geometry, Impact};

/// Sorted by the fast body.
#[derive(Clone, Default)]
pub(super) struct FirstHits<S: Geometry>(Vec<Impact<S>>);

impl<S: Geometry> FirstHits<S> {
    pub(super) fn of(&self, id: BodyId) -> Option<&Impact<S>> {
        let index = self.0.binary_search_by_key(&id, |impact| impact.of).ok()?;
        Some(&self.0[index])
    }

    pub(super) fn list<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D>,
        contacts: &[Contact<S::Vector>],
    ) where
        S: Dimension<D>,
    {
        let blocking = contacts
            .iter()
            .filter(|contact| contact.impact_and_sensor.blocks());
        let from_both_sides = blocking.flat_map(|&contact| [contact, contact.flipped()]);
        self.0.clear();
        self.0
            .extend(from_both_sides.filter_map(|contact| impact_of(bodies, &contact)));
        (self.0).sort_unstable_by(|a, b| {
            a.of.cmp(&b.of)
                .then(a.t.total_cmp(&b.t))
                .then(a.id.cmp(&b.id))
        });
        self.0.dedup_by_key(|impact| impact.of);
    }
}

/// What a blocking contact is to its first body, if that is fast.
fn impact_of<S: Dimension<D>, const D: usize>(
    bodies: &Bodies<S, D>,
    contact: &Contact<S::Vector>,
) -> Option<Impact<S>> {
    let store = bodies.store();
    let [own, other] = contact.slots();
    let solid_side = store.details(other).solid_side;
    let is_from_behind =
        solid_side != S::Vector::default() && solid_side.wide_dot(contact.normal()) >= 0.0;
    if !store.record(own).flags.contains(Flags::HAS_PATH) || is_from_behind {
        return None;
    }
    let t = contact.time_of_impact()?;
    let point = contact.points()[0];
    let path = Path::of(bodies, own);
    let closing = path
        .velocity(&path.pose_at(t.into()), point)
        .wide_dot(contact.normal());
    // Both the time and the position are rounded, and a point has no thickness to spare.
    let rounding = rounding_at(path.start.origin()).max(rounding_at(path.end.origin()));
    let early = if closing > 0.0 {
        f64::from(rounding) / closing
    } else {
        0.0
    };
    Some(Impact {
        of: contact.a(),
        id: contact.b(),
        t,
        point,
        normal: -contact.normal(),
        pose: path.pose_at((f64::from(t) - early).max(0.0)),
    })
}
