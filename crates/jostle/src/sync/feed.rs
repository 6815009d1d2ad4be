//! The leader's side: what one follower has been sent, and the delta from that to the present.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::fmt;

use super::delta::{Delta, Edit, News, Start};
use crate::bodies::{Bodies, Flags, Moment, ShapeTable, Since, Skips, Stance, Traits};
use crate::dimension::{PoseOps, Wide};
use crate::query::Criteria;
use crate::{BodyId, Dimension, Error, Filter, Geometry, Placement, Shape};

/// What a server has sent to one client, and so what that client's next [`Delta`] must say.
///
/// ```
/// # use jostle::{Body, Feed, Filter, Shape, Vec2, World};
/// let mut server = World::new();
/// server.keep_history(2);
/// let ship = server.insert(Body::new(Shape::circle(1.0)?, Vec2::ZERO))?;
///
/// let mut feed = Feed::new(1);
/// let mut client = World::new();
/// for x in [1.0, 2.0, 3.0] {
///     server.set_position(ship, Vec2::new(x, 0.0))?;
///     server.detect()?;
///     client.follow(&server.delta(&mut feed, Filter::ALL)?)?;
///     client.detect()?;
/// }
/// assert_eq!(client.pose(client.local_id(ship).unwrap()), server.pose(ship));
/// # Ok::<(), jostle::Error>(())
/// ```
#[doc(alias = "replication", alias = "interest management")]
pub struct Feed<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose> {
    id: u64,
    /// That of the last delta.
    number: u64,
    /// There is none until the next full state.
    last: Option<Sent<S>>,
    /// By slot, the poses of the bodies that the follower has.
    poses: BTreeMap<u32, P>,
}

/// What the last delta was made from.
struct Sent<S: Geometry> {
    /// There is none if the world kept no frame then.
    moment: Option<Moment>,
    period: Wide<S>,
    /// Those of its filter, if a body that has not changed is sure to get the same answer again.
    criteria: Option<Criteria>,
}

impl<S: Geometry, P: Placement<S>> Feed<S, P> {
    /// One that has sent nothing, and so begins with a full state.
    ///
    /// A follower tells feeds apart by their `id`, and takes a new feed with an old id for a late one. So give each
    /// connection a number of its own, also after a restart of the server. A random one will do.
    pub fn new(id: u64) -> Self {
        Self {
            id,
            number: 0,
            last: None,
            poses: BTreeMap::new(),
        }
    }

    /// Makes the next delta a full state, for a follower that has [missed](Error::MissedDelta) one.
    #[doc(alias = "resync")]
    pub fn restart(&mut self) {
        self.last = None;
    }

    /// The next delta, of the bodies that `filter` accepts.
    pub(crate) fn delta_by_filter<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        filter: Filter<'_>,
    ) -> Result<Delta<S, P>, Error>
    where
        S: Dimension<D>,
    {
        let store = bodies.store();
        let since = self.since(bodies)?;
        let criteria = filter.criteria();
        let is_the_same = criteria.is_some()
            && self
                .last
                .as_ref()
                .is_some_and(|last| last.criteria == criteria);
        let slots = match &since {
            Some(since) if is_the_same => since.slots(),
            _ => (0..store.slot_count() as u32).collect(),
        };
        let is_in_view = |slot: u32| {
            store.record(slot).flags.contains(Flags::PRESENT) && filter.accepts_slot(store, slot)
        };
        let slots = slots.into_iter().map(|slot| (slot, is_in_view(slot)));
        Ok(self.write(bodies, since, criteria, slots))
    }

    /// The next delta, of these bodies.
    pub(crate) fn delta_by_ids<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        ids: &[BodyId],
    ) -> Result<Delta<S, P>, Error>
    where
        S: Dimension<D>,
    {
        if let Some(&stale) = ids.iter().find(|&&id| !bodies.store().holds(id)) {
            return Err(Error::StaleId(stale));
        }
        let since = self.since(bodies)?;
        let mut slots: Vec<_> = ids.iter().map(|id| (id.slot, true)).collect();
        if since.is_some() {
            slots.extend(self.poses.keys().map(|&slot| (slot, false)));
        }
        // The sort is stable, so a slot that is in view comes first as that, and stays.
        slots.sort_by_key(|&(slot, _)| slot);
        slots.dedup_by_key(|&mut (slot, _)| slot);
        Ok(self.write(bodies, since, None, slots.into_iter()))
    }

    /// The edits since the last delta. There are none to go by where a full state is due.
    fn since<'a, const D: usize>(
        &self,
        bodies: &'a Bodies<S, D, P>,
    ) -> Result<Option<Since<'a, S, P>>, Error>
    where
        S: Dimension<D>,
    {
        let journal = bodies.journal();
        match &self.last {
            Some(_) if journal.capacity() == 0 => Err(Error::HistoryTooShort { frames: 2 }),
            Some(Sent {
                moment: Some(moment),
                period,
                ..
            }) if *period == bodies.store().period().lengths() => journal.since(moment),
            _ => Ok(None),
        }
    }

    /// `slots` ascend, each with whether it is in view. They include all that may have news.
    fn write<const D: usize>(
        &mut self,
        bodies: &Bodies<S, D, P>,
        since: Option<Since<'_, S, P>>,
        criteria: Option<Criteria>,
        slots: impl Iterator<Item = (u32, bool)>,
    ) -> Delta<S, P>
    where
        S: Dimension<D>,
    {
        if since.is_none() {
            self.poses.clear();
        }
        let mut reporter = Reporter {
            bodies,
            start_of: bodies.start_to_follow(since.as_ref().is_none_or(Since::includes_last_frame)),
            table: ShapeTable::default(),
        };
        let mut skips = Skips::default();
        let mut all_news = Vec::new();
        for (slot, is_in_view) in slots {
            let news = match (self.poses.entry(slot), is_in_view, &since) {
                (Entry::Vacant(_), false, _) => None,
                (Entry::Occupied(sent), false, _) => {
                    sent.remove();
                    Some(News::Left)
                }
                (Entry::Occupied(mut sent), true, Some(since)) => {
                    reporter.news(slot, sent.insert(bodies.store().pose(slot)), since)
                }
                (sent, true, _) => {
                    sent.insert_entry(bodies.store().pose(slot));
                    Some(reporter.arrival(slot))
                }
            };
            all_news.extend(news.map(|news| (skips.before(slot), news)));
        }

        let period = bodies.store().period().lengths();
        self.number += 1;
        self.last = Some(Sent {
            moment: bodies.journal().moment(),
            period,
            criteria,
        });
        Delta {
            feed: self.id,
            number: self.number,
            frame: bodies.journal().frame(),
            period: since.is_none().then_some(period),
            shapes: reporter.table.shapes,
            news: all_news,
        }
    }
}

/// Words the news of bodies that are in view.
struct Reporter<'a, S: Dimension<D>, const D: usize, P: Placement<S>, F> {
    bodies: &'a Bodies<S, D, P>,
    start_of: F,
    table: ShapeTable<S>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>, F> Reporter<'_, S, D, P, F>
where
    F: Fn(u32) -> (P::Point, Option<S::Pose>),
{
    /// All of a body that the follower does not have.
    fn arrival(&mut self, slot: u32) -> News<S, P> {
        let position = self.bodies.store().position(slot);
        let mut edit = self.motion(slot, Some(position));
        edit.is_teleport = true;
        self.add_body(&mut edit, slot, true);
        News::Edited(Box::new(edit))
    }

    /// What is new of a body that the follower has at the pose `sent`.
    #[inline]
    fn news(&mut self, slot: u32, sent: P, since: &Since<'_, S, P>) -> Option<News<S, P>> {
        let store = self.bodies.store();
        let marks = since.marks(slot);
        let is_plain = marks.altered == 0 && marks.teleported == 0;
        let mut edit = self.motion(slot, is_plain.then(|| sent.point()));
        edit.is_teleport = marks.teleported > 0;
        if marks.altered > 0 {
            self.add_body(&mut edit, slot, marks.reshaped > 0);
        }
        if marks.reshaped == 0 {
            let shape = &store.record(slot).shape;
            let tile = |[x, y]: [u32; 2]| (x, y, shape.cell([x, y]) == Some(true));
            edit.tiles = since.cells(slot).into_iter().map(tile).collect();
        }

        let is_implied = edit.start == Start::Implied;
        let rests = is_implied && store.pose(slot).is_same_as(&sent);
        let turns = edit.turn.is_some_and(|turn| {
            !turn
                .placed_at(sent.single().origin())
                .is_same(&sent.single())
        });
        Some(match (is_plain && !turns, rests, edit.tiles.is_empty()) {
            (true, true, true) => return None,
            (true, true, false) => News::Tiles(edit.tiles),
            (true, false, true) if is_implied => News::Moved(edit.stance),
            (true, false, true) => News::MovedFrom(edit.stance, edit.start),
            _ => News::Edited(Box::new(edit)),
        })
    }

    /// A body's pose and its way there. The follower would take that to begin at `implied`, if that is known.
    #[inline]
    fn motion(&self, slot: u32, implied: Option<P::Point>) -> Edit<S, P> {
        let pose = self.bodies.store().pose(slot);
        let (from, turn) = (self.start_of)(slot);
        // Only fast bodies meet others along their paths.
        let matters = self.bodies.movers().fast_count() > 0 && self.bodies.movers().holds(slot);
        let start = if !matters || implied == Some(from) {
            Start::Implied
        } else if from == pose.point() {
            Start::InPlace
        } else {
            Start::At(from)
        };
        Edit {
            shape: None,
            traits: None,
            tiles: Vec::new(),
            stance: Stance::of(pose),
            is_teleport: false,
            start,
            turn,
        }
    }

    fn add_body(&mut self, edit: &mut Edit<S, P>, slot: u32, with_shape: bool) {
        let store = self.bodies.store();
        edit.traits = store.body_at(slot).as_ref().map(Traits::of);
        edit.shape = with_shape.then(|| {
            (
                store.id_at(slot).generation,
                self.table.add(&store.record(slot).shape),
            )
        });
    }
}

impl<S: Geometry, P: Placement<S>> fmt::Debug for Feed<S, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Feed")
            .field("id", &self.id)
            .field("deltas", &self.number)
            .field("bodies", &self.poses.len())
            .finish_non_exhaustive()
    }
}
