//! A ray or a moving shape, in the one form that the searches take.

use super::BodyHit;
use crate::dimension::{PointOps, WideOps};
use crate::{BodyId, Dimension, Geometry, Placement, Ray};

/// From this distance on, `f32` has steps of over 10⁻⁴. What ties there in a wide world is told apart by its points.
pub(super) const FAR: f64 = 1024.0;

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

    /// What hits are sorted by. The bits of a number that is not negative sort as it does.
    #[inline]
    pub(super) fn rank<const D: usize>(
        &self,
        hit: &BodyHit<S::Vector, P::Point>,
    ) -> (u32, u64, BodyId)
    where
        S: Dimension<D>,
    {
        let motion = self.motion.to_wide();
        let is_far_ray = P::IS_WIDE
            && f64::from(hit.t()) * motion.largest_magnitude() > FAR
            && self.shape.ball_radius() == Some(0.0);
        let distance = if is_far_ray {
            (hit.point().to_wide() - self.pose.position().to_wide()).length()
        } else {
            0.0
        };
        (hit.t().abs().to_bits(), distance.to_bits(), hit.id())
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
