//! Words the news of the bodies in a follower's view, each in the shortest form that says it all.

use std::collections::{BTreeMap, HashMap};

use super::delta::{Edit, News, Source, Start};
use crate::bodies::{Bodies, ShapeTable, Since, Stance, Traits};
use crate::dimension::PoseOps;
use crate::{Dimension, Placement};

/// By the address of a shape, the slot of the last body that was sent with it. That may have left or changed since.
pub(super) type Holders = HashMap<usize, u32>;

pub(super) struct Reporter<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    bodies: &'a Bodies<S, D, P>,
    /// There is nothing for a full state.
    since: Option<&'a Since<'a, S, P>>,
    repeats_last_frame: bool,
    holders: &'a Holders,
    new_holders: Vec<(usize, u32)>,
    table: ShapeTable<S>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Reporter<'a, S, D, P> {
    pub(super) fn new(
        bodies: &'a Bodies<S, D, P>,
        since: Option<&'a Since<'a, S, P>>,
        holders: &'a Holders,
    ) -> Self {
        Self {
            bodies,
            since,
            repeats_last_frame: bodies.changes().slots().is_empty()
                && since.is_none_or(Since::includes_last_frame),
            holders,
            new_holders: Vec::new(),
            table: ShapeTable::default(),
        }
    }

    /// The delta's table of shapes, and the holders that it makes.
    pub(super) fn finish(self) -> (Vec<S>, Vec<(usize, u32)>) {
        (self.table.shapes, self.new_holders)
    }

    /// All of a body that is not among those `known` to the follower.
    pub(super) fn arrival(&mut self, slot: u32, known: &BTreeMap<u32, P>) -> News<S, P> {
        let position = self.bodies.store().position(slot);
        News::Edited(Box::new(Edit {
            shape: Some(self.shape(slot, known)),
            traits: self.traits(slot),
            is_teleport: true,
            ..self.motion(slot, Some(position))
        }))
    }

    /// What is new of a body that the follower has at the pose `sent`.
    #[inline]
    pub(super) fn news(
        &mut self,
        slot: u32,
        sent: P,
        known: &BTreeMap<u32, P>,
    ) -> Option<News<S, P>> {
        let since = self.since.expect("a full state knows no body");
        let store = self.bodies.store();
        let marks = since.marks(slot);
        let is_marked = marks.altered > 0 || marks.teleported > 0;
        let mut edit = self.motion(slot, (!is_marked).then(|| sent.position()));
        edit.is_teleport = marks.teleported > 0;
        if marks.altered > 0 {
            edit.traits = self.traits(slot);
        }
        if marks.reshaped > 0 {
            edit.shape = Some(self.shape(slot, known));
        } else {
            let shape = &store.record(slot).shape;
            let tile = |[x, y]: [u32; 2]| (x, y, shape.cell([x, y]) == Some(true));
            edit.tiles = since.cells(slot).into_iter().map(tile).collect();
        }
        let has_tiles = !edit.tiles.is_empty();
        if has_tiles {
            // An edit may have copied the map.
            self.note_holder(slot);
        }

        let is_turn_implied = edit.turn.is_none_or(|turn| {
            turn.placed_at(sent.single().origin())
                .is_same(&sent.single())
        });
        let is_start_implied = edit.start == Start::Implied;
        let has_moved = !is_start_implied || !store.pose(slot).is_same_as(&sent);
        if is_marked || !is_turn_implied || (has_moved && has_tiles) {
            Some(News::Edited(Box::new(edit)))
        } else if !has_moved {
            has_tiles.then_some(News::Tiles(edit.tiles))
        } else if is_start_implied {
            Some(News::Moved(edit.stance))
        } else {
            Some(News::MovedFrom(edit.stance, edit.start))
        }
    }

    /// A body's pose and its way there. The follower would take that to begin at `implied`, if that is known.
    #[inline]
    fn motion(&self, slot: u32, implied: Option<P::Point>) -> Edit<S, P> {
        let pose = self.bodies.store().pose(slot);
        let (from, turn) = self.bodies.start_to_follow(slot, self.repeats_last_frame);
        // Only fast bodies meet others along their paths.
        let matters = self.bodies.movers().fast_count() > 0 && self.bodies.movers().holds(slot);
        let start = if !matters || implied == Some(from) {
            Start::Implied
        } else if from == pose.position() {
            Start::InPlace
        } else {
            Start::At(from)
        };
        Edit {
            shape: None,
            traits: None,
            tiles: Vec::new(),
            stance: Stance::of(pose),
            is_teleport: false,
            start,
            turn,
        }
    }

    fn traits(&self, slot: u32) -> Option<Traits<S>> {
        self.bodies.store().body_at(slot).as_ref().map(Traits::of)
    }

    /// With the body's generation. A shape that the follower has already is not sent again, and stays shared there.
    fn shape(&mut self, slot: u32, known: &BTreeMap<u32, P>) -> (u32, Source<S>) {
        let store = self.bodies.store();
        let shape = &store.record(slot).shape;
        let is_unchanged = |holder: u32| {
            self.since.is_some_and(|since| {
                since.marks(holder).reshaped == 0 && since.cells(holder).is_empty()
            })
        };
        let holder = shape
            .address()
            .and_then(|address| self.holders.get(&address).copied());
        let holder = holder.filter(|&holder| {
            known.contains_key(&holder)
                && store.record(holder).shape.is_clone_of(shape)
                && is_unchanged(holder)
        });
        let source = holder.map_or_else(|| Source::Sent(self.table.add(shape)), Source::Like);
        self.note_holder(slot);
        (store.id_at(slot).generation, source)
    }

    fn note_holder(&mut self, slot: u32) {
        let address = self.bodies.store().record(slot).shape.address();
        self.new_holders
            .extend(address.map(|address| (address, slot)));
    }
}
