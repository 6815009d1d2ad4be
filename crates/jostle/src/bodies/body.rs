//! A body as users build it and get it back.

use jostle_boxes::Layers;

use super::flags::Flags;
use crate::dimension::{PoseOps, VectorOps};
use crate::{BodyId, Error, Geometry, Placement, Shape, Shape3, WidePose, WidePose3};

/// A shape at a pose, and how it takes part in a world.
///
/// ```
/// # use jostle::{Body, Shape, Vec2};
/// const PLAYERS: u64 = 1 << 1;
/// const COINS: u64 = 1 << 2;
/// let coin = Body::new(Shape::circle(0.5)?, Vec2::new(4.0, 1.0))
///     .with_static(true)
///     .with_sensor(true)
///     .with_layers(COINS)
///     .with_layer_mask(PLAYERS)
///     .with_tag(17);
/// # Ok::<(), jostle::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Body<S: Geometry = Shape, P: Placement<S> = <S as Geometry>::Pose> {
    pub(crate) shape: S,
    pub(crate) pose: P,
    pub(crate) flags: Flags,
    pub(crate) details: Details<S::Vector>,
}

/// A body in space.
pub type Body3 = Body<Shape3>;

/// A body of a [`WideWorld`](crate::WideWorld). [`Body::wide`] makes one.
pub type WideBody = Body<Shape, WidePose>;

/// A body of a [`WideWorld3`](crate::WideWorld3). [`Body::wide`] makes one.
pub type WideBody3 = Body<Shape3, WidePose3>;

/// A body of the present or of the past, which need not be copied to be read.
pub(crate) struct BodyRef<'a, S: Geometry, P: Placement<S>> {
    pub id: BodyId,
    pub shape: &'a S,
    pub pose: P,
    pub flags: Flags,
    pub details: &'a Details<S::Vector>,
}

impl<S: Geometry, P: Placement<S>> BodyRef<'_, S, P> {
    pub(crate) fn to_body(&self) -> Body<S, P> {
        Body {
            shape: self.shape.clone(),
            pose: self.pose,
            flags: self.flags - Flags::OF_THE_STORE,
            details: *self.details,
        }
    }
}

/// What most frames need not read about a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Details<V> {
    pub tag: u64,
    pub layers: u64,
    pub mask: u64,
    pub mass: f32,
    /// The side from which a one-way body is solid, and zero for others.
    pub solid_side: V,
    pub sweeps_turns: bool,
}

impl<V: Default> Default for Details<V> {
    fn default() -> Self {
        Self {
            tag: 0,
            layers: 1,
            mask: u64::MAX,
            mass: 1.0,
            solid_side: V::default(),
            sweeps_turns: false,
        }
    }
}

impl<V> Details<V> {
    pub(crate) fn is_one_way(&self) -> bool
    where
        V: Default + PartialEq,
    {
        self.solid_side != V::default()
    }

    #[inline(always)]
    pub(crate) fn layering(&self) -> Layers {
        Layers {
            on: self.layers,
            mask: self.mask,
        }
    }

    /// Whether its layers and mask rule out no pair with another body of which the same holds.
    pub(crate) fn meets_all(&self) -> bool {
        self.layers != 0 && self.mask == u64::MAX
    }
}

impl<S: Geometry> Body<S> {
    /// An active, moving body of mass 1 on the first layer. A plain position serves as a pose.
    ///
    /// For a position in `f64` there is [`Body::wide`].
    pub fn new(shape: S, pose: impl Into<S::Pose>) -> Self {
        Self {
            shape,
            pose: pose.into(),
            flags: Flags::PRESENT | Flags::ACTIVE,
            details: Details::default(),
        }
    }

    /// The same body for a [wide world](crate::WideWorld), at a pose there.
    #[must_use]
    pub fn with_wide_pose(self, pose: impl Into<S::WidePose>) -> Body<S, S::WidePose> {
        Body {
            shape: self.shape,
            pose: pose.into(),
            flags: self.flags,
            details: self.details,
        }
    }
}

impl<S: Geometry> Body<S, S::WidePose> {
    /// As [`new`](Body::new), for a [wide world](crate::WideWorld). A position in `f64` serves as a pose.
    pub fn wide(shape: S, pose: impl Into<S::WidePose>) -> Self {
        Body::new(shape, S::Pose::default()).with_wide_pose(pose)
    }
}

impl<S: Geometry, P: Placement<S>> Body<S, P> {
    /// Another shape.
    #[must_use]
    pub fn with_shape(self, shape: S) -> Self {
        Self { shape, ..self }
    }

    /// Another pose.
    #[must_use]
    pub fn with_pose(self, pose: impl Into<P>) -> Self {
        let pose = pose.into();
        Self { pose, ..self }
    }

    /// A number of your own, such as an entity, which comes back in events and from [`World::tag`](crate::World::tag).
    #[must_use]
    pub fn with_tag(mut self, tag: u64) -> Self {
        self.details.tag = tag;
        self
    }

    /// The layers that the body is on, one bit each.
    #[must_use]
    pub fn with_layers(mut self, layers: u64) -> Self {
        self.details.layers = layers;
        self
    }

    /// The layers that it meets; all by default. Two bodies meet if each one's layer mask has a
    /// layer of the other.
    #[must_use]
    pub fn with_layer_mask(mut self, mask: u64) -> Self {
        self.details.mask = mask;
        self
    }

    /// Its weight when [`relax`](crate::World::relax) pushes bodies apart, or a character
    /// [pushes](crate::Slide::with_push) it. An infinite one stays put.
    #[must_use]
    pub fn with_mass(mut self, mass: f32) -> Self {
        self.details.mass = mass;
        self
    }

    /// A static body is indexed once, is never pushed, and never meets another static body.
    ///
    /// It can still be moved, at a higher cost, and then jumps like a teleported one.
    #[must_use]
    pub fn with_static(self, is_static: bool) -> Self {
        self.with_flag(Flags::STATIC, is_static)
    }

    /// A sensor has contacts and events, but neither pushes nor blocks.
    #[must_use]
    #[doc(alias = "trigger")]
    pub fn with_sensor(self, is_sensor: bool) -> Self {
        self.with_flag(Flags::SENSOR, is_sensor)
    }

    /// A fast body is tested along its whole motion since the last frame, so it cannot tunnel.
    ///
    /// The motion is a straight line, along which the body keeps the angle that it ends with, unless
    /// its [turns are swept](Self::with_swept_turns). See [`World::first_hit`](crate::World::first_hit).
    #[must_use]
    #[doc(
        alias = "CCD",
        alias = "continuous collision detection",
        alias = "bullet"
    )]
    pub fn with_fast(self, is_fast: bool) -> Self {
        self.with_flag(Flags::FAST, is_fast)
    }

    /// Has a body swept as it turns, so that a spinning blade hits. That makes it [fast](Self::with_fast).
    ///
    /// It turns evenly about its origin and the shorter way round, so by at most half a turn a frame.
    /// Such a sweep costs many times a straight one, and finds a hit to within 1/8,000 of the body's reach.
    #[must_use]
    #[doc(alias = "rotational CCD")]
    pub fn with_swept_turns(mut self, are_swept: bool) -> Self {
        self.details.sweeps_turns = are_swept;
        let is_fast = are_swept || self.is_fast();
        self.with_fast(is_fast)
    }

    /// An inactive body keeps its id, but has no contacts and no query finds it.
    #[must_use]
    pub fn with_active(self, is_active: bool) -> Self {
        self.with_flag(Flags::ACTIVE, is_active)
    }

    /// A platform that stops a [sliding](crate::World::move_and_slide) character only from the side
    /// to which `solid_side` points in the world. It pushes nothing. Zero makes it solid all round.
    ///
    /// [`first_hit`](crate::World::first_hit) goes by that side too, and [`relax`](crate::World::relax) leaves it alone.
    #[must_use]
    pub fn with_one_way(mut self, solid_side: S::Vector) -> Self {
        self.details.solid_side = solid_side;
        self
    }

    fn with_flag(mut self, flag: Flags, set: bool) -> Self {
        self.flags.set(flag, set);
        self
    }

    /// Its shape.
    pub fn shape(&self) -> &S {
        &self.shape
    }

    /// Its pose.
    pub fn pose(&self) -> P {
        self.pose
    }

    /// Your number for it; 0 by default.
    pub fn tag(&self) -> u64 {
        self.details.tag
    }

    /// The layers that it is on.
    pub fn layers(&self) -> u64 {
        self.details.layers
    }

    /// The layers that it meets.
    pub fn layer_mask(&self) -> u64 {
        self.details.mask
    }

    /// Its mass.
    pub fn mass(&self) -> f32 {
        self.details.mass
    }

    /// Whether it is [static](Self::with_static).
    pub fn is_static(&self) -> bool {
        self.flags.contains(Flags::STATIC)
    }

    /// Whether it is a [sensor](Self::with_sensor).
    pub fn is_sensor(&self) -> bool {
        self.flags.contains(Flags::SENSOR)
    }

    /// Whether it is [fast](Self::with_fast).
    pub fn is_fast(&self) -> bool {
        self.flags.contains(Flags::FAST)
    }

    /// Whether it is fast and its [turns are swept](Self::with_swept_turns).
    pub fn has_swept_turns(&self) -> bool {
        self.details.sweeps_turns && self.is_fast()
    }

    /// Whether it is [active](Self::with_active).
    pub fn is_active(&self) -> bool {
        self.flags.contains(Flags::ACTIVE)
    }

    /// Its solid side, if it is [one-way](Self::with_one_way).
    pub fn one_way(&self) -> Option<S::Vector> {
        self.details.is_one_way().then_some(self.details.solid_side)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if self.pose.single().has_bad_quaternion() {
            Err(Error::InvalidRotation)
        } else if !self.pose.is_finite() {
            Err(Error::NonFinite("the body's pose"))
        } else if !self.details.solid_side.all_finite() {
            Err(Error::NonFinite("the solid side of a one-way body"))
        } else if self.details.mass > 0.0 {
            Ok(())
        } else {
            Err(Error::InvalidMass(self.details.mass))
        }
    }
}
