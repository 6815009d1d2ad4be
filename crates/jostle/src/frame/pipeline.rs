//! Runs the steps from a plan to contacts.

use jostle_runtime::{Buffer, Collector, Scratch, worth_threads};

use super::boxes::Boxes;
use super::candidates::Candidates;
use super::contacts::find_contacts;
use super::plan::{Plan, Scope};
use crate::bodies::Bodies;
use crate::pair_sorter::Grouped;
use crate::rules::Rules;
use crate::{Aabb, BroadPhase, Contact, Dimension, Error, Vector};

#[derive(Clone)]
pub(super) struct Pipeline<V: Vector, const D: usize> {
    boxes: Boxes<D>,
    candidates: Candidates<D>,
    collector: Scratch<Collector<Contact<V>, Grouped>>,
}

impl<V: Vector, const D: usize> Pipeline<V, D> {
    pub(super) fn new(broad: BroadPhase<D>) -> Self {
        Self {
            boxes: Boxes::default(),
            candidates: Candidates::new(broad),
            collector: Scratch::default(),
        }
    }

    /// Replaces `contacts` with all present ones, sorted. An error leaves them as they are.
    pub(super) fn run<S: Dimension<D, Vector = V>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        plan: &Plan<'_, V>,
        contacts: &mut Buffer<Contact<V>>,
    ) -> Result<(), Error> {
        if plan.scope == Scope::Nothing {
            contacts.clear();
            contacts.extend_from_slice(plan.earlier);
            return Ok(());
        }
        self.boxes.refresh(bodies, plan);
        let candidates = self.candidates.find(bodies, rules, plan, &self.boxes)?;

        // Nothing can fail from here on. Each bucket of slots is a task, and the collector joins
        // their contacts in order. Keeping a contact takes about half as long as a candidate.
        contacts.clear();
        let parallel = worth_threads(candidates.offered() + plan.earlier.len() / 2);
        let tasks = candidates.buckets();
        (self.collector).collect(parallel, tasks, contacts, |bucket, grouped, contacts| {
            let slots = candidates.slots_of(bucket);
            let pairs = candidates.sorted(bucket, grouped);
            find_contacts(bodies, rules, plan, slots, pairs, contacts);
        });
        debug_assert!(contacts.is_sorted_by(|a, b| a.slots() < b.slots()));
        Ok(())
    }

    /// How the broad phase divides the boxes of the last search.
    pub(super) fn regions(&self) -> Vec<Aabb<D>> {
        self.candidates.broad().regions(self.boxes.by_place())
    }
}
