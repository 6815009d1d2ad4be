//! Turns a block's candidates into a *record* for each probe: a count, and so many indices.
//!
//! A list must lie in one piece, so here it is each probe in turn that is put in all lanes.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};

use super::neighborhood::{Neighborhood, Probes};
use crate::balls::input::Question;
use crate::balls::lanes::{LANE_NUMBERS, LANES};

/// Writes the record of the probe in `lane`, and returns its length.
///
/// The first candidates must be the probes themselves, and `room` a vector longer than all candidates.
#[inline(always)]
pub(super) fn write_record<S: Simd, const D: usize>(
    question: &Question<'_, D>,
    probes: &Probes<S, D>,
    lane: usize,
    candidates: &Neighborhood<D>,
    room: &mut [u32],
) -> usize {
    let simd = probes.powers.simd;
    let probe = probes.only(lane);
    let (count, hits) = room.split_at_mut(1);
    let mut len = 0;
    let mut least = i32x8::splat(simd, 0);
    // In the first vector, this masks the probe's test against itself.
    let mut signs = i32x8::from_slice(simd, &LANE_NUMBERS)
        .simd_ne(lane as i32)
        .to_vector();
    let Range {
        start: mut tested,
        end,
    } = probes.candidates();
    while tested < end {
        let lanes = tested..tested + LANES;
        let excess = probe.excess::<false>(
            candidates,
            #[inline(always)]
            |column| f32x8::from_slice(simd, &column[lanes.clone()]),
        );
        least = least.min(excess);
        let is_hit = (excess & signs).simd_lt(0);
        signs = i32x8::splat(simd, -1);
        // Compress and advance: the next store overwrites the lanes that were no hits.
        let found = u32x8::from_slice(simd, &candidates.indices[lanes]).compress(is_hit);
        found.store_slice(&mut hits[len..len + LANES]);
        len += is_hit.to_bitmask().count_ones() as usize;
        tested += LANES;
    }
    if probe.in_doubt(least) != 0 {
        len = keep_true_hits(question, probe.indices[0], &mut hits[..len]);
    }
    count[0] = len as u32;
    1 + len
}

/// Moves the true hits of `probe` to the front, and says how many they are.
#[cold]
#[inline(never)]
fn keep_true_hits<const D: usize>(
    question: &Question<'_, D>,
    probe: u32,
    hits: &mut [u32],
) -> usize {
    let mut kept = 0;
    for at in 0..hits.len() {
        let other = hits[at];
        hits[kept] = other;
        kept += usize::from(question.holds([probe, other]));
    }
    kept
}
