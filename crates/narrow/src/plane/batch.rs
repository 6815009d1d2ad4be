//! The contacts of many pairs, taken kind by kind.
//!
//! In a mix of shapes, the branch to each pair's method would be mispredicted about once a pair.

use fearless_simd::dispatch;
use jostle_geometry::plane::{Form, form_of, is_origin, prefetch_corners};
use jostle_geometry::{Pose, Shape};
use jostle_runtime::{SimdLevel, level_of, prefetch_line};

use super::contact::{Posed, contact_on, polygon_and_circle, signed, two_circles, two_polygons};
use super::convex::Undecided;
use crate::Manifold;

/// How many pairs make a batch. A place in it fits a byte.
pub const BATCH: usize = 256;
const _: () = assert!(BATCH - 1 <= u8::MAX as usize);
/// Corners are fetched this many pairs ahead, since they lie all over memory.
const CORNERS_AHEAD: usize = 6;

/// Which method a shape is likely to take. It decides only the order of the work.
#[derive(Clone, Copy, Debug, Default)]
pub enum Kind {
    /// A circle around its origin.
    Circle = 0,
    /// A box, or a convex polygon of few corners.
    Polygon = 1,
    /// Any other.
    #[default]
    Other = OTHERS as isize,
}

// A pair's list is twice the kind of its first shape, plus that of its second.
const CIRCLES: usize = 0;
const CIRCLE_AND_POLYGON: usize = 1;
const POLYGON_AND_CIRCLE: usize = 2;
const POLYGONS: usize = 3;
const OTHERS: usize = 4;

impl Kind {
    /// That of `shape`.
    pub fn of(shape: &Shape) -> Self {
        match form_of(shape) {
            &Form::Circle { center, .. } if is_origin(center) => Self::Circle,
            Form::Polygon(polygon) if polygon.small.is_some() => Self::Polygon,
            Form::Box(_) => Self::Polygon,
            _ => Self::Other,
        }
    }
}

/// A shape `S` at a finite pose `P`, however the caller stores them.
pub trait Placed<S = Shape, P = Pose> {
    /// The shape and its pose.
    fn posed(&self) -> (&S, &P);
    /// The shape's kind, stored beside it so that reading it takes no branch.
    fn kind(&self) -> Kind;
}

/// Writes [`contact_on`] for the first [`BATCH`] of `pairs`, which are indices into `bodies`, to
/// `manifolds`. Their bodies should be in the cache, and those of the next batch are fetched meanwhile.
#[inline(always)]
pub fn find_contacts<B: Placed>(
    simd: SimdLevel,
    bodies: &[B],
    pairs: &[[u32; 2]],
    manifolds: &mut [Manifold; BATCH],
) {
    // First pass: deal the pairs into one list for each pairing of kinds, without a branch.
    let mut lists = [[0_u8; BATCH]; OTHERS + 1];
    let mut lens = [0; OTHERS + 1];
    for (place, &[a, b]) in pairs.iter().take(BATCH).enumerate() {
        let list =
            OTHERS.min(2 * bodies[a as usize].kind() as usize + bodies[b as usize].kind() as usize);
        // No list can outgrow the batch. `% BATCH` shows that to the compiler, in place of a bounds check.
        lists[list][lens[list] % BATCH] = place as u8;
        lens[list] += 1;
    }

    // Second pass: each list in a loop of its own, where the branches always go the same way.
    let list = |list: usize| &lists[list][..lens[list]];
    dispatch!(level_of(simd), vectors => {
        let mut batch = Batch { simd, bodies, pairs, manifolds };
        batch.run(list(CIRCLES), [false; 2], two_circles);
        batch.run(list(CIRCLE_AND_POLYGON), [false, true], #[inline(always)] |a, b| {
            Ok(signed(polygon_and_circle(vectors, b, a)?, -1.0))
        });
        batch.run(list(POLYGON_AND_CIRCLE), [true, false], #[inline(always)] |a, b| {
            Ok(signed(polygon_and_circle(vectors, a, b)?, 1.0))
        });
        batch.run(list(POLYGONS), [true; 2], #[inline(always)] |a, b| two_polygons::<_, true>(vectors, a, b));
        batch.run(list(OTHERS), [true; 2], |_, _| Err(Undecided));
    });
}

struct Batch<'a, B> {
    simd: SimdLevel,
    bodies: &'a [B],
    pairs: &'a [[u32; 2]],
    manifolds: &'a mut [Manifold; BATCH],
}

impl<B: Placed> Batch<'_, B> {
    /// Tries `method` on the pairs at `places`, of whose shapes those in `have_corners` are worth fetching.
    #[inline(always)]
    fn run(
        &mut self,
        places: &[u8],
        have_corners: [bool; 2],
        method: impl Fn(Posed<'_>, Posed<'_>) -> Result<Manifold, Undecided>,
    ) {
        debug_assert!(
            places
                .iter()
                .all(|&place| usize::from(place) < self.pairs.len())
        );
        let bodies = self.bodies;
        let pairs = self.pairs;
        let posed =
            |place: u8, side: usize| bodies[pairs[usize::from(place)][side] as usize].posed();
        let fetch = |&place: &u8| {
            for side in (0..2).filter(|&side| have_corners[side]) {
                prefetch_corners(posed(place, side).0);
            }
        };
        places.iter().take(CORNERS_AHEAD).for_each(fetch);
        for (number, &place) in places.iter().enumerate() {
            places
                .get(number + CORNERS_AHEAD)
                .inspect(|place| fetch(place));
            for &index in pairs.get(BATCH + usize::from(place)).into_iter().flatten() {
                prefetch_line(bodies, index as usize);
            }
            let a = posed(place, 0);
            let b = posed(place, 1);
            let manifold = &mut self.manifolds[usize::from(place)];
            // A store in each arm, so that a quick result does not pass through the memory of the slow one.
            match method(a, b) {
                Ok(found) => *manifold = found,
                Err(Undecided) => *manifold = contact_on(self.simd, a, b),
            }
        }
    }
}
