//! The candidate pairs that the broad phase does not see: those with a static body, and those where
//! a body has crossed the path of a fast one.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use jostle_geometry::tree::BoxTree;
use jostle_runtime::{Buffer, Collector, worth_threads};

use super::Job;
use super::boxes::swept_box;
use crate::body::Flags;
use crate::dimension::Dimension;
use crate::store::Store;
use crate::{Aabb, BroadError};

const CHUNK: usize = 1024;
/// So many bodies are looked up together, and between two looks at the limit on pairs.
const BATCH: usize = 64;

#[derive(Default)]
pub(super) struct OutsidePairs<const D: usize> {
    /// The paths of the fast bodies, by place among the movers.
    ///
    /// Other bodies' paths stay out of the broad phase, and are looked up here. So any number of
    /// ordinary bodies can jump across the world without all becoming candidates of each other.
    paths: BoxTree<D>,
    collector: Collector<[u32; 2], ()>,
    pairs: Buffer<[u32; 2]>,
}

impl<const D: usize> OutsidePairs<D> {
    /// The pairs that are due, as slots with the lower first. `found` others count toward the limit.
    pub(super) fn find<S: Dimension<D>>(
        &mut self,
        store: &Store<S, D>,
        job: &Job<'_, S::Vector, D>,
        found: usize,
    ) -> Result<&[[u32; 2]], BroadError> {
        self.pairs.clear();
        if job.statics.is_unused() && !job.sweeps {
            return Ok(&self.pairs);
        }
        let movers = &store.movers;
        let is_fast = |slot: u32| store.records[slot as usize].flags.has(Flags::SWEPT);
        if job.sweeps {
            let all = (0..).zip(movers.boxes.iter().copied());
            let fast = all.filter(|&(place, _)| is_fast(movers.slots[place as usize]));
            self.paths.rebuild(job.rules.simd, fast);
        }
        let is_due = |slot: u32| job.kept.is_none() || job.stale.contains(slot as usize);
        let search = |places: Range<usize>, pairs: &mut Buffer<[u32; 2]>| {
            let mut add = |a: u32, b: u32| pairs.push([a.min(b), a.max(b)]);
            let mut slots = [0; BATCH];
            let mut boxes = [Aabb::default(); BATCH];
            let mut len = 0;
            for place in places {
                let slot = movers.slots[place];
                let aabb = &movers.boxes[place];
                slots[len] = slot;
                boxes[len] = *aabb;
                len += usize::from(job.statics_changed | is_due(slot));
                if job.sweeps && store.changed.contains(slot as usize) && !is_fast(slot) {
                    self.paths
                        .meeting(&swept_box(store, slot as usize), |fast| {
                            if !movers.boxes[fast as usize].intersects(aabb) {
                                add(slot, movers.slots[fast as usize]);
                            }
                        });
                }
            }
            job.statics.meeting_each(&boxes[..len], |index, other| {
                if is_due(slots[index]) || is_due(other) {
                    add(slots[index], other);
                }
            });
        };

        let total = AtomicUsize::new(found);
        let limit = job.rules.pair_limit;
        let len = movers.slots.len();
        (self.collector).collect(
            worth_threads(len),
            len.div_ceil(CHUNK),
            &mut self.pairs,
            |task, (), pairs| {
                let before = pairs.len();
                let allowed = limit.saturating_sub(total.load(Ordering::Relaxed));
                for first in (task * CHUNK..len.min((task + 1) * CHUNK)).step_by(BATCH) {
                    search(first..len.min(first + BATCH), pairs);
                    if pairs.len() - before > allowed {
                        break;
                    }
                }
                total.fetch_add(pairs.len() - before, Ordering::Relaxed);
            },
        );
        if total.into_inner() > limit {
            Err(jostle_broad::too_many_pairs(limit))
        } else {
            Ok(&self.pairs)
        }
    }
}
