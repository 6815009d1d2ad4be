//! Reading, inserting, changing and removing bodies.

use super::setup::WorldOf;
use crate::{Body, BodyId, Dimension, Error, Placement, Shape};

/// # Reading bodies
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// The number of bodies, active or not.
    pub fn len(&self) -> usize {
        self.bodies.store().len()
    }

    /// Whether there is no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `id` names a body here. It cannot tell that an id came from another world.
    pub fn contains(&self, id: BodyId) -> bool {
        self.bodies.store().get(id).is_ok()
    }

    /// A body's pose.
    #[inline]
    pub fn pose(&self, id: BodyId) -> Option<P> {
        self.bodies.store().pose_of(id).ok()
    }

    /// A body's shape.
    pub fn shape(&self, id: BodyId) -> Option<&S> {
        Some(&self.bodies.store().get(id).ok()?.shape)
    }

    /// A body's tag.
    #[inline]
    pub fn tag(&self, id: BodyId) -> Option<u64> {
        self.bodies.store().tag(id)
    }

    /// A copy of all that is known of a body.
    pub fn body(&self, id: BodyId) -> Option<Body<S, P>> {
        self.bodies.store().body(id).ok()
    }

    /// A copy of each body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body<S, P>)> {
        let store = self.bodies.store();
        let slots = 0..store.slot_count() as u32;
        slots.filter_map(|slot| Some((store.id_at(slot), store.body_at(slot)?)))
    }
}

/// # Changing bodies
///
/// Each call checks its input first, and on an error changes nothing.
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    /// Adds a body.
    ///
    /// # Errors
    ///
    /// If its pose is not finite, its mass not above zero, or it is too large for the [period](Self::set_period).
    pub fn insert(&mut self, body: Body<S, P>) -> Result<BodyId, Error> {
        self.bodies.insert(body)
    }

    /// Takes a body out and returns it. Its contacts end with the next frame.
    pub fn remove(&mut self, id: BodyId) -> Result<Body<S, P>, Error> {
        self.bodies.remove(id)
    }

    /// Moves a body. A plain position serves as a pose without rotation.
    ///
    /// Setting the pose that it has already costs next to nothing, now and in the next frame.
    #[inline]
    pub fn set_pose(&mut self, id: BodyId, pose: impl Into<P>) -> Result<(), Error> {
        self.bodies.set_pose(id, pose.into())
    }

    /// Moves a body and keeps its angle.
    #[inline]
    pub fn set_position(&mut self, id: BodyId, position: P::Point) -> Result<(), Error> {
        let pose = self.bodies.store().pose_of(id)?;
        self.set_pose(id, pose.with_position(position))
    }

    /// Puts a body at `pose` without passing through what lies between.
    ///
    /// Unlike [`set_pose`](Self::set_pose), it gives a fast body no path to hit things on, gives
    /// other bodies none on which to be hit by a fast one, and is not interpolated in the past.
    pub fn teleport(&mut self, id: BodyId, pose: impl Into<P>) -> Result<(), Error> {
        self.bodies.teleport(id, pose.into())
    }

    /// Gives a body another shape.
    pub fn set_shape(&mut self, id: BodyId, shape: S) -> Result<(), Error> {
        self.update(id, |body| body.with_shape(shape))
    }

    /// Switches a body off, so that it has no contacts and no query finds it, or on again.
    pub fn set_active(&mut self, id: BodyId, is_active: bool) -> Result<(), Error> {
        self.update(id, |body| body.with_active(is_active))
    }

    /// Changes anything about a body, with the methods that built it. It keeps its id.
    ///
    /// ```
    /// # use jostle::{Body, Shape, Vec2, World};
    /// # let mut world = World::new();
    /// # let ghost = world.insert(Body::new(Shape::circle(1.0)?, Vec2::ZERO))?;
    /// world.update(ghost, |body| body.with_sensor(true).with_layers(0b100))?;
    /// # Ok::<(), jostle::Error>(())
    /// ```
    pub fn update(
        &mut self,
        id: BodyId,
        change: impl FnOnce(Body<S, P>) -> Body<S, P>,
    ) -> Result<(), Error> {
        let tag = self.tag(id);
        self.bodies.update(id, change)?;
        if self.tag(id) != tag {
            self.detector.forget_events();
        }
        Ok(())
    }
}

impl<P: Placement<Shape>> WorldOf<Shape, 2, P> {
    /// Makes one cell of a body's [tile map](crate::Shape::tiles) solid or empty.
    pub fn set_tile(&mut self, id: BodyId, x: u32, y: u32, is_solid: bool) -> Result<(), Error> {
        self.bodies.set_tile(id, x, y, is_solid)
    }
}
