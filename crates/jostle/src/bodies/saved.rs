//! The bodies in a save. The forms here must stay as they are.

use serde::{Deserialize, Serialize};

use super::body::Body;
use super::flags::Flags;
use super::packed::{ShapeRef, ShapeTable, Stance, Traits};
use super::parts::Bodies;
use super::saved_history::SavedHistory;
use super::turns::Starts;
use crate::coordinates::{Chart, SavedChart};
use crate::dimension::{PointOps, Wide, WideOps};
use crate::error::{ensure, invalid};
use crate::{BodyId, Dimension, Error, Geometry, Placement, SimdLevel};

/// The bits of [`SavedSlot::changes`].
const CHANGED: u8 = 1;
const CHANGED_IN_THE_LAST_FRAME: u8 = 2;
const REPLACED: u8 = 4;

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
pub(crate) struct SavedBodies<S: Geometry, P: Placement<S>> {
    /// Zero where an axis is open.
    period: Wide<S>,
    /// A wide world's chart, and its edits since the last survey. `relax` takes its pairs in an order that depends on those.
    chart: Option<(SavedChart<Wide<S>>, u64)>,
    shapes: Vec<S>,
    slots: Vec<SavedSlot<S, P>>,
    /// The last is used first.
    free: Vec<u32>,
    /// In the order of their places, each as the difference from the one before.
    movers: Vec<i32>,
    /// For each mover whose turns are swept, by slot: from where it turns in this frame, and did in the last.
    turns: Vec<[S::Pose; 2]>,
    /// Since the last frame and on the way to it: the ids and tags of the bodies that were removed, sorted.
    removed: [Vec<(BodyId, u64)>; 2],
    /// The same for whether a static body changed.
    static_changed: [bool; 2],
    history: SavedHistory<S, P>,
}

#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct SavedSlot<S: Geometry, P: Placement<S>> {
    generation: u32,
    body: Option<SavedBody<S, P>>,
    changes: u8,
    /// Where a changed body's latest motion began, unless that is where it is.
    start: Option<P::Point>,
}

type SavedBody<S, P> = (ShapeRef<S>, Stance<S, P>, Traits<S>);

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Bodies<S, D, P> {
    pub(crate) fn save(&self) -> SavedBodies<S, P> {
        let mut table = ShapeTable::default();
        let slots = (0..self.store.slot_count() as u32)
            .map(|slot| self.save_slot(slot, &mut table))
            .collect();
        let history = self.journal.save(&mut table);
        let differences = self.movers.slots().iter().scan(0, |last, &slot| {
            Some(slot as i32 - std::mem::replace(last, slot as i32))
        });
        let sorted = |removed: &[(BodyId, u64)]| {
            let mut removed = removed.to_vec();
            removed.sort_unstable();
            removed
        };
        SavedBodies {
            period: self.store.period().lengths(),
            chart: P::IS_WIDE.then(|| (self.store.chart.save(), self.edits as u64)),
            shapes: table.shapes,
            slots,
            free: self.store.free.clone(),
            movers: differences.collect(),
            turns: self
                .turns
                .0
                .values()
                .map(|starts| [starts.of_this_frame, starts.of_last_frame])
                .collect(),
            removed: [
                sorted(&self.changes.removed),
                sorted(&self.changes.last_removed),
            ],
            static_changed: [
                self.changes.includes_static,
                self.changes.last_included_static,
            ],
            history,
        }
    }

    fn save_slot(&self, slot: u32, table: &mut ShapeTable<S>) -> SavedSlot<S, P> {
        let body = self.store.body_at(slot);
        let changes = &self.changes;
        let sets = [
            (CHANGED, &changes.slots),
            (CHANGED_IN_THE_LAST_FRAME, &changes.last_slots),
            (REPLACED, &changes.replaced),
        ];
        let bits = sets.iter().filter(|(_, set)| set.contains(slot as usize));
        // By their bits, since the sign of a zero shows in a list of changes.
        let bits_of = |point: P::Point| point.to_wide().coordinates::<D>().map(f64::to_bits);
        let has_moved = |start: &P::Point| {
            body.is_some() && bits_of(*start) != bits_of(self.store.position(slot))
        };
        SavedSlot {
            generation: self.store.id_at(slot).generation,
            changes: bits.map(|(bit, _)| bit).sum(),
            start: changes.recent_start(slot).filter(has_moved),
            body: body.map(|body| {
                (
                    table.add(&body.shape),
                    Stance::of(body.pose),
                    Traits::of(&body),
                )
            }),
        }
    }

    /// It checks all that the other code takes for granted.
    pub(crate) fn load(saved: SavedBodies<S, P>, simd: SimdLevel) -> Result<Self, Error> {
        let mut bodies = Self::new(simd);
        let period = Self::read_period(saved.period)?;
        bodies.store.chart = match saved.chart.filter(|_| P::IS_WIDE) {
            Some((chart, edits)) => {
                bodies.edits = edits.min(u32::MAX.into()) as usize;
                Chart::load(chart, period)?
            }
            None => Chart::of_period(period),
        };
        ensure(
            saved.slots.len() <= jostle_broad::MAX_BODIES,
            "there are too many bodies",
        )?;
        for slot in saved.slots {
            bodies.load_slot(slot, &saved.shapes)?;
        }
        bodies.load_free_slots(saved.free)?;
        bodies.load_movers(&saved.movers, &saved.turns)?;
        bodies.load_removals(saved.removed)?;
        bodies.changes.includes_static |= saved.static_changed[0];
        bodies.changes.last_included_static |= saved.static_changed[1];
        bodies.journal = saved.history.load(
            &saved.shapes,
            bodies.store.slot_count(),
            &bodies.changes.slots,
        )?;
        Ok(bodies)
    }

    fn load_slot(&mut self, saved: SavedSlot<S, P>, shapes: &[S]) -> Result<(), Error> {
        let id = BodyId {
            slot: self.store.slot_count() as u32,
            generation: saved.generation,
        };
        ensure(id.generation > 0, "a generation is zero")?;
        ensure(saved.changes < 2 * REPLACED, "a slot has an unknown flag")?;
        ensure(
            saved.start.is_none_or(PointOps::is_finite_point),
            "a path's start is not finite",
        )?;
        let unpack = |(shape, stance, traits): SavedBody<S, P>| -> Result<Body<S, P>, Error> {
            let body = traits.body(shape.shape(shapes)?, stance.pose()?)?;
            self.check(Some(id), &body)
                .map_err(|_| invalid("a body is one that its world cannot have"))?;
            Ok(body)
        };
        let body = saved.body.map(unpack).transpose()?;

        self.add_slot();
        self.store.put(id, body);
        let flags = self.store.record(id.slot).flags;
        self.trees
            .note_layers(flags, self.store.details(id.slot).layers);
        let changes = &mut self.changes;
        changes.starts[id.index()] = saved.start.unwrap_or(self.store.position(id.slot));
        if saved.changes & CHANGED != 0 {
            changes.slots.insert(id.index());
            changes.includes_static |= flags.contains(Flags::STATIC);
        }
        if saved.changes & CHANGED_IN_THE_LAST_FRAME != 0 {
            changes.last_slots.insert(id.index());
        }
        if saved.changes & REPLACED != 0 {
            ensure(
                saved.changes & CHANGED != 0,
                "a slot was replaced and yet has not changed",
            )?;
            changes.replaced.insert(id.index());
        }
        Ok(())
    }

    fn load_free_slots(&mut self, free: Vec<u32>) -> Result<(), Error> {
        let store = &mut self.store;
        let empty = std::mem::replace(&mut store.free, free);
        empty
            .iter()
            .for_each(|&slot| store.records[slot as usize].flags = Flags::empty());
        for &slot in &store.free {
            ensure(
                (slot as usize) < store.records.len(),
                "a free slot is out of range",
            )?;
            let flags = &mut store.records[slot as usize].flags;
            ensure(
                !flags.contains(Flags::LISTED_FREE),
                "a free slot comes twice",
            )?;
            flags.insert(Flags::LISTED_FREE);
        }
        let is_lost = |&slot: &u32| {
            store.record(slot).flags.is_empty() && store.id_at(slot).generation < u32::MAX
        };
        ensure(!empty.iter().any(is_lost), "an empty slot is not free")
    }

    fn load_movers(&mut self, differences: &[i32], turns: &[[S::Pose; 2]]) -> Result<(), Error> {
        const WRONG: &str = "the list of moving bodies is wrong";
        let slots = 0..self.store.slot_count() as u32;
        let flags_of = |slot: u32| self.store.record(slot).flags;
        let mut slot = 0_u32;
        for &difference in differences {
            slot = slot.wrapping_add_signed(difference);
            ensure(
                slots.contains(&slot) && flags_of(slot).is_mover() && !self.movers.holds(slot),
                WRONG,
            )?;
            self.movers.follow(slot, Flags::empty(), flags_of(slot));
        }
        ensure(
            slots
                .clone()
                .filter(|&slot| flags_of(slot).is_mover())
                .count()
                == differences.len(),
            WRONG,
        )?;

        let is_swept = |&slot: &u32| {
            flags_of(slot).contains(Flags::HAS_PATH) && self.store.details(slot).sweeps_turns
        };
        let swept: Vec<u32> = slots.filter(is_swept).collect();
        ensure(
            swept.len() == turns.len() && turns.iter().flatten().all(Placement::<S>::is_finite),
            "the list of swept turns is wrong",
        )?;
        let starts = turns.iter().map(|&[of_this_frame, of_last_frame]| Starts {
            of_this_frame,
            of_last_frame,
        });
        self.turns.0 = swept.into_iter().zip(starts).collect();
        Ok(())
    }

    fn load_removals(
        &mut self,
        [removed, last_removed]: [Vec<(BodyId, u64)>; 2],
    ) -> Result<(), Error> {
        for (list, slots) in [
            (&removed, &self.changes.replaced),
            (&last_removed, &self.changes.last_slots),
        ] {
            let ascend = list.is_sorted_by(|a, b| a.0.slot < b.0.slot);
            let have_changed = list
                .iter()
                .all(|(id, _)| id.generation > 0 && slots.contains(id.index()));
            ensure(
                ascend && have_changed,
                "the list of removed bodies is wrong",
            )?;
        }
        self.changes.removed = removed;
        self.changes.last_removed = last_removed;
        Ok(())
    }

    /// Of bodies that have just been loaded, the one that a slot held in the last frame, or at an `age` of 1 in the
    /// frame before. There is none only if it held none.
    pub(crate) fn occupant_at(&self, slot: u32, age: usize) -> Option<BodyId> {
        let removed_from = |list: &[(BodyId, u64)]| {
            let index = list.binary_search_by_key(&slot, |(id, _)| id.slot).ok()?;
            Some(list[index].0)
        };
        let present = || {
            let generation = self.store.occupants[slot as usize];
            (generation > 0 && !self.changes.replaced.contains(slot as usize))
                .then_some(BodyId { slot, generation })
        };
        let before_the_last = (age > 0).then(|| removed_from(&self.changes.last_removed));
        before_the_last
            .flatten()
            .or_else(|| removed_from(&self.changes.removed))
            .or_else(present)
    }
}
