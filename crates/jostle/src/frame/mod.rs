//! One frame, which flows one way: poses → boxes → candidate pairs → sorted pairs → contacts.

mod boxes;
mod impact;
mod narrow;
mod outside;
mod sort;

use std::ops::Range;
use std::sync::Arc;

use jostle_broad::{pair_limit_of, update_around};
use jostle_geometry::tree::BoxTree;
use jostle_runtime::{BitSet, Buffer, Collector, Scratch, SimdLevel, worth_threads};

use crate::body::Details;
use crate::dimension::Dimension;
use crate::store::Store;
use crate::{BodyId, BroadPhase, Contact, Error, Options, Relation};
pub(crate) use sort::{Grouped, PairSorter};

pub(crate) type PairFilter = dyn Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync;

/// What counts as a contact.
#[derive(Clone)]
pub(crate) struct Rules {
    pub touching_counts: bool,
    pub pair_filter: Option<Arc<PairFilter>>,
    pub simd: SimdLevel,
    pub pair_limit: usize,
}

impl Rules {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            touching_counts: true,
            pair_filter: None,
            simd: jostle_broad::simd_of(options),
            pair_limit: pair_limit_of(options),
        }
    }

    /// Whether the layers and the pair filter let two bodies meet. The lower id comes first.
    pub(crate) fn let_meet<V>(&self, ids: [BodyId; 2], [a, b]: [&Details<V>; 2]) -> bool {
        a.meets(b) && (self.pair_filter.as_ref()).is_none_or(|accepts| accepts(ids, [a.tag, b.tag]))
    }

    /// The least depth of a contact that counts.
    pub(crate) fn least_depth(&self) -> f32 {
        if self.touching_counts {
            0.0
        } else {
            f32::from_bits(1)
        }
    }

    /// The least relation that counts.
    pub(crate) fn least_relation(&self) -> Relation {
        if self.touching_counts {
            Relation::Touching
        } else {
            Relation::Overlapping
        }
    }
}

/// What one search for contacts starts from.
pub(crate) struct Job<'a, V, const D: usize> {
    pub rules: &'a Rules,
    pub statics: &'a BoxTree<D>,
    /// The slots whose boxes and contacts are out of date.
    pub stale: &'a BitSet,
    /// Earlier contacts, which still hold unless a body is stale. Without them all are found anew.
    pub kept: Option<&'a [Contact<V>]>,
    /// Whether a static body is stale, and so may have come to meet a resting one.
    pub statics_changed: bool,
    /// Whether fast bodies are followed along their motion.
    pub sweeps: bool,
}

#[derive(Clone)]
pub(crate) struct Pipeline<V: crate::Vector, const D: usize> {
    broad: BroadPhase<D>,
    /// The places of the stale bodies among the movers.
    stale_places: Scratch<BitSet>,
    outside: Scratch<outside::OutsidePairs<D>>,
    sorter: Scratch<PairSorter>,
    collector: Scratch<Collector<Contact<V>, Grouped>>,
}

impl<V: crate::Vector, const D: usize> Pipeline<V, D> {
    pub(crate) fn new(broad: BroadPhase<D>) -> Self {
        Self {
            broad,
            stale_places: Scratch::default(),
            outside: Scratch::default(),
            sorter: Scratch::default(),
            collector: Scratch::default(),
        }
    }

    pub(crate) fn broad(&self) -> &BroadPhase<D> {
        &self.broad
    }

    /// Replaces `contacts` with all present ones, sorted. An error leaves them as they are.
    pub(crate) fn run<S: Dimension<D, Vector = V>>(
        &mut self,
        store: &mut Store<S, D>,
        mut job: Job<'_, V, D>,
        contacts: &mut Buffer<Contact<V>>,
    ) -> Result<(), Error> {
        job.sweeps &= store.movers.fast > 0;
        self.refresh_boxes(store, &mut job);
        let due = self.list_candidates(store, &job)?;

        contacts.clear();
        let store = &*store;
        let sorter = &*self.sorter;
        // Keeping a contact takes about half as long as a candidate.
        let parallel = worth_threads(due + job.kept.map_or(0, |kept| kept.len() / 2));
        (self.collector).collect(
            parallel,
            sorter.buckets(),
            contacts,
            |bucket, grouped, contacts| {
                let slots = sorter.slots_of(bucket);
                let pairs = sorter.sorted(bucket, grouped);
                narrow::find_contacts(store, &job, slots, pairs, contacts);
            },
        );
        Ok(())
    }

    /// Where most bodies are stale it also gives up the job's kept contacts, since picking out the
    /// few that hold would cost more than it saves.
    fn refresh_boxes<S: Dimension<D, Vector = V>>(
        &mut self,
        store: &mut Store<S, D>,
        job: &mut Job<'_, V, D>,
    ) {
        if 2 * job.stale.count() <= store.movers.slots.len() {
            boxes::refresh_some(store, job.sweeps, job.stale, &mut self.stale_places);
        } else {
            job.kept = None;
            boxes::refresh_all(store, job.sweeps);
        }
    }

    /// Hands the sorter the pairs of slots that need a test, and says how many they are at most.
    fn list_candidates<S: Dimension<D, Vector = V>>(
        &mut self,
        store: &Store<S, D>,
        job: &Job<'_, V, D>,
    ) -> Result<usize, Error> {
        let slots = &store.movers.slots[..];
        let boxes = &store.movers.boxes;
        let stale_places = job.kept.map(|_| &*self.stale_places);
        let omitted = match stale_places {
            Some(places) => update_around(&mut self.broad, boxes, places)?,
            None => self.broad.update(boxes).map(|()| 0)?,
        };
        let inside = self.broad.pairs();
        let outside = self.outside.find(store, job, omitted + inside.len())?;

        let to_slots = move |[a, b]: [u32; 2]| {
            let a = slots[a as usize];
            let b = slots[b as usize];
            [a.min(b), a.max(b)]
        };
        let fill = |range: Range<usize>, pairs: &mut Buffer<[u32; 2]>| {
            let split = |at: usize| (at.min(inside.len()), at.saturating_sub(inside.len()));
            let start = split(range.start);
            let end = split(range.end);
            let inside = inside[start.0..end.0].iter().copied();
            match stale_places.map(BitSet::lookup) {
                Some(is_stale) => {
                    pairs.extend_where(inside, |&[a, b]| is_stale(a) | is_stale(b));
                    pairs.iter_mut().for_each(|pair| *pair = to_slots(*pair));
                }
                None => pairs.extend_where(inside.map(to_slots), |_| true),
            }
            pairs.extend_from_slice(&outside[start.1..end.1]);
        };
        let count = inside.len() + outside.len();
        (self.sorter).distribute(worth_threads(count), store.records.len(), count, fill);
        Ok(count)
    }
}
