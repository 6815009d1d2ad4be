//! A ray or a moving shape, in the one form that the searches take.

use crate::dimension::Posed;
use crate::{Geometry, Ray};

/// A shape on its way: `t * motion` for `t` up to `max_t`.
pub(crate) struct Cast<'a, S: Geometry> {
    pub from: Posed<'a, S>,
    pub motion: S::Vector,
    pub max_t: f32,
}

impl<'a, S: Geometry> Cast<'a, S> {
    pub(crate) fn of_shape(shape: &'a S, pose: &'a S::Pose, motion: S::Vector) -> Self {
        Self {
            from: (shape, pose),
            motion,
            max_t: 1.0,
        }
    }
}

/// Calls `ask` with a ray as a moving point, which is what the default shape is.
#[inline]
pub(crate) fn as_cast<S: Geometry, R>(
    ray: Ray<S::Vector>,
    max_t: f32,
    ask: impl FnOnce(&Cast<'_, S>) -> R,
) -> R {
    ask(&Cast {
        from: (&S::default(), &ray.origin().into()),
        motion: ray.direction(),
        max_t,
    })
}
