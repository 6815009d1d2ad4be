//! Turns the indices that a search has found into neighbours: ids with distances, cut down to the nearest.

use std::array;

use fearless_simd::{dispatch, f64x4, i64x8, prelude::*};
use jostle_runtime::{Buffer, Scratch, for_each_axis, grown, level_of, prefetch_line};

use super::neighbor_search::{Member, NeighborSearch};
use crate::{BodyId, Neighbor, SimdLevel};

const LANES: usize = 4;
const RANK_LANES: usize = 8;
/// A list's address and its owner are fetched so many lists ahead.
const LISTS_AHEAD: usize = 8;
/// Up to so many neighbours are put in order by counting, whose cost is their square.
const MOST_COUNTED: usize = 48;

/// The lists that one thread has written, end to end.
// Aligned so that two threads never write to one cache line.
#[derive(Clone, Default)]
#[repr(align(128))]
pub(super) struct Lists {
    neighbors: Buffer<Neighbor>,
    /// Whose each list is, and its length.
    owners: Scratch<Vec<(BodyId, u32)>>,
    ranking: Scratch<Ranking>,
}

/// Where the list of a slot's body is.
#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    start: usize,
    pub len: u32,
    pub generation: u32,
    pub thread: u32,
}

/// Only the `most` nearest within `radius` are kept.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub most: usize,
    pub radius: f32,
}

/// Room for a list that is yet to be cut down.
#[derive(Default)]
struct Ranking {
    uncut: Vec<Neighbor>,
    ranks: Vec<i64>,
}

impl Lists {
    #[inline]
    pub(super) fn of(&self, span: &Span) -> &[Neighbor] {
        &self.neighbors[span.start..][..span.len as usize]
    }

    pub(super) fn clear(&mut self) {
        self.neighbors.clear();
        self.owners.clear();
    }

    /// Adds the lists of some of the search's members.
    pub(super) fn write<const D: usize>(
        &mut self,
        simd: SimdLevel,
        search: &NeighborSearch<D>,
        owners: &[u32],
        cut: Option<Cut>,
    ) {
        let members = search.members();
        let found = search.lists();
        dispatch!(level_of(simd), simd => {
            for (number, &owner) in owners.iter().enumerate() {
                if let Some(&ahead) = owners.get(number + LISTS_AHEAD) {
                    found.expect(ahead as usize);
                    prefetch_line(members, ahead as usize);
                }
                let others = found.of(owner as usize);
                let owner = &members[owner as usize];
                let room = self.neighbors.room(others.len() + LANES);
                let len = if let Some(cut) = cut {
                    let uncut = grown(&mut self.ranking.uncut, room.len());
                    write_all(simd, members, owner, others, cut.radius, uncut);
                    self.ranking.write_nearest(simd, others.len(), cut.most, room)
                } else {
                    write_all(simd, members, owner, others, f32::INFINITY, room);
                    others.len()
                };
                self.neighbors.advance(len);
                self.owners.push((owner.id, len as u32));
            }
        });
    }

    /// Enters its lists in `spans`, as those of `thread`.
    pub(super) fn enter(&self, thread: u32, spans: &mut [Span]) {
        let mut start = 0;
        for &(id, len) in self.owners.iter() {
            spans[id.index()] = Span {
                start,
                len,
                generation: id.generation,
                thread,
            };
            start += len as usize;
        }
        debug_assert_eq!(start, self.neighbors.len());
    }
}

/// Writes a neighbour for each of `others`, and up to three more. One beyond `radius` is infinitely far.
#[inline(always)]
fn write_all<S: Simd, const D: usize>(
    simd: S,
    members: &[Member<D>],
    owner: &Member<D>,
    others: &[u32],
    radius: f32,
    room: &mut [Neighbor],
) {
    let squared_radius = f64::from(radius).powi(2);
    for (indices, room) in others.chunks(LANES).zip(room.as_chunks_mut::<LANES>().0) {
        let four: [_; LANES] = array::from_fn(
            #[inline(always)]
            |lane| &members[*indices.get(lane).unwrap_or(&indices[0]) as usize],
        );
        // In `f64`, where it cannot overflow.
        let mut squares = f64x4::splat(simd, 0.0);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let coordinates: [f32; LANES] = array::from_fn(
                    #[inline(always)]
                    |lane| four[lane].position[axis],
                );
                let gaps = f64x4::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| coordinates[lane].into(),
                ) - f64::from(owner.position[axis]);
                squares += gaps * gaps;
            },
        );
        let distances = squares
            .simd_le(squared_radius)
            .select(squares.sqrt(), f64x4::splat(simd, f64::INFINITY));
        for lane in 0..LANES {
            room[lane] = Neighbor {
                id: four[lane].id,
                distance: distances[lane] as f32,
            };
        }
    }
}

impl Ranking {
    /// Sorts the first `len` uncut neighbours into `room`, and says how many of the `most` nearest are in reach.
    #[inline(always)]
    fn write_nearest<S: Simd>(
        &mut self,
        simd: S,
        len: usize,
        most: usize,
        room: &mut [Neighbor],
    ) -> usize {
        let uncut = &mut self.uncut[..len];
        let kept = most.min(len);
        if len <= MOST_COUNTED {
            // Each one's place is the number of lesser ranks. Counting those takes no branch.
            let ranks = grown(&mut self.ranks, len + RANK_LANES);
            for (own, neighbor) in ranks.iter_mut().zip(&*uncut) {
                *own = rank(neighbor);
            }
            for (own, neighbors) in ranks
                .as_chunks::<RANK_LANES>()
                .0
                .iter()
                .zip(uncut.chunks(RANK_LANES))
            {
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
            if kept < len {
                uncut.select_nth_unstable_by_key(kept, rank);
            }
            uncut[..kept].sort_unstable_by_key(rank);
            room[..kept].copy_from_slice(&uncut[..kept]);
        }
        room[..kept]
            .iter()
            .rposition(|neighbor| neighbor.distance.is_finite())
            .map_or(0, |last| last + 1)
    }
}

/// By distance and then id. The bits of a distance, which is never negative, sort as it does.
#[inline(always)]
fn rank(neighbor: &Neighbor) -> i64 {
    i64::from(neighbor.distance.to_bits()) << 32 | i64::from(neighbor.id.slot)
}
