//! Sorts many short lists of indices by the ids that they stand for.
//!
//! A comparison sort of so few items spends its time on mispredicted branches. Here an item's place is
//! the number of smaller ids in its list, which vectors count with no branch. A batch of lists is
//! fetched, ranked and moved in three loops, of which only the second knows where the lists end.

use fearless_simd::{Level, dispatch, prelude::*, u64x8};

const LANES: usize = 8;
const LANE_NUMBERS: [u64; LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
/// Counting takes the square of a list's length, so longer ones are quicker to sort.
const LONGEST_COUNTED: usize = 128;
/// So that a batch stays in the cache.
const LISTS_A_BATCH: usize = 128;

/// `offsets` has the start of each list in `indices`, and their end. The ids in a list must differ.
pub(crate) fn sort_by_id(offsets: &[usize], indices: &mut [u32], ids: &[u64]) {
    let level = Level::new();
    let mut batch = Batch::default();
    for first in (0..offsets.len() - 1).step_by(LISTS_A_BATCH) {
        let offsets = &offsets[first..offsets.len().min(first + LISTS_A_BATCH + 1)];
        let indices = &mut indices[offsets[0]..offsets[offsets.len() - 1]];
        batch.fetch(indices, ids);
        dispatch!(level, simd => batch.rank(simd, offsets));
        for (&index, &place) in batch.indices.iter().zip(&batch.places) {
            indices[place as usize] = index;
        }
    }
}

/// Whole vectors are loaded and stored, so `ids` and `places` have room for one more.
#[derive(Default)]
struct Batch {
    indices: Vec<u32>,
    ids: Vec<u64>,
    /// Where in the batch each item belongs.
    places: Vec<u64>,
}

impl Batch {
    fn fetch(&mut self, indices: &[u32], ids: &[u64]) {
        indices.clone_into(&mut self.indices);
        self.ids.clear();
        self.ids
            .extend(indices.iter().map(|&index| ids[index as usize]));
        self.ids.extend([0; LANES]);
        self.places.resize(self.ids.len(), 0);
    }

    #[inline(always)]
    fn rank<S: Simd>(&mut self, simd: S, offsets: &[usize]) {
        for &[start, end] in offsets.array_windows() {
            let len = end - start;
            let start = start - offsets[0];
            let (ids, places) = (&self.ids[start..], &mut self.places[start..]);
            if len <= LANES {
                rank_short(simd, start, len, ids, places);
            } else if len <= LONGEST_COUNTED {
                rank_long(simd, start, len, ids, places);
            } else {
                rank_by_sorting(start, &ids[..len], places);
            }
        }
    }
}

/// It takes as long for any length, since a loop that stopped early would be mispredicted.
#[inline(always)]
fn rank_short<S: Simd>(simd: S, start: usize, len: usize, ids: &[u64], places: &mut [u64]) {
    // What lies past the list is made smaller than nothing.
    let is_in_list = u64x8::from_slice(simd, &LANE_NUMBERS).simd_lt(len as u64);
    let own = is_in_list.select(
        u64x8::from_slice(simd, &ids[..LANES]),
        u64x8::splat(simd, u64::MAX),
    );
    let mut place = u64x8::splat(simd, start as u64);
    for lane in 0..LANES {
        place = own.simd_gt(own[lane]).select(place + 1, place);
    }
    // The spare lanes are overwritten by the lists that follow.
    place.store_slice(&mut places[..LANES]);
}

#[inline(always)]
fn rank_long<S: Simd>(simd: S, start: usize, len: usize, ids: &[u64], places: &mut [u64]) {
    for first in (0..len).step_by(LANES) {
        let own = u64x8::from_slice(simd, &ids[first..][..LANES]);
        let mut place = u64x8::splat(simd, start as u64);
        for &id in &ids[..len] {
            place = own.simd_gt(id).select(place + 1, place);
        }
        place.store_slice(&mut places[first..][..LANES]);
    }
}

#[cold]
fn rank_by_sorting(start: usize, ids: &[u64], places: &mut [u64]) {
    let mut order: Vec<(u64, usize)> = ids.iter().copied().zip(0..).collect();
    order.sort_unstable();
    for ((_, item), place) in order.into_iter().zip(start as u64..) {
        places[item] = place;
    }
}
