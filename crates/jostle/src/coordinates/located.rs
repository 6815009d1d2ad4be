//! A shape in a charted world, and its images.

use super::offset::{Images, Offset};
use super::period::Period;
use super::region::Region;
use crate::dimension::{PointOps, PoseOps, Wide, WideOps};
use crate::{Dimension, Geometry};

/// A shape that reaches fewer periods than this is seldom taken for a further image by its ball.
const SMALL_REACH: f64 = 0.25;

/// A shape at a position in `f64`.
pub(crate) struct Located<'a, S: Geometry> {
    pub shape: &'a S,
    /// Only its turn counts, unless the world is plain.
    pub turned: &'a S::Pose,
    pub position: Wide<S>,
    /// A distance from that position which the shape stays within.
    pub reach: f32,
}

// Derived ones would ask that of `S` too.
impl<S: Geometry> Clone for Located<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: Geometry> Copy for Located<'_, S> {}

impl<'a, S: Geometry> Located<'a, S> {
    /// A shape that is not in the store, such as that of a query.
    #[inline]
    pub(crate) fn new<const D: usize>(
        shape: &'a S,
        turned: &'a S::Pose,
        position: impl PointOps<S::Vector>,
    ) -> Self
    where
        S: Dimension<D>,
    {
        let reach = (shape.reach() as f32).next_up();
        Self {
            shape,
            turned,
            position: position.to_wide(),
            reach,
        }
    }

    /// Its box, relative to its position.
    #[inline]
    pub(crate) fn region<const D: usize>(&self) -> Region<Wide<S>>
    where
        S: Dimension<D>,
    {
        // That of a ray.
        if self.reach < f32::MIN_POSITIVE {
            return Region::at(WideOps::ZERO).grown(self.reach.into());
        }
        Region::around::<S, D>((self.shape, &self.turned.placed_at(S::Vector::default())))
    }

    /// Whether its ball is good enough to choose among images.
    #[inline(always)]
    fn is_small(&self, period: &Period<Wide<S>>) -> bool {
        period.periods_across(self.reach.into()) < SMALL_REACH
    }

    /// A box that is good enough for that. Mostly that spares a look at its corners.
    #[inline(always)]
    pub(crate) fn rough_region<const D: usize>(&self, period: &Period<Wide<S>>) -> Region<Wide<S>>
    where
        S: Dimension<D>,
    {
        if self.is_small(period) {
            Region::at(WideOps::ZERO).grown(self.reach.into())
        } else {
            self.region()
        }
    }

    /// The offsets from `position` to those of its images that may meet `region`, which is relative to that position.
    #[inline(always)]
    pub(crate) fn images<const D: usize>(
        &self,
        period: &Period<Wide<S>>,
        position: Wide<S>,
        region: Region<Wide<S>>,
    ) -> Images<Wide<S>>
    where
        S: Dimension<D>,
    {
        let straight = Offset::between(position, self.position);
        if period.wraps() {
            let own = self.rough_region(period);
            if !period.is_only_image(own.moved(straight.rounded), region) {
                return period.images([position, self.position], own, region);
            }
        }
        Images::Only(Some(straight))
    }

    /// The offsets from it to the images of `other` that it may meet within `margin`.
    #[inline(always)]
    pub(crate) fn images_of<const D: usize>(
        &self,
        other: &Self,
        period: &Period<Wide<S>>,
        margin: f32,
    ) -> Images<Wide<S>>
    where
        S: Dimension<D>,
    {
        other.images(
            period,
            self.position,
            self.rough_region(period).grown(margin.into()),
        )
    }
}
