//! Cuts a list of neighbours down to the nearest, and sorts those.

use fearless_simd::{i64x8, prelude::*};

use jostle_runtime::grown;

use super::neighbor_search::NeighborSearch;
use crate::Neighbor;
use crate::Real;

const LANES: usize = 8;
/// Up to so many neighbours are put in order by counting, whose cost is their square.
const MOST_COUNTED: usize = 48;

#[derive(Default)]
pub(super) struct Ranking {
    uncut: Vec<Neighbor>,
    ranks: Vec<i64>,
    chosen: Vec<u32>,
}

impl Ranking {
    /// Room for a list that is yet to be cut down.
    #[inline(always)]
    pub(super) fn uncut(&mut self, len: usize) -> &mut [Neighbor] {
        grown(&mut self.uncut, len)
    }

    /// Sorts the `most` nearest of the first `len` uncut neighbours into `room`. It says whether their rounded
    /// distances leave no doubt that they are the nearest.
    #[inline(always)]
    pub(super) fn write_nearest<S: Simd>(
        &mut self,
        simd: S,
        len: usize,
        most: usize,
        room: &mut [Neighbor],
    ) -> bool {
        let uncut = &mut self.uncut[..len];
        if len <= MOST_COUNTED {
            // Each one's place is the number of lesser ranks. Counting those takes no branch.
            let ranks = grown(&mut self.ranks, len + LANES);
            for (own, neighbor) in ranks.iter_mut().zip(&*uncut) {
                *own = rank(neighbor);
            }
            for (own, neighbors) in ranks.as_chunks::<LANES>().0.iter().zip(uncut.chunks(LANES)) {
                let own = i64x8::from_slice(simd, own);
                let mut places = i64x8::splat(simd, 0);
                for &other in &ranks[..len] {
                    // A lane that holds is -1.
                    places -= own.simd_gt(other).to_vector();
                }
                for (&place, &neighbor) in places.iter().zip(neighbors) {
                    room[place as usize] = neighbor;
                }
            }
        } else {
            // The first that is left out comes too.
            let last = most.min(len - 1);
            uncut
                .select_nth_unstable_by_key(last, rank)
                .0
                .sort_unstable_by_key(rank);
            room[..=last].copy_from_slice(&uncut[..=last]);
        }
        most == 0 || len <= most || room[most - 1].distance.next_up() < room[most].distance
    }

    /// The `most` of `others`, which are more, that are nearest to `owner`. A tie goes to the lower id.
    #[inline(never)]
    pub(super) fn choose_exactly<R: Real, const D: usize>(
        &mut self,
        search: &NeighborSearch<R, D>,
        owner: u32,
        others: &[u32],
        most: usize,
    ) -> &[u32] {
        let position = |member: u32| search.position(member);
        others.clone_into(&mut self.chosen);
        self.chosen
            .select_nth_unstable_by(most, |&a, &b| {
                search
                    .space()
                    .compare_distances(position(owner), position(a), position(b))
                    .then(a.cmp(&b))
            })
            .0
    }
}

/// By distance and then id. The bits of a distance, which is never negative, sort as it does.
#[inline(always)]
pub(super) fn rank(neighbor: &Neighbor) -> i64 {
    i64::from(neighbor.distance.to_bits()) << 32 | i64::from(neighbor.id.slot)
}
