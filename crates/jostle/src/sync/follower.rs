//! The follower's side: which delta it has had last, and which of its bodies stand for the leader's.
//!
//! Those get ids of the follower's own. With the leader's ids, its own bodies would be in their way, and a view of a few
//! bodies would take the memory of all.

use std::collections::BTreeMap;

use triomphe::Arc;

use super::delta::{Basis, Contents, Delta, Digest};
use super::orders::{Action, Order, orders_of};
use super::view_changes::ViewChanges;
use crate::bodies::Bodies;
use crate::{BodyId, BroadError, Dimension, Error, Geometry, Placement};

#[derive(Clone, Default)]
pub(crate) struct Follower {
    /// There is none before the first full state.
    last: Option<Last>,
    /// Clones share them until a body arrives or leaves.
    ids: Arc<Ids>,
}

/// The last delta. Saves hold this form, so it must stay as it is.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "save", derive(serde::Serialize, serde::Deserialize))]
struct Last {
    feed: u64,
    number: u64,
    frame: u64,
    digest: Digest,
    /// The id and the last number of the feed before that one, whose deltas may still come twice.
    former: Option<(u64, u64)>,
}

#[derive(Clone, Default)]
struct Ids {
    /// By the leader's slot, its id and the follower's.
    by_slot: BTreeMap<u32, [BodyId; 2]>,
    /// By the follower's id, the leader's.
    by_local: BTreeMap<BodyId, BodyId>,
}

impl Follower {
    pub(crate) fn leader_frame(&self) -> Option<u64> {
        self.last.map(|last| last.frame)
    }

    pub(crate) fn local_id(&self, id: BodyId) -> Option<BodyId> {
        let &[leader, local] = self.ids.by_slot.get(&id.slot)?;
        (leader == id).then_some(local)
    }

    pub(crate) fn leader_id(&self, local: BodyId) -> Option<BodyId> {
        self.ids.by_local.get(&local).copied()
    }

    /// Applies all of `delta`, or on an error nothing.
    pub(crate) fn follow<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        delta: &Delta<S, P>,
    ) -> Result<ViewChanges, Error> {
        let is_full = delta.is_full();
        let delta = &delta.0;
        let last = self.last_after(delta)?;
        let period = match delta.basis {
            Basis::Full(lengths) => Some(Bodies::<S, D, P>::read_period(lengths)?),
            Basis::After(_) => None,
        };
        let new_period = period.filter(|period| period != bodies.store().period());
        if let Some(period) = &new_period {
            bodies.check_period(period, |id| self.leader_id(id).is_none())?;
        }
        // Under another period all bodies arrive anew, since the present ones may not fit it.
        let known = new_period.is_none().then_some(&self.ids.by_slot);
        let ids_of = |slot: u32| known?.get(&slot).copied();
        let orders = orders_of(delta, bodies, new_period.as_ref(), ids_of)?;
        let arrivals = orders
            .iter()
            .filter(|order| matches!(order.action, Action::Insert(..)));
        if !bodies.store().has_room_for(arrivals.count()) {
            return Err(BroadError::TooManyBoxes.into());
        }

        // Nothing can fail from here on.
        let mut changes = ViewChanges::default();
        if is_full {
            let kept = if new_period.is_some() {
                &[]
            } else {
                &orders[..]
            };
            changes.left = self.remove_all_but(bodies, kept);
        }
        if let Some(period) = new_period {
            bodies.wrap_at(period)?;
        }
        for order in orders {
            self.carry_out(bodies, order, &mut changes)?;
        }
        self.last = Some(last);
        Ok(changes)
    }

    /// What the last delta is once this one is applied, if it is its turn.
    fn last_after<S: Geometry, P: Placement<S>>(
        &self,
        delta: &Contents<S, P>,
    ) -> Result<Last, Error> {
        let number = delta.number;
        let present = self.last.map(|last| (last.feed, last.number));
        let former = self.last.and_then(|last| last.former);
        let has_had = |(feed, last_number): (u64, u64)| feed == delta.feed && number <= last_number;
        // Only what is sure to be late is called so: a follower that dropped its true feed's deltas would never notice.
        if present.is_some_and(has_had) || former.is_some_and(has_had) {
            return Err(Error::LateDelta { number });
        }
        let of_this_feed = self.last.filter(|last| last.feed == delta.feed);
        if let Basis::After(digest) = delta.basis
            && !of_this_feed.is_some_and(|last| last.number + 1 == number && last.digest == digest)
        {
            return Err(Error::MissedDelta { number });
        }
        Ok(Last {
            feed: delta.feed,
            number,
            frame: delta.frame,
            digest: delta.digest,
            former: if of_this_feed.is_some() {
                former
            } else {
                present
            },
        })
    }

    fn carry_out<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        order: Order<'_, S, P>,
        changes: &mut ViewChanges,
    ) -> Result<(), Error> {
        let local = match order.action {
            Action::Remove => {
                changes.left.extend(self.remove(bodies, order.slot));
                return Ok(());
            }
            Action::Insert(leader, body) => {
                changes.left.extend(self.remove(bodies, order.slot));
                let local = bodies.insert_checked(*body)?;
                let ids = Arc::make_mut(&mut self.ids);
                ids.by_slot.insert(order.slot, [leader, local]);
                // An id comes twice only if `apply` has taken a slot back to an earlier generation.
                if let Some(outdated) = ids.by_local.insert(local, leader) {
                    ids.by_slot.remove(&outdated.slot);
                }
                changes.entered.push(local);
                local
            }
            Action::Update(local, body) => {
                bodies.put(local, Some(*body));
                local
            }
            Action::Move(local, pose) => {
                bodies.move_to(local.slot, pose);
                local
            }
        };
        for &(x, y, is_solid) in order.tiles {
            bodies.set_cell(local.slot, [x, y], is_solid);
        }
        if order.is_teleport {
            bodies.forget_path(local.slot);
        }
        if let Some(start) = order.start {
            bodies.set_path_start(local.slot, start);
        }
        if let Some(turn) = order.turn {
            bodies.set_turn_start(local.slot, turn);
        }
        Ok(())
    }

    /// Removes the leader's bodies that have none of these `orders`, and returns their ids.
    fn remove_all_but<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        orders: &[Order<'_, S, P>],
    ) -> Vec<BodyId> {
        let is_gone = |slot: &u32| {
            orders
                .binary_search_by_key(slot, |order| order.slot)
                .is_err()
        };
        let gone: Vec<u32> = self.ids.by_slot.keys().copied().filter(is_gone).collect();
        gone.into_iter()
            .filter_map(|slot| self.remove(bodies, slot))
            .collect()
    }

    /// Removes the body that stands for one in the leader's `slot`, if there is one, and returns its id.
    fn remove<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        slot: u32,
    ) -> Option<BodyId> {
        let ids = Arc::make_mut(&mut self.ids);
        let [_, local] = ids.by_slot.remove(&slot)?;
        ids.by_local.remove(&local);
        bodies.remove(local).is_ok().then_some(local)
    }
}

/// The last delta, and the leader's and the follower's id of each body, sorted. This form must stay as it is.
#[cfg(feature = "save")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedFollower(Last, Vec<[BodyId; 2]>);

#[cfg(feature = "save")]
impl Follower {
    pub(crate) fn save(&self) -> Option<SavedFollower> {
        Some(SavedFollower(
            self.last?,
            self.ids.by_slot.values().copied().collect(),
        ))
    }

    pub(crate) fn load(saved: Option<SavedFollower>) -> Result<Self, Error> {
        let Some(SavedFollower(last, pairs)) = saved else {
            return Ok(Self::default());
        };
        let ids = Ids {
            by_slot: pairs.iter().map(|&pair| (pair[0].slot, pair)).collect(),
            by_local: pairs
                .iter()
                .map(|&[leader, local]| (local, leader))
                .collect(),
        };
        let is_valid = ids.by_slot.len() == pairs.len() && ids.by_local.len() == pairs.len();
        crate::error::ensure(is_valid, "the list of the leader's bodies is wrong")?;
        Ok(Self {
            last: Some(last),
            ids: Arc::new(ids),
        })
    }
}
