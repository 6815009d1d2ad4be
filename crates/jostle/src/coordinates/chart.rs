//! The coordinates in `f32` by which a charted world's bodies are paired and sought.
//!
//! A chart takes each position relative to an origin among the bodies, brings it into one period where an axis wraps,
//! and squeezes the empty [gaps](super::gaps) between far clusters. A body's box goes with its position and keeps its
//! size. No step takes two positions further apart or changes their order, so no pair is lost, and a poor chart only
//! costs time.

use std::array;

use glam::Vec4;
use jostle_boxes::ROUNDER_F32;

use super::gaps::{District, Gaps};
use super::located::Located;
use super::period::Period;
use super::region::Region;
use crate::dimension::{FINENESS_OF_F64, PointOps, PoseOps, VectorOps, WideOps};
use crate::{Aabb, Dimension, Placement};

/// Covers the rounding of a position and of the box around it, as a share of their coordinates.
const ROUNDING: f32 = 2.0 * f32::EPSILON;
/// The window of a box from zero to the period begins this share of that early. What lies just below zero then stays
/// there, where `f32` is fine, and a map's corner is well within.
pub(super) const LEAD: f64 = 1.0 / 1024.0;
/// A shape that reaches further, in periods, may lie that far off its position.
const GREATEST_USUAL_REACH: f64 = 2.0;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Chart<W: WideOps> {
    period: Period<W>,
    origin: W,
    /// The middle of the *window*, the one period that all is brought into, relative to the origin.
    pub(super) middle: W,
    /// For each axis.
    pub(super) gaps: [Gaps; 3],
    has_gaps: bool,
    /// The period and the middle on the chart, which gaps make other.
    window: Period<W>,
    middle_on_chart: W,
    least_rounding: f32,
    /// That of a usual body.
    width: f64,
    /// The middle, the period and its inverse again, for positions in `f32`.
    single: [Vec4; 3],
}

impl<W: WideOps> Default for Chart<W> {
    fn default() -> Self {
        Self::of_period(Period::default())
    }
}

impl<W: WideOps> Chart<W> {
    /// That of bodies which lie around the origin, or in the box from there to the period.
    pub(crate) fn of_period(period: Period<W>) -> Self {
        let lengths = period.lengths();
        Self::new(
            period,
            W::ZERO,
            lengths * (0.5 - LEAD),
            lengths.largest_magnitude(),
        )
    }

    pub(super) fn new(period: Period<W>, origin: W, middle: W, width: f64) -> Self {
        Self {
            period,
            origin,
            middle,
            gaps: Default::default(),
            has_gaps: false,
            window: period,
            middle_on_chart: middle,
            least_rounding: f32::MIN_POSITIVE,
            width,
            single: [middle, period.lengths(), period.inverses()].map(W::in_lanes),
        }
    }

    /// The same with the gaps between `positions` squeezed. `sorted` is working memory.
    pub(super) fn squeezed(self, positions: &[W], sorted: &mut Vec<f64>) -> Self {
        let lengths = self.period.lengths();
        let ends = self.ends_of_the_window();
        let origin = self.origin_along_gaps();
        let mut gaps = <[Gaps; 3]>::default();
        for axis in 0..W::AXES {
            sorted.clear();
            sorted.extend(
                positions
                    .iter()
                    .map(|&position| self.along_gaps(position, self.relative(position))[axis]),
            );
            sorted.push(origin[axis]);
            if lengths[axis] > 0.0 {
                sorted.extend(ends.map(|end| end[axis]));
            }
            sorted.sort_unstable_by(f64::total_cmp);
            gaps[axis] = Gaps::among(sorted, origin[axis], self.width);
        }
        self.with_gaps(gaps)
    }

    /// Relative to the origin.
    pub(super) fn ends_of_the_window(&self) -> [W; 2] {
        [-0.5, 0.5].map(|side| self.middle + self.period.lengths() * side)
    }

    pub(super) fn origin_along_gaps(&self) -> W {
        self.along_gaps(self.origin, W::ZERO)
    }

    pub(super) fn with_gaps(mut self, gaps: [Gaps; 3]) -> Self {
        debug_assert!(!self.has_gaps);
        let lengths = self.period.lengths();
        self.gaps = gaps;
        for axis in 0..W::AXES {
            if !self.gaps[axis].is_empty() {
                self.has_gaps = true;
                // A wrapped coordinate is rounded by its size, which the chart no longer shows.
                self.least_rounding += (4.0 * f64::EPSILON * lengths[axis]) as f32;
            }
        }
        let [start, end] = self.ends_of_the_window().map(|end| {
            let end = self.along_gaps(self.origin, end);
            self.district_around(end).on_chart(end)
        });
        self.window = Period::new(end - start);
        self.middle_on_chart = (start + end) * 0.5;
        self
    }

    /// That of the world.
    #[inline(always)]
    pub(crate) fn period(&self) -> &Period<W> {
        &self.period
    }

    pub(super) fn origin(&self) -> W {
        self.origin
    }

    /// That of the chart.
    #[inline(always)]
    pub(crate) fn window(&self) -> &Period<W> {
        &self.window
    }

    /// The window itself, which has no extent along an open axis.
    pub(crate) fn window_region(&self) -> Region<W> {
        self.window.around(Region::at(self.middle_on_chart))
    }

    pub(super) fn width(&self) -> f64 {
        self.width
    }

    pub(crate) fn set_width(&mut self, width: f64) {
        self.width = width;
    }

    #[inline(always)]
    pub(crate) fn has_gaps(&self) -> bool {
        self.has_gaps
    }

    /// Whether the chart only moves what lies within `reach` of `point`. If not, a body's box there says where it may
    /// be, and its rod and its pose on the chart do not.
    #[inline]
    pub(crate) fn is_flat_around(&self, point: W, reach: f64) -> bool {
        !self.has_gaps || {
            let (scale, [behind, ahead]) = self.stretches_at(point);
            (0..W::AXES).all(|axis| scale[axis] == 1.0 && behind[axis].min(ahead[axis]) > reach)
        }
    }

    /// On each axis, the chart's scale at `point`, and how far that holds backward and forward.
    pub(super) fn stretches_at(&self, point: W) -> (W, [W; 2]) {
        let along = self.along_gaps(point, self.relative(point));
        let district = self.district_around(along);
        let to_the_border = |axis: usize, side: f64| {
            let is_met = self.period.lengths()[axis] > 0.0 && !self.gaps[axis].is_empty();
            if is_met {
                (0.5 * self.period.lengths()[axis] + side * (self.middle[axis] - along[axis]))
                    .max(0.0)
            } else {
                f64::INFINITY
            }
        };
        let behind = W::from_axes(|axis| {
            (along[axis] - district.start[axis]).min(to_the_border(axis, -1.0))
        });
        let ahead =
            W::from_axes(|axis| (district.end[axis] - along[axis]).min(to_the_border(axis, 1.0)));
        (district.scale, [behind, ahead])
    }

    /// Where a point is on the chart, before that is rounded to `f32`.
    #[inline(always)]
    fn at(&self, point: W) -> W {
        self.past_the_gaps(point, self.relative(point), &mut District::default())
    }

    /// The same, within the range of `f32`.
    #[inline(always)]
    pub(super) fn finite_at(&self, point: W) -> W {
        self.at(point)
            .map(|x| x.clamp(f32::MIN.into(), f32::MAX.into()))
    }

    /// The image of `point` in the window, relative to the origin.
    #[inline(always)]
    pub(super) fn relative(&self, point: W) -> W {
        let relative = point - self.origin;
        if !self.period.wraps() || self.period.periods_in(relative - self.middle) <= 0.5 {
            return relative;
        }
        let short = self.period.displacement(self.origin, point);
        short - self.period.nearest_shift(short - self.middle)
    }

    /// Where that is on the chart. `district` is that of the last point, which is mostly this one's too.
    #[inline(always)]
    fn past_the_gaps(&self, point: W, relative: W, district: &mut District<W>) -> W {
        if !self.has_gaps {
            return relative;
        }
        let along = self.along_gaps(point, relative);
        if !district.holds(along) {
            *district = self.district_around(along);
        }
        district.on_chart(along)
    }

    /// The coordinates in which gaps are laid out. On an open axis they are the world's, which nothing has rounded.
    #[inline(always)]
    fn along_gaps(&self, point: W, relative: W) -> W {
        if !self.period.wraps() {
            return point;
        }
        W::from_axes(|axis| {
            if self.period.lengths()[axis] > 0.0 {
                relative[axis]
            } else {
                point[axis]
            }
        })
    }

    #[inline(always)]
    fn district_around(&self, along: W) -> District<W> {
        District::around(along, &self.gaps, self.along_gaps(self.origin, W::ZERO))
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
            let [middle, lengths, inverses] = self.single;
            let point = point.to_single().in_lanes();
            let periods = ((point - middle) * inverses + ROUNDER_F32) - ROUNDER_F32;
            let at = finite(point - periods * lengths);
            return [at, at.abs() + point.abs()];
        }
        let point = point.to_wide();
        let mut relative = point - self.origin;
        let mut far = Vec4::ZERO;
        if self.period.wraps() {
            let shift = self.period.nearest_shift(relative - self.middle);
            far = (shift * FINENESS_OF_F64).in_lanes().abs() * 2.0;
            relative -= shift;
        }
        let at = finite(self.past_the_gaps(point, relative, district).in_lanes());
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

    /// The position of that pose before it is rounded. It is that of an image whose shape lies in the window.
    #[inline(always)]
    pub(crate) fn place_of<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        &self,
        located: &Located<'_, S>,
    ) -> W {
        let mut at = self.at(located.position);
        if !self.has_gaps && self.period.periods_across(located.reach.into()) > GREATEST_USUAL_REACH
        {
            let center = located.region().center();
            at -= self.period.nearest_shift(at + center - self.middle);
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
        region
            .moved(self.finite_at(position))
            .grown(self.least_rounding.into())
    }
}

#[inline(always)]
fn finite(lanes: Vec4) -> Vec4 {
    lanes.max(Vec4::MIN).min(Vec4::MAX)
}
