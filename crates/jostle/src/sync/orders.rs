//! Checks a delta against a follower's bodies, and turns it into orders that cannot fail.

use jostle_broad::MAX_BODIES;

use super::delta::{Basis, Contents, Edit, News, Source, Start, Tile};
use crate::bodies::{Bodies, Skips};
use crate::coordinates::Period;
use crate::dimension::{PointOps, Wide};
use crate::error::{ensure, invalid};
use crate::{Body, BodyId, Dimension, Error, Geometry, Placement};

/// What to do about one of the leader's slots. The fields are carried out in this order.
pub(super) struct Order<'a, S: Geometry, P: Placement<S>> {
    pub slot: u32,
    pub action: Action<S, P>,
    pub tiles: &'a [Tile],
    pub is_teleport: bool,
    pub start: Option<P::Point>,
    pub turn: Option<S::Pose>,
}

pub(super) enum Action<S: Geometry, P: Placement<S>> {
    Remove,
    /// With the leader's id. It replaces any body that stands for that slot.
    Insert(BodyId, Box<Body<S, P>>),
    /// These two have the follower's id.
    Update(BodyId, Box<Body<S, P>>),
    Move(BodyId, P),
}

/// `ids_of` gives the leader's and the follower's id for a slot of the leader.
pub(super) fn orders_of<'a, S: Dimension<D>, const D: usize, P: Placement<S>>(
    delta: &'a Contents<S, P>,
    bodies: &Bodies<S, D, P>,
    new_period: Option<&Period<Wide<S>>>,
    ids_of: impl Fn(u32) -> Option<[BodyId; 2]>,
) -> Result<Vec<Order<'a, S, P>>, Error> {
    let store = bodies.store();
    let is_full = matches!(delta.basis, Basis::Full(_));
    let target_of = |slot: u32| Target {
        bodies,
        period: new_period.unwrap_or(store.period()),
        is_full,
        slot,
        ids: ids_of(slot),
    };
    let shape_of = |source: &Source<S>| match *source {
        Source::Sent(ref shape) => shape.shape(&delta.shapes),
        Source::Like(_) if is_full => Err(invalid("a full state builds on an earlier one")),
        Source::Like(slot) => Ok(store.record(target_of(slot).local()?.slot).shape.clone()),
    };
    let mut skips = Skips::default();
    let mut orders = Vec::with_capacity(delta.news.len());
    for (skipped, news) in &delta.news {
        let slot = skips.slot(*skipped, MAX_BODIES)?;
        let is_whole = matches!(news, News::Edited(edit) if edit.shape.is_some());
        ensure(
            is_whole || !is_full,
            "a full state has only a part of a body",
        )?;
        orders.push(target_of(slot).order(news, &shape_of)?);
    }
    Ok(orders)
}

/// One of the leader's slots, as the follower has it.
struct Target<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    bodies: &'a Bodies<S, D, P>,
    /// The one that the follower is to have. If that is new, it has no ids.
    period: &'a Period<Wide<S>>,
    is_full: bool,
    slot: u32,
    ids: Option<[BodyId; 2]>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Target<'_, S, D, P> {
    #[inline]
    fn order<'a>(
        &self,
        news: &'a News<S, P>,
        shape_of: &impl Fn(&Source<S>) -> Result<S, Error>,
    ) -> Result<Order<'a, S, P>, Error> {
        let mut order = Order {
            slot: self.slot,
            action: Action::Remove,
            tiles: &[],
            is_teleport: false,
            start: None,
            turn: None,
        };
        match news {
            News::Left => {}
            News::Moved(stance) => order.action = self.moved(stance.pose()?)?,
            News::MovedFrom(stance, start) => {
                order.action = self.moved(stance.pose()?)?;
                order.start = position_of(start, stance.pose()?)?;
            }
            News::Tiles(tiles) => {
                let local = self.local()?;
                order.action = Action::Move(local, self.bodies.store().pose(local.slot));
                order.tiles = self.checked(tiles)?;
            }
            News::Edited(edit) => {
                ensure(
                    edit.turn
                        .is_none_or(|turn| Placement::<S>::is_finite(&turn)),
                    "a pose is not finite",
                )?;
                ensure(
                    edit.shape.is_none() || edit.tiles.is_empty(),
                    "a body has both a new shape and edited tiles",
                )?;
                order.action = self.edited(edit, shape_of)?;
                order.tiles = self.checked(&edit.tiles)?;
                order.is_teleport = match order.action {
                    // A full state calls every pose a teleport, and most are those that the follower has.
                    Action::Move(local, pose) if self.is_full => {
                        pose != self.bodies.store().pose(local.slot)
                    }
                    Action::Move(..) | Action::Update(..) => edit.is_teleport,
                    Action::Insert(..) | Action::Remove => false,
                };
                order.start = position_of(&edit.start, edit.stance.pose()?)?;
                order.turn = edit.turn;
            }
        }
        Ok(order)
    }

    /// The follower's id. It has none if it has removed that body itself.
    #[inline]
    fn local(&self) -> Result<BodyId, Error> {
        let [leader, local] = self
            .ids
            .ok_or(invalid("it changes a body that it has not sent"))?;
        self.bodies
            .store()
            .holds(local)
            .then_some(local)
            .ok_or(Error::OutOfStep(leader))
    }

    #[inline]
    fn moved(&self, pose: P) -> Result<Action<S, P>, Error> {
        let local = self.local()?;
        self.bodies.check_turn(local, pose)?;
        Ok(Action::Move(local, pose))
    }

    fn edited(
        &self,
        edit: &Edit<S, P>,
        shape_of: &impl Fn(&Source<S>) -> Result<S, Error>,
    ) -> Result<Action<S, P>, Error> {
        let pose = edit.stance.pose()?;
        let Some(traits) = &edit.traits else {
            ensure(edit.shape.is_none(), "a body has only a shape")?;
            return self.moved(pose);
        };
        let (leader, shape) = match &edit.shape {
            Some((generation, shape)) => (
                Some(BodyId {
                    slot: self.slot,
                    generation: *generation,
                }),
                shape_of(shape)?,
            ),
            None => (
                None,
                self.bodies.store().record(self.local()?.slot).shape.clone(),
            ),
        };
        let body = traits.body(shape, pose)?;
        Bodies::<S, D, P>::check_under(self.period, None, &body)?;

        // A body that the follower has keeps its id there, and so its contacts.
        let kept = self
            .local()
            .ok()
            .filter(|_| leader.is_none() || leader == self.ids.map(|ids| ids[0]));
        let is_only_moved = |local: BodyId| {
            self.bodies
                .store()
                .body(local)
                .is_ok_and(|own| leader.is_some() && own.with_pose(pose) == body)
        };
        match (kept, leader) {
            (Some(local), _) if is_only_moved(local) => Ok(Action::Move(local, pose)),
            (Some(local), _) => Ok(Action::Update(local, Box::new(body))),
            (None, Some(leader)) if leader.generation > 0 => {
                Ok(Action::Insert(leader, Box::new(body)))
            }
            (None, _) => Err(invalid("a generation is zero")),
        }
    }

    fn checked<'a>(&self, tiles: &'a [Tile]) -> Result<&'a [Tile], Error> {
        for &(x, y, _) in tiles {
            let shape = &self.bodies.store().record(self.local()?.slot).shape;
            if shape.cell([x, y]).is_none() {
                return Err(Error::OutOfStep(self.ids.unwrap_or_default()[0]));
            }
        }
        Ok(tiles)
    }
}

/// There is none where it is implied.
fn position_of<S: Geometry, P: Placement<S>>(
    start: &Start<S, P>,
    pose: P,
) -> Result<Option<P::Point>, Error> {
    match *start {
        Start::Implied => Ok(None),
        Start::InPlace => Ok(Some(pose.position())),
        Start::At(position) => ensure(position.is_finite_point(), "a path's start is not finite")
            .map(|()| Some(position)),
    }
}
