//! Coordinates in `f32` for the narrow phase, around one body of a charted world.

use super::offset::Offset;
use super::region::Region;
use crate::dimension::{PointOps, VectorOps, Wide};
use crate::{Geometry, Placement};

#[derive(Clone)]
pub(crate) struct Site<S: Geometry> {
    /// A point of the world, and where it is in these coordinates.
    pub anchor: Wide<S>,
    pub at: S::Vector,
}

// A derived one would ask that of `S` too.
impl<S: Geometry> Copy for Site<S> {}

impl<S: Geometry> Site<S> {
    /// The site of a body at `position`. Unless the world is wide, it has the world's own coordinates.
    #[inline(always)]
    pub(crate) fn of<P: Placement<S>>(position: P::Point) -> Self {
        Self {
            anchor: position.to_wide(),
            at: if P::IS_WIDE {
                S::Vector::default()
            } else {
                position.to_single()
            },
        }
    }

    /// Where the image at `offset` from the anchor is, and the *remainder* that rounding took from that.
    #[inline]
    pub(crate) fn local(&self, offset: Offset<Wide<S>>) -> (S::Vector, Wide<S>) {
        let exact = offset.shifted(self.at.widened());
        let rounded = S::Vector::narrowed(exact.rounded + exact.lost);
        (rounded, (exact.rounded - rounded.widened()) + exact.lost)
    }

    /// The point of the world at these coordinates.
    #[inline(always)]
    pub(crate) fn point_at<P: Placement<S>>(&self, local: Wide<S>) -> P::Point {
        P::Point::from_wide(if self.is_the_world::<P>() {
            local
        } else {
            self.anchor + (local - self.at.widened())
        })
    }

    /// The coordinates of a point of the world.
    #[inline(always)]
    pub(crate) fn coordinates_of<P: Placement<S>>(&self, point: P::Point) -> Wide<S> {
        if self.is_the_world::<P>() {
            point.to_wide()
        } else {
            (point.to_wide() - self.anchor) + self.at.widened()
        }
    }

    /// If so, no sum may round a point.
    #[inline(always)]
    fn is_the_world<P: Placement<S>>(&self) -> bool {
        !P::IS_WIDE && self.at.widened() == self.anchor
    }

    /// A region of the site as one that is relative to its anchor.
    #[inline]
    pub(crate) fn relative(&self, region: Region<Wide<S>>) -> Region<Wide<S>> {
        region.moved(-self.at.widened())
    }
}
