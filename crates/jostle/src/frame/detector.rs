//! What a world keeps of its frames: the contacts of the last two, and the means to find the next.

use std::mem;

use jostle_runtime::{BitSet, Buffer, Lazy};

use super::events::{BySecondBody, list_events, list_previous_indices};
use super::first_hits::FirstHits;
use super::manifolds::Manifolds;
use super::pipeline::Pipeline;
use super::plan::{FastBodies, Plan, Planner};
use crate::bodies::Bodies;
use crate::rules::Rules;
use crate::{Aabb, BodyId, BodyManifold, BroadPhase, Contact, Dimension, Error, Event, Impact};

#[derive(Clone)]
pub(crate) struct Detector<S: Dimension<D>, const D: usize> {
    planner: Planner,
    pipeline: Pipeline<S::Vector, D>,
    contacts: Buffer<Contact<S::Vector>>,
    /// The contacts of the frame before, for events.
    previous: Buffer<Contact<S::Vector>>,
    events: Lazy<Vec<Event>>,
    by_second_body: Lazy<BySecondBody>,
    previous_indices: Lazy<Vec<Option<usize>>>,
    first_hits: FirstHits<S>,
    manifolds: Manifolds<S::Vector, D>,
}

impl<S: Dimension<D>, const D: usize> Detector<S, D> {
    pub(crate) fn new(broad: BroadPhase<D>) -> Self {
        Self {
            planner: Planner::default(),
            manifolds: Manifolds::new(broad.clone()),
            pipeline: Pipeline::new(broad),
            contacts: Buffer::default(),
            previous: Buffer::default(),
            events: Lazy::default(),
            by_second_body: Lazy::default(),
            previous_indices: Lazy::default(),
            first_hits: FirstHits::default(),
        }
    }

    /// Finds the next frame. On success the caller must [end the bodies' frame](Bodies::end_frame).
    pub(crate) fn detect(&mut self, bodies: &Bodies<S, D>, rules: &Rules) -> Result<(), Error> {
        let fast_bodies = FastBodies::AlongTheirPaths;
        let plan = (self.planner).since_last_frame(bodies, rules, &self.contacts, fast_bodies);
        self.manifolds.find_candidates(bodies, rules)?;
        // The frame before the last is no longer needed, so the new one takes its memory.
        self.pipeline
            .run(bodies, rules, &plan, &mut self.previous)?;
        let follows_paths = plan.follows_paths;
        mem::swap(&mut self.contacts, &mut self.previous);
        self.first_hits
            .list(bodies, if follows_paths { &self.contacts } else { &[] });
        self.manifolds.fill(bodies, rules);
        self.planner.end_frame(bodies, rules);
        self.events.reset();
        self.by_second_body.reset();
        self.previous_indices.reset();
        Ok(())
    }

    /// Finds the contacts of the bodies where they now are, and makes no frame of them.
    pub(crate) fn search(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        found: &mut Buffer<Contact<S::Vector>>,
    ) -> Result<(), Error> {
        let fast_bodies = FastBodies::WhereTheyAre;
        let plan = (self.planner).since_last_frame(bodies, rules, &self.contacts, fast_bodies);
        self.pipeline.run(bodies, rules, &plan, found)
    }

    /// The same after a [`search`](Self::search) that found `earlier`, where only the movers in
    /// `moved` have changed since.
    pub(crate) fn search_again(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        moved: &BitSet,
        earlier: &[Contact<S::Vector>],
        found: &mut Buffer<Contact<S::Vector>>,
    ) -> Result<(), Error> {
        let plan = Plan::after_moves(bodies, moved, earlier);
        self.pipeline.run(bodies, rules, &plan, found)
    }

    pub(crate) fn contacts(&self) -> &[Contact<S::Vector>] {
        &self.contacts
    }

    pub(crate) fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = Contact<S::Vector>> {
        let index = (self.by_second_body).get(|index| index.rebuild(&self.contacts));
        index.contacts_of(id, &self.contacts)
    }

    pub(crate) fn previous_indices(&self) -> &[Option<usize>] {
        (self.previous_indices)
            .get(|indices| list_previous_indices(&self.previous, &self.contacts, indices))
    }

    pub(crate) fn manifolds(&self) -> &[BodyManifold<S::Vector>] {
        self.manifolds.table()
    }

    pub(crate) fn first_hit(&self, id: BodyId) -> Option<Impact<S>> {
        self.first_hits.of(id)
    }

    pub(crate) fn events(&self, bodies: &Bodies<S, D>) -> &[Event] {
        (self.events).get(|events| list_events(bodies, &self.previous, &self.contacts, events))
    }

    /// Has the events listed again, since a tag in them may have changed.
    pub(crate) fn forget_events(&mut self) {
        self.events.reset();
    }

    pub(crate) fn regions(&self) -> Vec<Aabb<D>> {
        self.pipeline.regions()
    }
}
