//! Decides what a search for contacts must work out again. No later step has a say in that.
//!
//! A body is *outdated* if its box or its contacts may differ from those of the last search.

use jostle_runtime::{BitSet, Scratch};

use crate::bodies::Bodies;
use crate::rules::Rules;
use crate::{Contact, Dimension};

/// How much is worked out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scope {
    /// The earlier contacts all hold.
    Nothing,
    /// The boxes and the contacts of the outdated bodies.
    Outdated,
    /// The boxes of the outdated bodies, and every contact, since the rules may now differ.
    AllContacts,
    /// Every box and every contact.
    All,
}

/// Where fast bodies are tested.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FastBodies {
    AlongTheirPaths,
    WhereTheyAre,
}

pub(super) struct Plan<'a, V> {
    pub scope: Scope,
    /// By slot. Where the scope keeps no contacts, the other bodies are tested again as well.
    pub outdated: &'a BitSet,
    /// Earlier contacts, which hold unless a body is outdated. It is empty where all are found anew.
    pub earlier: &'a [Contact<V>],
    /// Whether a static body is outdated, and so may have come to meet a mover at rest.
    pub statics_changed: bool,
    /// Whether there are fast bodies to be tested along their paths.
    pub follows_paths: bool,
}

/// What the last frame's contacts depend on, besides the bodies. A rule that can change a contact
/// must be here, or kept contacts would outlive it.
#[derive(Clone, Copy)]
struct Basis {
    touching_counted: bool,
    had_pair_filter: bool,
    followed_paths: bool,
}

#[derive(Clone, Default)]
pub(super) struct Planner {
    /// There is none before the first frame.
    basis: Option<Basis>,
    outdated: Scratch<BitSet>,
}

impl Planner {
    /// The plan for the bodies as they are now, given that the last frame had `contacts`.
    pub(super) fn since_last_frame<'a, S: Dimension<D>, const D: usize>(
        &'a mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
        contacts: &'a [Contact<S::Vector>],
        fast_bodies: FastBodies,
    ) -> Plan<'a, S::Vector> {
        let changes = bodies.changes();
        self.outdated.copy_from(changes.slots());
        // Boxes are kept by place, so a mover with a new place finds another's box there.
        self.outdated.union_with(changes.relocated());
        if self.basis.is_some_and(|basis| basis.followed_paths) {
            // The last frame tested these along paths that now lie behind them.
            let is_mover = |slot: &usize| bodies.store().record(*slot as u32).flags.is_mover();
            for slot in changes.last_slots().iter().filter(is_mover) {
                self.outdated.insert(slot);
            }
        }

        let scope = match self.basis {
            // The first frame runs every step, also in an empty world, and so checks the options.
            None => Scope::All,
            Some(basis) => scope_for(&self.outdated, bodies, basis.holds_under(rules)),
        };
        let wants_paths = fast_bodies == FastBodies::AlongTheirPaths;
        Plan {
            statics_changed: changes.includes_static(),
            follows_paths: wants_paths && bodies.movers().any_is_fast(),
            ..Plan::new(scope, &self.outdated, contacts)
        }
    }

    /// Notes that a frame has been found for `bodies` under `rules`.
    pub(super) fn end_frame<S: Dimension<D>, const D: usize>(
        &mut self,
        bodies: &Bodies<S, D>,
        rules: &Rules,
    ) {
        self.basis = Some(Basis {
            touching_counted: rules.touching_counts,
            had_pair_filter: rules.pair_filter.is_some(),
            followed_paths: bodies.movers().any_is_fast(),
        });
    }
}

impl Basis {
    fn holds_under(self, rules: &Rules) -> bool {
        // A pair filter may give another answer in each frame.
        let is_filtered = self.had_pair_filter || rules.pair_filter.is_some();
        !is_filtered && self.touching_counted == rules.touching_counts
    }
}

impl<'a, V> Plan<'a, V> {
    /// The plan for a second search between two frames. The first had `contacts`, and nothing has
    /// changed since but the poses of the movers in `moved`.
    pub(super) fn after_moves<S: Dimension<D, Vector = V>, const D: usize>(
        bodies: &Bodies<S, D>,
        moved: &'a BitSet,
        contacts: &'a [Contact<V>],
    ) -> Self {
        Self::new(scope_for(moved, bodies, true), moved, contacts)
    }

    fn new(scope: Scope, outdated: &'a BitSet, contacts: &'a [Contact<V>]) -> Self {
        Self {
            scope,
            outdated,
            earlier: if scope.keeps_contacts() {
                contacts
            } else {
                &[]
            },
            statics_changed: false,
            follows_paths: false,
        }
    }

    /// Whether the contacts of the body in `slot` are to be found anew.
    #[inline]
    pub(super) fn retests(&self, slot: u32) -> bool {
        !self.scope.keeps_contacts() || self.outdated.contains(slot as usize)
    }
}

impl Scope {
    /// Whether a contact is kept if neither of its bodies is outdated.
    #[inline]
    pub(super) fn keeps_contacts(self) -> bool {
        matches!(self, Self::Nothing | Self::Outdated)
    }
}

fn scope_for<S: Dimension<D>, const D: usize>(
    outdated: &BitSet,
    bodies: &Bodies<S, D>,
    rules_hold: bool,
) -> Scope {
    let count = outdated.count();
    if 2 * count > bodies.movers().slots().len() {
        // Picking out the few boxes and contacts that hold would cost more than it saves.
        Scope::All
    } else if !rules_hold {
        Scope::AllContacts
    } else if count > 0 {
        Scope::Outdated
    } else {
        Scope::Nothing
    }
}
