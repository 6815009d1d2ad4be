//! The pairs of bodies whose positions lie within a radius: a broad phase over points, grown by half.

use jostle_runtime::{Buffer, Collector, for_each, grown, worth_threads};

use crate::bodies::{Flags, Store};
use crate::dimension::PoseOps;
use crate::pair_sorter::PairSorter;
use crate::rules::Rules;
use crate::{Aabb, BodyId, BroadPhase, Dimension, Error, Filter, Options, Strategy};

/// So many slots make a task.
const CHUNK: usize = 4096;

#[derive(Default)]
pub(super) struct NeighborSearch<const D: usize> {
    /// With the options that it was made for.
    broad: Option<(Options, BroadPhase<D>)>,
    members: Buffer<Member<D>>,
    collector: Collector<Member<D>, ()>,
    boxes: Vec<Aabb<D>>,
    sorter: PairSorter,
}

/// A body that takes part.
#[derive(Clone, Copy)]
pub(super) struct Member<const D: usize> {
    pub id: BodyId,
    position: [f32; D],
}

impl<const D: usize> Default for Member<D> {
    fn default() -> Self {
        Self {
            id: BodyId::default(),
            position: [0.0; D],
        }
    }
}

impl<const D: usize> Member<D> {
    /// In `f64`, where it cannot overflow.
    #[inline(always)]
    pub(super) fn distance_squared(&self, other: &Self) -> f64 {
        let gap = |axis: usize| f64::from(self.position[axis]) - f64::from(other.position[axis]);
        (0..D).map(|axis| gap(axis) * gap(axis)).sum()
    }
}

impl<const D: usize> NeighborSearch<D> {
    /// The bodies that took part, by slot.
    pub(super) fn members(&self) -> &[Member<D>] {
        &self.members
    }

    /// Each pair both ways round, as one body's slot and the other's index among the members.
    pub(super) fn pairs(&self) -> &PairSorter {
        &self.sorter
    }

    pub(super) fn run<S: Dimension<D>>(
        &mut self,
        store: &Store<S>,
        rules: &Rules,
        filter: Filter<'_>,
        radius: f32,
    ) -> Result<(), Error> {
        // This checks the radius, and names it in the error.
        S::ball(radius)?;
        // Halving the smallest numbers rounds, so round up.
        let half_ball = S::ball((radius / 2.0).next_up())?;
        let slots = store.slot_count();
        let parallel = worth_threads(slots);
        self.list_members(parallel, store, filter);

        let members = &self.members[..];
        let boxes = grown(&mut self.boxes, members.len());
        let chunks = boxes.chunks_mut(CHUNK).zip(members.chunks(CHUNK));
        for_each(parallel, chunks, |(boxes, members)| {
            for (aabb, member) in boxes.iter_mut().zip(members) {
                *aabb = half_ball.bounds_at(&S::vector(member.position).into());
            }
        });

        // Always the sweep, whose order of pairs does not depend on the world's strategy.
        let options = Options::new(Strategy::Sweep)
            .with_simd(rules.simd)
            .with_pair_limit(rules.pair_limit);
        self.broad.take_if(|(made_for, _)| *made_for != options);
        let (_, broad) = (self.broad)
            .get_or_insert_with(|| (options.clone(), BroadPhase::with_options(options)));
        broad.update(boxes)?;

        let pairs = broad.pairs();
        let radius_squared = f64::from(radius) * f64::from(radius);
        let parallel = worth_threads(pairs.len());
        (self.sorter).distribute(parallel, slots, pairs.len(), |range, near| {
            let room = near.room(2 * range.len());
            let mut len = 0;
            for &[a, b] in &pairs[range] {
                let first = &members[a as usize];
                let second = &members[b as usize];
                // Write always, advance by a bool: boxes also meet in their corners, past the radius.
                room[len..len + 2].copy_from_slice(&[[first.id.slot, b], [second.id.slot, a]]);
                len += 2 * usize::from(first.distance_squared(second) <= radius_squared);
            }
            near.advance(len);
        });
        Ok(())
    }

    fn list_members<S: Dimension<D>>(
        &mut self,
        parallel: bool,
        store: &Store<S>,
        filter: Filter<'_>,
    ) {
        let slots = store.slot_count();
        let tasks = slots.div_ceil(CHUNK);
        self.members.clear();
        (self.collector).collect(parallel, tasks, &mut self.members, |task, (), members| {
            for slot in (task * CHUNK) as u32..slots.min((task + 1) * CHUNK) as u32 {
                let record = store.record(slot);
                if record.flags.contains(Flags::ACTIVE) && filter.accepts_slot(store, slot) {
                    members.push(Member {
                        id: record.id_in(slot),
                        position: S::coordinates(record.pose.origin()),
                    });
                }
            }
        });
        debug_assert!(self.members.is_sorted_by_key(|member| member.id));
    }
}
