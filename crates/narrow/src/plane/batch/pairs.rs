//! The pairs of one batch, and where their contacts go.

use jostle_runtime::{SimdLevel, Table};

use super::kind::Placed;
use crate::Manifold;
use crate::plane::contact::{Posed, contact_on};

/// How many pairs make a batch. A place in it fits a byte.
pub const BATCH: usize = 256;
const _: () = assert!(BATCH - 1 == u8::MAX as usize);

pub(super) struct Batch<'a, B, T: ?Sized, W> {
    pub simd: SimdLevel,
    /// By place.
    pub pairs: [[&'a B; 2]; BATCH],
    bodies: &'a T,
    next_pairs: &'a [[u32; 2]],
    write: W,
}

impl<'a, B: Placed, T: Table<B> + ?Sized, W: FnMut(usize, [&B; 2], Manifold)> Batch<'a, B, T, W> {
    /// Its `pairs` are left to be filled. There is no batch without pairs.
    #[inline(always)]
    pub(super) fn new(
        simd: SimdLevel,
        bodies: &'a T,
        pairs: &'a [[u32; 2]],
        write: W,
    ) -> Option<Self> {
        Some(Self {
            simd,
            pairs: [[&bodies[pairs.first()?[0] as usize]; 2]; BATCH],
            bodies,
            next_pairs: pairs.get(BATCH..).unwrap_or_default(),
            write,
        })
    }

    #[inline(always)]
    pub(super) fn bodies_at(&self, place: u8) -> [&'a B; 2] {
        self.pairs[usize::from(place)]
    }

    #[inline(always)]
    pub(super) fn posed_at(&self, place: u8) -> [Posed<'a>; 2] {
        let [a, b] = self.bodies_at(place);
        [a.posed(), b.posed()]
    }

    /// Hands over a pair's contact, and fetches the bodies in its place in the next batch.
    #[inline(always)]
    pub(super) fn finish(&mut self, place: u8, manifold: Manifold) {
        let place = usize::from(place);
        if let Some(&[a, b]) = self.next_pairs.get(place) {
            self.bodies.prefetch(a as usize);
            self.bodies.prefetch(b as usize);
        }
        (self.write)(place, self.pairs[place], manifold);
    }

    /// The same by the method that serves every pair.
    #[inline(always)]
    pub(super) fn finish_alone(&mut self, place: u8) {
        let [a, b] = self.posed_at(place);
        self.finish(place, contact_on(self.simd, a, b));
    }
}
