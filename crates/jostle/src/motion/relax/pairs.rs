//! The pairs of movers that lay within a margin when they were last searched, as in a Verlet list.

use jostle_runtime::{Buffer, Collector, SparseBits, worth_threads};

use super::discs::Discs;
use super::pushes::Rows;
use crate::bodies::{Bodies, Flags};
use crate::dimension::PointOps;
use crate::pairing::{PairSearch, Request, SortingRoom, Who};
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension, Placement, Vector};

#[derive(Default)]
pub(super) struct Pairs<const D: usize> {
    pub rows: Rows,
    margin: f32,
    /// The bodies whose pairs are all listed, unless every body's are.
    searched: SparseBits,
    has_all: bool,
    search: PairSearch<D>,
    /// What the last search found.
    list: Buffer<[u32; 2]>,
    collector: Collector<[u32; 2], SortingRoom>,
}

impl<const D: usize> Pairs<D> {
    pub(super) fn clear(&mut self, margin: f32) {
        self.rows.deal::<D>(&[]);
        self.margin = margin;
        self.searched.clear();
        self.has_all = false;
    }

    /// How many count toward the pair limit. Those within a margin might be apart, and do not.
    pub(super) fn sure_count(&self) -> usize {
        if self.margin == 0.0 {
            self.rows.len()
        } else {
            0
        }
    }

    pub(super) fn margin(&self) -> f32 {
        self.margin
    }

    pub(super) fn has_all(&self) -> bool {
        self.has_all
    }

    /// Whether a body that was searched at `anchor` may meet, at `position`, one that it has no pair with.
    #[inline]
    pub(super) fn has_lost<V: Vector, Q: PointOps<V>>(
        &self,
        slot: u32,
        anchor: Q,
        position: Q,
    ) -> bool {
        let is_searched = self.has_all || self.searched.contains(slot as usize);
        let leeway = if is_searched { 0.5 * self.margin } else { 0.0 };
        let way = anchor.way_to(position);
        (position != anchor) & (way.wide_dot(way) >= f64::from(leeway * leeway))
    }

    /// Lists the pairs of the bodies in `few`, or else of all, anew. Their bodies become members of `discs`.
    pub(super) fn search<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        few: Option<&SparseBits>,
        discs: &mut Discs<S, P>,
    ) -> Result<(), BroadError> {
        let store = bodies.store();
        let mut request = Request {
            who: few.map_or(Who::All, Who::Few),
            unwanted: Flags::STATIC | Flags::SENSOR,
            ..Request::all(rules, self.margin)
        };
        // The margin must not be what passes the limit.
        if self.margin == 0.0
            || !self
                .search
                .find_within_limit(bodies, rules, broad, request)?
        {
            self.margin = 0.0;
            request.margin = 0.0;
            self.search.find(bodies, rules, broad, request)?;
        }

        self.list.clear();
        let candidates = self.search.candidates();
        let parallel = worth_threads(candidates.len() / 2);
        self.collector.collect(
            parallel,
            candidates.buckets(),
            &mut self.list,
            |bucket, sorting, list| {
                list.extend_from_slice(candidates.sorted(rules.simd, bucket, sorting));
            },
        );

        if let Some(few) = few {
            let movers = few
                .iter()
                .map(|slot| slot as u32)
                .filter(|&slot| store.record(slot).flags.is_mover());
            movers
                .chain(self.list.iter().flatten().copied())
                .for_each(|slot| discs.add(store, slot));
        } else {
            discs.add_all(bodies);
        }
        if discs.has_one_way || rules.pair_filter.is_some() {
            let is_solid = |slot: u32| !store.details(slot).is_one_way();
            self.list
                .retain(|&pair| pair.into_iter().all(is_solid) && store.may_meet(pair, rules));
        }
        if let Some(few) = few {
            // Their earlier pairs in full rows stay. To come twice in a pass does a pair no harm.
            self.rows
                .rest
                .retain(|&[a, b]| !(few.contains(a as usize) | few.contains(b as usize)));
            self.rows.rest.extend_from_slice(&self.list);
            self.searched.union_with(few);
        } else {
            self.rows.deal::<D>(&self.list);
            self.has_all = true;
        }
        Ok(())
    }
}
