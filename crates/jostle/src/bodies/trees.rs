//! The trees that queries go through: one of the static bodies and one of the movers, by slot.
//!
//! Each is built on first use and then follows changes body by body, until so many have come that
//! building it again is cheaper. So a world that asks nothing pays nothing.

use jostle_boxes::BoxTree;
use jostle_runtime::{Lazy, SimdLevel};

use super::flags::Flags;
use super::movers::Movers;
use super::record::Record;
use super::store::Store;
use crate::{Aabb, Dimension};

/// How many bodies ahead the cache is asked for corners.
const LOOKAHEAD: usize = 12;

#[derive(Clone, Default)]
pub(super) struct Trees<const D: usize> {
    simd: SimdLevel,
    pub(super) statics: Lazy<BoxTree<D>>,
    pub(super) movers: Lazy<BoxTree<D>>,
    /// Every layer that a static body has ever had, and the same for the others.
    pub(super) static_layers: u64,
    pub(super) mover_layers: u64,
}

impl<const D: usize> Trees<D> {
    pub(super) fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            ..Self::default()
        }
    }

    pub(super) fn statics<S: Dimension<D>>(&self, store: &Store<S>) -> &BoxTree<D> {
        self.statics.get(|tree| {
            let statics = (0..)
                .zip(store.records())
                .filter(|(_, record)| record.flags.contains(Flags::ACTIVE | Flags::STATIC));
            tree.rebuild(self.simd, statics.map(item));
        })
    }

    pub(super) fn movers<S: Dimension<D>>(&self, store: &Store<S>, movers: &Movers) -> &BoxTree<D> {
        self.movers.get(|tree| {
            let movers = movers.slots().iter().map(|&slot| {
                // Movers mostly follow the order of their slots.
                if let Some(ahead) = store.records().get(slot as usize + LOOKAHEAD) {
                    ahead.shape.prefetch();
                }
                (slot, store.record(slot))
            });
            tree.refit_or_rebuild(self.simd, movers.map(item));
        })
    }

    pub(super) fn note_layers(&mut self, flags: Flags, layers: u64) {
        if flags.contains(Flags::STATIC) {
            self.static_layers |= layers;
        } else {
            self.mover_layers |= layers;
        }
    }

    /// Takes note of a body's present shape and pose.
    #[inline]
    pub(super) fn follow<S: Dimension<D>>(&mut self, slot: u32, record: &Record<S>) {
        let tree = self.tree_for(record.flags);
        if tree.built_mut().is_some() && record.flags.contains(Flags::ACTIVE) {
            set(tree, slot, record);
        }
    }

    /// Takes a body out of the tree in which it was when it had `flags`.
    pub(super) fn remove(&mut self, slot: u32, flags: Flags) {
        debug_assert!(flags.contains(Flags::ACTIVE));
        if let Some(tree) = self.tree_for(flags).built_mut() {
            tree.remove(slot);
        }
    }

    /// Whether the movers' tree is built, and so must hear of each change.
    #[inline(always)]
    pub(super) fn follows_movers(&mut self) -> bool {
        self.movers.built_mut().is_some()
    }

    /// Leaves the movers' tree to be brought up to date by the next query.
    pub(super) fn forget_movers(&mut self) {
        self.movers.reset();
    }

    #[inline]
    fn tree_for(&mut self, flags: Flags) -> &mut Lazy<BoxTree<D>> {
        if flags.contains(Flags::STATIC) {
            &mut self.statics
        } else {
            &mut self.movers
        }
    }
}

#[inline(always)]
fn item<S: Dimension<D>, const D: usize>((slot, record): (u32, &Record<S>)) -> (u32, Aabb<D>) {
    (slot, record.shape.bounds_at(&record.pose))
}

// Out of line, so that a move in a world without trees stays short.
#[inline(never)]
fn set<S: Dimension<D>, const D: usize>(
    lazy: &mut Lazy<BoxTree<D>>,
    slot: u32,
    record: &Record<S>,
) {
    if let Some(tree) = lazy.built_mut() {
        tree.set(slot, &record.shape.bounds_at(&record.pose));
        if tree.needs_rebuild() {
            lazy.reset();
        }
    }
}
