//! Every body's neighbours at once, as lists that lie end to end in one buffer.

use std::{array, fmt};

use jostle_runtime::{Buffer, Scratch, for_each_with, worth_threads};

use super::neighbor_search::NeighborSearch;
use crate::bodies::Store;
use crate::pair_sorter::{Grouped, PairSorter};
use crate::rules::Rules;
use crate::{BodyId, Dimension, Error, Filter, Neighbor};

/// Each body's neighbours, as [`World::find_neighbors`](crate::WorldOf::find_neighbors) last found them.
/// Keep it from frame to frame, and it stops allocating.
///
/// ```
/// # use jostle::{Body, Filter, Neighbors, Shape, Vec2, World};
/// let mut world = World::new();
/// let bird = world.insert(Body::new(Shape::circle(0.1)?, Vec2::ZERO))?;
/// world.insert(Body::new(Shape::circle(0.1)?, Vec2::new(3.0, 4.0)))?;
///
/// let mut neighbors = Neighbors::within(6.0).nearest(8);
/// world.find_neighbors(Filter::ALL, &mut neighbors)?;
/// assert_eq!(neighbors.of(bird)[0].distance(), 5.0);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone)]
pub struct Neighbors<const D: usize = 2> {
    radius: f32,
    most: Option<usize>,
    /// For each slot, its body's generation and its part of `list`.
    spans: Vec<Span>,
    list: Buffer<Neighbor>,
    search: Scratch<NeighborSearch<D>>,
    /// One for each thread.
    grouped: Scratch<Vec<Grouped>>,
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    len: u32,
    generation: u32,
}

impl<const D: usize> Neighbors<D> {
    /// Lists for the bodies whose positions are at most `radius` apart, whatever their shapes.
    pub fn within(radius: f32) -> Self {
        Self {
            radius,
            most: None,
            spans: Vec::new(),
            list: Buffer::default(),
            search: Scratch::default(),
            grouped: Scratch::default(),
        }
    }

    /// Keeps only each body's `count` nearest, sorted by distance and then id.
    #[must_use]
    pub fn nearest(self, count: usize) -> Self {
        Self {
            most: Some(count),
            ..self
        }
    }

    /// The neighbours of one body; none if it took no part.
    ///
    /// Unless you asked for the [`nearest`](Self::nearest), they are unsorted, but in the same order
    /// on every strategy, thread count and machine.
    #[inline]
    pub fn of(&self, id: BodyId) -> &[Neighbor] {
        match self.spans.get(id.index()) {
            Some(span) if span.generation == id.generation => {
                &self.list[span.start..][..span.len as usize]
            }
            _ => &[],
        }
    }

    /// Each body that has neighbours, with them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &[Neighbor])> {
        let spans = (0..).zip(&self.spans).filter(|(_, span)| span.len > 0);
        spans
            .map(|(slot, &Span { generation, .. })| BodyId { slot, generation })
            .map(|id| (id, self.of(id)))
    }
}

impl<const D: usize> fmt::Debug for Neighbors<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl<const D: usize> Neighbors<D> {
    /// Fills the lists anew. An error leaves them as they are.
    pub(crate) fn find<S: Dimension<D>>(
        &mut self,
        store: &Store<S>,
        rules: &Rules,
        filter: Filter<'_>,
    ) -> Result<(), Error> {
        self.search.run(store, rules, filter, self.radius)?;
        self.write_lists(store.slot_count());
        Ok(())
    }

    fn write_lists(&mut self, slots: usize) {
        let members = self.search.members();
        let sorter = self.search.pairs();
        let most = self.most;

        // Each bucket of slots is a task, with its own part of the spans and of the list.
        self.spans.resize(slots, Span::default());
        self.list.clear();
        let total = (0..sorter.buckets())
            .map(|bucket| sorter.len_of(bucket))
            .sum();
        let mut room = self.list.room(total);
        let mut tasks: [_; PairSorter::MOST_BUCKETS] = array::from_fn(|_| None);
        let mut offset = 0;
        for (bucket, spans) in self.spans.chunks_mut(sorter.bucket_width()).enumerate() {
            let len = sorter.len_of(bucket);
            tasks[bucket] = room
                .split_off_mut(..len)
                .map(|list| (bucket, spans, offset, list));
            offset += len;
        }
        debug_assert!(room.is_empty());

        let parallel = worth_threads(sorter.offered());
        let tasks = tasks.into_iter().flatten();
        for_each_with(
            parallel,
            &mut self.grouped,
            tasks,
            |grouped, (bucket, spans, offset, list)| {
                sorter.group(bucket, grouped);
                let slots = sorter.slots_of(bucket);
                let first_at =
                    |slot: usize| members.partition_point(|member| member.id.index() < slot);
                spans.fill(Span::default());
                for member in &members[first_at(slots.start)..first_at(slots.end)] {
                    // A body's neighbours take the same places in the list as its pairs in the bucket.
                    let index = member.id.index() - slots.start;
                    let range = grouped.range_of(index);
                    let list = &mut list[range.clone()];
                    for (neighbor, pair) in list.iter_mut().zip(&grouped.pairs()[range.clone()]) {
                        let other = &members[pair[1] as usize];
                        let distance = member.distance_squared(other).sqrt() as f32;
                        *neighbor = Neighbor {
                            id: other.id,
                            distance,
                        };
                    }
                    spans[index] = Span {
                        start: offset + range.start,
                        len: most.map_or(list.len(), |most| keep_nearest(list, most)) as u32,
                        generation: member.id.generation,
                    };
                }
            },
        );
        self.list.advance(total);
    }
}

/// Sorts the `most` nearest to the front, and says how many they are.
fn keep_nearest(list: &mut [Neighbor], most: usize) -> usize {
    // The bits of a distance, which is never negative, sort as it does.
    let rank = |neighbor: &Neighbor| {
        u64::from(neighbor.distance.to_bits()) << 32 | u64::from(neighbor.id.slot)
    };
    if most < list.len() {
        list.select_nth_unstable_by_key(most, rank);
    }
    let kept = most.min(list.len());
    list[..kept].sort_unstable_by_key(rank);
    kept
}
