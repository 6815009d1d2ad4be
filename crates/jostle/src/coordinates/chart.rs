//! The coordinates in `f32` by which a charted world's bodies are paired and sought.
//!
//! A chart takes each position relative to an origin among the bodies, brings it into one period where an axis wraps,
//! and squeezes the empty [gaps](super::gaps) between far clusters. A body's box goes with its position and keeps its
//! size. No step takes two positions further apart or changes their order, so no pair is lost, and a poor chart only
//! costs time.

use std::array;

use glam::Vec4;

use super::gaps::{District, Gaps};
use super::located::Located;
use super::period::Period;
use super::region::Region;
use crate::dimension::{FINENESS_OF_F64, PointOps, PoseOps, VectorOps, WHOLE, WideOps};
use crate::{Aabb, Dimension, Placement};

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
    /// For each axis. Only an open one has any.
    gaps: [Gaps; 3],
    has_gaps: bool,
    least_rounding: f32,
    /// That of a usual body.
    width: f64,
    /// The origin, the period and its inverse again, for positions in `f32`.
    single: [Vec4; 3],
}

impl<W: WideOps> Chart<W> {
    /// That of bodies which lie around the origin, or in the box from there to the period.
    pub(crate) fn of_period(period: Period<W>) -> Self {
        let lengths = period.lengths();
        Self::new(
            period,
            lengths * 0.5,
            Default::default(),
            lengths.largest_magnitude(),
        )
    }

    pub(super) fn new(period: Period<W>, origin: W, gaps: [Gaps; 3], width: f64) -> Self {
        Self {
            period,
            origin,
            has_gaps: gaps.iter().any(|gaps| !gaps.is_empty()),
            gaps,
            least_rounding: (WRAP_ROUNDING * period.lengths().largest_magnitude()) as f32
                + f32::MIN_POSITIVE,
            width,
            single: [origin, period.lengths(), period.inverses()].map(W::in_lanes),
        }
    }

    #[inline(always)]
    pub(crate) fn period(&self) -> &Period<W> {
        &self.period
    }

    pub(super) fn origin(&self) -> W {
        self.origin
    }

    #[inline(always)]
    pub(super) fn district_around(&self, point: W) -> District<W> {
        District::around(point, &self.gaps, self.origin)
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
        let mut at = self.unwrapped(point, &mut District::default());
        if self.period.wraps() {
            if self.period.periods_in(at) > MOST_PERIODS_AWAY {
                let short = self.period.displacement(self.origin, point);
                at = W::from_axes(|axis| {
                    if self.period.lengths()[axis] > 0.0 {
                        short[axis]
                    } else {
                        at[axis]
                    }
                });
            }
            at -= self.period.nearest_shift(at * INWARD);
        }
        at
    }

    /// The same before any period is taken out. `district` is that of the last point, which is mostly this one's too.
    #[inline(always)]
    fn unwrapped(&self, point: W, district: &mut District<W>) -> W {
        if !self.has_gaps {
            return point - self.origin;
        }
        if !district.holds(point) {
            *district = self.district_around(point);
        }
        district.on_chart(point)
    }

    /// How far the box of a body may be off, given the magnitude of its coordinates on the chart.
    #[inline(always)]
    pub(crate) fn rounding(&self, magnitude: f32) -> f32 {
        ROUNDING * magnitude + self.least_rounding
    }

    /// An image of a point on the chart, and on each axis the magnitude by which that is rounded. It takes no branch
    /// on the point, and so is coarser than [`at`](Self::at) for one that lies many periods out.
    #[inline(always)]
    fn in_lanes<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize, P: Placement<S>>(
        &self,
        point: P::Point,
        district: &mut District<W>,
    ) -> [Vec4; 2] {
        if !P::IS_WIDE {
            let [origin, lengths, inverses] = self.single;
            let point = point.to_single().in_lanes();
            let periods = ((point - origin) * inverses + WHOLE) - WHOLE;
            return [
                finite(point - origin - periods * lengths),
                point.abs() + lengths,
            ];
        }
        let mut at = self.unwrapped(point.to_wide(), district);
        let mut far = Vec4::ZERO;
        if self.period.wraps() {
            far = (at * FINENESS_OF_F64).in_lanes().abs();
            at -= self.period.nearest_shift(at);
        }
        let at = finite(at.in_lanes());
        [at, at.abs() + far]
    }

    /// The centre of a ball on the chart, and its radius with room for rounding.
    #[inline(always)]
    pub(crate) fn ball_of<
        S: Dimension<D, Vector: VectorOps<Wide = W>>,
        const D: usize,
        P: Placement<S>,
    >(
        &self,
        center: P::Point,
        radius: f32,
        district: &mut District<W>,
    ) -> ([f32; D], f32) {
        let [at, magnitude] = self.in_lanes::<S, D, P>(center, district);
        (
            array::from_fn(|axis| at[axis]),
            radius + self.rounding(magnitude.max_element() + radius),
        )
    }

    /// The box on the chart around a ball, and around the `way` by which it has come there.
    #[inline(always)]
    pub(crate) fn box_of_ball<
        S: Dimension<D, Vector: VectorOps<Wide = W>>,
        const D: usize,
        P: Placement<S>,
    >(
        &self,
        center: P::Point,
        radius: f32,
        way: Option<S::Vector>,
        district: &mut District<W>,
    ) -> Aabb<D> {
        let [at, mut magnitude] = self.in_lanes::<S, D, P>(center, district);
        let [mut lower, mut upper] = [at; 2];
        if let Some(way) = way.map(S::Vector::in_lanes) {
            let start = finite(at - way);
            magnitude += 2.0 * way.abs();
            lower = lower.min(start);
            upper = upper.max(start);
        }
        self.with_room(lower, upper, radius, magnitude + radius)
    }

    /// The box from `lower` to `upper`, grown by `radius` and by the rounding at `magnitude`.
    #[inline(always)]
    fn with_room<const D: usize>(
        &self,
        lower: Vec4,
        upper: Vec4,
        radius: f32,
        magnitude: Vec4,
    ) -> Aabb<D> {
        let room = magnitude * ROUNDING + (radius + self.least_rounding);
        let [lower, upper] = [(lower - room).max(Vec4::MIN), (upper + room).min(Vec4::MAX)];
        Aabb::new(
            array::from_fn(|axis| lower[axis]),
            array::from_fn(|axis| upper[axis]),
        )
    }

    /// A shape's pose on the chart.
    #[inline(always)]
    pub(crate) fn pose_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
    ) -> S::Pose {
        located
            .turned
            .placed_at(S::Vector::narrowed(self.place_of(located)))
    }

    /// The position of that pose before it is rounded. It is that of an image which lies by the origin.
    #[inline(always)]
    pub(crate) fn place_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
    ) -> W {
        let mut at = self.at(located.position);
        if self.period.periods_across(located.reach.into()) > GREATEST_USUAL_REACH {
            let center = located.region().center();
            at -= self.period.nearest_shift(at + center);
        }
        at
    }

    /// A shape's box on the chart, given how to find its `bounds` at a pose.
    #[inline(always)]
    pub(crate) fn box_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
        bounds: impl FnOnce(&S, &S::Pose) -> Aabb<D>,
    ) -> Aabb<D> {
        let pose = self.pose_of(located);
        self.padded::<S, D>(&bounds(located.shape, &pose), pose.origin())
    }

    /// The box of a body whose pose on the chart is `at` and gives it `bounds`, with room for rounding.
    #[inline(always)]
    pub(crate) fn padded<S: Dimension<D>, const D: usize>(
        &self,
        bounds: &Aabb<D>,
        at: S::Vector,
    ) -> Aabb<D> {
        let at = at.in_lanes();
        let mut lower = S::vector(*bounds.lower()).in_lanes();
        let mut upper = S::vector(*bounds.upper()).in_lanes();
        // Across a gap, two positions come nearer and could take their shapes past each other.
        if self.has_gaps {
            lower = lower.min(at);
            upper = upper.max(at);
        }
        self.with_room(
            lower,
            upper,
            0.0,
            at.abs().max(lower.abs()).max(upper.abs()),
        )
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

#[inline(always)]
fn finite(lanes: Vec4) -> Vec4 {
    lanes.max(Vec4::MIN).min(Vec4::MAX)
}
