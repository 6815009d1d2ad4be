//! Runs the steps of a frame, and keeps what they found.

use jostle_runtime::{Buffer, Collector, Lazy, Scratch, SparseBits, worth_threads};

use super::book::Book;
use super::contacts::find_contacts;
use super::events::{list_events, list_previous_indices};
use super::first_hits::FirstHits;
use super::manifolds::Manifolds;
use super::merge::{merge, with_first_in};
use super::plan::Planner;
use crate::bodies::{Bodies, Flags};
use crate::pairing::{PairSearch, Request, SortingRoom, Who};
use crate::rules::Rules;
use crate::{BodyId, BodyManifold, BroadPhase, Contact, Dimension, Error, Event, Impact, Vector};

#[derive(Clone, Default)]
pub(crate) struct Detector<S: Dimension<D>, const D: usize> {
    planner: Planner,
    room: Scratch<Room<S::Vector, D>>,
    book: Book<S::Vector>,
    events: Lazy<Vec<Event>>,
    previous_indices: Lazy<Vec<Option<usize>>>,
    first_hits: FirstHits<S>,
    manifolds: Manifolds<S::Vector, D>,
}

#[derive(Default)]
struct Room<V: Vector, const D: usize> {
    search: PairSearch<D>,
    collector: Collector<Contact<V>, (SortingRoom, Buffer<Contact<V>>)>,
    contacts: Buffer<Contact<V>>,
}

impl<S: Dimension<D>, const D: usize> Detector<S, D> {
    /// Finds the next frame. On success the caller must [end the bodies' frame](Bodies::end_frame).
    ///
    /// After an error, or a panic in the pair filter, the last frame stands.
    pub(crate) fn detect(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        broad: &BroadPhase<D>,
    ) -> Result<(), Error> {
        let (plan, basis) = self.planner.plan(bodies, rules);
        self.manifolds.prepare(bodies, rules, broad)?;
        let room = &mut *self.room;
        let book = &mut self.book;
        if let Some(who) = plan.who {
            let request = Request {
                who,
                margin: 0.0,
                follows_paths: plan.follows_paths,
                unwanted: Flags::empty(),
                limit: rules.pair_limit,
            };
            let outdated = room.find_candidates(bodies, rules, broad, request, book.len())?;
            if let Some(outdated) = outdated.filter(|slots| book.is_worth_patching(slots.count())) {
                room.find_contacts(bodies, rules, None);
                book.patch(outdated, &room.contacts);
            } else {
                if rules.pair_filter.is_none() {
                    // Nothing can fail now, so the frame takes the memory of the one before the last.
                    book.lend_memory(&mut room.contacts);
                }
                room.find_contacts(bodies, rules, outdated.map(|slots| (book.all(), slots)));
                book.replace_all(&mut room.contacts);
            }
        } else {
            book.keep_all();
        }
        // A contact that is kept has no motion, and so blocks nothing.
        self.first_hits.list(
            bodies,
            if plan.follows_paths {
                book.differences()[1]
            } else {
                &[]
            },
        );
        self.manifolds.commit(rules);
        self.planner.basis = Some(basis);
        self.events.reset();
        self.previous_indices.reset();
        Ok(())
    }

    /// Whether the last frame's contacts are those that these rules give.
    pub(crate) fn holds_under(&self, rules: &Rules) -> bool {
        self.planner
            .basis
            .is_some_and(|basis| basis.holds_under(rules))
    }

    pub(crate) fn contact_count(&self) -> usize {
        self.book.len()
    }

    pub(crate) fn contacts(&self) -> &[Contact<S::Vector>] {
        self.book.all()
    }

    pub(crate) fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = Contact<S::Vector>> {
        // This ends at once if another generation had the slot.
        self.book
            .of(id.index())
            .take_while(move |contact| contact.a() == id)
    }

    pub(crate) fn previous_indices(&self) -> &[Option<usize>] {
        (self.previous_indices)
            .get(|indices| list_previous_indices(self.book.differences(), self.book.all(), indices))
    }

    pub(crate) fn manifolds(&self) -> &[BodyManifold<S::Vector>] {
        self.manifolds.table()
    }

    pub(crate) fn first_hit(&self, id: BodyId) -> Option<Impact<S>> {
        self.first_hits.of(id)
    }

    pub(crate) fn events(&self, bodies: &Bodies<S, D>) -> &[Event] {
        (self.events).get(|events| list_events(bodies, self.book.differences(), events))
    }

    /// Has the events listed again, since a tag in them may have changed.
    pub(crate) fn forget_events(&mut self) {
        self.events.reset();
    }
}

impl<V: Vector, const D: usize> Room<V, D> {
    /// Returns the bodies whose candidates it has found, unless it has found those of all.
    fn find_candidates<'a, S: Dimension<D>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        request: Request<'a>,
        earlier_contacts: usize,
    ) -> Result<Option<&'a SparseBits>, Error> {
        if let Who::Many { slots, .. } | Who::Few(slots) = request.who {
            // Kept contacts count toward the limit. Near it, only a search among all can tell.
            let limit = request.limit.saturating_sub(earlier_contacts);
            if self
                .search
                .find_within_limit(bodies, rules, broad, Request { limit, ..request })?
            {
                return Ok(Some(slots));
            }
        }
        self.search.find(
            bodies,
            rules,
            broad,
            Request {
                who: Who::All,
                ..request
            },
        )?;
        Ok(None)
    }

    /// Makes `contacts` those of the candidates. With `kept`, it merges in the earlier contacts that have no
    /// outdated body.
    fn find_contacts<S: Dimension<D, Vector = V>>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        kept: Option<(&[Contact<V>], &SparseBits)>,
    ) {
        let candidates = self.search.candidates();
        // Each bucket of slots is a task. Keeping a contact takes about half as long as a candidate.
        let parallel =
            worth_threads(candidates.len() + kept.map_or(0, |(earlier, _)| earlier.len() / 2));
        self.contacts.clear();
        self.collector.collect(
            parallel,
            candidates.buckets(),
            &mut self.contacts,
            |bucket, (sorting, fresh), contacts| {
                let pairs = candidates.sorted(rules.simd, bucket, sorting);
                let Some((earlier, outdated)) = kept else {
                    return find_contacts(bodies, rules, pairs, contacts);
                };
                fresh.clear();
                find_contacts(bodies, rules, pairs, fresh);
                merge(
                    with_first_in(earlier, candidates.slots_of(bucket)),
                    outdated,
                    fresh,
                    contacts,
                );
            },
        );
        debug_assert!(self.contacts.is_sorted_by(|a, b| a.slots() < b.slots()));
    }
}
