//! Checks that the parts of the bodies agree, for tests.

use super::ball::Ball;
use super::flags::Flags;
use super::parts::Bodies;
use super::record::Record;
use super::trees::SharedTree;
use crate::dimension::Build;
use crate::{Dimension, Placement};

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    /// Panics if an invariant is broken. It builds no tree, and so leaves all as it is.
    pub(crate) fn validate(&self) {
        self.validate_store();
        self.validate_movers();
        self.validate_trees();
        self.validate_changes();
        self.validate_turns();
    }

    fn records(&self) -> impl Iterator<Item = (u32, &Record<S>)> {
        (0..self.store.slot_count() as u32).map(|slot| (slot, self.store.record(slot)))
    }

    fn slots_where(&self, holds: impl Fn(Flags) -> bool) -> Vec<u32> {
        let slots = 0..self.store.slot_count() as u32;
        slots
            .filter(|&slot| holds(self.store.record(slot).flags))
            .collect()
    }

    fn slots_with(&self, flags: Flags) -> Vec<u32> {
        self.slots_where(|all| all.contains(flags))
    }

    fn validate_store(&self) {
        let store = &self.store;
        assert_eq!(store.details.len(), store.slot_count());
        assert_eq!(store.len(), self.slots_with(Flags::PRESENT).len());
        assert_eq!(store.layered, self.slots_with(Flags::LAYERED).len());
        let long = self
            .records()
            .filter(|(_, record)| record.build == Build::Long);
        assert_eq!(store.long, long.count());

        let mut free = store.free.clone();
        free.sort_unstable();
        assert_eq!(
            free,
            self.slots_with(Flags::LISTED_FREE),
            "each is listed once"
        );

        for (slot, record) in self.records() {
            assert_ne!(record.generation, 0);
            assert_eq!(
                store.balls[slot as usize],
                Ball::of(record, store.position(slot))
            );
            let occupant = store
                .get(record.id_in(slot))
                .map_or(0, |record| record.generation);
            assert_eq!(store.occupants[slot as usize], occupant);
            let Some(body) = store.body_at(slot) else {
                let is_retired = record.generation == u32::MAX && record.flags.is_empty();
                assert!(
                    record.flags == Flags::LISTED_FREE || is_retired,
                    "slot {slot} is lost"
                );
                continue;
            };
            assert_eq!(self.check(None, &body), Ok(()));
            let has_path = record.flags.is_mover() && body.is_fast();
            assert_eq!(record.flags.contains(Flags::HAS_PATH), has_path);
            assert_eq!(
                record.flags.contains(Flags::LAYERED),
                !body.details.meets_all()
            );
            let mut fresh = Record::<S>::default();
            fresh.set_shape(body.shape.clone());
            assert_eq!((record.reach, record.build), (fresh.reach, fresh.build));
            assert_eq!(record.kind as u8, body.shape.narrow_kind() as u8);
        }
    }

    fn validate_movers(&self) {
        let movers = &self.movers;
        assert_eq!(movers.places.len(), self.store.slot_count());
        assert_eq!(movers.fast, self.slots_with(Flags::HAS_PATH).len());
        for (place, &slot) in (0..).zip(movers.slots()) {
            assert_eq!(movers.places[slot as usize], place);
        }
        let mut listed = movers.slots().to_vec();
        listed.sort_unstable();
        assert_eq!(listed, self.slots_where(Flags::is_mover));
    }

    fn validate_trees(&self) {
        let statics = self.slots_with(Flags::ACTIVE | Flags::STATIC);
        let movers = self.slots_where(Flags::is_mover);
        let store = &self.store;
        let check = |tree: Option<&SharedTree<D>>, layers: u64, slots: &[u32]| {
            assert!(
                slots
                    .iter()
                    .all(|&slot| store.details(slot).layers & !layers == 0)
            );
            if let Some(tree) = tree {
                tree.validate();
                let expected = slots.iter().map(|&slot| {
                    (
                        slot,
                        store.box_on_chart(slot, S::bounds_at),
                        store.layers(slot),
                    )
                });
                assert_eq!(Vec::from_iter(tree.items()), Vec::from_iter(expected));
            }
        };
        let trees = &self.trees;
        let (long, others): (Vec<_>, Vec<_>) = statics
            .iter()
            .partition(|&&slot| store.record(slot).build == Build::Long);
        check(trees.statics[0].tree.built(), trees.static_layers, &others);
        check(trees.statics[1].tree.built(), trees.static_layers, &long);
        check(trees.movers.tree.built(), trees.mover_layers, &movers);
    }

    fn validate_turns(&self) {
        for (slot, record) in self.records() {
            let is_swept =
                record.flags.contains(Flags::HAS_PATH) && self.store.details(slot).sweeps_turns;
            assert_eq!(self.turns.of(slot).is_some(), is_swept, "slot {slot}");
        }
    }

    fn validate_changes(&self) {
        let changes = &self.changes;
        assert_eq!(changes.starts.len(), self.store.slot_count());
        assert!(
            changes
                .slots
                .iter()
                .all(|slot| slot < self.store.slot_count())
        );
        assert!(
            changes
                .removed
                .iter()
                .all(|(id, _)| changes.slots.contains(id.index()))
        );
        // Otherwise a frame would drop that body's contacts, and not look for them again.
        let is_static = |slot: usize| self.store.record(slot as u32).flags.contains(Flags::STATIC);
        assert!(changes.includes_static || !changes.slots.iter().any(is_static));
        if self.journal.is_on() {
            let remembered = self
                .journal
                .rewound_but_for_tiles(0)
                .slots
                .into_iter()
                .map(|earlier| earlier.slot as usize);
            assert!(
                remembered.eq(changes.slots.iter()),
                "the journal has missed a change"
            );
        }
    }
}
