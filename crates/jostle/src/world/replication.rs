//! Leading another world, and following one.

use super::setup::WorldOf;
use crate::{BodyId, Change, Delta, Dimension, Error, Feed, Filter, Placement, ViewChanges, sync};

/// # Replication
///
/// A *leader*, such as a server, has a [`Feed`] for each *follower*, and sends that its deltas.
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// The next delta of `feed`. Its follower gets the bodies that `filter` accepts, active or not, and loses the others.
    ///
    /// It is a full state if the feed is new or [restarted](Feed::restart), if the period has changed, or if this is
    /// another world than the last time: a clone that was assigned back, or one that was loaded.
    ///
    /// Take it after [`detect`](Self::detect) and before the next edit, and the follower's `detect` finds that frame's contacts.
    /// At other times the bodies are just as right, but the paths of fast ones may be those of another frame.
    ///
    /// Its cost follows what has changed. With a predicate, or another filter than the last, it looks at every body.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach back to the feed's last delta. It takes two frames for a delta
    /// in each frame, and one more for each that is skipped. The feed is then as it was, and can be [restarted](Feed::restart).
    pub fn delta(&self, feed: &mut Feed<S, P>, filter: Filter<'_>) -> Result<Delta<S, P>, Error> {
        feed.delta_by_filter(&self.bodies, filter)
    }

    /// A [`delta`](Self::delta) for a follower that is to have just these bodies, such as those that a query has found
    /// around its player. They may come in any order and twice, and the cost follows their number.
    ///
    /// A body is sent whole each time that it comes into view, so keep large ones in the list, such as a tile map.
    ///
    /// # Errors
    ///
    /// If an id is stale, or as `delta`.
    #[doc(alias = "region of interest", alias = "area of interest")]
    pub fn delta_of(&self, feed: &mut Feed<S, P>, ids: &[BodyId]) -> Result<Delta<S, P>, Error> {
        feed.delta_by_ids(&self.bodies, ids)
    }

    /// Brings the bodies that this world has from its leader up to date. No delta touches those that it has inserted itself.
    ///
    /// The leader's bodies keep their tags, but get [other ids](Self::local_id) here. Leave them to the deltas: what you
    /// change of one goes unnoticed, and may last until the next full state. That also sets the [period](Self::set_period).
    /// The other rules, the frame count and the history are this world's own.
    ///
    /// # Errors
    ///
    /// Nothing is applied then.
    ///
    /// | Error | What to do |
    /// | --- | --- |
    /// | [`LateDelta`](Error::LateDelta) | drop the delta |
    /// | [`MissedDelta`](Error::MissedDelta) | keep it until the missing ones have come, or have the leader [restart](Feed::restart) its feed |
    /// | [`OutOfStep`](Error::OutOfStep): it changes a body that you have removed, or a tile of a map that you have replaced | have the feed restarted |
    /// | [`TooLargeForPeriod`](Error::TooLargeForPeriod): a body of your own does not fit the leader's period | remove that, and try again |
    pub fn follow(&mut self, delta: &Delta<S, P>) -> Result<ViewChanges, Error> {
        let changes = self.follower.follow(&mut self.bodies, delta)?;
        self.detector.forget_events();
        Ok(changes)
    }

    /// The id here of the body that has `leader_id` in the leader, while it is in view.
    pub fn local_id(&self, leader_id: BodyId) -> Option<BodyId> {
        self.follower
            .local_id(leader_id)
            .filter(|&id| self.contains(id))
    }

    /// The leader's id of a body here. One of this world's own has none, nor has one that has left.
    pub fn leader_id(&self, local_id: BodyId) -> Option<BodyId> {
        self.follower
            .leader_id(local_id)
            .filter(|_| self.contains(local_id))
    }

    /// The leader's frame as of the last delta that this world has followed. Send it with a shot, for the leader to
    /// [look back](Self::at) to.
    pub fn leader_frame(&self) -> Option<u64> {
        self.follower.leader_frame()
    }

    /// All that has changed from `frame` to the present, sorted by id, as a plain list.
    ///
    /// A world that has this one's bodies as of that frame or later, and its rules, can
    /// [`apply`](Self::apply) them and [`detect`](Self::detect) the same contacts, bit for bit.
    /// Frame 0 is the empty world, and needs no history: its changes bring an empty world up to date.
    ///
    /// The list does not say which frames it spans, so nothing notices one that is lost or late. An edited map is in it
    /// whole. Over a network, send a [`delta`](Self::delta).
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that frame.
    pub fn changes_since(&self, frame: u64) -> Result<Vec<Change<S, P>>, Error> {
        sync::changes_since(&self.bodies, frame)
    }

    /// Takes over another world's [changes](Self::changes_since), with its ids.
    ///
    /// So a change may replace a body that this world has inserted itself. A body that no change names stays, even after
    /// the other world has been rolled back to before it was there.
    ///
    /// # Errors
    ///
    /// If a body or a pose is invalid, the ids do not ascend, an index is past the next new one, or a body that moves
    /// is not here. None is applied then. That is all that it checks: most lists that come after a lost one, twice or out of
    /// order are applied without an error.
    pub fn apply(&mut self, changes: &[Change<S, P>]) -> Result<(), Error> {
        sync::apply(&mut self.bodies, changes)?;
        self.detector.forget_events();
        Ok(())
    }
}
