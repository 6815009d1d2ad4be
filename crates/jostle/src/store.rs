//! Holds the bodies, laid out for the frame's loops, and notes which have changed.

use std::mem;

use jostle_broad::MAX_BODIES;
use jostle_narrow::{Kind, Placed};
use jostle_runtime::BitSet;

use crate::body::{Details, Flags};
use crate::dimension::{Dimension, PoseOps, Posed};
use crate::{Aabb, Body, BodyId, BroadError, Error, Geometry, Shape};

/// All that the narrow phase reads of a body, in one cache line. It is public only so that a
/// hidden trait may name it.
#[derive(Clone, Default)]
#[repr(align(64))]
pub struct Record<S: Geometry> {
    pub(crate) pose: S::Pose,
    pub(crate) shape: S,
    /// That of the present occupant, or else of the last.
    pub(crate) generation: u32,
    pub(crate) flags: Flags,
    /// The shape's radius if it is a ball around its origin, and otherwise negative. This and the
    /// kind repeat the shape in a form that can be read without a branch.
    pub(crate) radius: f32,
    kind: Kind,
}

impl Placed for Record<Shape> {
    #[inline(always)]
    fn posed(&self) -> Posed<'_, Shape> {
        Record::posed(self)
    }

    #[inline(always)]
    fn kind(&self) -> Kind {
        self.kind
    }
}

const _: () = assert!(size_of::<Record<Shape>>() == 64);

impl<S: Geometry> Record<S> {
    #[inline(always)]
    pub(crate) fn posed(&self) -> Posed<'_, S> {
        (&self.shape, &self.pose)
    }

    /// The id of its present or last body, given that it lies in `slot`.
    #[inline(always)]
    pub(crate) fn id_in(&self, slot: u32) -> BodyId {
        BodyId {
            slot,
            generation: self.generation,
        }
    }

    #[inline(always)]
    pub(crate) fn holds(&self, id: BodyId) -> bool {
        (self.generation == id.generation) & self.flags.has(Flags::PRESENT)
    }
}

/// The active bodies that are not static, packed without gaps for the broad phase.
#[derive(Clone, Default)]
pub(crate) struct Movers<const D: usize> {
    pub slots: Vec<u32>,
    /// As of the last search for pairs.
    pub boxes: Vec<Aabb<D>>,
    /// For each slot of a mover, its place in the lists above.
    pub places: Vec<u32>,
    /// How many of them are fast.
    pub fast: usize,
}

/// A *slot* is an index into the arrays here, and a part of its occupant's id.
#[derive(Clone, Default)]
pub(crate) struct Store<S: Geometry, const D: usize> {
    pub records: Vec<Record<S>>,
    pub details: Vec<Details<S::Vector>>,
    pub movers: Movers<D>,
    /// The slots that have changed since the last frame.
    pub changed: BitSet,
    /// For each changed slot, where its motion since the last frame began.
    pub starts: Vec<S::Vector>,
    /// Empty slots, and perhaps some that have been filled by id since.
    free: Vec<u32>,
    len: usize,
    /// How many bodies have layers or a mask that can rule out a pair.
    pub choosy: usize,
}

impl<S: Geometry, const D: usize> Store<S, D> {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn record(&self, id: BodyId) -> Result<&Record<S>, Error> {
        let record = self.records.get(id.index());
        record.filter(|r| r.holds(id)).ok_or(Error::StaleId(id))
    }

    /// Has the cache fetch a slot's record.
    #[inline(always)]
    pub(crate) fn prefetch(&self, slot: u32) {
        jostle_runtime::prefetch(
            self.records.as_ptr().wrapping_add(slot as usize),
            size_of::<Record<S>>(),
        );
    }

    /// The id of the slot's present occupant, or else of its last.
    #[inline(always)]
    pub(crate) fn id_at(&self, slot: u32) -> BodyId {
        self.records[slot as usize].id_in(slot)
    }

    pub(crate) fn body_at(&self, slot: u32) -> Option<Body<S>> {
        let record = self.records.get(slot as usize)?;
        record.flags.has(Flags::PRESENT).then(|| Body {
            shape: record.shape.clone(),
            pose: record.pose,
            flags: record
                .flags
                .with(Flags::CHOOSY | Flags::SWEPT | Flags::LISTED_FREE, false),
            details: self.details[slot as usize],
        })
    }

    /// Where the body was at the last frame, unless it has jumped since.
    #[inline]
    pub(crate) fn start_of(&self, slot: usize) -> S::Vector {
        let record = &self.records[slot];
        if self.changed.contains(slot) && !record.flags.has(Flags::STATIC) {
            self.starts[slot]
        } else {
            record.pose.origin()
        }
    }

    /// The id for a new body, which must then be [`put`](Self::put) there.
    pub(crate) fn take_free_id(&mut self) -> Result<BodyId, Error> {
        while let Some(slot) = self.free.pop() {
            let record = &mut self.records[slot as usize];
            record.flags = record.flags.with(Flags::LISTED_FREE, false);
            // A slot that has used up its generations is retired, so that no id comes twice.
            if !record.flags.has(Flags::PRESENT)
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

    /// Adds empty slots up to `slot`.
    pub(crate) fn reach(&mut self, slot: u32) {
        let len = slot as usize + 1;
        if self.records.len() < len {
            self.records.resize(len, Record::default());
            self.details.resize(len, Details::default());
            self.starts.resize(len, S::Vector::default());
            self.movers.places.resize(len, 0);
            self.changed.reserve(len);
        }
    }

    /// Notes that a slot is about to change, and says whether that is its first change this frame.
    #[inline]
    pub(crate) fn touch(&mut self, slot: usize) -> bool {
        let first = self.changed.insert(slot);
        if first {
            self.starts[slot] = self.records[slot].pose.origin();
        }
        first
    }

    /// [Touches](Self::touch) a slot, and gives its body another pose.
    #[inline(always)]
    pub(crate) fn move_body(&mut self, slot: usize, pose: S::Pose) {
        let from = mem::replace(&mut self.records[slot].pose, pose).origin();
        if self.changed.insert(slot) {
            self.starts[slot] = from;
        }
    }

    /// Fills or empties a touched slot, whatever it holds.
    pub(crate) fn put(&mut self, id: BodyId, body: Option<Body<S>>)
    where
        S: Dimension<D>,
    {
        let record = &mut self.records[id.index()];
        let before = record.flags;
        let listed = record.flags.has(Flags::LISTED_FREE);
        record.generation = id.generation;
        match body {
            Some(body) => {
                let flags = body.flags.with(Flags::CHOOSY, !body.details.meets_all());
                let flags = flags.with(Flags::SWEPT, flags.moves() && flags.has(Flags::FAST));
                record.flags = flags.with(Flags::LISTED_FREE, listed);
                record.radius = body.shape.ball_radius().unwrap_or(-1.0);
                record.kind = body.shape.narrow_kind();
                record.shape = body.shape;
                record.pose = body.pose;
                self.details[id.index()] = body.details;
            }
            None => {
                record.flags = Flags::LISTED_FREE;
                drop(mem::take(&mut record.shape));
                if !listed {
                    self.free.push(id.slot);
                }
            }
        }
        let after = record.flags;
        self.len += usize::from(after.has(Flags::PRESENT));
        self.len -= usize::from(before.has(Flags::PRESENT));
        self.choosy += usize::from(after.has(Flags::CHOOSY));
        self.choosy -= usize::from(before.has(Flags::CHOOSY));
        self.movers.follow(id.slot, before, after);
    }
}

impl<const D: usize> Movers<D> {
    fn follow(&mut self, slot: u32, before: Flags, after: Flags) {
        self.fast += usize::from(after.has(Flags::SWEPT));
        self.fast -= usize::from(before.has(Flags::SWEPT));
        if after.moves() && !before.moves() {
            self.places[slot as usize] = self.slots.len() as u32;
            self.slots.push(slot);
            self.boxes.push(Aabb::default());
        } else if before.moves() && !after.moves() {
            let place = self.places[slot as usize];
            self.slots.swap_remove(place as usize);
            self.boxes.swap_remove(place as usize);
            if let Some(&moved) = self.slots.get(place as usize) {
                self.places[moved as usize] = place;
            }
        }
    }
}
