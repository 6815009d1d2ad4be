//! Turns the indices that a search has found into neighbours: ids with distances, cut down to the nearest.

use std::array;

use fearless_simd::{dispatch, f64x4, prelude::*};
use jostle_broad::balls::Space;
use jostle_runtime::{Buffer, Scratch, for_each_axis, level_of, prefetch_line};

use super::neighbor_ranks::{Ranking, rank};
use super::neighbor_search::{Member, NeighborSearch};
use crate::{BodyId, Neighbor, Real, SimdLevel};

const LANES: usize = 4;
/// A list's address and its owner are fetched so many lists ahead.
const LISTS_AHEAD: usize = 8;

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

impl Lists {
    #[inline]
    pub(super) fn of(&self, span: &Span) -> &[Neighbor] {
        &self.neighbors[span.start..][..span.len as usize]
    }

    pub(super) fn clear(&mut self) {
        self.neighbors.clear();
        self.owners.clear();
    }

    /// Adds the lists of some of the search's members, cut down to the `most` nearest.
    pub(super) fn write<R: Real, const D: usize>(
        &mut self,
        simd: SimdLevel,
        search: &NeighborSearch<R, D>,
        owners: &[u32],
        most: Option<usize>,
    ) {
        let members = search.members();
        let half = 0.5
            * search
                .space()
                .periods
                .into_iter()
                .fold(f64::INFINITY, f64::min);
        let short_way = half.is_finite().then_some((search.space(), half * half));
        dispatch!(level_of(simd), simd => {
            for (number, &index) in owners.iter().enumerate() {
                if let Some(&ahead) = owners.get(number + LISTS_AHEAD) {
                    search.lists().expect(ahead as usize);
                    prefetch_line(members, ahead as usize);
                }
                let others = search.near(index);
                let owner = &members[index as usize];
                let room = self.neighbors.room(others.len() + LANES);
                let mut len = others.len();
                if let Some(most) = most {
                    write_all(simd, members, short_way, owner, others, self.ranking.uncut(room.len()));
                    if !self.ranking.write_nearest(simd, len, most, room) {
                        write_all(simd, members, short_way, owner, self.ranking.choose_exactly(search, index, others, most), room);
                        room[..most].sort_unstable_by_key(rank);
                    }
                    len = len.min(most);
                } else {
                    write_all(simd, members, short_way, owner, others, room);
                }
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

/// Writes a neighbour for each of `others`, and up to three more. A way whose square is past that of
/// `short_way` may cross a border of its space.
#[inline(always)]
fn write_all<S: Simd, R: Real, const D: usize>(
    simd: S,
    members: &[Member<R, D>],
    short_way: Option<(&Space<D>, f64)>,
    owner: &Member<R, D>,
    others: &[u32],
    room: &mut [Neighbor],
) {
    debug_assert!(room.len() >= others.len().next_multiple_of(LANES));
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
                let coordinates: [R; LANES] = array::from_fn(
                    #[inline(always)]
                    |lane| four[lane].position[axis],
                );
                let gaps = f64x4::from_fn(
                    simd,
                    #[inline(always)]
                    |lane| coordinates[lane].into(),
                ) - owner.position[axis].into();
                squares += gaps * gaps;
            },
        );
        if let Some((space, longest_square)) = short_way
            && squares.simd_ge(longest_square).any_true()
        {
            squares = f64x4::from_slice(simd, &squares_across_the_border(space, owner, four));
        }
        let distances = squares.sqrt();
        for lane in 0..LANES {
            room[lane] = Neighbor {
                id: four[lane].id,
                distance: distances[lane] as f32,
            };
        }
    }
}

/// The squares of the short ways from `owner` to `others`.
#[inline(never)]
fn squares_across_the_border<R: Real, const D: usize>(
    space: &Space<D>,
    owner: &Member<R, D>,
    others: [&Member<R, D>; LANES],
) -> [f64; LANES] {
    others.map(|other| {
        let way = space.displacement(
            owner.position.map(Into::into),
            other.position.map(Into::into),
        );
        way.iter().map(|side| side * side).sum()
    })
}
