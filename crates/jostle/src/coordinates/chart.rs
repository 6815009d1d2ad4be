//! The coordinates in `f32` by which a charted world's bodies are paired and sought.
//!
//! A chart takes each position relative to an origin among the bodies, brings it into one period where an axis wraps,
//! and squeezes the empty *gaps* between far clusters. A body's box goes with its position and keeps its size. No step
//! takes two positions further apart or changes their order, so no pair is lost, and a poor chart only costs time.

use super::located::Located;
use super::period::Period;
use super::region::Region;
use crate::dimension::{PoseOps, VectorOps, WideOps, grown};
use crate::{Aabb, Dimension};

/// Covers the rounding of a position and of the box around it, as a share of their coordinates.
const ROUNDING: f32 = 2.0 * f32::EPSILON;
/// Up to so many periods from the origin, a position is wrapped by a product in place of a remainder.
pub(super) const MOST_PERIODS_AWAY: f64 = 1024.0;
/// Covers the rounding of that product, as a share of the period.
const WRAP_ROUNDING: f64 = 4.0 * MOST_PERIODS_AWAY * f64::EPSILON;
/// A shape that reaches further, in periods, may lie that far off its position.
const GREATEST_USUAL_REACH: f64 = 2.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Chart<W: WideOps> {
    period: Period<W>,
    origin: W,
    /// For each axis, in order. Only an open one has any.
    gaps: [Vec<Gap>; 3],
    has_gaps: bool,
    least_rounding: f32,
    /// That of a usual body.
    width: f64,
}

/// A stretch of an axis that is shorter on the chart. Its ends are relative to the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Gap {
    pub ends: [f64; 2],
    pub ends_on_chart: [f64; 2],
}

/// How an axis is charted around a coordinate.
pub(super) struct Stretch {
    pub on_chart: f64,
    /// The length on the chart for each unit of the world.
    pub scale: f64,
    /// How far that scale holds, backward and forward.
    pub room: [f64; 2],
}

impl<W: WideOps> Chart<W> {
    /// That of bodies which lie around the origin, or in the box from there to the period.
    pub(crate) fn of_period(period: Period<W>) -> Self {
        Self::new(
            period,
            period.lengths() * 0.5,
            Default::default(),
            period.lengths().largest_magnitude(),
        )
    }

    pub(super) fn new(period: Period<W>, origin: W, gaps: [Vec<Gap>; 3], width: f64) -> Self {
        Self {
            period,
            origin,
            has_gaps: gaps.iter().any(|gaps| !gaps.is_empty()),
            gaps,
            least_rounding: (WRAP_ROUNDING * period.lengths().largest_magnitude()) as f32
                + f32::MIN_POSITIVE,
            width,
        }
    }

    #[inline(always)]
    pub(crate) fn period(&self) -> &Period<W> {
        &self.period
    }

    pub(super) fn origin(&self) -> W {
        self.origin
    }

    pub(super) fn width(&self) -> f64 {
        self.width
    }

    pub(crate) fn set_width(&mut self, width: f64) {
        self.width = width;
    }

    /// If so, a body's box says where it may be, and its rod and its pose on the chart do not.
    #[inline(always)]
    pub(crate) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// Where a point is on the chart, before that is rounded to `f32`.
    #[inline(always)]
    pub(crate) fn at(&self, point: W) -> W {
        /// Keeps a point on the border, such as a map's corner, on its own side.
        const INWARD: f64 = 1.0 - 1e-9;
        let mut at = point - self.origin;
        if self.period.wraps() {
            if self.period.periods_in(at) > MOST_PERIODS_AWAY {
                at = self.period.displacement(self.origin, point);
            }
            at -= self.period.nearest_shift(at * INWARD);
        }
        if self.has_gaps { self.squeezed(at) } else { at }
    }

    #[inline(never)]
    fn squeezed(&self, relative: W) -> W {
        W::from_axes(|axis| self.stretch(axis, relative[axis]).on_chart)
    }

    /// That around a coordinate which is relative to the origin.
    #[inline]
    pub(super) fn stretch(&self, axis: usize, x: f64) -> Stretch {
        let gaps = &self.gaps[axis];
        let passed = gaps.partition_point(|gap| gap.ends[1] <= x);
        let before = passed.checked_sub(1).map(|last| &gaps[last]);
        let after = gaps.get(passed);
        if let Some(&Gap {
            ends,
            ends_on_chart,
        }) = after.filter(|gap| gap.ends[0] < x)
        {
            let scale = (ends_on_chart[1] - ends_on_chart[0]) / (ends[1] - ends[0]);
            let room = [x - ends[0], ends[1] - x];
            // From the nearer end, so that it rounds no more than its result does.
            let on_chart = if room[0] < room[1] {
                ends_on_chart[0] + room[0] * scale
            } else {
                ends_on_chart[1] - room[1] * scale
            };
            return Stretch {
                on_chart,
                scale,
                room,
            };
        }
        let room = [
            before.map_or(f64::INFINITY, |gap| x - gap.ends[1]),
            after.map_or(f64::INFINITY, |gap| gap.ends[0] - x),
        ];
        let on_chart = match (before, after) {
            (Some(gap), _) if gap.ends[1] > 0.0 => gap.ends_on_chart[1] + room[0],
            (_, Some(gap)) if gap.ends[0] < 0.0 => gap.ends_on_chart[0] - room[1],
            _ => x,
        };
        Stretch {
            on_chart,
            scale: 1.0,
            room,
        }
    }

    /// How far the box of a body may be off, given the magnitude of its coordinates on the chart.
    #[inline(always)]
    pub(crate) fn rounding(&self, magnitude: f32) -> f32 {
        ROUNDING * magnitude + self.least_rounding
    }

    /// The centre of a ball on the chart, and its radius with room for rounding.
    #[inline(always)]
    pub(crate) fn ball_of<V: VectorOps<Wide = W>>(&self, center: W, radius: f32) -> (V, f32) {
        let at = V::narrowed(self.at(center));
        (at, radius + self.rounding(at.largest_magnitude() + radius))
    }

    /// A shape's pose on the chart.
    #[inline(always)]
    pub(crate) fn pose_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
    ) -> S::Pose {
        let &Located {
            turned,
            position,
            reach,
            ..
        } = located;
        let mut at = self.at(position);
        if self.period.wraps() && self.period.periods_across(reach.into()) > GREATEST_USUAL_REACH {
            let center = located.region().center();
            at = self.at(position + center) - center;
        }
        turned.placed_at(S::Vector::narrowed(at))
    }

    /// A shape's box on the chart, given how to find its `bounds` at a pose.
    #[inline(always)]
    pub(crate) fn box_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
        bounds: impl FnOnce(&S, &S::Pose) -> Aabb<D>,
    ) -> Aabb<D> {
        let pose = self.pose_of(located);
        self.padded(bounds(located.shape, &pose), S::coordinates(pose.origin()))
    }

    /// The box of a body whose pose on the chart is `at` and gives it `bounds`, with room for rounding.
    #[inline(always)]
    pub(crate) fn padded<const D: usize>(&self, mut bounds: Aabb<D>, at: [f32; D]) -> Aabb<D> {
        // Across a gap, two positions come nearer and could take their shapes past each other.
        if self.has_gaps {
            bounds = bounds.union(&Aabb::new(at, at));
        }
        let coordinates = at.iter().chain(bounds.lower()).chain(bounds.upper());
        let magnitude =
            coordinates.fold(0.0, |most, x| if x.abs() > most { x.abs() } else { most });
        grown(&bounds, self.rounding(magnitude))
    }

    /// The same for a region that is relative to `position`.
    #[inline]
    pub(super) fn region_of(&self, mut region: Region<W>, position: W) -> Region<W> {
        if self.has_gaps {
            region.min = region.min.map(|x| x.min(0.0));
            region.max = region.max.map(|x| x.max(0.0));
        }
        let at = self
            .at(position)
            .map(|x| x.clamp(f32::MIN.into(), f32::MAX.into()));
        region.moved(at).grown(self.least_rounding.into())
    }
}
