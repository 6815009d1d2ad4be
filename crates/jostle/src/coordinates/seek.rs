//! Searches in a tree of boxes on a chart. Regions are relative to a position in the world.

use std::array;
use std::ops::ControlFlow;

use jostle_boxes::{Aabb, BoxTree, Wanted};
use smallvec::SmallVec;

use super::chart::Chart;
use super::period::MOST_PERIODS;
use super::region::Region;
use super::shifts::Shifts;
use crate::dimension::WideOps;

/// A leg of a cast is at most so many times as long as the way before it, or as a usual body is wide. Its box has
/// room for the rounding at its far end, and so stays thin where it matters.
const GROWTH_OF_LEGS: f64 = 4096.0;
/// Covers the rounding of a leg's start, direction and time, as a share of its coordinates.
const LEG_ROUNDING: f64 = 4.0 * f32::EPSILON as f64;

/// A box that is not centred on its position lies at most two periods from the window, and may be one long.
const PERIODS_AROUND_THE_WINDOW: f64 = 4.0;
/// No time or way in `f32` is longer, from end to end.
const LONGEST: f64 = 2.0 * f32::MAX as f64;

/// A region on its way: `t * motion` from `position`, for `t` up to `limit`.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<W> {
    pub position: W,
    pub region: Region<W>,
    pub motion: W,
    pub limit: f64,
}

impl<W: WideOps> Chart<W> {
    /// The box within which nothing has another image that meets `bounds`. It may be empty.
    pub(crate) fn interior<const D: usize>(&self, bounds: &Aabb<D>) -> Aabb<D> {
        let bounds = Region::<W>::of(bounds);
        let inward = f64::from(self.rounding(bounds.magnitude() as f32));
        let reach = |axis: usize| self.window().along(axis) * (1.0 - LEG_ROUNDING) - inward;
        Aabb::new(
            array::from_fn(|axis| (bounds.max[axis] - reach(axis)) as f32),
            array::from_fn(|axis| (bounds.min[axis] + reach(axis)) as f32),
        )
    }

    /// The shifts with which a region on the chart meets all images of what lies in `bounds`.
    #[inline(always)]
    pub(crate) fn shifts_into(&self, region: Region<W>, bounds: Region<W>) -> Shifts<W> {
        if self.window().is_only_image(region, bounds) {
            Shifts::ZERO
        } else {
            self.shifts_across_the_border(region, bounds)
        }
    }

    #[inline(never)]
    fn shifts_across_the_border(&self, region: Region<W>, bounds: Region<W>) -> Shifts<W> {
        // Each box reaches near the window, so one that goes on past this has covered a whole period.
        let near = self.window_region();
        let furthest = self.window().lengths() * PERIODS_AROUND_THE_WINDOW;
        let min = W::from_axes(|axis| bounds.min[axis].max(near.min[axis] - furthest[axis]));
        let max = W::from_axes(|axis| bounds.max[axis].min(near.max[axis] + furthest[axis]));
        self.window().shifts(region, Region { min, max })
    }

    /// Calls `visit` once with each wanted item that may meet `region`, until it breaks.
    pub(crate) fn meeting<const D: usize>(
        &self,
        tree: &BoxTree<D>,
        (mut position, mut region): (W, Region<W>),
        wanted: Wanted,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        if self.has_gaps() {
            // A region must reach to its position there, so that should be its own middle.
            let middle = region.center();
            position += middle;
            region = region
                .moved(-middle)
                .grown(f64::EPSILON * (position.largest_magnitude() + region.magnitude()));
        }
        let region = self.region_of(region, position);
        if !self.period().wraps() {
            return tree.try_meeting(&region.rounded_outward(), wanted, visit);
        }
        let bounds = Region::<W>::of(&tree.bounds());
        if bounds.min[0] > bounds.max[0] {
            // Its items are all empty.
            return ControlFlow::Continue(());
        }
        let region = self.window().at_most_once_around(region, bounds);
        let shifts = self.shifts_into(region, bounds);
        let mut images = shifts.map(|shift| region.moved(shift).rounded_outward());
        if images.len() == 1 {
            return images.try_for_each(|image| tree.try_meeting(&image, wanted, visit));
        }
        let mut items = SmallVec::<[u32; 16]>::new();
        images.for_each(|image| tree.meeting(&image, wanted, |item| items.push(item)));
        items.sort_unstable();
        items.dedup();
        items.into_iter().try_for_each(visit)
    }

    /// As [`BoxTree::nearest`], from `point`. Each item comes once, for all its images.
    pub(crate) fn nearest<const D: usize>(
        &self,
        tree: &BoxTree<D>,
        point: W,
        wanted: Wanted,
        mut limit: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) {
        let region = self.region_of(Region::at(W::ZERO), point);
        let period = self.window();
        if !period.wraps() {
            return tree.nearest(&region.rounded_outward(), wanted, limit, visit);
        }
        let mut offered = SmallVec::<[u32; 32]>::new();
        let mut search = |region: Region<W>, limit: &mut f32| {
            offered.sort_unstable();
            let earlier = offered.len();
            tree.nearest(&region.rounded_outward(), wanted, *limit, &mut |item| {
                if offered[..earlier].binary_search(&item).is_err() {
                    offered.push(item);
                    *limit = visit(item);
                }
                *limit
            });
        };
        // The point's own image mostly finds what rules out the others.
        search(region, &mut limit);
        let reach = f64::from(limit) * (1.0 + LEG_ROUNDING);
        let near = if period.periods_across(reach) < 0.5 {
            region.grown(reach)
        } else {
            period.around(region)
        };
        for shift in self
            .shifts_into(near, Region::of(&tree.bounds()))
            .filter(|&shift| shift != W::ZERO)
        {
            search(region.moved(shift), &mut limit);
        }
    }

    /// As [`BoxTree::cast`], leg by leg. `visit` also gets the region that the leg passes. An item may come more
    /// than once. It ends soon after [`MOST_PERIODS`].
    pub(crate) fn cast<const D: usize>(
        &self,
        tree: &BoxTree<D>,
        sweep: &Sweep<W>,
        wanted: Wanted,
        visit: &mut dyn FnMut(u32, &Region<W>) -> f32,
    ) {
        let bounds = Region::of(&tree.bounds());
        let speed = sweep.motion.largest_magnitude();
        let mut limit = sweep.limit.min(LONGEST);
        if limit * speed > LONGEST {
            limit = LONGEST / speed;
        }
        let periods = self.period().periods_in(sweep.motion);
        if limit * periods > MOST_PERIODS + 1.0 {
            limit = (MOST_PERIODS + 1.0) / periods;
        }
        let mut time = 0.0;
        loop {
            let gone = sweep.motion * time;
            let position = sweep.position + gone;
            let (velocity, duration) = self.leg_from(position, sweep.motion, time, limit - time);
            let start = self.region_of(sweep.region, position);
            let way = velocity * duration;
            let rounding = LEG_ROUNDING * start.swept(way).magnitude()
                + 2.0 * self.blur_of_leg(position, speed * time);
            let start = start.grown(rounding);
            if !rounding.is_finite() || self.has_passed(start, sweep.motion, bounds) {
                return;
            }
            let passed = sweep.region.moved(gone).swept(sweep.motion * duration);
            // The tree counts the leg as one unit of time.
            let share_of = |limit: f64| {
                if limit - time >= duration {
                    1.0
                } else if limit < time {
                    -1.0
                } else {
                    (((limit - time) / duration) as f32).next_up()
                }
            };
            let motion = way
                .coordinates()
                .map(|x| (x as f32).clamp(f32::MIN, f32::MAX));
            for shift in self.shifts_into(start.swept(way), bounds) {
                let image = start.moved(shift).rounded_outward();
                tree.cast(&image, motion, wanted, share_of(limit), &mut |item| {
                    // A time in `f32` may have been rounded down.
                    limit = limit.min(visit(item, &passed).next_up().into());
                    share_of(limit)
                });
            }
            if duration >= limit - time || duration == 0.0 {
                return;
            }
            time += duration;
        }
    }

    /// The velocity on the chart of a cast that has got to `position` after `time`, and for how long that may hold.
    #[inline]
    fn leg_from(&self, position: W, motion: W, time: f64, time_left: f64) -> (W, f64) {
        let speed = motion.largest_magnitude();
        if speed == 0.0 {
            return (motion, 0.0);
        }
        // Among mere points any first leg will do.
        let width = if self.width() > 0.0 {
            self.width()
        } else {
            1.0
        };
        let longest = (GROWTH_OF_LEGS * width.max(speed * time)).min(f32::MAX.into());
        let mut duration = time_left;
        // Most casts are one leg, and need no division.
        if speed * duration > longest {
            duration = longest / speed;
        }
        if self.period().periods_in(motion) * duration > 0.5 {
            duration = 0.5 / self.period().periods_in(motion);
        }
        if !self.has_gaps() {
            return (motion, duration);
        }
        // What is within rounding of a stretch's end counts as past it, so that each leg gets on.
        let ahead = self.blur_of_leg(position, speed * time);
        let further = position + motion.map(|step| ahead.copysign(step));
        let (scale, rooms) = self.stretches_at(further);
        for axis in 0..W::AXES {
            let room = rooms[usize::from(motion[axis] > 0.0)][axis];
            duration = duration.min((room + ahead) / motion[axis].abs());
        }
        let velocity = W::from_axes(|axis| motion[axis] * scale[axis]);
        (velocity, duration)
    }

    /// Covers the rounding in `f64` of a leg that begins at `position`, after a way of `gone`.
    #[inline]
    fn blur_of_leg(&self, position: W, gone: f64) -> f64 {
        const ROUNDING: f64 = 8.0 * f64::EPSILON;
        ROUNDING * position.largest_magnitude() + ROUNDING * gone + f64::from(self.rounding(0.0))
    }

    /// Whether a region is outside `bounds` along an open axis, and `motion` takes it no nearer.
    fn has_passed(&self, region: Region<W>, motion: W, bounds: Region<W>) -> bool {
        (0..W::AXES).any(|axis| {
            let is_above = region.min[axis] > bounds.max[axis] && motion[axis] >= 0.0;
            let is_below = region.max[axis] < bounds.min[axis] && motion[axis] <= 0.0;
            self.period().lengths()[axis] == 0.0 && (is_above || is_below)
        })
    }
}
