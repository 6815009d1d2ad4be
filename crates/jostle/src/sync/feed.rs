//! The leader's side: what one follower has been sent, and the delta from that to the present.

use std::collections::BTreeMap;
use std::{fmt, mem};

use super::delta::{Basis, Contents, Delta, News};
use super::digest::{digest_with, mixed, shortened};
use super::reporter::{Holders, Reporter};
use crate::bodies::{Bodies, Flags, Moment, Since, Skips};
use crate::dimension::Wide;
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
    /// Those of the last delta.
    number: u64,
    digest: u64,
    /// There is none until the next full state.
    last: Option<Sent<S>>,
    /// By slot, the poses of the bodies that the follower has.
    poses: BTreeMap<u32, P>,
    holders: Holders,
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
    /// A follower tells feeds apart by their `id`. So give each connection a number of its own, also after a restart of the
    /// server: a random `u32` will do. The deltas of a new feed with the old id count as [late](Error::LateDelta) until
    /// their numbers have caught up.
    pub fn new(id: u64) -> Self {
        Self {
            id,
            number: 0,
            digest: 0,
            last: None,
            poses: BTreeMap::new(),
            holders: Holders::new(),
        }
    }

    /// The number that it was made with, which each of its deltas has as its [`feed_id`](Delta::feed_id).
    pub fn id(&self) -> u64 {
        self.id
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
            self.holders.clear();
        }
        let store = bodies.store();
        let mut reporter = Reporter::new(bodies, since.as_ref(), &self.holders);
        let digest_before = shortened(self.digest);
        self.digest = mixed(self.digest, bodies.journal().frame());
        let mut skips = Skips::default();
        let mut all_news = Vec::new();
        // They are entered last, so that `poses` has only bodies that the follower had before.
        let mut arrivals = Vec::new();
        for (slot, is_in_view) in slots {
            let news = if !is_in_view {
                self.poses.remove(&slot).map(|_| News::Left)
            } else if let Some(sent) = self.poses.get_mut(&slot) {
                let sent = mem::replace(sent, store.pose(slot));
                reporter.news(slot, sent, &self.poses)
            } else {
                arrivals.push((slot, store.pose(slot)));
                Some(reporter.arrival(slot, &self.poses))
            };
            if let Some(news) = news {
                self.digest = digest_with(self.digest, store, slot, &news);
                all_news.push((skips.before(slot), news));
            }
        }
        let (shapes, new_holders) = reporter.finish();
        self.poses.extend(arrivals);
        self.holders.extend(new_holders);
        if self.holders.len() > 2 * self.poses.len() {
            self.holders.retain(|&address, &mut slot| {
                self.poses.contains_key(&slot)
                    && store.record(slot).shape.address() == Some(address)
            });
        }

        let period = bodies.store().period().lengths();
        self.number += 1;
        self.last = Some(Sent {
            moment: bodies.journal().moment(),
            period,
            criteria,
        });
        Delta(Contents {
            feed: self.id,
            number: self.number,
            frame: bodies.journal().frame(),
            digest: shortened(self.digest),
            basis: if since.is_some() {
                Basis::After(digest_before)
            } else {
                Basis::Full(period)
            },
            shapes,
            news: all_news,
        })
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
