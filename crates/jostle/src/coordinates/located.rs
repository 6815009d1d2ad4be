//! A shape in a charted world, and its images.

use super::period::{Offset, Period};
use super::region::Region;
use super::shifts::Shifts;
use crate::dimension::{PointOps, PoseOps, Wide, WideOps};
use crate::{Dimension, Geometry};

/// A length of fewer periods than this is under one, however it was rounded.
const SURELY_ONE: f64 = 0.999;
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
        Region::around::<S, D>((self.shape, &self.turned.placed_at(S::Vector::default())))
    }

    /// One that is good enough to choose among images. Mostly that spares a look at its corners.
    #[inline]
    pub(crate) fn rough_region<const D: usize>(&self, period: &Period<Wide<S>>) -> Region<Wide<S>>
    where
        S: Dimension<D>,
    {
        if period.periods_across(self.reach.into()) < SMALL_REACH {
            Region::at(WideOps::ZERO).grown(self.reach.into())
        } else {
            self.region()
        }
    }

    /// The offsets from `position` to those of its images that may meet `region`, which is relative to that position.
    #[inline]
    pub(crate) fn images<const D: usize>(
        &self,
        period: &Period<Wide<S>>,
        position: Wide<S>,
        region: Region<Wide<S>>,
    ) -> impl ExactSizeIterator<Item = Offset<Wide<S>>> + use<S, D>
    where
        S: Dimension<D>,
    {
        let nearest = period.offset(position, self.position);
        let mut shifts = Shifts::ZERO;
        if period.wraps() {
            let furthest = region.moved(-nearest.rounded).grown(self.reach.into());
            if period
                .periods_in(furthest.min)
                .max(period.periods_in(furthest.max))
                >= SURELY_ONE
            {
                shifts = period.shifts(self.rough_region(period).moved(nearest.rounded), region);
            }
        }
        shifts.map(move |shift| nearest.shifted(shift))
    }

    /// The offsets from it to the images of `other` that it may meet within `margin`.
    #[inline]
    pub(crate) fn images_of<const D: usize>(
        &self,
        other: &Self,
        period: &Period<Wide<S>>,
        margin: f32,
    ) -> impl ExactSizeIterator<Item = Offset<Wide<S>>> + use<S, D>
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
