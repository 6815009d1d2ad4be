//! Where a body is: in the world, and on the [chart](Chart) by which it is paired and sought. A plain world is its own chart.

use super::store::Store;
use crate::coordinates::{Chart, District, Located, Period};
use crate::dimension::{PointOps, PoseOps, VectorOps, Wide};
use crate::{Aabb, BodyId, Dimension, Error, Geometry, Placement};

#[derive(Clone, Copy)]
pub(crate) struct PoseOnChart<T> {
    slot: u32,
    pose: T,
    /// Whether `f32` holds its position.
    is_exact: bool,
    /// Whether no gap bends the body.
    is_flat: bool,
}

impl<S: Geometry, P: Placement<S>> Store<S, P> {
    /// Whether the world is wide or wraps around.
    #[inline(always)]
    pub(crate) fn is_charted(&self) -> bool {
        P::IS_WIDE || self.period().wraps()
    }

    #[inline(always)]
    pub(crate) fn chart(&self) -> &Chart<Wide<S>> {
        &self.chart
    }

    #[inline(always)]
    pub(crate) fn period(&self) -> &Period<Wide<S>> {
        self.chart.period()
    }

    /// For those who read the record anyway. Others take the centre of the ball.
    #[inline(always)]
    pub(crate) fn position(&self, slot: u32) -> P::Point {
        if P::IS_WIDE {
            self.balls[slot as usize].center
        } else {
            P::Point::from_single(self.record(slot).pose.origin())
        }
    }

    #[inline(always)]
    pub(crate) fn pose(&self, slot: u32) -> P {
        P::joined(&self.record(slot).pose, self.position(slot))
    }

    /// That of the body `id`, if that is still here.
    #[inline(always)]
    pub(crate) fn pose_of(&self, id: BodyId) -> Result<P, Error> {
        self.get(id).map(|_| self.pose(id.slot))
    }

    #[inline(always)]
    pub(crate) fn located(&self, slot: u32) -> Located<'_, S> {
        self.located_at(slot, self.position(slot))
    }

    /// The body as if it were at `position`.
    #[inline(always)]
    pub(crate) fn located_at(&self, slot: u32, position: P::Point) -> Located<'_, S> {
        let record = self.record(slot);
        Located {
            shape: &record.shape,
            turned: &record.pose,
            position: position.to_wide(),
            reach: record.reach,
        }
    }

    #[inline(always)]
    pub(crate) fn pose_on_chart<const D: usize>(&self, slot: u32) -> S::Pose
    where
        S: Dimension<D>,
    {
        if self.is_charted() {
            self.chart.pose_of(&self.located(slot))
        } else {
            self.record(slot).pose
        }
    }

    /// Its box on the chart, given how to find a shape's `bounds` at a pose.
    #[inline(always)]
    pub(crate) fn box_on_chart<const D: usize>(
        &self,
        slot: u32,
        bounds: impl FnOnce(&S, &S::Pose) -> Aabb<D>,
    ) -> Aabb<D>
    where
        S: Dimension<D>,
    {
        if self.is_charted() {
            return self.chart.box_of(&self.located(slot), bounds);
        }
        let (shape, pose) = self.record(slot).posed();
        bounds(shape, pose)
    }

    /// The box on the chart around a ball. Keep `district` from one to the next.
    #[inline(always)]
    pub(crate) fn box_of_ball<const D: usize>(
        &self,
        center: P::Point,
        radius: f32,
        district: &mut District<Wide<S>>,
    ) -> Aabb<D>
    where
        S: Dimension<D>,
    {
        if self.is_charted() {
            self.chart
                .box_of_ball::<S, D, P>(center, radius, None, district)
        } else {
            S::ball_bounds(center.to_single(), radius)
        }
    }

    /// Whether a body whose box meets a `region` of the chart may do so itself, by a `test` of its shape and pose.
    ///
    /// `last` keeps the pose from call to call, since mostly one map is asked again and again.
    #[inline(always)]
    pub(crate) fn may_reach<const D: usize>(
        &self,
        slot: u32,
        region: &Aabb<D>,
        last: &mut Option<PoseOnChart<S::Pose>>,
        test: impl FnOnce(&S, &S::Pose, &Aabb<D>) -> bool,
    ) -> bool
    where
        S: Dimension<D>,
    {
        let (shape, pose) = self.record(slot).posed();
        if !self.is_charted() {
            return test(shape, pose, region);
        }
        last.take_if(|last| last.slot != slot);
        let last = last.get_or_insert_with(|| {
            let exact = self.chart.place_of(&self.located(slot));
            let position = S::Vector::narrowed(exact);
            PoseOnChart {
                slot,
                pose: pose.placed_at(position),
                is_exact: position.widened() == exact && !self.chart.has_gaps(),
                is_flat: self.chart.is_flat_around(
                    self.position(slot).to_wide(),
                    self.record(slot).reach.into(),
                ),
            }
        });
        if !last.is_flat {
            true
        } else if last.is_exact {
            test(shape, &last.pose, region)
        } else {
            test(
                shape,
                &last.pose,
                &self.chart.padded::<S, D>(region, last.pose.origin()),
            )
        }
    }
}
