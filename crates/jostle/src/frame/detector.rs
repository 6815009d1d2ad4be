//! Runs the steps of a frame, and keeps what they found.

use jostle_runtime::{Inherited, Lazy, Stamp};

use super::book::Book;
use super::events::{list_events, list_previous_indices};
use super::first_hits::FirstHits;
use super::manifolds::{Manifolds, Next};
use super::plan::Planner;
use super::skin::Skin;
use super::tasks::Contacts;
use crate::bodies::Bodies;
use crate::pairing::{PairSearch, Request, Who};
use crate::rules::Rules;
use crate::{
    BodyId, BodyManifold, BroadPhase, Contact, Dimension, Error, Event, Impact, Placement,
};

#[derive(Clone, Default)]
pub(crate) struct Detector<S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub(super) planner: Planner,
    room: Inherited<Room<S, D, P>>,
    /// It lasts while nothing changes but the poses of movers. With it, a skin outlasts a rollback.
    stamp: Stamp,
    pub(super) book: Book<S::Vector, P::Point>,
    events: Lazy<Vec<Event>>,
    previous_indices: Lazy<Vec<Option<u32>>>,
    pub(super) first_hits: FirstHits<S, P>,
    pub(super) manifolds: Manifolds<S, D, P>,
}

#[derive(Default)]
struct Room<S: Dimension<D>, const D: usize, P: Placement<S>> {
    search: PairSearch<D>,
    skin: Skin<S, P>,
    contacts: Contacts<S, P>,
    manifolds: Next<S, D, P>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Detector<S, D, P> {
    /// Finds the next frame. On success the caller must [end the bodies' frame](Bodies::end_frame).
    ///
    /// After an error, or a panic in the pair filter, the last frame stands.
    pub(crate) fn detect(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
    ) -> Result<(), Error> {
        let (plan, basis) = self.planner.plan(bodies, rules);
        if !bodies.changes().are_only_moves() {
            self.stamp = Stamp::default();
        }
        let book = &mut self.book;
        self.room.lend(|room| -> Result<(), Error> {
            self.manifolds
                .prepare(bodies, rules, broad, &mut room.manifolds)?;
            room.skin.note(self.stamp);
            if let Some(who) = plan.who {
                let request = Request {
                    who,
                    follows_paths: plan.follows_paths,
                    ..Request::all(rules, 0.0)
                };
                room.write_frame(bodies, rules, broad, request, book)?;
            } else {
                book.keep_all();
            }
            self.manifolds.commit(rules, &mut room.manifolds);
            Ok(())
        })?;
        // A contact that is kept has no motion, and so blocks nothing.
        self.first_hits.list(
            bodies,
            if plan.follows_paths {
                book.differences()[1]
            } else {
                &[]
            },
        );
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

    pub(crate) fn contacts(&self) -> &[Contact<S::Vector, P::Point>] {
        self.book.all()
    }

    pub(crate) fn contacts_of(
        &self,
        id: BodyId,
    ) -> impl Iterator<Item = Contact<S::Vector, P::Point>> {
        // This ends at once if another generation had the slot.
        self.book
            .of(id.index())
            .take_while(move |contact| contact.a() == id)
    }

    pub(crate) fn previous_indices(&self) -> &[Option<u32>] {
        (self.previous_indices)
            .get(|indices| list_previous_indices(self.book.differences(), self.book.all(), indices))
    }

    pub(crate) fn manifolds(&self) -> &[BodyManifold<S::Vector, P::Point>] {
        self.manifolds.table()
    }

    pub(crate) fn first_hit(&self, id: BodyId) -> Option<Impact<S, P>> {
        self.first_hits.of(id)
    }

    pub(crate) fn events(&self, bodies: &Bodies<S, D, P>) -> &[Event] {
        (self.events).get(|events| list_events(bodies, self.book.differences(), events))
    }

    /// Has the events listed again, since a tag in them may have changed.
    pub(crate) fn forget_events(&mut self) {
        self.events.reset();
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Room<S, D, P> {
    fn write_frame(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
        broad: &BroadPhase<D>,
        request: Request<'_>,
        book: &mut Book<S::Vector, P::Point>,
    ) -> Result<(), Error> {
        let contacts = &mut self.contacts;
        // Once nothing can fail, the frame takes the memory of the one before the last.
        let borrow_memory = |book: &mut Book<S::Vector, P::Point>,
                             contacts: &mut Contacts<S, P>| {
            if rules.pair_filter.is_none() {
                book.lend_memory(&mut contacts.found);
            }
        };

        // Kept contacts count toward the limit. Near it, only a search among all can tell.
        let limit = request.limit.saturating_sub(book.len());
        if let Who::Many { slots, .. } | Who::Few(slots) = request.who
            && self
                .search
                .find_within_limit(bodies, rules, broad, Request { limit, ..request })?
        {
            if book.is_worth_patching(slots.count()) {
                contacts.of_search(bodies, rules, &self.search, None);
                book.patch(slots, &contacts.found);
                return Ok(());
            }
            borrow_memory(book, contacts);
            contacts.of_search(bodies, rules, &self.search, Some((book.all(), slots)));
        } else if let Some(pairs) = self
            .skin
            .candidates(bodies, rules, broad, &mut self.search)?
        {
            borrow_memory(book, contacts);
            contacts.of_list(bodies, rules, pairs);
        } else {
            self.search.find(
                bodies,
                rules,
                broad,
                Request {
                    who: Who::All,
                    ..request
                },
            )?;
            borrow_memory(book, contacts);
            contacts.of_search(bodies, rules, &self.search, None);
        }
        book.replace_all(&mut contacts.found);
        Ok(())
    }
}
