//! The contacts of many pairs, with their memory fetched ahead.

use glam::Vec3;
use jostle_geometry::space::{prefetch_faces, prefetch_hull};
use jostle_geometry::{Pose3, Shape3};
use jostle_runtime::{SimdLevel, Table};

use super::contact::contact3_on;
use crate::{BATCH, Manifold, Placed};

/// A hull lies behind two pointers, which are followed so many pairs ahead.
const HULLS_AHEAD: usize = 8;
const FACES_AHEAD: usize = 3;

/// [`find_contacts`](crate::find_contacts) in space.
#[inline(always)]
pub fn find_contacts3<B: Placed<Shape3, Pose3>>(
    simd: SimdLevel,
    bodies: &(impl Table<B> + ?Sized),
    pairs: &[[u32; 2]],
    mut write: impl FnMut(usize, [&B; 2], Manifold<Vec3>),
) {
    let slots_at = |place: usize| {
        pairs
            .get(place)
            .into_iter()
            .flatten()
            .map(|&slot| slot as usize)
    };
    for (place, pair) in pairs.iter().take(BATCH).enumerate() {
        slots_at(place + BATCH).for_each(|slot| bodies.prefetch(slot));
        slots_at(place + HULLS_AHEAD).for_each(|slot| prefetch_hull(bodies[slot].posed().0));
        slots_at(place + FACES_AHEAD).for_each(|slot| prefetch_faces(bodies[slot].posed().0));
        let [a, b] = pair.map(|slot| &bodies[slot as usize]);
        write(
            place,
            [a, b],
            contact3_on(simd, a.posed(), b.posed()).unwrap_or_default(),
        );
    }
}
