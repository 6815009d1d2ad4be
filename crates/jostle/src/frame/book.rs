//! The contacts of the last frame, and how they differ from those before.
//!
//! A frame in which many bodies have changed writes a whole new list. One in which a few among very many
//! have changed rewrites only *pages*: the contacts of sixteen slots, which then stand in for that part of
//! the list. List and pages are joined only if someone asks for all contacts.

use std::mem;
use std::ops::Range;

use jostle_runtime::{Buffer, Lazy, Scratch, SparseBits};

use super::by_body::BySecondBody;
use super::merge::{merge, with_first_in};
use crate::dimension::Position;
use crate::{Contact, Vector};

const PAGE: usize = 16;
/// Rewriting the pages of one body costs less than copying so many contacts.
const CONTACTS_A_PATCH: usize = 1024;

#[derive(Clone, Default)]
pub(super) struct Book<V: Vector, P: Position> {
    /// All contacts as of the last whole list, sorted.
    list: Buffer<Contact<V, P>>,
    by_second_body: Lazy<BySecondBody>,
    /// By page, all contacts of its bodies, each turned so that its body is `a`, sorted.
    pages: Vec<Vec<Contact<V, P>>>,
    /// The pages that are in use.
    open: SparseBits,
    joined: Lazy<Buffer<Contact<V, P>>>,
    len: usize,
    /// The contacts that the last frame has dropped or found again, sorted.
    replaced: Buffer<Contact<V, P>>,
    /// What it has in their place, unless that is the whole list.
    patch: Buffer<Contact<V, P>>,
    is_patched: bool,
    room: Scratch<PatchRoom<V, P>>,
}

#[derive(Default)]
struct PatchRoom<V: Vector, P: Position> {
    both_ways: Vec<Contact<V, P>>,
    pages: Vec<usize>,
    page: Buffer<Contact<V, P>>,
}

fn slots_of(page: usize) -> Range<usize> {
    page * PAGE..(page + 1) * PAGE
}

impl<V: Vector, P: Position> Book<V, P> {
    /// That of a frame with these contacts and [differences](Self::differences).
    #[cfg(feature = "save")]
    pub(super) fn of_frame(
        list: Buffer<Contact<V, P>>,
        [replaced, patch]: [Buffer<Contact<V, P>>; 2],
    ) -> Self {
        Self {
            len: list.len(),
            list,
            replaced,
            patch,
            is_patched: true,
            ..Self::default()
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// All contacts, sorted.
    pub(super) fn all(&self) -> &[Contact<V, P>] {
        if self.open.is_empty() {
            return &self.list;
        }
        self.joined.get(|joined| {
            joined.clear();
            let mut next_slot = 0;
            for page in self.open.iter() {
                joined.extend_from_slice(with_first_in(&self.list, next_slot..page * PAGE));
                joined.extend_where(self.pages[page].iter().copied(), |contact| {
                    contact.a() < contact.b()
                });
                next_slot = slots_of(page).end;
            }
            joined.extend_from_slice(with_first_in(&self.list, next_slot..usize::MAX));
            debug_assert_eq!(joined.len(), self.len);
        })
    }

    /// The contacts of the body in `slot`, each turned so that it is `a`, sorted by `b`.
    pub(super) fn of(&self, slot: usize) -> impl Iterator<Item = Contact<V, P>> {
        let is_paged = self.open.contains(slot / PAGE);
        let paged = is_paged.then(|| with_first_in(&self.pages[slot / PAGE], slot..slot + 1));
        let listed = (!is_paged).then(|| self.listed(slot..slot + 1));
        paged
            .into_iter()
            .flatten()
            .copied()
            .chain(listed.into_iter().flatten())
    }

    /// The same for several slots, from the list alone.
    fn listed(&self, slots: Range<usize>) -> impl Iterator<Item = Contact<V, P>> {
        let index = self.by_second_body.get(|index| index.rebuild(&self.list));
        index.contacts_of(slots, &self.list)
    }

    /// Two sorted lists, of the frame before the last and of the last. All other contacts are in both frames.
    pub(super) fn differences(&self) -> [&[Contact<V, P>]; 2] {
        [
            &self.replaced,
            if self.is_patched {
                &self.patch
            } else {
                &self.list
            },
        ]
    }

    /// Trades `buffer` for the memory of the differences, which are lost.
    pub(super) fn lend_memory(&mut self, buffer: &mut Buffer<Contact<V, P>>) {
        mem::swap(&mut self.replaced, buffer);
    }

    /// Takes `contacts` as those of a new frame, and leaves other memory in their place.
    pub(super) fn replace_all(&mut self, contacts: &mut Buffer<Contact<V, P>>) {
        if !self.open.is_empty() {
            self.all();
            if let Some(joined) = self.joined.built_mut() {
                mem::swap(&mut self.list, joined);
            }
            self.joined.reset();
            self.open.iter().for_each(|page| self.pages[page].clear());
            self.open.clear();
        }
        mem::swap(&mut self.replaced, &mut self.list);
        mem::swap(&mut self.list, contacts);
        self.by_second_body.reset();
        self.len = self.list.len();
        self.is_patched = false;
    }

    /// Begins a new frame with the contacts of the last.
    pub(super) fn keep_all(&mut self) {
        self.replaced.clear();
        self.patch.clear();
        self.is_patched = true;
    }

    /// Whether [`patch`](Self::patch) is quicker than a new list, for so many bodies.
    pub(super) fn is_worth_patching(&self, outdated: usize) -> bool {
        CONTACTS_A_PATCH * outdated <= self.len
    }

    /// Begins a new frame, in which the `outdated` bodies have the sorted contacts `fresh`.
    pub(super) fn patch(&mut self, outdated: &SparseBits, fresh: &[Contact<V, P>]) {
        let mut replaced = mem::take(&mut self.replaced);
        replaced.clear();
        for contact in outdated.iter().flat_map(|slot| self.of(slot)) {
            if contact.a() < contact.b() {
                replaced.push(contact);
            } else if !outdated.contains(contact.b().index()) {
                replaced.push(contact.flipped());
            }
        }
        replaced.sort_unstable_by_key(Contact::slots);

        let mut room = mem::take(&mut *self.room);
        room.both_ways.clear();
        room.both_ways.extend(
            fresh
                .iter()
                .flat_map(|&contact| [contact, contact.flipped()]),
        );
        room.both_ways.sort_unstable_by_key(Contact::slots);
        room.pages.clear();
        room.pages.extend(
            replaced
                .iter()
                .chain(fresh)
                .flat_map(Contact::slots)
                .map(|slot| slot as usize / PAGE),
        );
        room.pages.sort_unstable();
        room.pages.dedup();
        for &page in &room.pages {
            self.open_page(page);
            room.page.clear();
            merge(
                &self.pages[page],
                outdated,
                with_first_in(&room.both_ways, slots_of(page)),
                &mut room.page,
            );
            room.page[..].clone_into(&mut self.pages[page]);
        }
        if !room.pages.is_empty() {
            self.joined.reset();
        }
        *self.room = room;

        self.len = self.len + fresh.len() - replaced.len();
        self.replaced = replaced;
        self.patch.clear();
        self.patch.extend_from_slice(fresh);
        self.is_patched = true;
    }

    fn open_page(&mut self, page: usize) {
        if self.open.contains(page) {
            return;
        }
        self.pages
            .resize_with(self.pages.len().max(page + 1), Vec::new);
        let mut contacts = mem::take(&mut self.pages[page]);
        contacts.extend(self.listed(slots_of(page)));
        self.pages[page] = contacts;
        self.open.insert(page);
    }
}
