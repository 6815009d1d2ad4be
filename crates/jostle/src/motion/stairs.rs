//! Stepping up onto what is low enough, and snapping down to a floor.
//!
//! Each tries the way with a copy of the mover, which stands in for it if all goes well. A round or slow
//! character spends several moves on a step's edge, where it is too steep to stand. It counts as
//! standing there if a floor lies just ahead.

use super::course::{SAME_SURFACE, Surface};
use super::mover::Mover;
use super::slopes::{Slope, Slopes};
use crate::dimension::{VectorOps, Wide, WideOps};
use crate::{Dimension, Hit, Placement};

/// In how many places a floor is looked for ahead.
const LOOKS_AHEAD: usize = 4;
/// A slide along a wall leads over a riser if it does so by more than this angle, in radians.
const LEAST_APPROACH: f64 = 0.05;

/// Where a step or a snap ends.
pub(super) struct Landing<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub mover: Mover<'a, S, D, P>,
    /// The step's edge, if it has come to stand on one.
    pub edge: Option<Surface<Wide<S>>>,
}

/// A step that was taken.
pub(super) struct Climb<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub landing: Landing<'a, S, D, P>,
    /// The share of the stride that is left.
    pub left: f64,
    /// The wall beside the step along which it slid, as it touched that before.
    pub wall: Option<Surface<Wide<S>>>,
}

/// A level motion, and the wall along which it runs, if any.
type Stride<W> = (W, Option<Surface<W>>);

/// What lies under a mover.
enum Below<W> {
    Nothing,
    Steep(Surface<W>),
    /// A floor, which it touches at this height.
    Floor(f64),
}

pub(super) struct Stairs<'s, S: Dimension<D>, const D: usize> {
    pub slopes: &'s Slopes<Wide<S>>,
    /// The height of the highest step.
    pub step: f64,
    /// The height of what the character stands on.
    pub base: f64,
}

impl<S: Dimension<D>, const D: usize> Stairs<'_, S, D> {
    /// Where the floor meets a riser, if that is above the base. A round character touches a slope well
    /// before the step at its top.
    pub(super) fn foot_of<P: Placement<S>>(
        &self,
        mover: &Mover<'_, S, D, P>,
        riser: Surface<Wide<S>>,
    ) -> Option<Wide<S>> {
        let up = self.slopes.up;
        let before = mover.point_of(riser.touch)
            + self.slopes.level(riser.normal).try_normalize()? * 4.0 * mover.probe.slack;
        let depth = before.dot(up) - self.base - 2.0 * mover.probe.slack;
        let mut first = None::<Hit<S::Vector>>;
        mover
            .obstacles
            .for_each_in(mover.region().grown(depth.max(0.0)), |other| {
                let hits = first
                    .into_iter()
                    .chain(other.cast_ray(before, -up, depth as f32));
                // The order in which the trees offer bodies must not choose among hits at one time.
                let rank = |hit: &Hit<S::Vector>| (hit.t(), S::coordinates(hit.normal()));
                first = hits.reduce(|a, b| if rank(&b) < rank(&a) { b } else { a });
            });
        let floor = first.filter(|hit| {
            hit.t() > 0.0 && self.slopes.slope(hit.normal().widened()) == Slope::Floor
        })?;
        Some(before - up * f64::from(floor.t()))
    }

    /// Goes up, on by `stride` over one of the `risers`, and down again.
    pub(super) fn climb<'a, P: Placement<S>>(
        &self,
        from: &Mover<'a, S, D, P>,
        stride: Wide<S>,
        risers: &[Surface<Wide<S>>],
    ) -> Option<Climb<'a, S, D, P>> {
        let mut raised = from.clone();
        // On a slope a round character reaches below its base.
        let lowest = -S::reach_along(&from.probe, -self.slopes.up);
        let rise = self.step + (self.base - lowest).max(0.0);
        let height = rise * (1.0 - raised.go_straight(self.slopes.up * rise));
        let (stride, wall) = self.past_walls(&raised, stride, risers)?;
        let left = raised.go_straight(stride);
        if left > 0.0 && (1.0 - left) * stride.length() <= from.probe.slack {
            return None;
        }
        let mut mover = raised.clone();
        let is_passable = |below: &Below<Wide<S>>| self.is_passable(below, from);
        let edge = match self.drop(&mut mover, height) {
            Below::Steep(edge) => {
                self.look_ahead(raised, stride, edge, height)
                    .filter(is_passable)?;
                Some(edge)
            }
            below if is_passable(&below) => None,
            _ => return None,
        };
        let landing = Landing { mover, edge };
        Some(Climb {
            landing,
            left,
            wall,
        })
    }

    /// The stride, or what one of the `risers` leaves of it if that is a wall beside the steps.
    fn past_walls<P: Placement<S>>(
        &self,
        raised: &Mover<'_, S, D, P>,
        stride: Wide<S>,
        risers: &[Surface<Wide<S>>],
    ) -> Option<Stride<Wide<S>>> {
        let walls = raised.surfaces_against(stride);
        if walls.is_empty() {
            return Some((stride, None));
        }
        let leads_over = |way: Wide<S>| {
            risers
                .iter()
                .any(|riser| riser.normal.dot(way) < -LEAST_APPROACH)
        };
        walls.iter().find_map(|wall| {
            let &below = risers
                .iter()
                .find(|riser| riser.normal.dot(wall.normal) > SAME_SURFACE)?;
            let slide = self.slopes.along_contour(stride, wall.normal);
            let way = slide.try_normalize()?;
            (leads_over(way) && !raised.is_blocked(way)).then_some((slide, Some(below)))
        })
    }

    /// Drops onto a floor within `distance`. `stride` is the way that it was walking.
    pub(super) fn snap<'a, P: Placement<S>>(
        &self,
        from: &Mover<'a, S, D, P>,
        distance: f64,
        stride: Wide<S>,
    ) -> Option<Landing<'a, S, D, P>> {
        let down = -self.slopes.up;
        if !from.is_blocked(down) {
            from.first_meeting(down * distance)?;
        }
        let mut mover = from.clone();
        let edge = match self.drop(&mut mover, distance) {
            Below::Floor(_) => None,
            Below::Steep(edge) if self.step > 0.0 && edge.normal.dot(stride) > 0.0 => {
                let ahead = self.look_ahead(from.clone(), stride, edge, distance);
                ahead.filter(|below| matches!(below, Below::Floor(_)))?;
                Some(edge)
            }
            // Rolling over one step's edge has taken it onto that of the next.
            Below::Steep(edge) if self.step > 0.0 && edge.normal.dot(stride) < 0.0 => {
                let mut raised = mover.clone();
                raised.go_straight(self.slopes.up * self.step);
                let ahead = self.look_ahead(raised, stride, edge, self.step);
                ahead.filter(|below| self.is_passable(below, from))?;
                Some(edge)
            }
            _ => return None,
        };
        Some(Landing { mover, edge })
    }

    fn is_passable<P: Placement<S>>(
        &self,
        below: &Below<Wide<S>>,
        mover: &Mover<'_, S, D, P>,
    ) -> bool {
        match *below {
            Below::Floor(floor) => floor <= self.base + self.step + 2.0 * mover.probe.slack,
            _ => true,
        }
    }

    fn drop<P: Placement<S>>(
        &self,
        mover: &mut Mover<'_, S, D, P>,
        distance: f64,
    ) -> Below<Wide<S>> {
        let up = self.slopes.up;
        mover.go_straight(-up * distance);
        if let Some(floor) = mover.support(self.slopes) {
            return Below::Floor(mover.point_of(floor.touch).dot(up));
        }
        let surfaces = mover.course(-up, self.slopes).surfaces;
        surfaces
            .first()
            .map_or(Below::Nothing, |&steep| Below::Steep(steep))
    }

    /// The first thing that is not steep within `depth` below the way ahead, which goes straight across the `edge`.
    fn look_ahead<P: Placement<S>>(
        &self,
        mut scout: Mover<'_, S, D, P>,
        stride: Wide<S>,
        edge: Surface<Wide<S>>,
        depth: f64,
    ) -> Option<Below<Wide<S>>> {
        let across = (stride - self.slopes.along_contour(stride, edge.normal)).try_normalize();
        let heading = across
            .filter(|&way| !scout.is_blocked(way))
            .or(stride.try_normalize())?;
        let half_width = 0.5 * scout.region().size().dot(heading.map(f64::abs));
        let pace = heading * half_width.max(self.step) / LOOKS_AHEAD as f64;
        for _ in 0..LOOKS_AHEAD {
            let is_stopped = scout.go_straight(pace) > 0.0;
            match self.drop(&mut scout.clone(), depth) {
                Below::Steep(_) if is_stopped => break,
                Below::Steep(_) => {}
                below => return Some(below),
            }
        }
        None
    }
}
