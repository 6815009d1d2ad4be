//! A compact copy of the bodies that are being pushed.

use jostle_runtime::{SparseBits, grown};

use crate::bodies::{Bodies, Flags, Store};
use crate::{Dimension, Geometry, Placement};

/// Two of these still have a finite sum.
const GREATEST_INVERSE_MASS: f32 = f32::MAX / 2.0;
const SLOTS_AHEAD: u32 = 48;

/// The ball that holds a body.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
pub(super) struct Disc<Q> {
    pub position: Q,
    /// It is negative unless the body is that ball.
    pub reach: f32,
    pub inverse_mass: f32,
}

#[derive(Default)]
pub(super) struct Discs<S: Geometry, P: Placement<S>> {
    /// By slot. Only those of the members have a meaning.
    pub by_slot: Vec<Disc<P::Point>>,
    /// The slots that are in use, as a list and as a set. The set is left empty where all movers are members.
    members: Vec<u32>,
    listed: SparseBits,
    has_all: bool,
    /// Whether a member is one-way, and so takes no part.
    pub has_one_way: bool,
}

impl<Q> Disc<Q> {
    pub(super) fn is_immovable(&self) -> bool {
        self.inverse_mass == 0.0
    }
}

impl<S: Geometry, P: Placement<S>> Discs<S, P> {
    pub(super) fn members(&self) -> &[u32] {
        &self.members
    }

    #[inline(always)]
    pub(super) fn of(&self, slot: u32) -> &Disc<P::Point> {
        &self.by_slot[slot as usize]
    }

    pub(super) fn place(&mut self, slot: u32, position: P::Point) {
        self.by_slot[slot as usize].position = position;
    }

    pub(super) fn clear(&mut self, store: &Store<S, P>) {
        grown(&mut self.by_slot, store.slot_count());
        self.members.clear();
        self.listed.clear();
        self.has_all = false;
        self.has_one_way = false;
    }

    /// Makes a mover a member, as it is in the store, unless it is one or is a sensor.
    pub(super) fn add(&mut self, store: &Store<S, P>, slot: u32) {
        if !self.has_all && self.listed.insert(slot as usize) {
            self.load(store, slot);
        }
    }

    /// The same for every mover.
    pub(super) fn add_all<const D: usize>(&mut self, bodies: &Bodies<S, D, P>)
    where
        S: Dimension<D>,
    {
        let movers = bodies.movers().slots();
        if self.members.is_empty() {
            movers
                .iter()
                .for_each(|&slot| self.load(bodies.store(), slot));
        } else if !self.has_all {
            movers
                .iter()
                .for_each(|&slot| self.add(bodies.store(), slot));
        }
        self.has_all = true;
    }

    #[inline(always)]
    fn load(&mut self, store: &Store<S, P>, slot: u32) {
        let ball = &store.balls()[slot as usize];
        let reach = if ball.is_plain() {
            ball.radius()
        } else {
            let record = store.record(slot);
            if record.flags.contains(Flags::SENSOR) {
                return;
            }
            if record.is_ball() {
                record.reach
            } else {
                -record.reach
            }
        };
        self.members.push(slot);
        // The slots mostly ascend, and the CPU does not foresee the next page.
        store.prefetch_details(slot + SLOTS_AHEAD);
        let details = store.details(slot);
        self.has_one_way |= details.is_one_way();
        self.by_slot[slot as usize] = Disc {
            position: ball.center,
            reach,
            inverse_mass: details.mass.recip().min(GREATEST_INVERSE_MASS),
        };
    }
}
