//! The pairs within a list of movers.
//!
//! One broad phase over all of them is the quickest way, unless most of its pairs are of no use: those of
//! layers that never meet, or of long bodies that lie aslant. So it is tried within a budget, past which the
//! movers are divided into [groups](super::groups). Both ways give the same candidates.

use jostle_runtime::{find_first, worth_threads};

use super::bounds::{Span, usual_width};
use super::crowd::Crowd;
use super::groups::{Groups, MISFITS};
use super::job::{Job, Stop};
use super::lookup::{Index, Targets, look_up};
use super::sorter::PairSorter;
use crate::{Dimension, Placement};

/// The budget, in pairs of boxes for each body.
const PAIRS_A_BODY: usize = 4;
/// Fewer pairs than this cost less than dividing any bodies does.
const FEW_PAIRS: usize = 512;
/// So many searches go by groups before all bodies are tried together again.
const SEARCHES_BY_GROUPS: u32 = 64;

#[derive(Default)]
pub(super) struct Among<const D: usize> {
    all: Crowd<D>,
    searches_by_groups_left: u32,
    groups: Groups,
    crowds: Vec<Crowd<D>>,
    targets: Index<D>,
}

impl<const D: usize> Among<D> {
    /// Hands the sorter the pairs among the bodies in `slots`.
    pub(super) fn pair_up<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        sorter: &mut PairSorter,
    ) -> Result<(), Stop> {
        let has_layers = job.bounds.bodies.store().has_layered_bodies();
        let may_mislead = has_layers || job.bounds.has_rods(span);
        if may_mislead && self.searches_by_groups_left > 0 {
            self.searches_by_groups_left -= 1;
            return self.pair_by_groups(job, span, slots, sorter);
        }
        let before = sorter.len();
        let room = job.room_after(before)?;
        let budget = if may_mislead {
            room.min(PAIRS_A_BODY * slots.len() + FEW_PAIRS)
        } else {
            room
        };
        match self.all.update(job, span, slots, budget) {
            Err(Stop::PastLimit) if may_mislead => {
                self.searches_by_groups_left = SEARCHES_BY_GROUPS;
                return self.pair_by_groups(job, span, slots, sorter);
            }
            other => other?,
        }
        self.all.hand_over(job, span, slots, has_layers, sorter);
        let dropped = self.all.pairs().len() - (sorter.len() - before);
        if has_layers && job.involving.is_none() && dropped > slots.len() + FEW_PAIRS {
            self.searches_by_groups_left = SEARCHES_BY_GROUPS;
        }
        Ok(())
    }

    fn pair_by_groups<S: Dimension<D>, P: Placement<S>>(
        &mut self,
        job: &Job<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        sorter: &mut PairSorter,
    ) -> Result<(), Stop> {
        let usual_width = usual_width(job.bounds.bodies, slots);
        self.groups.divide(&job.bounds, span, slots, usual_width);
        let lists = self.groups.crowds();
        self.crowds
            .resize_with(lists.len().max(self.crowds.len()), Crowd::default);

        // Crowds that are too small for threads of their own run side by side. Each has a share of the room,
        // so that together they cannot fill many times the memory that the limit allows.
        let share = job.room_after(sorter.len())? / lists.len().max(1);
        let parallel =
            worth_threads(slots.len()) && !lists.iter().any(|list| worth_threads(list.len() / 4));
        let tasks = self.crowds.iter_mut().zip(lists);
        let are_done = parallel
            && find_first(true, tasks, |(crowd, list)| {
                crowd.update(job, span, list, share).err()
            })
            .is_none();
        for (crowd, list) in self.crowds.iter_mut().zip(lists) {
            let room = job.room_after(sorter.len())?;
            if !are_done {
                crowd.update(job, span, list, room)?;
            }
            crowd.hand_over(job, span, list, false, sorter);
        }

        let Groups {
            seekers, targets, ..
        } = &self.groups;
        self.targets.rebuild(job, span, &targets.slots, usual_width);
        look_up(
            job,
            span,
            &seekers.slots,
            Targets::Index(&self.targets, &targets.slots),
            sorter,
            |seeker, _, target| {
                let own = (seekers.groups[seeker], seekers.slots[seeker]);
                let other = (
                    targets.groups[target as usize],
                    targets.slots[target as usize],
                );
                // Two misfits find each other, and the one in the lower slot has the pair.
                (own.0 < other.0) | ((own.0 == MISFITS) & (own < other))
            },
        )
    }
}
