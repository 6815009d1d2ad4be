//! The pairs that their balls leave *open* go through the narrow phase, a batch at a time.

use jostle_narrow::{BATCH, manifold_in};

use super::impacts::follow_paths;
use crate::bodies::{Bodies, Flags};
use crate::dimension::PointOps;
use crate::reports::{ContactOf, ImpactAndSensor};
use crate::rules::Rules;
use crate::{Dimension, Placement};

#[derive(Default)]
pub(super) struct OpenPairs {
    pub pairs: Vec<[u32; 2]>,
    /// Where the contact of each is.
    pub places: Vec<usize>,
}

impl OpenPairs {
    pub(super) fn clear(&mut self) {
        self.pairs.clear();
        self.places.clear();
    }

    /// Gives their contacts the manifolds of the bodies at the poses in their records.
    pub(super) fn settle<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        contacts: &mut [ContactOf<S, P>],
    ) {
        let store = bodies.store();
        self.pairs
            .iter()
            .take(BATCH)
            .flatten()
            .for_each(|&slot| store.prefetch(slot));
        for (number, places) in self.places.chunks(BATCH).enumerate() {
            // The narrow phase tests one batch, and reads the pairs past it only to prefetch them.
            let pairs = &self.pairs[number * BATCH..];
            S::find_contacts(
                rules.simd,
                store.records(),
                pairs,
                #[inline(always)]
                |in_batch, [a, b], manifold| {
                    let flags = a.flags | b.flags;
                    let contact = &mut contacts[places[in_batch]];
                    contact.set_manifold(manifold_in(manifold, P::Point::from_single));
                    contact.impact_and_sensor =
                        ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
                    if flags.contains(Flags::HAS_PATH) {
                        follow_paths(bodies, rules, contact);
                    }
                },
            );
        }
    }
}
