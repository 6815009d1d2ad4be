//! Every body's neighbours at once: a broad phase over positions, then a sort by body.

use std::fmt;

use jostle_runtime::{Buffer, Scratch, for_each, for_each_with, grown, worth_threads};

use crate::body::Flags;
use crate::dimension::{Dimension, PoseOps};
use crate::frame::{Grouped, PairSorter};
use crate::{Aabb, BodyId, BroadPhase, Error, Filter, Options, Strategy, WorldOf};

const CHUNK: usize = 4096;

/// Each body's neighbours, as [`World::find_neighbors`](WorldOf::find_neighbors) last found them.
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
    work: Scratch<Work<D>>,
}

/// A body near another.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Neighbor {
    id: BodyId,
    distance: f32,
}

impl Neighbor {
    /// The body.
    #[inline]
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// The distance between the two bodies' positions.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.distance
    }
}

#[derive(Clone, Copy, Default)]
struct Span {
    start: usize,
    len: u32,
    generation: u32,
}

#[derive(Default)]
struct Work<const D: usize> {
    /// With the options that it was made for.
    broad: Option<(Options, BroadPhase<D>)>,
    /// The bodies that take part, for each chunk of the slots and then all together.
    members: Buffer<Member<D>>,
    collector: jostle_runtime::Collector<Member<D>, ()>,
    boxes: Vec<Aabb<D>>,
    sorter: PairSorter,
    grouped: Vec<Grouped>,
}

#[derive(Clone, Copy)]
struct Member<const D: usize> {
    id: BodyId,
    position: [f32; D],
}

impl<const D: usize> Default for Member<D> {
    fn default() -> Self {
        let id = BodyId::default();
        let position = [0.0; D];
        Self { id, position }
    }
}

impl<const D: usize> Member<D> {
    #[inline(always)]
    fn distance_squared(&self, other: &Self) -> f64 {
        let gap = |axis: usize| f64::from(self.position[axis]) - f64::from(other.position[axis]);
        (0..D).map(|axis| gap(axis) * gap(axis)).sum()
    }
}

impl<const D: usize> Neighbors<D> {
    /// Lists for the bodies whose positions are at most `radius` apart, whatever their shapes.
    pub fn within(radius: f32) -> Self {
        Self {
            radius,
            most: None,
            spans: Vec::new(),
            list: Buffer::default(),
            work: Scratch::default(),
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

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// Fills `neighbors` for all bodies that `filter` accepts, from among each other, in parallel.
    ///
    /// # Errors
    ///
    /// If the radius is negative or not finite, or past the pair limit. The lists then remain.
    pub fn find_neighbors(
        &self,
        filter: Filter<'_>,
        neighbors: &mut Neighbors<D>,
    ) -> Result<(), Error> {
        let store = &self.store;
        let work = &mut *neighbors.work;
        // Half of the least radius is no number of `f32`, so round up.
        S::ball(neighbors.radius)?;
        let reach = S::ball((neighbors.radius / 2.0).next_up())?;
        let slots = store.records.len();
        let parallel = worth_threads(slots);

        work.members.clear();
        (work.collector).collect(
            parallel,
            slots.div_ceil(CHUNK),
            &mut work.members,
            |task, (), members| {
                for slot in task * CHUNK..slots.min((task + 1) * CHUNK) {
                    let id = store.id_at(slot as u32);
                    let record = &store.records[slot];
                    if record.flags.has(Flags::ACTIVE)
                        && filter.accepts(id, record.flags, &store.details[slot])
                    {
                        let position = S::coordinates(record.pose.origin());
                        members.push(Member { id, position });
                    }
                }
            },
        );
        let boxes = grown(&mut work.boxes, work.members.len());
        for_each(
            parallel,
            boxes.chunks_mut(CHUNK).zip(work.members.chunks(CHUNK)),
            |(boxes, members)| {
                for (aabb, member) in boxes.iter_mut().zip(members) {
                    *aabb = reach.bounds_at(&S::vector(member.position).into());
                }
            },
        );

        // Always the sweep, whose order of pairs does not depend on the world's strategy.
        let options = Options::new(Strategy::Sweep)
            .with_simd(self.rules.simd)
            .with_pair_limit(self.rules.pair_limit);
        work.broad.take_if(|(made_for, _)| *made_for != options);
        let (_, broad) = work
            .broad
            .get_or_insert_with(|| (options.clone(), BroadPhase::with_options(options)));
        broad.update(boxes)?;
        neighbors.list_pairs(slots);
        Ok(())
    }
}

impl<const D: usize> Neighbors<D> {
    /// Turns the broad phase's pairs of members into lists.
    fn list_pairs(&mut self, slots: usize) {
        let Work {
            broad,
            members,
            sorter,
            grouped,
            ..
        } = &mut *self.work;
        let members = &members[..];
        let pairs = broad.as_ref().map_or(&[][..], |(_, broad)| broad.pairs());
        let parallel = worth_threads(pairs.len());
        let reach = f64::from(self.radius) * f64::from(self.radius);
        // Sorted by the first body's slot, with the second as an index into `members`.
        sorter.distribute(parallel, slots, pairs.len(), |range, near| {
            let room = near.room(2 * range.len());
            let mut len = 0;
            for &[a, b] in &pairs[range] {
                let first = &members[a as usize];
                let second = &members[b as usize];
                room[len..len + 2].copy_from_slice(&[[first.id.slot, b], [second.id.slot, a]]);
                len += 2 * usize::from(first.distance_squared(second) <= reach);
            }
            near.advance(len);
        });

        let sorter = &*sorter;
        let most = self.most;
        self.spans.resize(slots, Span::default());
        self.list.clear();
        let total = (0..sorter.buckets())
            .map(|bucket| sorter.len_of(bucket))
            .sum();
        let mut tasks: [_; PairSorter::MOST_BUCKETS] = std::array::from_fn(|_| None);
        let mut room = self.list.room(total);
        let mut start = 0;
        for (bucket, spans) in self.spans.chunks_mut(sorter.bucket_width()).enumerate() {
            let len = sorter.len_of(bucket);
            tasks[bucket] = room
                .split_off_mut(..len)
                .map(|list| (bucket, spans, start, list));
            start += len;
        }
        for_each_with(
            parallel,
            grouped,
            tasks.into_iter().flatten(),
            |grouped, (bucket, spans, offset, list)| {
                sorter.group(bucket, grouped);
                let first_slot = sorter.slots_of(bucket).start;
                let own =
                    &members[members.partition_point(|member| member.id.index() < first_slot)..];
                spans.fill(Span::default());
                for member in own
                    .iter()
                    .take_while(|member| member.id.index() - first_slot < sorter.bucket_width())
                {
                    let range = grouped.range_of(member.id.index() - first_slot);
                    let list = &mut list[range.clone()];
                    for (neighbor, pair) in list.iter_mut().zip(&grouped.pairs()[range.clone()]) {
                        let other = &members[pair[1] as usize];
                        let distance = member.distance_squared(other).sqrt() as f32;
                        *neighbor = Neighbor {
                            id: other.id,
                            distance,
                        };
                    }
                    spans[member.id.index() - first_slot] = Span {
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
