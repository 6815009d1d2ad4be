//! Decides what a frame must work out again. The detector does more only near the pair limit, to count all pairs.
//!
//! A body is *outdated* if its contacts may differ from those of the last frame.

use std::array;

use jostle_boxes::Wanted;
use jostle_runtime::{Scratch, SparseBits};

use crate::bodies::{Bodies, Flags};
use crate::pairing::Who;
use crate::rules::Rules;
use crate::{Aabb, Dimension, Placement};

/// Finding one body's contacts through the trees costs about as much as a whole frame does for so many.
const COST_OF_A_PATCH: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    /// Whose contacts are found anew. There is nobody if the last frame's all hold.
    pub who: Option<Who<'a>>,
    /// Whether there are fast bodies to be tested along their paths.
    pub follows_paths: bool,
}

/// What the last frame's contacts depend on, besides the bodies. A rule that can change a contact
/// must be here, or kept contacts would outlive it.
#[derive(Clone, Copy)]
pub(super) struct Basis {
    pub(super) touching_counted: bool,
    pub(super) had_pair_filter: bool,
    pub(super) followed_paths: bool,
    /// Whether few bodies were outdated. One such frame among busy ones does not pay for a tree.
    pub(super) was_quiet: bool,
}

#[derive(Clone, Default)]
pub(super) struct Planner {
    /// There is none before the first frame.
    pub basis: Option<Basis>,
    outdated: Scratch<SparseBits>,
}

impl Planner {
    /// The plan for the bodies as they are now, and the basis of the frame that it gives.
    pub(super) fn plan<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        rules: &Rules,
    ) -> (Plan<'_>, Basis) {
        let changes = bodies.changes();
        let mut has_static = changes.includes_static();
        self.outdated.clear();
        self.outdated.union_with(changes.slots());
        if self.basis.is_some_and(|basis| basis.followed_paths) {
            // The last frame tested these along paths that now lie behind them.
            self.outdated.union_with(changes.last_slots());
            has_static |= changes.last_included_static();
        }

        let slots = &*self.outdated;
        let count = slots.count();
        let movers = bodies.movers().slots().len();
        let is_quiet = COST_OF_A_PATCH * count <= movers;
        let who = match self.basis.filter(|basis| basis.holds_under(rules)) {
            // The first frame runs every step, also in an empty world, and so checks the options.
            None => Some(Who::All),
            Some(_) if count == 0 => None,
            Some(basis)
                if is_quiet
                    && basis.was_quiet
                    && rules.is_automatic
                    && !boxes_mislead(bodies, slots) =>
            {
                Some(Who::Few(slots))
            }
            // Picking out the few contacts that hold would cost more than it saves.
            Some(_) if 2 * count > movers => Some(Who::All),
            Some(_) => Some(Who::Many { slots, has_static }),
        };
        let follows_paths = bodies.movers().fast_count() > 0;
        let basis = Basis {
            touching_counted: rules.touching_counts,
            had_pair_filter: rules.pair_filter.is_some(),
            followed_paths: follows_paths,
            was_quiet: is_quiet,
        };
        (Plan { who, follows_paths }, basis)
    }
}

/// Whether these bodies lie in the boxes of so many long movers that a whole search, which goes by rods, is quicker.
fn boxes_mislead<S: Dimension<D>, const D: usize, P: Placement<S>>(
    bodies: &Bodies<S, D, P>,
    slots: &SparseBits,
) -> bool {
    const SAMPLES: usize = 16;
    let store = bodies.store();
    if !store.has_long_bodies() {
        return false;
    }
    let step = slots.count().div_ceil(SAMPLES);
    let mut boxes = 0;
    for slot in slots.iter().step_by(step).map(|slot| slot as u32) {
        if store.record(slot).flags.contains(Flags::ACTIVE) {
            let bounds = store.box_on_chart(slot, S::bounds_at);
            let middle: [f32; D] =
                array::from_fn(|axis| bounds.lower()[axis].midpoint(bounds.upper()[axis]));
            (bodies.mover_tree())
                .meeting(&Aabb::new(middle, middle), Wanted::All, |_| boxes += step);
        }
    }
    boxes > 2 * bodies.movers().slots().len()
}

impl Basis {
    pub(super) fn holds_under(self, rules: &Rules) -> bool {
        // A pair filter may give another answer in each frame.
        let is_filtered = self.had_pair_filter || rules.pair_filter.is_some();
        !is_filtered && self.touching_counted == rules.touching_counts
    }
}
