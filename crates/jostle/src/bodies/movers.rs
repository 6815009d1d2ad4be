//! The *movers*: the active bodies that are not static, whether they move or rest.
//!
//! They are packed without gaps. A mover's index in that list is its *place*.

use super::flags::Flags;

#[derive(Clone, Default)]
pub(crate) struct Movers {
    slots: Vec<u32>,
    /// For each slot, its place if it holds a mover.
    pub(super) places: Vec<u32>,
    /// How many of them are fast.
    pub(super) fast: usize,
}

impl Movers {
    /// The slot at each place.
    #[inline]
    pub(crate) fn slots(&self) -> &[u32] {
        &self.slots
    }

    pub(crate) fn fast_count(&self) -> usize {
        self.fast
    }

    /// Whether `slot` holds one. This spares a look at its record.
    #[inline]
    pub(crate) fn holds(&self, slot: u32) -> bool {
        self.slots.get(self.places[slot as usize] as usize) == Some(&slot)
    }

    pub(super) fn add_slot(&mut self) {
        self.places.push(0);
    }

    /// Follows a change of a slot's flags. If that opens a gap, the last mover fills it.
    pub(super) fn follow(&mut self, slot: u32, before: Flags, after: Flags) {
        self.fast += usize::from(after.contains(Flags::HAS_PATH));
        self.fast -= usize::from(before.contains(Flags::HAS_PATH));
        if after.is_mover() && !before.is_mover() {
            self.places[slot as usize] = self.slots.len() as u32;
            self.slots.push(slot);
        } else if before.is_mover() && !after.is_mover() {
            let place = self.places[slot as usize];
            debug_assert_eq!(self.slots[place as usize], slot);
            self.slots.swap_remove(place as usize);
            if let Some(&relocated) = self.slots.get(place as usize) {
                self.places[relocated as usize] = place;
            }
        }
    }
}
