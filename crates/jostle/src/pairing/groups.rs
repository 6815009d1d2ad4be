//! Divides movers into groups by their layers, such that no search lists pairs that those rule out.
//!
//! A *class* is the bodies with the same layers and mask. Classes whose bodies may all meet each other form
//! a *crowd*, for the broad phase. A class that does not meet itself, such as coins, needs no search of its
//! own. Pairs of two groups are found by look-ups, from the larger group into a tree of the smaller.

use std::cmp::Reverse;

use jostle_boxes::Layers;
use jostle_runtime::BitSet;

use super::bounds::{Bounds, Span};
use crate::{Dimension, Placement};

/// A set of classes fits a word.
const CLASSES: usize = 64;
/// The class of the slanted bodies, and of those whose layers came too late for one of their own. Its pairs
/// are all found by look-ups. It is also their group.
pub(super) const MISFITS: u8 = CLASSES as u8 - 1;
/// A class that is this many times smaller than a crowd stays out of it. If it meets a third, the whole
/// crowd's order among the groups would else decide who looks up whom.
const MOST_IMBALANCE: usize = 16;
const TABLE_BITS: u32 = 8;

#[derive(Default)]
pub(super) struct Groups {
    /// The slots of each crowd. There may be more lists than crowds.
    crowds: Vec<Vec<u32>>,
    crowd_count: usize,
    /// The bodies that may meet one of a later group, and those that may meet one of an earlier group.
    pub seekers: Members,
    pub targets: Members,
    /// Working memory: that of each body.
    classes: Vec<u8>,
}

#[derive(Default)]
pub(super) struct Members {
    pub slots: Vec<u32>,
    /// For each of those, its group.
    pub groups: Vec<u8>,
}

/// The classes that have turned up.
struct Census {
    layers: [Layers; CLASSES],
    sizes: [usize; CLASSES],
    len: usize,
    /// A hash table of classes, by their layers. `MISFITS` is a free entry.
    table: [u8; 1 << TABLE_BITS],
}

/// What becomes of the bodies of a class.
#[derive(Clone, Copy, Default)]
struct Role {
    group: u8,
    crowd: Option<u8>,
    seeks: bool,
    is_sought: bool,
}

impl Groups {
    pub(super) fn crowds(&self) -> &[Vec<u32>] {
        &self.crowds[..self.crowd_count]
    }

    /// A body is a misfit if it is slanted against `usual_width`.
    pub(super) fn divide<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bounds: &Bounds<'_, S, D, P>,
        span: Span,
        slots: &[u32],
        usual_width: f32,
    ) {
        let store = bounds.bodies.store();
        let has_rods = bounds.has_rods(span);
        let mut census = Census::new();
        self.classes.clear();
        self.classes.extend(slots.iter().map(|&slot| {
            let is_slanted = has_rods && bounds.slanted_rod(span, slot, usual_width).is_some();
            census.count(store.layers(slot), is_slanted)
        }));

        let roles = census.roles();
        self.crowd_count = roles
            .iter()
            .filter_map(|role| role.crowd)
            .max()
            .map_or(0, |last| usize::from(last) + 1);
        self.crowds
            .resize_with(self.crowd_count.max(self.crowds.len()), Vec::new);
        self.crowds.iter_mut().for_each(Vec::clear);
        self.seekers.clear();
        self.targets.clear();
        for (&slot, &class) in slots.iter().zip(&self.classes) {
            let role = roles[usize::from(class) % CLASSES];
            if let Some(crowd) = role.crowd {
                self.crowds[usize::from(crowd)].push(slot);
            }
            if role.seeks {
                self.seekers.push(slot, role.group);
            }
            if role.is_sought {
                self.targets.push(slot, role.group);
            }
        }
    }
}

impl Members {
    fn clear(&mut self) {
        self.slots.clear();
        self.groups.clear();
    }

    #[inline]
    fn push(&mut self, slot: u32, group: u8) {
        self.slots.push(slot);
        self.groups.push(group);
    }
}

impl Census {
    fn new() -> Self {
        Self {
            layers: [Layers::default(); CLASSES],
            sizes: [0; CLASSES],
            len: 0,
            table: [MISFITS; 1 << TABLE_BITS],
        }
    }

    /// Counts a body, and returns its class.
    #[inline(always)]
    fn count(&mut self, layers: Layers, is_slanted: bool) -> u8 {
        let class = if is_slanted {
            MISFITS
        } else {
            self.class_of(layers)
        };
        let index = usize::from(class) % CLASSES;
        self.sizes[index] += 1;
        if class == MISFITS {
            self.layers[index] = self.layers[index].union(layers);
        }
        class
    }

    #[inline(always)]
    fn class_of(&mut self, layers: Layers) -> u8 {
        /// 2^64 over the golden ratio, which spreads single bits evenly.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        let hash = layers
            .on
            .wrapping_mul(SPREAD)
            .wrapping_add(layers.mask)
            .wrapping_mul(SPREAD);
        let mut entry = (hash >> (u64::BITS - TABLE_BITS)) as u8;
        loop {
            let class = self.table[usize::from(entry)];
            if class == MISFITS {
                break;
            }
            if self.layers[usize::from(class) % CLASSES] == layers {
                return class;
            }
            entry = entry.wrapping_add(1);
        }
        let class = self.len as u8;
        if class < MISFITS {
            self.table[usize::from(entry)] = class;
            self.layers[self.len] = layers;
            self.len += 1;
        }
        class
    }

    fn roles(&self) -> [Role; CLASSES] {
        let misfits = usize::from(MISFITS);
        // For each class, the set of those that it meets.
        let present = || (0..self.len).chain([misfits]);
        let mut meets = [0_u64; CLASSES];
        for class in present() {
            meets[class] = present()
                .map(|other| u64::from(self.layers[class].meets(self.layers[other])) << other)
                .sum();
        }
        let mut by_size: [usize; CLASSES] = std::array::from_fn(|class| class);
        by_size[..self.len].sort_unstable_by_key(|&class| (Reverse(self.sizes[class]), class));

        // The largest class that is left founds each group.
        let mut roles = [Role::default(); CLASSES];
        let mut placed = 0_u64;
        let mut crowds = 0;
        for (group, &founder) in (0..).zip(&by_size[..self.len]) {
            if placed >> founder & 1 == 1 {
                continue;
            }
            let is_crowd = meets[founder] >> founder & 1 == 1;
            let mut members = 1_u64 << founder;
            for &class in by_size[..self.len]
                .iter()
                .filter(|&&class| is_crowd && placed >> class & 1 == 0)
            {
                let joined = members | 1 << class;
                let is_alike = meets[class] == meets[founder]
                    || MOST_IMBALANCE * self.sizes[class] >= self.sizes[founder];
                if is_alike && meets[class] & joined == joined {
                    members = joined;
                }
            }
            for class in BitSet::ones(members) {
                roles[class] = Role {
                    group,
                    crowd: is_crowd.then_some(crowds),
                    seeks: meets[class] & !(placed | members) != 0,
                    is_sought: meets[class] & placed != 0,
                };
            }
            placed |= members;
            crowds += u8::from(is_crowd);
        }
        roles[misfits] = Role {
            group: MISFITS,
            crowd: None,
            seeks: meets[misfits] >> misfits == 1,
            is_sought: meets[misfits] != 0,
        };
        roles
    }
}
