//! The trees that queries go through: one of the movers and two of the static bodies, by slot. Long static
//! bodies have their own, so that a search can take other bounds for them than their boxes.
//!
//! Each is built on first use. An edit only lists its slot, and the next use has the tree catch up: body by
//! body, or after many edits by a refit. So a world that asks nothing pays nothing.
//!
//! A clone shares the static trees until one of the two edits them.

use jostle_boxes::BoxTree;
use jostle_runtime::{Lazy, SimdLevel, Stamp};
use triomphe::Arc;

use super::flags::Flags;
use super::movers::Movers;
use super::record::Record;
use super::store::Store;
use crate::dimension::Build;
use crate::{Dimension, Placement};

/// How many bodies ahead the cache is asked for what they need.
const LOOKAHEAD: usize = 8;
/// Following one body costs about as much as refitting so many.
const COST_OF_FOLLOWING: usize = 6;
/// So many edits are followed however small the tree is.
const FEW_EDITS: usize = 32;

pub(super) type SharedTree<const D: usize> = Arc<BoxTree<D>>;

#[derive(Default)]
pub(super) struct Trees<const D: usize> {
    simd: SimdLevel,
    /// The second has the long ones.
    pub(super) statics: [LazyTree<D>; 2],
    /// It is renewed with each change to those.
    pub(super) long_statics_stamp: Stamp,
    pub(super) movers: LazyTree<D>,
    /// Every layer that a static body has ever had, and the same for the others.
    pub(super) static_layers: u64,
    pub(super) mover_layers: u64,
}

#[derive(Default)]
pub(super) struct LazyTree<const D: usize> {
    pub(super) tree: Lazy<SharedTree<D>>,
    /// While the tree is outdated, the slots whose bodies it lacks or has in another place.
    behind: Vec<u32>,
    /// How many more slots may be listed. With none left the list has no meaning.
    room: usize,
}

impl<const D: usize> Trees<D> {
    pub(super) fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn statics<S: Dimension<D>, P: Placement<S>>(
        &self,
        store: &Store<S, P>,
        is_long: bool,
    ) -> &BoxTree<D> {
        let belongs = |record: &Record<S>| {
            record.flags.contains(Flags::ACTIVE | Flags::STATIC)
                && (record.build == Build::Long) == is_long
        };
        let slots = if is_long && !store.has_long_bodies() {
            0
        } else {
            store.slot_count() as u32
        };
        let all = (0..slots).filter(|&slot| belongs(store.record(slot)));
        self.statics[usize::from(is_long)].get(self.simd, store, belongs, all)
    }

    #[inline]
    pub(super) fn movers<S: Dimension<D>, P: Placement<S>>(
        &self,
        store: &Store<S, P>,
        movers: &Movers,
    ) -> &BoxTree<D> {
        let all = movers.slots().iter().copied();
        self.movers
            .get(self.simd, store, |record| record.flags.is_mover(), all)
    }

    pub(super) fn note_layers(&mut self, flags: Flags, layers: u64) {
        if flags.contains(Flags::STATIC) {
            self.static_layers |= layers;
        } else {
            self.mover_layers |= layers;
        }
    }

    /// Takes note that a body with `flags` and `build` is new, or has another shape or pose.
    #[inline]
    pub(super) fn note(&mut self, slot: u32, flags: Flags, build: Build) {
        if flags.contains(Flags::ACTIVE) {
            self.tree_to_edit(flags, build).note(slot);
        }
    }

    /// Takes a body out of the tree in which it was when it had `flags` and `build`.
    pub(super) fn remove(&mut self, slot: u32, flags: Flags, build: Build) {
        debug_assert!(flags.contains(Flags::ACTIVE));
        let lazy = &mut self.tree_to_edit(flags, build).tree;
        if let Some(tree) = lazy.built_mut() {
            Arc::make_mut(tree).remove(slot);
        } else if let Some(tree) = lazy.outdated_mut() {
            Arc::make_mut(tree).remove(slot);
        }
    }

    /// Takes note that every body has another box.
    pub(super) fn outdate_all(&mut self) {
        self.long_statics_stamp = Stamp::default();
        for lazy in self.statics.iter_mut().chain([&mut self.movers]) {
            lazy.tree.reset();
            lazy.room = 0;
        }
    }

    /// Whether the movers' tree must hear of each change.
    #[inline(always)]
    pub(super) fn follows_movers(&mut self) -> bool {
        (self.movers.room > 0) | self.movers.tree.built_mut().is_some()
    }

    #[inline]
    fn tree_to_edit(&mut self, flags: Flags, build: Build) -> &mut LazyTree<D> {
        if !flags.contains(Flags::STATIC) {
            return &mut self.movers;
        }
        let is_long = build == Build::Long;
        if is_long {
            self.long_statics_stamp = Stamp::default();
        }
        &mut self.statics[usize::from(is_long)]
    }
}

impl<const D: usize> LazyTree<D> {
    /// It has the tree if that is up to date or only a few edits behind, so that a rollback need not build it again.
    fn clone_by(&self, copy: impl FnOnce(&SharedTree<D>) -> SharedTree<D>) -> Self {
        if self.room == 0 && self.tree.built().is_none() {
            return Self::default();
        }
        let mut tree = self.tree.clone_by(copy);
        // Without its tree, the list would be taken for all bodies.
        let has_tree = tree.built().is_some() || tree.outdated_mut().is_some();
        Self {
            tree,
            behind: self.behind.clone(),
            room: if has_tree { self.room } else { 0 },
        }
    }

    #[inline]
    fn note(&mut self, slot: u32) {
        if let Some(tree) = self.tree.built_mut() {
            self.room = FEW_EDITS + tree.len() / COST_OF_FOLLOWING;
            self.behind.clear();
            self.tree.reset();
        }
        if self.room > 0 {
            self.room -= 1;
            self.behind.push(slot);
        }
    }

    /// The tree of the bodies that `belong`, which are in `all` slots.
    #[inline]
    fn get<S: Dimension<D>, P: Placement<S>>(
        &self,
        simd: SimdLevel,
        store: &Store<S, P>,
        belong: impl Fn(&Record<S>) -> bool,
        all: impl Iterator<Item = u32>,
    ) -> &BoxTree<D> {
        self.tree.get(|tree| {
            let tree = Arc::make_mut(tree);
            if self.room == 0 {
                let items = all.map(|slot| {
                    // The slots mostly ascend.
                    if let Some(ahead) = store.records().get_or_spare(slot as usize + LOOKAHEAD) {
                        ahead.shape.prefetch();
                    }
                    (slot, store.box_on_chart(slot, S::bounds_at))
                });
                return tree.refit_or_rebuild(simd, items, &|slot| store.layers(slot));
            }
            for (index, &slot) in self.behind.iter().enumerate() {
                if let Some(&far) = self.behind.get(index + LOOKAHEAD) {
                    store.prefetch(far);
                    store
                        .record(self.behind[index + LOOKAHEAD / 2])
                        .shape
                        .prefetch();
                    tree.prefetch_item(far);
                }
                if tree.contains(slot) {
                    tree.relocate(slot, &store.box_on_chart(slot, S::bounds_at));
                } else if belong(store.record(slot)) {
                    tree.insert(
                        slot,
                        &store.box_on_chart(slot, S::bounds_at),
                        store.layers(slot),
                    );
                }
            }
        })
    }
}

impl<const D: usize> Clone for Trees<D> {
    fn clone(&self) -> Self {
        Self {
            statics: self
                .statics
                .each_ref()
                .map(|lazy| lazy.clone_by(Arc::clone)),
            // Both worlds are about to edit it, so sharing would only move the copy into a frame.
            movers: self.movers.clone_by(|tree| Arc::new(BoxTree::clone(tree))),
            ..*self
        }
    }
}
