//! The contacts of many pairs, taken kind by kind.
//!
//! In a mix of shapes, the branch to each pair's method would be mispredicted about once a pair.

mod groups;
mod kind;
mod pairs;

use jostle_geometry::plane::prefetch_corners;
use jostle_runtime::{SimdLevel, Table};

pub use self::kind::{Kind, Placed};
pub use self::pairs::BATCH;
use self::pairs::Batch;
use super::contact::{contact_on, two_circles, upright_boxes};
use crate::Manifold;

const CIRCLES: usize = 0;
const POLYGON_AND_CIRCLE: usize = 1;
const POLYGONS: usize = 2;
const BOXES: usize = 3;
const OTHERS: usize = 4;
/// The list of a pair, by its kinds.
const LIST_OF: [[usize; 4]; 4] = [
    [CIRCLES, POLYGON_AND_CIRCLE, POLYGON_AND_CIRCLE, OTHERS],
    [POLYGON_AND_CIRCLE, POLYGONS, POLYGONS, OTHERS],
    [POLYGON_AND_CIRCLE, POLYGONS, BOXES, OTHERS],
    [OTHERS; 4],
];
/// The corners of other shapes are fetched this many pairs ahead.
const OTHERS_AHEAD: usize = 4;

/// Calls `write` for each of the first [`BATCH`] of `pairs`, which are indices into `bodies`, in no fixed order:
/// with its place, its bodies and their [`contact_on`]. The bodies should be in the cache, and those of the next
/// batch are fetched meanwhile.
#[inline(always)]
pub fn find_contacts<B: Placed>(
    simd: SimdLevel,
    bodies: &(impl Table<B> + ?Sized),
    pairs: &[[u32; 2]],
    write: impl FnMut(usize, [&B; 2], Manifold),
) {
    let Some(mut batch) = Batch::new(simd, bodies, pairs, write) else {
        return;
    };

    // First pass: deal the pairs into one list for each pairing of kinds, without a branch.
    let mut lists = [[0_u8; BATCH]; OTHERS + 1];
    let mut lens = [0; OTHERS + 1];
    for (place, (&[a, b], pair)) in pairs.iter().zip(&mut batch.pairs).enumerate() {
        *pair = [&bodies[a as usize], &bodies[b as usize]];
        let list = LIST_OF[pair[0].kind() as usize][pair[1].kind() as usize];
        // No list can outgrow the batch. `% BATCH` shows that to the compiler, in place of a bounds check.
        lists[list][lens[list] % BATCH] = place as u8;
        lens[list] += 1;
    }

    // Second pass: each list in a loop of its own, where the branches always go the same way.
    for &place in &lists[CIRCLES][..lens[CIRCLES]] {
        let [a, b] = batch.posed_at(place);
        batch.finish(
            place,
            two_circles(a, b).unwrap_or_else(|_| contact_on(simd, a, b)),
        );
    }
    for number in 0..lens[BOXES] {
        let place = lists[BOXES][number];
        let [a, b] = batch.posed_at(place);
        if let Some(found) = upright_boxes(a, b) {
            batch.finish(place, found);
        } else {
            lists[POLYGONS][lens[POLYGONS]] = place;
            lens[POLYGONS] += 1;
        }
    }
    groups::polygons_and_circles(
        &mut batch,
        &lists[POLYGON_AND_CIRCLE][..lens[POLYGON_AND_CIRCLE]],
    );
    groups::polygons(&mut batch, &lists[POLYGONS][..lens[POLYGONS]]);
    let others = &lists[OTHERS][..lens[OTHERS]];
    for (number, &place) in others.iter().enumerate() {
        if let Some(&ahead) = others.get(number + OTHERS_AHEAD) {
            batch
                .posed_at(ahead)
                .iter()
                .for_each(|posed| prefetch_corners(posed.0));
        }
        batch.finish_alone(place);
    }
}
