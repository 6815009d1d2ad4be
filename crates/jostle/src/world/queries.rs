//! Questions about the world as it is now.

use super::setup::WorldOf;
use crate::query::{Cast, View, as_cast, queries};
use crate::{
    Aabb, BodyHit, BodyId, Closest, Dimension, Error, Filter, Nearby, Neighbors, Placement, Ray,
};

/// # Queries
///
/// They go through a bounding volume hierarchy (BVH), and see every change at once, without a
/// [`detect`](Self::detect). Bodies come sorted by id, and
/// hits by time and then id. A point, pose, ray or region that is not finite finds nothing, nor
/// does a negative size.
impl<S: Dimension<D>, const D: usize, P: Placement<S>> WorldOf<S, D, P> {
    #[inline]
    fn view<'a>(&'a self, filter: Filter<'a>) -> View<'a, S, D, P> {
        View::new(&self.bodies, &self.rules, filter)
    }

    queries!();
}
