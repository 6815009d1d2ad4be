//! The open pairs of a charted world that cannot be tested at the poses in their records.

use std::array;

use jostle_narrow::{BATCH, Kind, Placed, manifold_in};

use super::impacts::follow_paths_among_images;
use super::open::OpenPairs;
use crate::bodies::{Bodies, Flags, Store};
use crate::coordinates::{Offset, Pair, Site, deepest_contact};
use crate::dimension::{PointOps, PoseOps, Posed, VectorOps, Wide, WideOps};
use crate::reports::{ContactOf, ImpactAndSensor};
use crate::rules::Rules;
use crate::{Dimension, Geometry, Placement};

/// A body at a pose in the site of one of its pairs.
struct Image<'a, S: Geometry> {
    shape: &'a S,
    pose: S::Pose,
    kind: Kind,
    flags: Flags,
    /// Whether the pair can meet at no other image.
    is_only: bool,
}

// Derived ones would ask that of `S` too.
impl<S: Geometry> Clone for Image<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Geometry> Copy for Image<'_, S> {}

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
    /// Gives their contacts the manifolds of the bodies, each pair in a site of its own.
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
        let blank = Image {
            shape: &store.record(any).shape,
            pose: S::Pose::default(),
            kind: Kind::Other,
            flags: Flags::empty(),
            is_only: false,
        };
        let mut images = [[blank; 2]; BATCH];
        let fetch = |&[a, b]: &[u32; 2]| {
            store.prefetch(a);
            store.prefetch(b);
        };
        self.pairs.iter().take(BATCH).for_each(fetch);
        for (number, places) in self.places.chunks(BATCH).enumerate() {
            let pairs = &self.pairs[number * BATCH..];
            for (images, &slots) in images.iter_mut().zip(pairs) {
                *images = images_of(store, slots);
            }
            S::find_contacts(
                rules.simd,
                images.as_flattened(),
                &SIDE_BY_SIDE[..places.len()],
                #[inline(always)]
                |in_batch, [a, b], manifold| {
                    // The next batch is fetched while this one is tested.
                    pairs.get(in_batch + BATCH).inspect(|ahead| fetch(ahead));
                    let flags = a.flags | b.flags;
                    let anchor = store.position(pairs[in_batch][0]).to_wide();
                    let site = Site::<S> {
                        anchor,
                        at: a.pose.origin(),
                    };
                    let contact = &mut contacts[places[in_batch]];
                    contact.set_manifold(manifold_in(manifold, |point| {
                        site.point_at::<P>(point.widened())
                    }));
                    contact.impact_and_sensor =
                        ImpactAndSensor::new(flags.contains(Flags::SENSOR), None);
                    if flags.contains(Flags::HAS_PATH) {
                        follow_paths_among_images(bodies, rules, contact);
                    } else if !a.is_only {
                        take_the_deepest(store, rules, contact);
                    }
                },
            );
        }
    }
}

/// Two bodies in their site: the second at the only image that can meet the first, or else at any.
#[inline(always)]
fn images_of<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    slots: [u32; 2],
) -> [Image<'_, S>; 2] {
    let located = [&store.located(slots[0]), &store.located(slots[1])];
    let mut offset = Offset::between(located[0].position, located[1].position);
    let mut is_only = true;
    let period = store.period();
    let reach = f64::from(located[0].reach + located[1].reach);
    if period.wraps()
        && offset.rounded.largest_magnitude().max(reach) >= period.direct_reach().into()
    {
        let only = only_image(store, slots);
        is_only = only.is_some();
        offset = only.unwrap_or(offset);
    }
    let pair = Pair::new::<P>(located, offset);
    array::from_fn(
        #[inline(always)]
        |side| {
            let record = store.record(slots[side]);
            Image {
                shape: &record.shape,
                pose: pair.poses[side],
                kind: record.kind(),
                flags: record.flags,
                is_only,
            }
        },
    )
}

/// The offset from one body to the one image of another that it may meet, unless there are more or none.
#[inline(never)]
fn only_image<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    [a, b]: [u32; 2],
) -> Option<Offset<Wide<S>>> {
    let mut offsets = store
        .located(a)
        .images_of(&store.located(b), store.period(), 0.0);
    offsets.next().filter(|_| offsets.len() == 0)
}

#[inline(never)]
fn take_the_deepest<S: Dimension<D>, const D: usize, P: Placement<S>>(
    store: &Store<S, P>,
    rules: &Rules,
    contact: &mut ContactOf<S, P>,
) {
    let [a, b] = contact.slots().map(|slot| store.located(slot));
    contact.set_manifold(
        deepest_contact::<S, D, P>(rules.simd, store.period(), [&a, &b]).unwrap_or_default(),
    );
}
