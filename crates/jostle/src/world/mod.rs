//! The world: bodies, and the contacts among them from frame to frame.

mod batch;
mod detect;
mod edit;
mod events;

use std::fmt;
use std::sync::Arc;

use jostle_runtime::{BitSet, Buffer, Scratch};

use crate::dimension::Dimension;
use crate::frame::{Pipeline, Rules};
use crate::history::Log;
use crate::motion::Relaxation;
use crate::query::Indexes;
use crate::store::Store;
use crate::{Aabb, Body, BodyId, BroadPhase, Contact, Options, PairFinder, Shape, Shape3};
use events::Reports;

/// Bodies in the plane. In its methods `S` is [`Shape`], `S::Pose` is [`Pose`](crate::Pose) and
/// `S::Vector` is [`Vec2`](crate::Vec2).
pub type World = WorldOf<Shape, 2>;

/// Bodies in space. In its methods `S` is [`Shape3`], `S::Pose` is [`Pose3`](crate::Pose3) and
/// `S::Vector` is [`Vec3`](crate::Vec3).
pub type World3 = WorldOf<Shape3, 3>;

/// What [`World`] and [`World3`] both are.
///
/// A frame is: move bodies, call [`detect`](Self::detect), read [`contacts`](Self::contacts) or
/// [`events`](Self::events). Queries need no `detect`: they always see the bodies as they are now.
///
/// A clone is a snapshot. Given the same calls it gives the same bits as the original, so assigning
/// it back rolls the world back.
#[derive(Clone)]
pub struct WorldOf<S: Dimension<D>, const D: usize> {
    pub(crate) store: Store<S, D>,
    pub(crate) rules: Rules,
    pub(crate) indexes: Indexes<D>,
    pub(crate) log: Log<S>,
    pub(crate) pipeline: Pipeline<S::Vector, D>,
    pub(crate) contacts: Buffer<Contact<S::Vector>>,
    /// The contacts of the frame before, for events.
    previous: Buffer<Contact<S::Vector>>,
    reports: Reports,
    /// The slots that changed on the way to the last frame.
    pub(crate) last_changed: BitSet,
    /// Whether the last frame followed fast bodies, so that its contacts depend on that motion.
    last_swept: bool,
    /// Whether a rule has changed since the last frame, so that none of its contacts can be kept.
    rules_changed: bool,
    pub(crate) statics_changed: bool,
    pub(crate) stale: Scratch<BitSet>,
    pub(crate) relaxation: Scratch<Relaxation<S::Vector>>,
    frame: u64,
}

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// An empty world. It has no bounds, and there is nothing to tune.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// An empty world with a [`Strategy`](crate::Strategy) or other [`Options`].
    /// [`detect`](Self::detect) reports any that are invalid.
    pub fn with_options(options: impl Into<Options>) -> Self {
        let options = options.into();
        Self::assemble(Rules::new(&options), BroadPhase::with_options(options))
    }

    /// An empty world with your own broad-phase strategy.
    pub fn with_finder(finder: impl PairFinder<D> + Clone + 'static, options: Options) -> Self {
        Self::assemble(
            Rules::new(&options),
            BroadPhase::with_finder(finder, options),
        )
    }

    fn assemble(rules: Rules, broad: BroadPhase<D>) -> Self {
        Self {
            store: Store::default(),
            rules,
            indexes: Indexes::default(),
            log: Log::default(),
            pipeline: Pipeline::new(broad),
            contacts: Buffer::default(),
            previous: Buffer::default(),
            reports: Reports::default(),
            last_changed: BitSet::default(),
            last_swept: false,
            rules_changed: false,
            statics_changed: false,
            stale: Scratch::default(),
            relaxation: Scratch::default(),
            frame: 0,
        }
    }

    /// Whether bodies that only touch are in contact, and are found by queries for a point or a
    /// region. By default they are.
    pub fn set_touching_is_contact(&mut self, is_contact: bool) {
        self.rules_changed |= self.rules.touching_counts != is_contact;
        self.rules.touching_counts = is_contact;
    }

    /// Lets two bodies meet only if `accepts` says so for their ids and tags, the lower id first.
    ///
    /// It is asked after the layers and before the shapes, from any thread, and anew in each frame.
    /// So resting bodies cost more with it: prefer layers where they can do the job.
    pub fn set_pair_filter(
        &mut self,
        accepts: impl Fn([BodyId; 2], [u64; 2]) -> bool + Send + Sync + 'static,
    ) {
        self.rules.pair_filter = Some(Arc::new(accepts));
    }

    /// Takes away the [pair filter](Self::set_pair_filter).
    pub fn clear_pair_filter(&mut self) {
        self.rules_changed |= self.rules.pair_filter.take().is_some();
    }

    /// The number of bodies, active or not.
    pub fn len(&self) -> usize {
        self.store.len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `id` names a body here. It cannot tell that an id came from another world.
    pub fn contains(&self, id: BodyId) -> bool {
        self.store.record(id).is_ok()
    }

    /// A body's pose.
    #[inline]
    pub fn pose(&self, id: BodyId) -> Option<S::Pose> {
        Some(self.store.record(id).ok()?.pose)
    }

    /// A body's shape.
    pub fn shape(&self, id: BodyId) -> Option<&S> {
        Some(&self.store.record(id).ok()?.shape)
    }

    /// A body's tag.
    #[inline]
    pub fn tag(&self, id: BodyId) -> Option<u64> {
        self.contains(id)
            .then(|| self.store.details[id.index()].tag)
    }

    /// A copy of all that is known of a body.
    pub fn body(&self, id: BodyId) -> Option<Body<S>> {
        self.store.body_at(id.slot).filter(|_| self.contains(id))
    }

    /// A copy of each body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body<S>)> {
        let slots = 0..self.store.records.len() as u32;
        slots.filter_map(|slot| Some((self.store.id_at(slot), self.store.body_at(slot)?)))
    }

    /// How many frames have been [detected](Self::detect), which is the number of the last.
    pub fn frame(&self) -> u64 {
        self.frame
    }

    /// The cells, leaves or strips into which the strategy divided the last frame, for drawing.
    pub fn regions(&self) -> Vec<Aabb<D>> {
        self.pipeline.broad().regions(&self.store.movers.boxes)
    }
}

impl<S: Dimension<D>, const D: usize> Default for WorldOf<S, D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Dimension<D>, const D: usize> fmt::Debug for WorldOf<S, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("frame", &self.frame)
            .field("bodies", &self.len())
            .field("contacts", &self.contacts.len())
            .finish_non_exhaustive()
    }
}
