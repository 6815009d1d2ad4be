//! What a world is made of, how to make one, and its rules.

use std::fmt;
use std::sync::Arc;

use jostle_broad::{strategy_of, with_strategy};
use jostle_runtime::Inherited;

use crate::bodies::Bodies;
use crate::frame::Detector;
use crate::motion::{Footings, Relaxation};
use crate::rules::Rules;
use crate::sync::Follower;
use crate::{
    BodyId, BroadPhase, Dimension, Error, Geometry, Options, PairFinder, Placement, Shape, Shape3,
    Strategy, WidePose, WidePose3,
};

/// Bodies in the plane. In its methods `S` is [`Shape`], `P` is [`Pose`](crate::Pose), and
/// `S::Vector` and `P::Point` are [`Vec2`](crate::Vec2).
pub type World = WorldOf<Shape, 2>;

/// Bodies in space. In its methods `S` is [`Shape3`], `P` is [`Pose3`](crate::Pose3), and
/// `S::Vector` and `P::Point` are [`Vec3`](crate::Vec3).
pub type World3 = WorldOf<Shape3, 3>;

/// Bodies in the plane whose positions are `f64`, for a world that is too large for `f32`.
///
/// It has all that a [`World`] has. In its methods `P` is [`WidePose`] and `P::Point` is [`DVec2`](crate::DVec2).
/// Shapes, normals, depths and motions stay `f32`. What is found for two bodies depends only on the difference of their
/// positions, so a scene behaves anywhere as it does at the origin.
///
/// ```
/// use jostle::{Body, DVec2, Shape, Vec2, WidePose, WideWorld};
///
/// let mut world = WideWorld::new();
/// let hull = Shape::rectangle(Vec2::new(20.0, 4.0))?;
/// let berth = DVec2::new(512_000.0, 6_710_000.0);
/// world.insert(Body::wide(hull.clone(), berth))?;
/// world.insert(Body::wide(hull, WidePose::new(berth + DVec2::new(3.0, 3.99), 0.0)))?;
///
/// world.detect()?;
/// assert!((world.contacts()[0].depth() - 0.01).abs() < 1e-6);
/// # Ok::<(), jostle::Error>(())
/// ```
#[doc(alias = "f64", alias = "double precision", alias = "large world")]
pub type WideWorld = WorldOf<Shape, 2, WidePose>;

/// A [`WideWorld`] in space. In its methods `P` is [`WidePose3`] and `P::Point` is [`DVec3`](crate::DVec3).
pub type WideWorld3 = WorldOf<Shape3, 3, WidePose3>;

/// What [`World`], [`World3`], [`WideWorld`] and [`WideWorld3`] all are.
///
/// A frame is: move bodies, call [`detect`](Self::detect), read [`contacts`](Self::contacts) or
/// [`events`](Self::events). Queries need no `detect`: they always see the bodies as they are now.
///
/// A clone is a snapshot. Given the same calls it gives the same bits as the original, so assigning
/// it back rolls the world back. The two share the history, and most of the memory of static and resting bodies.
#[doc(alias = "BVH")]
#[derive(Clone)]
pub struct WorldOf<S: Dimension<D>, const D: usize, P: Placement<S> = <S as Geometry>::Pose> {
    pub(super) bodies: Bodies<S, D, P>,
    pub(super) rules: Rules,
    /// It is never run. Each search works with clones of it.
    pub(super) broad: BroadPhase<D>,
    pub(super) detector: Detector<S, D, P>,
    pub(super) footings: Footings<S, P>,
    pub(super) follower: Follower,
    pub(super) relaxation: Inherited<Relaxation<S, D, P>>,
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// An empty world. It has no bounds, and there is nothing to tune.
    pub fn new() -> Self {
        Self::with_options(Options::default())
    }

    /// An empty world with a [`Strategy`] or other [`Options`].
    /// [`detect`](Self::detect) reports any that are invalid.
    pub fn with_options(options: impl Into<Options>) -> Self {
        let options = options.into();
        let mut rules = Rules::new(&options);
        rules.is_automatic = strategy_of(&options) == Strategy::Auto;
        // A world knows who rests, so its broad phase need not watch for that.
        let options = if rules.is_automatic {
            with_strategy(options, Strategy::Sweep)
        } else {
            options
        };
        Self::assemble(rules, BroadPhase::with_options(options))
    }

    /// An empty world with your own broad-phase strategy.
    pub fn with_finder(finder: impl PairFinder<D> + Clone + 'static, options: Options) -> Self {
        Self::with_broad_phase(BroadPhase::with_finder(finder, options.clone()), &options)
    }

    pub(super) fn with_broad_phase(broad: BroadPhase<D>, options: &Options) -> Self {
        let mut rules = Rules::new(options);
        rules.has_finder = true;
        Self::assemble(rules, broad)
    }

    fn assemble(rules: Rules, broad: BroadPhase<D>) -> Self {
        Self {
            bodies: Bodies::new(rules.simd),
            rules,
            broad,
            detector: Detector::default(),
            footings: Footings::default(),
            follower: Follower::default(),
            relaxation: Inherited::default(),
        }
    }

    /// Whether bodies that only touch are in contact, and are found by queries for a point or a
    /// region. By default they are.
    pub fn set_touching_is_contact(&mut self, is_contact: bool) {
        self.rules.touching_counts = is_contact;
    }

    /// Has each [`detect`](Self::detect) fill the table of [`manifolds`](Self::manifolds), in which
    /// points up to `margin` apart count too. `None`, the default, leaves it empty.
    ///
    /// # Errors
    ///
    /// If the margin is negative or not finite.
    pub fn set_manifold_margin(&mut self, margin: Option<f32>) -> Result<(), Error> {
        if margin.is_some_and(|margin| !(0.0..=f32::MAX).contains(&margin)) {
            return Err(Error::OutOfRange("the margin of manifolds"));
        }
        self.rules.manifold_margin = margin;
        Ok(())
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
        self.rules.pair_filter = None;
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Default for WorldOf<S, D, P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> fmt::Debug for WorldOf<S, D, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World")
            .field("frame", &self.frame())
            .field("bodies", &self.len())
            .field("contacts", &self.detector.contact_count())
            .finish_non_exhaustive()
    }
}
