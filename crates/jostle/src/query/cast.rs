//! A ray or a moving shape, in the one form that the searches take.

use crate::dimension::PointOps;
use crate::{Geometry, Placement, Ray};

/// A shape on its way: `t * motion` from `pose`, for `t` up to `max_t`.
pub(crate) struct Cast<'a, S: Geometry, P: Placement<S>> {
    pub shape: &'a S,
    pub pose: P,
    pub motion: P::Point,
    pub max_t: f32,
}

impl<'a, S: Geometry, P: Placement<S>> Cast<'a, S, P> {
    pub(crate) fn of_shape(shape: &'a S, pose: P, motion: S::Vector) -> Self {
        Self {
            shape,
            pose,
            motion: P::Point::from_single(motion),
            max_t: 1.0,
        }
    }
}

/// Calls `ask` with a ray as a moving point, which is what the default shape is.
#[inline]
pub(crate) fn as_cast<S: Geometry, P: Placement<S>, R>(
    ray: Ray<P::Point>,
    max_t: f32,
    ask: impl FnOnce(&Cast<'_, S, P>) -> R,
) -> R {
    ask(&Cast {
        shape: &S::default(),
        pose: ray.origin().into(),
        motion: ray.direction(),
        max_t,
    })
}
