//! Boxes to *candidates*: the pairs of slots whose boxes meet and whose contact is to be found anew.

use std::ops::Range;

use jostle_broad::{Moved, update_knowing};
use jostle_runtime::{Buffer, Scratch, worth_threads};

use super::boxes::Boxes;
use super::outside::OutsidePairs;
use super::plan::{Plan, Scope};
use crate::bodies::Bodies;
use crate::pair_sorter::PairSorter;
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension};

#[derive(Clone)]
pub(super) struct Candidates<const D: usize> {
    broad: BroadPhase<D>,
    outside: Scratch<OutsidePairs<D>>,
    sorter: Scratch<PairSorter>,
}

impl<const D: usize> Candidates<D> {
    pub(super) fn new(broad: BroadPhase<D>) -> Self {
        Self {
            broad,
            outside: Scratch::default(),
            sorter: Scratch::default(),
        }
    }

    pub(super) fn broad(&self) -> &BroadPhase<D> {
        &self.broad
    }

    /// The candidates, each with the lower slot first, in buckets by that slot. A bucket is sorted
    /// later, by the task that tests it.
    pub(super) fn find<S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        plan: &Plan<'_, S::Vector>,
        boxes: &Boxes<D>,
    ) -> Result<&PairSorter, BroadError> {
        let slots = bodies.movers().slots();
        debug_assert_eq!(slots.len(), boxes.by_place().len());

        // Pairs of movers come from the broad phase, as places. Where the plan keeps contacts, it may
        // omit the pairs of two resting boxes, and then says how many those are.
        let keeps_contacts = plan.scope.keeps_contacts();
        let moved = match plan.scope {
            Scope::All => Moved::Most,
            _ => Moved::Only {
                boxes: boxes.outdated_places(),
                other_pairs_are_known: keeps_contacts,
            },
        };
        let omitted = update_knowing(&mut self.broad, boxes.by_place(), moved)?;
        let of_places = self.broad.pairs();

        // All other pairs come from trees, as slots.
        let so_far = omitted + of_places.len();
        let of_slots = (self.outside).find(bodies, rules, plan, boxes.by_place(), so_far)?;

        let to_slots = move |[a, b]: [u32; 2]| {
            let a = slots[a as usize];
            let b = slots[b as usize];
            [a.min(b), a.max(b)]
        };
        // The sorter's tasks each take a range of the two lists, as if those were one.
        let fill = |range: Range<usize>, pairs: &mut Buffer<[u32; 2]>| {
            debug_assert!(pairs.is_empty());
            let seam = of_places.len();
            let of_places = of_places[range.start.min(seam)..range.end.min(seam)]
                .iter()
                .copied();
            let of_slots =
                &of_slots[range.start.saturating_sub(seam)..range.end.saturating_sub(seam)];
            if keeps_contacts {
                // Most pairs are dropped here, so places become slots only afterward.
                let is_outdated = boxes.outdated_places().lookup();
                pairs.extend_where(of_places, |&[a, b]| is_outdated(a) | is_outdated(b));
                pairs.iter_mut().for_each(|pair| *pair = to_slots(*pair));
            } else {
                pairs.extend_where(of_places.map(to_slots), |_| true);
            }
            pairs.extend_from_slice(of_slots);
        };
        let count = of_places.len() + of_slots.len();
        let slot_count = bodies.store().slot_count();
        (self.sorter).distribute(worth_threads(count), slot_count, count, fill);
        Ok(&self.sorter)
    }
}
