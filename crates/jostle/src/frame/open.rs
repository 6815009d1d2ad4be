//! The pairs that their balls leave *open* go through the narrow phase, a batch at a time.

use std::array;

use jostle_narrow::{BATCH, Kind, Placed, manifold_in};

use super::impacts::{follow_paths, follow_paths_among_images};
use crate::bodies::{Bodies, Flags};
use crate::coordinates::{Pair, Site, deepest_contact};
use crate::dimension::{PointOps, PoseOps, Posed, VectorOps};
use crate::reports::{ContactOf, ImpactAndSensor};
use crate::rules::Rules;
use crate::{Dimension, Geometry, Placement};

#[derive(Default)]
pub(super) struct OpenPairs {
    pub pairs: Vec<[u32; 2]>,
    /// Where the contact of each is.
    pub places: Vec<usize>,
}

/// A body at a pose in the site of one of its pairs.
struct Image<'a, S: Geometry> {
    shape: &'a S,
    pose: S::Pose,
    kind: Kind,
}

impl<S: Geometry> Placed<S, S::Pose> for Image<'_, S> {
    #[inline(always)]
    fn posed(&self) -> Posed<'_, S> {
        (self.shape, &self.pose)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.kind
    }
}

impl OpenPairs {
    pub(super) fn clear(&mut self) {
        self.pairs.clear();
        self.places.clear();
    }

    /// Hands `direct` those of a world in `f32` that turn out to meet at the poses in their records or not at all.
    #[inline(never)]
    pub(super) fn pass_on_the_direct<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        direct: &mut Self,
    ) {
        let store = bodies.store();
        let period = store.period();
        // Mostly one map is in pair after pair.
        let mut last_large = None;
        let mut region_of = |slot: u32, follows_path: bool| {
            let body = store.located(slot);
            let region = if body.is_small(period) {
                body.rough_region(period)
            } else {
                last_large.take_if(|(known, _)| *known != slot);
                last_large.get_or_insert_with(|| (slot, body.region())).1
            };
            if !follows_path {
                return Some(region.moved(body.position));
            }
            let back = bodies.path_start(slot).to_wide() - body.position;
            let may_turn = !body.is_small(period) && bodies.turns().of(slot).is_some();
            (period.periods_in(back) < 0.25 && !may_turn)
                .then(|| region.moved(body.position).swept(back))
        };
        let mut kept = 0;
        for index in 0..self.pairs.len() {
            let [a, b] = self.pairs[index];
            let follows_paths =
                (store.record(a).flags | store.record(b).flags).contains(Flags::HAS_PATH);
            let regions = region_of(a, follows_paths).zip(region_of(b, follows_paths));
            if regions.is_some_and(|(a, b)| period.is_only_image(a, b)) {
                direct.pairs.push(self.pairs[index]);
                direct.places.push(self.places[index]);
            } else {
                self.pairs[kept] = self.pairs[index];
                self.places[kept] = self.places[index];
                kept += 1;
            }
        }
        self.pairs.truncate(kept);
        self.places.truncate(kept);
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

    /// The same in a charted world, where each pair has a site of its own.
    #[inline(never)]
    pub(super) fn settle_among_images<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        contacts: &mut [ContactOf<S, P>],
    ) {
        /// The images of each pair of a batch lie side by side.
        const SIDE_BY_SIDE: [[u32; 2]; BATCH] = {
            let mut pairs = [[0, 1]; BATCH];
            let mut place = 1;
            while place < BATCH {
                pairs[place] = [2 * place as u32, 2 * place as u32 + 1];
                place += 1;
            }
            pairs
        };
        let store = bodies.store();
        let Some(&[any, _]) = self.pairs.first() else {
            return;
        };
        let mut images: [Image<'_, S>; 2 * BATCH] = array::from_fn(|_| Image {
            shape: &store.record(any).shape,
            pose: S::Pose::default(),
            kind: Kind::Other,
        });
        let mut sites = [(0, store.located(any).position); BATCH];
        let fetch = |index: usize| {
            for &slot in self.pairs.get(index).into_iter().flatten() {
                store.prefetch(slot);
            }
        };
        (0..BATCH).for_each(fetch);
        for first in (0..self.pairs.len()).step_by(BATCH) {
            let mut len = 0;
            for (index, &slots) in self.pairs.iter().enumerate().skip(first).take(BATCH) {
                let records = [store.record(slots[0]), store.record(slots[1])];
                let flags = records[0].flags | records[1].flags;
                let contact = &mut contacts[self.places[index]];
                contact.impact_and_sensor =
                    ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
                if flags.contains(Flags::HAS_PATH) {
                    follow_paths_among_images(bodies, rules, contact);
                    continue;
                }
                let located = [&store.located(slots[0]), &store.located(slots[1])];
                let Some(offset) = located[0].only_image_of(located[1], store.period()) else {
                    contact.set_manifold(
                        deepest_contact::<S, D, P>(rules.simd, store.period(), located)
                            .unwrap_or_default(),
                    );
                    continue;
                };
                let pair = Pair::new::<P>(located, offset);
                for side in 0..2 {
                    images[2 * len + side] = Image {
                        shape: pair.shapes[side],
                        pose: pair.poses[side],
                        kind: records[side].kind(),
                    };
                }
                sites[len] = (self.places[index], pair.site.anchor);
                len += 1;
            }
            S::find_contacts(
                rules.simd,
                &images,
                &SIDE_BY_SIDE[..len],
                #[inline(always)]
                |in_batch, [a, _], manifold| {
                    // The next batch is fetched while this one is tested.
                    fetch(first + BATCH + in_batch);
                    let (place, anchor) = sites[in_batch];
                    let site = Site::<S> {
                        anchor,
                        at: a.pose.origin(),
                    };
                    contacts[place].set_manifold(manifold_in(manifold, |point| {
                        site.point_at::<P>(point.widened())
                    }));
                },
            );
        }
    }
}
