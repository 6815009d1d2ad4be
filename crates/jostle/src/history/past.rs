//! The world as it was: the present one, with the bodies that have changed laid over it.

use std::fmt;

use jostle_geometry::tree::BoxTree;

use super::Mark;
use super::log::{SlotState, marked};
use crate::dimension::{Dimension, PoseOps};
use crate::query::{Cast, View, as_cast};
use crate::{BodyHit, BodyId, Error, Filter, Ray, WorldOf};

/// A world as it was at an earlier time. Its queries work as those of the same name in [the world](WorldOf).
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
pub struct Past<'a, S: Dimension<D> = crate::Shape, const D: usize = 2> {
    world: &'a WorldOf<S, D>,
    overlay: Overlay<S, D>,
}

pub(crate) struct Overlay<S: Dimension<D>, const D: usize> {
    /// The slots that have changed since, sorted.
    pub slots: Vec<SlotState<S>>,
    /// Their active bodies, by index into `slots`.
    pub tree: BoxTree<D>,
}

impl<S: Dimension<D>, const D: usize> Overlay<S, D> {
    pub(crate) fn find(&self, slot: u32) -> Option<&SlotState<S>> {
        let index = self.slots.binary_search_by_key(&slot, |(id, _)| id.slot);
        Some(&self.slots[index.ok()?])
    }
}

impl<S: Dimension<D>, const D: usize> WorldOf<S, D> {
    /// The world as it was at `time`, counted in [frames](Self::frame). The present is not disturbed.
    ///
    /// Between two frames the bodies are those of the earlier one, with poses interpolated. The cost
    /// follows how many bodies have changed since, so keep the result for several queries.
    ///
    /// # Errors
    ///
    /// If the [history](Self::keep_history) does not reach that time.
    pub fn at(&self, time: f64) -> Result<Past<'_, S, D>, Error> {
        let age = self.age_of(time)?;
        let mut slots: Vec<_> = self.log.states_at(age).into_iter().cloned().collect();
        if time.fract() > 0.0 {
            self.interpolate(&mut slots, age, time.fract());
        }
        let active = (0..).zip(&slots).filter_map(|(index, (_, body))| {
            let body = body.as_ref().filter(|body| body.is_active())?;
            Some((index, body.shape.bounds_at(&body.pose)))
        });
        let tree = BoxTree::new(active);
        let overlay = Overlay { slots, tree };
        Ok(Past {
            world: self,
            overlay,
        })
    }

    fn interpolate(&self, slots: &mut [SlotState<S>], age: usize, share: f64) {
        let next_frame = self.log.states_at(age - 1);
        let jumped = marked(self.log.since(age).take(1), Mark::Jumped);
        for (id, body) in slots {
            let next_pose = match next_frame.binary_search_by_key(&id.slot, |(id, _)| id.slot) {
                Ok(index) if next_frame[index].0 == *id => {
                    next_frame[index].1.as_ref().map(|body| body.pose)
                }
                Ok(_) => None,
                Err(_) => self.pose(*id),
            };
            if let (Some(body), Some(next_pose)) = (body, next_pose)
                && body.pose != next_pose
                && jumped.binary_search(&id.slot).is_err()
            {
                body.pose = body.pose.toward(&next_pose, share);
            }
        }
    }
}

impl<S: Dimension<D>, const D: usize> Past<'_, S, D> {
    fn view<'a>(&'a self, filter: Filter<'a>) -> View<'a, S, D> {
        View {
            past: Some(&self.overlay),
            ..self.world.view(filter)
        }
    }

    /// A body's pose at that time, also if it has been removed since.
    pub fn pose(&self, id: BodyId) -> Option<S::Pose> {
        match self.overlay.find(id.slot) {
            Some((then, body)) => body.as_ref().filter(|_| *then == id).map(|body| body.pose),
            None => self.world.pose(id),
        }
    }

    /// The bodies that met a shape.
    pub fn bodies_meeting(
        &self,
        shape: &S,
        pose: impl Into<S::Pose>,
        filter: Filter<'_>,
    ) -> Vec<BodyId> {
        self.view(filter).meeting((shape, &pose.into()))
    }

    /// The first body in the way of a ray.
    pub fn cast_ray(
        &self,
        ray: Ray<S::Vector>,
        max_t: f32,
        filter: Filter<'_>,
    ) -> Option<BodyHit<S::Vector>> {
        as_cast(ray, max_t, |cast| self.view(filter).first_hit(cast))
    }

    /// Every body in the way of a ray.
    pub fn cast_ray_all(
        &self,
        ray: Ray<S::Vector>,
        max_t: f32,
        filter: Filter<'_>,
    ) -> Vec<BodyHit<S::Vector>> {
        as_cast(ray, max_t, |cast| self.view(filter).all_hits(cast))
    }

    /// The first body in the way of a moving shape.
    pub fn sweep(
        &self,
        shape: &S,
        pose: impl Into<S::Pose>,
        motion: S::Vector,
        filter: Filter<'_>,
    ) -> Option<BodyHit<S::Vector>> {
        self.view(filter)
            .first_hit(&Cast::sweep(shape, &pose.into(), motion))
    }
}

impl<S: Dimension<D>, const D: usize> fmt::Debug for Past<'_, S, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past")
            .field("changed_since", &self.overlay.slots.len())
            .finish_non_exhaustive()
    }
}
