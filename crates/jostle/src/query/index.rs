//! The trees that queries go through: one of the static bodies and one of the others.
//!
//! Each is built on first use and then follows changes body by body, until so many have come that
//! renewing it whole is cheaper. So a world that asks nothing pays nothing.

use jostle_geometry::tree::BoxTree;
use jostle_runtime::{Lazy, SimdLevel};

use super::Filter;
use crate::body::Flags;
use crate::dimension::Dimension;
use crate::store::{Record, Store};

/// How many bodies ahead the cache is asked for corners.
const LOOKAHEAD: usize = 12;

#[derive(Clone, Default)]
pub(crate) struct Indexes<const D: usize> {
    statics: Lazy<BoxTree<D>>,
    movers: Lazy<BoxTree<D>>,
    /// Every layer that a moving body has had, and then a static one.
    layers: [u64; 2],
}

impl<const D: usize> Indexes<D> {
    pub(crate) fn statics<S: Dimension<D>>(
        &self,
        store: &Store<S, D>,
        simd: SimdLevel,
    ) -> &BoxTree<D> {
        self.statics.get(|tree| {
            let is_indexed = |flags: Flags| flags.has(Flags::ACTIVE) && flags.has(Flags::STATIC);
            let statics = (0..)
                .zip(&store.records)
                .filter(|(_, record)| is_indexed(record.flags));
            tree.rebuild(simd, statics.map(item));
        })
    }

    fn movers<S: Dimension<D>>(&self, store: &Store<S, D>, simd: SimdLevel) -> &BoxTree<D> {
        self.movers.get(|tree| {
            let movers = store.movers.slots.iter().map(|&slot| {
                // Movers mostly follow the order of their slots.
                store
                    .records
                    .get(slot as usize + LOOKAHEAD)
                    .inspect(|ahead| ahead.shape.prefetch());
                (slot, &store.records[slot as usize])
            });
            tree.renew(simd, movers.map(item));
        })
    }

    /// The trees that may hold a body which `filter` accepts. A query for walls alone then does not
    /// have the tree of the moving bodies built.
    #[inline]
    pub(crate) fn trees_for<S: Dimension<D>>(
        &self,
        filter: &Filter<'_>,
        store: &Store<S, D>,
        simd: SimdLevel,
    ) -> [Option<&BoxTree<D>>; 2] {
        let [movers, statics] = self.layers.map(|layers| filter.accepts_layers(layers));
        [
            statics.then(|| self.statics(store, simd)),
            movers.then(|| self.movers(store, simd)),
        ]
    }

    pub(crate) fn note_layers(&mut self, flags: Flags, layers: u64) {
        self.layers[usize::from(flags.has(Flags::STATIC))] |= layers;
    }

    /// Takes note of a body's present shape and pose.
    #[inline]
    pub(crate) fn follow<S: Dimension<D>>(&mut self, slot: u32, record: &Record<S>) {
        let index = self.index_for(record.flags);
        if index.built_mut().is_some() && record.flags.has(Flags::ACTIVE) {
            set(index, slot, record);
        }
    }

    pub(crate) fn remove(&mut self, slot: u32, flags: Flags) {
        if let Some(tree) = self.index_for(flags).built_mut() {
            tree.remove(slot);
        }
    }

    /// Whether the tree of the moving bodies is built, and so must hear of each change.
    #[inline(always)]
    pub(crate) fn follow_movers(&mut self) -> bool {
        self.movers.built_mut().is_some()
    }

    pub(crate) fn forget_movers(&mut self) {
        self.movers.reset();
    }

    #[inline]
    fn index_for(&mut self, flags: Flags) -> &mut Lazy<BoxTree<D>> {
        if flags.has(Flags::STATIC) {
            &mut self.statics
        } else {
            &mut self.movers
        }
    }
}

#[inline(always)]
fn item<S: Dimension<D>, const D: usize>(
    (slot, record): (u32, &Record<S>),
) -> (u32, crate::Aabb<D>) {
    (slot, record.shape.bounds_at(&record.pose))
}

#[inline(never)]
fn set<S: Dimension<D>, const D: usize>(
    index: &mut Lazy<BoxTree<D>>,
    slot: u32,
    record: &Record<S>,
) {
    if let Some(tree) = index.built_mut() {
        tree.set(slot, &record.shape.bounds_at(&record.pose));
        if tree.is_worn() {
            index.reset();
        }
    }
}
