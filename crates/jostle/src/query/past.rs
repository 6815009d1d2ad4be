//! The world as it was: the present one, with the bodies that have changed laid over it.

use std::fmt;

use super::cast::{Cast, as_cast};
use super::methods::queries;
use super::overlay::Overlay;
use super::view::View;
use crate::bodies::Bodies;
use crate::rules::Rules;
use crate::{
    Aabb, Body, BodyHit, BodyId, Closest, Dimension, Error, Filter, Geometry, Nearby, Neighbors,
    Placement, Ray,
};

/// A world as it was at an earlier time. It answers all the queries of [the present](crate::WorldOf#queries).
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

    /// How many bodies there were, active or not.
    pub fn len(&self) -> usize {
        let store = self.bodies.store();
        let rewound = &self.overlay.rewound;
        let then = rewound
            .slots
            .iter()
            .filter_map(|earlier| rewound.body(earlier, store))
            .count();
        let now = rewound
            .slots
            .iter()
            .filter_map(|earlier| store.body_in(earlier.slot))
            .count();
        store.len() + then - now
    }

    /// Whether there was no body.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Whether `id` named a body at that time.
    pub fn contains(&self, id: BodyId) -> bool {
        self.pose(id).is_some()
    }

    /// A body's pose at that time, also if it has been removed since.
    pub fn pose(&self, id: BodyId) -> Option<P> {
        Some(self.view(Filter::ALL).body(id).ok()?.pose)
    }

    /// Its shape.
    pub fn shape(&self, id: BodyId) -> Option<&S> {
        Some(self.view(Filter::ALL).body(id).ok()?.shape)
    }

    /// Its tag.
    pub fn tag(&self, id: BodyId) -> Option<u64> {
        Some(self.view(Filter::ALL).body(id).ok()?.details.tag)
    }

    /// A copy of all that it was.
    pub fn body(&self, id: BodyId) -> Option<Body<S, P>> {
        Some(self.view(Filter::ALL).body(id).ok()?.to_body())
    }

    /// A copy of each body, in the order of their ids.
    pub fn bodies(&self) -> impl Iterator<Item = (BodyId, Body<S, P>)> {
        let view = self.view(Filter::ALL);
        let slots = 0..self.bodies.store().slot_count() as u32;
        slots
            .filter_map(move |slot| view.body_in(slot))
            .map(|body| (body.id, body.to_body()))
    }

    queries!();
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> fmt::Debug for Past<'_, S, D, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Past")
            .field("changed_since", &self.overlay.rewound.slots.len())
            .finish_non_exhaustive()
    }
}
