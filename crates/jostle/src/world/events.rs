//! Events, and the contacts of one body. Both are worked out only if someone asks.

use std::cmp::Ordering;
use std::mem;

use jostle_runtime::Lazy;

use super::WorldOf;
use crate::dimension::Dimension;
use crate::{BodyId, Contact, Event, EventKind};

#[derive(Clone, Default)]
pub(super) struct Reports {
    events: Lazy<Vec<Event>>,
    by_second_body: Lazy<BySecondBody>,
    /// The tags of the bodies removed on the way to the last frame, sorted.
    buried: Vec<(BodyId, u64)>,
    /// The same of those removed since, unsorted.
    newly_buried: Vec<(BodyId, u64)>,
}

/// For each slot, the indices of the contacts where it is `b`. Those where it is `a` lie together.
#[derive(Default)]
struct BySecondBody {
    /// Slot `s` has `contacts[starts[s]..starts[s + 1]]`.
    starts: Vec<usize>,
    contacts: Vec<usize>,
}

impl Reports {
    pub(super) fn begin_frame(&mut self) {
        self.events.reset();
        self.by_second_body.reset();
        mem::swap(&mut self.buried, &mut self.newly_buried);
        self.newly_buried.clear();
        self.buried.sort_unstable();
    }

    pub(super) fn bury(&mut self, id: BodyId, tag: u64) {
        self.newly_buried.push((id, tag));
    }

    pub(super) fn forget_events(&mut self) {
        self.events.reset();
    }
}

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// The contacts that began or ended with the last [`detect`](Self::detect), each once, sorted by
    /// `a` and then `b`.
    pub fn events(&self) -> &[Event] {
        self.reports.events.get(|events| {
            let mut newly_buried = self.reports.newly_buried.clone();
            newly_buried.sort_unstable();
            let buried_tag = |list: &[(BodyId, u64)], id: BodyId| {
                Some(list[list.binary_search_by_key(&id, |&(id, _)| id).ok()?].1)
            };
            let tag_of = |id: BodyId| {
                (self
                    .tag(id)
                    .or_else(|| buried_tag(&self.reports.buried, id)))
                .or_else(|| buried_tag(&newly_buried, id))
                .unwrap_or_default()
            };
            events.clear();
            for_each_difference(&self.previous, &self.contacts, |kind, contact| {
                events.push(Event {
                    kind,
                    ids: contact.ids,
                    tags: contact.ids.map(tag_of),
                    is_sensor: contact.is_sensor(),
                });
            });
        })
    }

    /// One body's contacts in the last frame, each turned so that the body is `a`, sorted by `b`.
    pub fn contacts_of(&self, id: BodyId) -> impl Iterator<Item = Contact<S::Vector>> {
        let contacts = self.contacts();
        let index = self
            .reports
            .by_second_body
            .get(|index| index.rebuild(contacts));
        let as_second = index
            .of(id.index())
            .iter()
            .map(|&at| contacts[at].flipped());
        let first = contacts.partition_point(|contact| contact.a().slot < id.slot);
        let as_first = contacts[first..].iter().copied();
        (as_second.chain(as_first)).take_while(move |contact| contact.a() == id)
    }
}

fn for_each_difference<V>(
    mut before: &[Contact<V>],
    mut now: &[Contact<V>],
    mut visit: impl FnMut(EventKind, &Contact<V>),
) {
    loop {
        let order = match (before.first(), now.first()) {
            (Some(old), Some(new)) => old.ids.cmp(&new.ids),
            (Some(_), None) => Ordering::Less,
            (None, Some(_)) => Ordering::Greater,
            (None, None) => return,
        };
        match order {
            Ordering::Less => visit(EventKind::Ended, &before[0]),
            Ordering::Greater => visit(EventKind::Began, &now[0]),
            Ordering::Equal => {}
        }
        before = &before[usize::from(order.is_le())..];
        now = &now[usize::from(order.is_ge())..];
    }
}

impl BySecondBody {
    fn rebuild<V>(&mut self, contacts: &[Contact<V>]) {
        let seconds = || contacts.iter().map(|contact| contact.ids[1].index());
        self.starts.clear();
        self.starts
            .resize(seconds().max().map_or(0, |slot| slot + 2), 0);
        seconds().for_each(|slot| self.starts[slot] += 1);
        for slot in 1..self.starts.len() {
            self.starts[slot] += self.starts[slot - 1];
        }
        self.contacts.resize(contacts.len(), 0);
        for (at, slot) in seconds().enumerate().rev() {
            self.starts[slot] -= 1;
            self.contacts[self.starts[slot]] = at;
        }
    }

    fn of(&self, slot: usize) -> &[usize] {
        match self.starts.get(slot..).unwrap_or_default() {
            &[start, end, ..] => &self.contacts[start..end],
            _ => &[],
        }
    }
}
