//! The world as it was: the present one, with the bodies that have changed laid over it.

use std::fmt;

use super::cast::{Cast, as_cast};
use super::overlay::Overlay;
use super::view::View;
use crate::bodies::Bodies;
use crate::rules::Rules;
use crate::{BodyHit, BodyId, Dimension, Error, Filter, Geometry, Placement, Ray};

/// A world as it was at an earlier time. Its queries work as those of the same name in [the world](crate::WorldOf).
///
/// ```
/// # use jostle::{Body, Filter, Ray, Shape, Vec2, World};
/// let mut world = World::new();
/// world.keep_history(60);
/// let runner = world.insert(Body::new(Shape::circle(0.5)?, Vec2::ZERO))?;
/// for x in [0.0, 10.0, 20.0] {
///     world.set_pose(runner, Vec2::new(x, 0.0))?;
///     world.detect()?;
/// }
///
/// // Halfway from the first frame to the second, it was at x = 5.
/// let shot = Ray::new(Vec2::new(5.0, -9.0), Vec2::Y);
/// assert!(world.at(1.5)?.cast_ray(shot, 20.0, Filter::ALL).is_some());
/// assert!(world.cast_ray(shot, 20.0, Filter::ALL).is_none());
/// # Ok::<(), jostle::Error>(())
/// ```
pub struct Past<
    'a,
    S: Dimension<D> = crate::Shape,
    const D: usize = 2,
    P: Placement<S> = <S as Geometry>::Pose,
> {
    bodies: &'a Bodies<S, D, P>,
    rules: &'a Rules,
    overlay: Overlay<S, D, P>,
}

impl<'a, S: Dimension<D>, const D: usize, P: Placement<S>> Past<'a, S, D, P> {
    pub(crate) fn new(
        bodies: &'a Bodies<S, D, P>,
        rules: &'a Rules,
        time: f64,
    ) -> Result<Self, Error> {
        let overlay = Overlay::at(bodies, time)?;
        Ok(Self {
            bodies,
            rules,
            overlay,
        })
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Past<'_, S, D, P> {
    fn view<'a>(&'a self, filter: Filter<'a>) -> View<'a, S, D, P> {
        View {
            past: Some(&self.overlay),
            ..View::new(self.bodies, self.rules, filter)
        }
    }

    /// A body's pose at that time, also if it has been removed since.
    pub fn pose(&self, id: BodyId) -> Option<P> {
        match self.overlay.find(id.slot) {
            Some((then, body)) => body.as_ref().filter(|_| *then == id).map(|body| body.pose),
            None => self.bodies.store().pose_of(id).ok(),
        }
    }

    /// The bodies that met a shape.
    pub fn bodies_meeting(&self, shape: &S, pose: impl Into<P>, filter: Filter<'_>) -> Vec<BodyId> {
        self.view(filter).meeting(shape, pose.into())
    }

    /// The first body in the way of a ray.
    pub fn cast_ray(
        &self,
        ray: Ray<P::Point>,
        max_t: f32,
        filter: Filter<'_>,
    ) -> Option<BodyHit<S::Vector, P::Point>> {
        as_cast(ray, max_t, |cast| self.view(filter).first_hit(cast))
    }

    /// Every body in the way of a ray.
    pub fn cast_ray_all(
        &self,
        ray: Ray<P::Point>,
        max_t: f32,
        filter: Filter<'_>,
    ) -> Vec<BodyHit<S::Vector, P::Point>> {
        as_cast(ray, max_t, |cast| self.view(filter).all_hits(cast))
    }

    /// The first body in the way of a moving shape.
    pub fn sweep(
        &self,
        shape: &S,
        pose: impl Into<P>,
        motion: S::Vector,
        filter: Filter<'_>,
    ) -> Option<BodyHit<S::Vector, P::Point>> {
        self.view(filter)
            .first_hit(&Cast::of_shape(shape, pose.into(), motion))
    }
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> fmt::Debug for Past<'_, S, D, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past")
            .field("changed_since", &self.overlay.slots.len())
            .finish_non_exhaustive()
    }
}
