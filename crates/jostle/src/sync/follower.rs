//! The follower's side: which delta it has had last, and which of its bodies stand for the leader's.
//!
//! Those get ids of the follower's own. With the leader's ids, its own bodies would be in their way, and a view of a few
//! bodies would take the memory of all.

use std::collections::BTreeMap;

use triomphe::Arc;

use super::delta::Delta;
use super::orders::{Action, Order, orders_of};
use crate::bodies::{Bodies, check_fit};
use crate::coordinates::Period;
use crate::dimension::Wide;
use crate::{BodyId, BroadError, Dimension, Error, Placement};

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
    /// The feed before that one, whose deltas may still be on their way.
    former_feed: Option<u64>,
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
    ) -> Result<(), Error> {
        let last = self.last_after(delta.feed, delta.number, delta.frame, delta.is_full())?;
        let period = delta
            .period
            .map(Bodies::<S, D, P>::read_period)
            .transpose()?;
        let new_period = period.filter(|period| period != bodies.store().period());
        if let Some(period) = &new_period {
            self.check_own_bodies(bodies, period)?;
        }
        // Under another period all bodies arrive anew, since the present ones may not fit it.
        let ids_of = |slot: u32| {
            self.ids
                .by_slot
                .get(&slot)
                .copied()
                .filter(|_| new_period.is_none())
        };
        let orders = orders_of(delta, bodies.store(), new_period.as_ref(), ids_of)?;
        let arrivals = orders
            .iter()
            .filter(|order| matches!(order.action, Action::Insert(..)));
        if !bodies.store().has_room_for(arrivals.count()) {
            return Err(BroadError::TooManyBoxes.into());
        }

        // Nothing can fail from here on.
        if delta.is_full() {
            let is_named = |slot: &u32| {
                new_period.is_none()
                    && orders
                        .binary_search_by_key(slot, |order| order.slot)
                        .is_ok()
            };
            let gone: Vec<u32> = self
                .ids
                .by_slot
                .keys()
                .copied()
                .filter(|slot| !is_named(slot))
                .collect();
            gone.into_iter().for_each(|slot| self.remove(bodies, slot));
        }
        if let Some(period) = new_period {
            bodies.wrap_at(period)?;
        }
        for order in orders {
            self.carry_out(bodies, order)?;
        }
        self.last = Some(last);
        Ok(())
    }

    /// What the last delta is once this one is applied, if it is its turn.
    fn last_after(&self, feed: u64, number: u64, frame: u64, is_full: bool) -> Result<Last, Error> {
        let former_feed = match self.last {
            Some(last)
                if last.former_feed == Some(feed)
                    || (last.feed == feed && number <= last.number) =>
            {
                return Err(Error::LateDelta { number });
            }
            Some(last) if last.feed == feed && (is_full || number - last.number == 1) => {
                last.former_feed
            }
            other if is_full => other.map(|last| last.feed),
            _ => return Err(Error::MissedDelta { number }),
        };
        Ok(Last {
            feed,
            number,
            frame,
            former_feed,
        })
    }

    fn check_own_bodies<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &self,
        bodies: &Bodies<S, D, P>,
        period: &Period<Wide<S>>,
    ) -> Result<(), Error> {
        let store = bodies.store();
        for id in (0..store.slot_count() as u32).map(|slot| store.id_at(slot)) {
            if let (Ok(body), None) = (store.body(id), self.leader_id(id)) {
                check_fit(
                    period,
                    Some(id),
                    (&body.shape, &body.pose.single()),
                    body.is_static(),
                )?;
            }
        }
        Ok(())
    }

    fn carry_out<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        order: Order<'_, S, P>,
    ) -> Result<(), Error> {
        let local = match order.action {
            Action::Remove => {
                self.remove(bodies, order.slot);
                return Ok(());
            }
            Action::Insert(leader, body) => {
                self.remove(bodies, order.slot);
                let local = bodies.insert_checked(*body)?;
                let ids = Arc::make_mut(&mut self.ids);
                ids.by_slot.insert(order.slot, [leader, local]);
                ids.by_local.insert(local, leader);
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

    /// Removes the body that stands for one in the leader's `slot`, if there is one.
    fn remove<S: Dimension<D>, const D: usize, P: Placement<S>>(
        &mut self,
        bodies: &mut Bodies<S, D, P>,
        slot: u32,
    ) {
        let ids = Arc::make_mut(&mut self.ids);
        let Some([_, local]) = ids.by_slot.remove(&slot) else {
            return;
        };
        ids.by_local.remove(&local);
        if bodies.store().holds(local) {
            bodies.put(local, None);
        }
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

    pub(crate) fn load<S: Dimension<D>, const D: usize, P: Placement<S>>(
        saved: Option<SavedFollower>,
        bodies: &Bodies<S, D, P>,
    ) -> Result<Self, Error> {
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
        let store = bodies.store();
        let was_given = |local: &BodyId| {
            local.index() < store.slot_count() && *local <= store.id_at(local.slot)
        };
        let is_valid = ids.by_slot.len() == pairs.len()
            && ids.by_local.len() == pairs.len()
            && ids.by_local.keys().all(was_given);
        crate::error::ensure(is_valid, "the list of the leader's bodies is wrong")?;
        Ok(Self {
            last: Some(last),
            ids: Arc::new(ids),
        })
    }
}
