//! The buffers in which hits wait to become pairs.
//!
//! They are filled by *compress and advance*, the vector form of "write always, advance by a bool":
//! move the wanted lanes to the front, store the whole vector, and advance by the number wanted.
//! The next store overwrites the rest. That is why each array has one vector of spare room.

use fearless_simd::prelude::*;
use jostle_runtime::Buffer;

use super::key::INDEX_MASK;
use crate::lanes::{LANE_NUMBERS, WIDTH};

/// How many hits gather before they are turned into pairs. The buffers then fit the nearest cache.
pub(super) const BATCH: usize = 512;

type Column = [u32; BATCH + WIDTH];

/// The keys of boxes that met, in two arrays so that whole vectors can be stored.
pub(crate) struct Hits {
    pub(super) first: Column,
    pub(super) second: Column,
    pub(super) tallies: Tallies,
}

/// The hits of the sweep, with one row for each box that has any.
///
/// Bit `n` of a row's `bits` says that the box `keys` meets the one at the index `lasts - n`.
pub(super) struct Tallies {
    pub keys: Column,
    pub lasts: Column,
    pub bits: Column,
}

impl Default for Hits {
    fn default() -> Self {
        let empty = [0; BATCH + WIDTH];
        Self {
            first: empty,
            second: empty,
            tallies: Tallies {
                keys: empty,
                lasts: empty,
                bits: empty,
            },
        }
    }
}

impl Tallies {
    /// Writes the lanes that have a hit to the rows from `len` on, and returns the new length.
    #[inline(always)]
    pub(super) fn append<S: Simd>(
        &mut self,
        len: usize,
        keys: S::u32s,
        lasts: S::u32s,
        bits: S::u32s,
    ) -> usize {
        debug_assert!(len <= BATCH);
        let has_hits = bits.simd_ne(0);
        let room = len..len + S::u32s::LEN;
        keys.compress(has_hits)
            .store_slice(&mut self.keys[room.clone()]);
        lasts
            .compress(has_hits)
            .store_slice(&mut self.lasts[room.clone()]);
        bits.compress(has_hits).store_slice(&mut self.bits[room]);
        len + has_hits.to_bitmask().count_ones() as usize
    }
}

impl Hits {
    /// Appends the first `count` hits to `pairs` with the lower index first, except for those that
    /// another cell reports. Returns how many it appended.
    #[inline(always)]
    pub(super) fn write_pairs<S: Simd>(
        &self,
        simd: S,
        count: usize,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> usize {
        debug_assert!(count <= BATCH + WIDTH);
        let len = S::u32s::LEN;
        let room = pairs.room(count + WIDTH).as_flattened_mut();
        let lane_numbers = S::i32s::from_slice(simd, &LANE_NUMBERS[..len]);
        let mut written = 0;
        for at in (0..count).step_by(len) {
            let a = S::u32s::from_slice(simd, &self.first[at..at + len]);
            let b = S::u32s::from_slice(simd, &self.second[at..at + len]);
            // Two guests on one axis have met in an earlier cell. Lanes past `count` hold leftovers.
            let counts_here = (a & b & !INDEX_MASK).simd_eq(0);
            let wanted = counts_here & lane_numbers.simd_lt((count - at) as i32);
            let a = a & INDEX_MASK;
            let b = b & INDEX_MASK;
            let lower = a.min(b).compress(wanted);
            let higher = a.max(b).compress(wanted);
            // Interleaving the two columns gives rows of `[lower, higher]`, which fill two vectors.
            let (front, back) = lower.interleave(higher);
            let (front_room, back_room) = room[2 * written..2 * (written + len)].split_at_mut(len);
            front.store_slice(front_room);
            back.store_slice(back_room);
            written += wanted.to_bitmask().count_ones() as usize;
        }
        pairs.advance(written);
        written
    }
}
