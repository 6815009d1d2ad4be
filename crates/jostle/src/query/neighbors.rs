//! Every body's neighbours at once, as lists that lie end to end.

use std::fmt;

use jostle_runtime::{Buffer, Scratch, for_each_with, prefetch_line, worth_threads};

use super::neighbor_search::NeighborSearch;
use crate::bodies::Store;
use crate::rules::Rules;
use crate::{BodyId, Dimension, Error, Filter, Neighbor};

/// The lists of so many slots are one task, and lie in one buffer.
const SLOTS_A_PART: usize = 2048;
/// A list is fetched so many bodies ahead, and its bodies half as many.
const LOOKAHEAD: usize = 8;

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
    parts: Vec<Part>,
    search: Scratch<NeighborSearch<D>>,
    /// For each thread, room for a list that is yet to be cut down.
    uncut: Scratch<Vec<Vec<Neighbor>>>,
}

#[derive(Clone, Default)]
struct Part {
    /// For each slot, its body's generation and its part of `list`.
    spans: Vec<Span>,
    list: Buffer<Neighbor>,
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
            parts: Vec::new(),
            search: Scratch::default(),
            uncut: Scratch::default(),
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
        let Some(part) = self.parts.get(id.index() / SLOTS_A_PART) else {
            return &[];
        };
        match part.spans.get(id.index() % SLOTS_A_PART) {
            Some(span) if span.generation == id.generation => {
                &part.list[span.start..][..span.len as usize]
            }
            _ => &[],
        }
    }

    /// Each body that has neighbours, with them, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &[Neighbor])> {
        let spans = (0..)
            .zip(self.parts.iter().flat_map(|part| &part.spans))
            .filter(|(_, span)| span.len > 0);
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
        self.search
            .run(store, rules, filter, self.radius, self.most)?;
        self.write_lists(store.slot_count());
        Ok(())
    }

    fn write_lists(&mut self, slots: usize) {
        let members = self.search.members();
        let lists = self.search.lists();
        let squared_radius = f64::from(self.radius).powi(2);
        self.parts
            .resize_with(slots.div_ceil(SLOTS_A_PART), Part::default);
        let tasks = self.parts.iter_mut().enumerate();
        for_each_with(
            worth_threads(members.len()),
            &mut self.uncut,
            tasks,
            |uncut, (number, part)| {
                part.spans.clear();
                part.spans.resize(
                    SLOTS_A_PART.min(slots - number * SLOTS_A_PART),
                    Span::default(),
                );
                part.list.clear();
                let first_of = |part: usize| {
                    members.partition_point(|member| member.id.index() < part * SLOTS_A_PART)
                };
                for index in first_of(number)..first_of(number + 1) {
                    // The lists lie in the order of space, and so all over memory.
                    lists.prefetch(index + LOOKAHEAD);
                    for &other in lists.of(index + LOOKAHEAD / 2) {
                        prefetch_line(members, other as usize);
                    }
                    let member = &members[index];
                    let others = lists
                        .of(index)
                        .iter()
                        .map(|&other| &members[other as usize]);
                    let squares = others.map(|other| (other.id, member.distance_squared(other)));
                    let neighbor = |(id, square): (BodyId, f64)| Neighbor {
                        id,
                        distance: square.sqrt() as f32,
                    };
                    let start = part.list.len();
                    if let Some(most) = self.most {
                        uncut.clear();
                        uncut.extend(
                            squares
                                .filter(|&(_, square)| square <= squared_radius)
                                .map(neighbor),
                        );
                        part.list.extend_from_slice(nearest_of(uncut, most));
                    } else {
                        part.list.extend_where(squares.map(neighbor), |_| true);
                    }
                    part.spans[member.id.index() % SLOTS_A_PART] = Span {
                        start,
                        len: (part.list.len() - start) as u32,
                        generation: member.id.generation,
                    };
                }
            },
        );
    }
}

/// Sorts the `most` nearest to the front, and returns them.
fn nearest_of(list: &mut [Neighbor], most: usize) -> &[Neighbor] {
    // The bits of a distance, which is never negative, sort as it does.
    let rank = |neighbor: &Neighbor| {
        u64::from(neighbor.distance.to_bits()) << 32 | u64::from(neighbor.id.slot)
    };
    if most < list.len() {
        list.select_nth_unstable_by_key(most, rank);
    }
    let kept = most.min(list.len());
    list[..kept].sort_unstable_by_key(rank);
    &list[..kept]
}
