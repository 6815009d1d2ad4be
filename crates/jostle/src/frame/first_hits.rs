//! For each fast body, the first contact that blocked it. It needs the paths, so it cannot wait until
//! someone asks.

use jostle_narrow::hit_at;
use jostle_runtime::Scratch;

use super::path::Path;
use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Region, Site};
use crate::dimension::{PointOps, PoseOps, Position, VectorOps, Wide, WideOps, rounding_at};
use crate::{BodyId, Contact, Dimension, Geometry, Impact, Placement, Vector};

#[derive(Clone, Default)]
pub(super) struct FirstHits<S: Geometry, P: Placement<S>> {
    /// Each with its fast body, and sorted by that.
    pub(super) impacts: Vec<(BodyId, Impact<S, P>)>,
    /// The fast body's slot, the bits of the time, and the index of the contact.
    blocks: Scratch<Vec<(u32, u32, usize)>>,
}

impl<S: Geometry, P: Placement<S>> FirstHits<S, P> {
    pub(super) fn of(&self, id: BodyId) -> Option<Impact<S, P>> {
        let found = self.impacts.binary_search_by_key(&id, |&(fast, _)| fast);
        found.ok().map(|index| self.impacts[index].1)
    }

    pub(super) fn list<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        contacts: &[Contact<S::Vector, P::Point>],
    ) where
        S: Dimension<D>,
    {
        self.blocks.clear();
        for (index, &contact) in contacts.iter().enumerate() {
            if contact.impact_and_sensor.blocks() {
                let stopped = [contact, contact.flipped()]
                    .into_iter()
                    .filter(|side| stops_first_body(bodies, side));
                self.blocks
                    .extend(stopped.map(|side| (side.a().slot, time_of(&side).to_bits(), index)));
            }
        }
        // The bits of a time sort as it does.
        self.blocks.sort_unstable();
        self.blocks.dedup_by_key(|block| block.0);
        self.impacts.clear();
        for &(slot, _, index) in self.blocks.iter() {
            let mut contact = contacts[index];
            if contact.a().slot != slot {
                contact = contact.flipped();
            }
            self.impacts
                .push((contact.a(), impact_of(bodies, &contact)));
        }
    }
}

fn time_of<V: Vector, P: Position>(contact: &Contact<V, P>) -> f32 {
    debug_assert!(contact.time_of_impact().is_some());
    contact.time_of_impact().unwrap_or(1.0)
}

/// Whether the first body of a blocking contact is fast, and has not come from behind a one-way body.
fn stops_first_body<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    contact: &Contact<S::Vector, P::Point>,
) -> bool {
    let store = bodies.store();
    let [own, other] = contact.slots();
    store.record(own).flags.contains(Flags::HAS_PATH) && {
        let details = store.details(other);
        !details.is_one_way() || details.solid_side.wide_dot(contact.normal()) < 0.0
    }
}

fn impact_of<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    contact: &Contact<S::Vector, P::Point>,
) -> Impact<S, P> {
    let t = time_of(contact);
    let slot = contact.a().slot;
    let start = bodies.path_start(slot);
    let site = Site::<S>::of::<P>(start);
    let path = Path::of(bodies, slot, site.at);
    let pose = path.pose_at(t.into());
    // The contact's point may lie by an image of the fast body.
    let mut point = contact.points()[0];
    let period = bodies.store().period();
    if period.wraps() {
        let middle =
            pose.origin().widened() + bodies.store().located(slot).rough_region(period).center();
        let shift = period.nearest_shift(site.coordinates_of::<P>(point) - middle);
        point = P::Point::from_wide(point.to_wide() - shift);
    }
    let closing = path
        .velocity(&pose, S::Vector::narrowed(site.coordinates_of::<P>(point)))
        .wide_dot(contact.normal());
    // Both the time and the position are rounded, and a point has no thickness to spare. Bringing it into the
    // period rounds once more.
    let mut rounding = start.rounding().max(rounding_at(path.end.origin()));
    if period.wraps() {
        let position = site.point_at::<P>(pose.origin().widened());
        let gone = start.way_to(position).largest_magnitude();
        let crossed = period.longest_below(Region::at(position.to_wide()).grown(gone.into()));
        rounding = rounding.max(P::Point::from_wide(Wide::<S>::ZERO + crossed).rounding());
    }
    let early = if closing > 0.0 {
        f64::from(rounding) / closing
    } else {
        0.0
    };
    let before = path.pose_at((f64::from(t) - early).max(0.0));

    Impact {
        id: contact.b(),
        hit: hit_at(t, point, -contact.normal()),
        pose: P::turned_at(&before, site.point_at::<P>(before.origin().widened())),
    }
}
