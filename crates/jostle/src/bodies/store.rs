//! Each body, by slot, and the ids that are free.
//!
//! A *slot* is an index into the arrays here, and a part of its occupant's id. The two large arrays are in pages, so
//! that a clone shares those of static and resting bodies.

use jostle_boxes::Layers;
use jostle_broad::MAX_BODIES;
use jostle_runtime::{Paged, Table};

use super::ball::Ball;
use super::body::{Body, BodyRef, Details};
use super::flags::Flags;
use super::record::Record;
use crate::coordinates::Chart;
use crate::dimension::{Build, Wide};
use crate::rules::Rules;
use crate::{BodyId, BroadError, Dimension, Error, Geometry, Placement};

#[derive(Clone, Default)]
pub(crate) struct Store<S: Geometry, P: Placement<S>> {
    pub(super) records: Paged<Record<S>>,
    pub(super) balls: Vec<Ball<P::Point>>,
    pub(super) details: Paged<Details<S::Vector>>,
    /// The generation in each slot, or 0 if it is empty. With it, many ids are checked without their records.
    pub(super) occupants: Vec<u32>,
    /// Empty slots, and perhaps some that a delta has filled since.
    pub(super) free: Vec<u32>,
    len: usize,
    /// How many bodies are [`Flags::LAYERED`].
    pub(super) layered: usize,
    /// How many are [long](Build::Long).
    pub(super) long: usize,
    pub(super) chart: Chart<Wide<S>>,
}

impl<S: Geometry, P: Placement<S>> Store<S, P> {
    /// The number of bodies.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// The number of slots, full or empty.
    pub(crate) fn slot_count(&self) -> usize {
        self.records.len()
    }

    /// Whether the body `id` is still here.
    #[inline(always)]
    pub(crate) fn holds(&self, id: BodyId) -> bool {
        (self.occupants.get(id.index()) == Some(&id.generation)) & (id.generation != 0)
    }

    /// Whether there are ids for so many more bodies.
    pub(crate) fn has_room_for(&self, count: usize) -> bool {
        let is_usable = |slot: &&u32| {
            self.occupants[**slot as usize] == 0 && self.record(**slot).generation < u32::MAX
        };
        let lacking = (self.slot_count() + count).saturating_sub(MAX_BODIES);
        self.free.iter().filter(is_usable).take(lacking).count() == lacking
    }

    /// The record of the body `id`, if that is still here.
    #[inline]
    pub(crate) fn get(&self, id: BodyId) -> Result<&Record<S>, Error> {
        let record = self.records.get_or_spare(id.index());
        record.filter(|r| r.holds(id)).ok_or(Error::StaleId(id))
    }

    #[inline(always)]
    pub(crate) fn record(&self, slot: u32) -> &Record<S> {
        &self.records[slot as usize]
    }

    /// All records by slot, for a loop that takes many.
    #[inline(always)]
    pub(crate) fn records(&self) -> &Paged<Record<S>> {
        &self.records
    }

    /// All balls, by slot.
    #[inline(always)]
    pub(crate) fn balls(&self) -> &[Ball<P::Point>] {
        &self.balls
    }

    #[inline(always)]
    pub(crate) fn details(&self, slot: u32) -> &Details<S::Vector> {
        &self.details[slot as usize]
    }

    /// Has the cache fetch a slot's record.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: u32) {
        self.records.prefetch(slot as usize);
    }

    /// The same for its details.
    #[inline(always)]
    pub(crate) fn prefetch_details(&self, slot: u32) {
        self.details.prefetch(slot as usize);
    }

    /// The id of the slot's present occupant, or else of its last.
    #[inline(always)]
    pub(crate) fn id_at(&self, slot: u32) -> BodyId {
        self.record(slot).id_in(slot)
    }

    /// The slot's body, if it has one.
    #[inline(always)]
    pub(crate) fn body_in(&self, slot: u32) -> Option<BodyRef<'_, S, P>> {
        let record = self.record(slot);
        record.flags.contains(Flags::PRESENT).then(|| BodyRef {
            id: record.id_in(slot),
            shape: &record.shape,
            pose: self.pose(slot),
            flags: record.flags,
            details: self.details(slot),
        })
    }

    /// A copy of that.
    pub(crate) fn body_at(&self, slot: u32) -> Option<Body<S, P>> {
        self.body_in(slot).map(|body| body.to_body())
    }

    /// A copy of the body `id`, if that is still here.
    pub(crate) fn body(&self, id: BodyId) -> Result<Body<S, P>, Error> {
        self.get(id)?;
        self.body_at(id.slot).ok_or(Error::StaleId(id))
    }

    /// The tag of the body `id`, if that is still here.
    #[inline]
    pub(crate) fn tag(&self, id: BodyId) -> Option<u64> {
        self.get(id).ok().map(|_| self.details(id.slot).tag)
    }

    /// Whether any body has layers or a mask that can rule out a pair.
    pub(crate) fn has_layered_bodies(&self) -> bool {
        self.layered > 0
    }

    pub(crate) fn has_long_bodies(&self) -> bool {
        self.long > 0
    }

    #[inline(always)]
    pub(crate) fn layers(&self, slot: u32) -> Layers {
        self.details(slot).layering()
    }

    /// Whether the layers and the pair filter let two bodies meet. The lower slot comes first.
    #[inline]
    pub(crate) fn may_meet(&self, slots: [u32; 2], rules: &Rules) -> bool {
        debug_assert!(slots[0] < slots[1]);
        let [a, b] = slots.map(|slot| self.details(slot));
        let ids = || slots.map(|slot| self.id_at(slot));
        let filter = rules.pair_filter.as_ref();
        a.layering().meets(b.layering())
            && filter.is_none_or(|accepts| accepts(ids(), [a.tag, b.tag]))
    }

    /// The id for a new body, which must then be [`put`](Self::put) there.
    pub(super) fn take_free_id(&mut self) -> Result<BodyId, Error> {
        while let Some(slot) = self.free.pop() {
            let record = &mut self.records[slot as usize];
            debug_assert!(record.flags.contains(Flags::LISTED_FREE));
            record.flags.remove(Flags::LISTED_FREE);
            // A slot that has used up its generations is retired, so that no id comes twice.
            if !record.flags.contains(Flags::PRESENT)
                && let Some(generation) = record.generation.checked_add(1)
            {
                return Ok(BodyId { slot, generation });
            }
        }
        match self.records.len() {
            MAX_BODIES.. => Err(BroadError::TooManyBoxes.into()),
            slot => Ok(BodyId {
                slot: slot as u32,
                generation: 1,
            }),
        }
    }

    /// Returns the position that it had.
    #[inline(always)]
    pub(super) fn replace_pose(&mut self, slot: u32, pose: P) -> P::Point {
        let before = self.position(slot);
        self.balls[slot as usize].center = pose.position();
        self.records[slot as usize].pose = pose.single();
        before
    }

    /// Adds an empty slot, which is about to be [`put`](Self::put).
    pub(super) fn add_slot(&mut self) {
        self.records.push_default();
        self.balls.push(Ball::default());
        self.occupants.push(0);
        self.details.push_default();
    }

    /// Fills or empties the slot of `id`, whatever it holds.
    pub(super) fn put<const D: usize>(&mut self, id: BodyId, body: Option<Body<S, P>>)
    where
        S: Dimension<D>,
    {
        debug_assert_ne!(id.generation, 0, "that is the generation of no body");
        let record = &mut self.records[id.index()];
        let before = record.flags;
        let pose = body.as_ref().map(|body| body.pose).unwrap_or_default();
        self.long -= usize::from(record.build == Build::Long);
        record.generation = id.generation;
        if let Some(body) = body {
            debug_assert!(body.check().is_ok() && !body.flags.intersects(Flags::OF_THE_STORE));
            let mut flags = body.flags | (before & Flags::LISTED_FREE);
            flags.set(Flags::LAYERED, !body.details.meets_all());
            flags.set(Flags::HAS_PATH, flags.is_mover() && body.is_fast());
            record.flags = flags;
            record.set_shape(body.shape);

            self.details[id.index()] = body.details;
        } else {
            record.flags = Flags::LISTED_FREE;
            // A large shape is freed now, and not when the slot is next filled.
            record.set_shape(S::default());
            if !before.contains(Flags::LISTED_FREE) {
                self.free.push(id.slot);
            }
        }
        record.pose = pose.single();
        let after = record.flags;
        self.balls[id.index()] = Ball::of(record, pose.position());
        self.occupants[id.index()] = if after.contains(Flags::PRESENT) {
            id.generation
        } else {
            0
        };
        self.long += usize::from(record.build == Build::Long);
        self.len += usize::from(after.contains(Flags::PRESENT));
        self.len -= usize::from(before.contains(Flags::PRESENT));
        self.layered += usize::from(after.contains(Flags::LAYERED));
        self.layered -= usize::from(before.contains(Flags::LAYERED));
    }
}
