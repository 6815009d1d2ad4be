//! Shares out the work from candidates to contacts among threads.

use jostle_runtime::{Buffer, Collector, SparseBits, retained, worth_threads};

use super::contacts::{Open, find_contacts};
use super::merge::{merge, with_first_in};
use crate::bodies::Bodies;
use crate::pairing::{PairSearch, SortingRoom};
use crate::reports::ContactOf;
use crate::rules::Rules;
use crate::{Dimension, Geometry, Placement};

const PAIRS_A_TASK: usize = 4096;

/// The last frame's contacts, and the bodies whose contacts no longer hold.
type Kept<'a, S, P> = (&'a [ContactOf<S, P>], &'a SparseBits);

#[derive(Default)]
pub(super) struct Contacts<S: Geometry, P: Placement<S>> {
    /// Sorted.
    pub found: Buffer<ContactOf<S, P>>,
    collector: Collector<ContactOf<S, P>, Room<S, P>>,
}

/// One thread's working memory.
#[derive(Default)]
struct Room<S: Geometry, P: Placement<S>> {
    sorting: SortingRoom,
    open: Open,
    fresh: Buffer<ContactOf<S, P>>,
}

impl<S: Geometry, P: Placement<S>> Contacts<S, P> {
    /// Finds those of the candidates of a search that the pair filter allows. With `kept`, it merges in the
    /// earlier contacts that have no outdated body.
    pub(super) fn of_search<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        search: &PairSearch<D>,
        kept: Option<Kept<'_, S, P>>,
    ) where
        S: Dimension<D>,
    {
        let candidates = search.candidates();
        // Each bucket of slots is a task. Keeping a contact takes about half as long as a candidate.
        let parallel =
            worth_threads(candidates.len() + kept.map_or(0, |(earlier, _)| earlier.len() / 2));
        self.found.clear();
        self.collector.collect(
            parallel,
            candidates.buckets(),
            &mut self.found,
            |bucket,
             Room {
                 sorting,
                 open,
                 fresh,
             },
             found| {
                let mut pairs = candidates.sorted(rules.simd, bucket, sorting);
                if rules.pair_filter.is_some() {
                    pairs = retained(pairs, |&pair| bodies.store().may_meet(pair, rules));
                }
                let Some((earlier, outdated)) = kept else {
                    return find_contacts(bodies, rules, pairs, open, found);
                };
                fresh.clear();
                find_contacts(bodies, rules, pairs, open, fresh);
                merge(
                    with_first_in(earlier, candidates.slots_of(bucket)),
                    outdated,
                    fresh,
                    found,
                );
            },
        );
        debug_assert!(self.found.is_sorted_by(|a, b| a.slots() < b.slots()));
    }

    /// Finds those of sorted candidates. There must be no pair filter.
    pub(super) fn of_list<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        pairs: &[[u32; 2]],
    ) where
        S: Dimension<D>,
    {
        debug_assert!(rules.pair_filter.is_none());
        self.found.clear();
        self.collector.collect_ranges(
            worth_threads(pairs.len() / 2),
            pairs.len(),
            PAIRS_A_TASK,
            &mut self.found,
            |own, room, found| find_contacts(bodies, rules, &pairs[own], &mut room.open, found),
        );
    }
}
