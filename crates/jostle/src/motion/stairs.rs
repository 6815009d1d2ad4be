//! Stepping up onto what is low enough, and snapping down to a floor.
//!
//! Each tries the way with a copy of the mover, which stands in for it if all goes well. A round or slow
//! character spends several moves on a step's edge, where it is too steep to stand. It counts as
//! standing there if a floor lies just ahead.

use glam::DVec2;
use jostle_narrow::narrowed;

use super::course::Surface;
use super::mover::Mover;
use super::slopes::{Slope, Slopes};
use crate::{Hit, Ray};

/// In how many places a floor is looked for ahead.
const LOOKS_AHEAD: usize = 4;

/// Where a step or a snap ends.
pub(super) struct Landing<'a> {
    pub mover: Mover<'a>,
    /// The step's edge, if it has come to stand on one.
    pub edge: Option<Surface>,
}

/// What lies under a mover.
enum Below {
    Nothing,
    Steep(Surface),
    /// A floor, which it touches at this height.
    Floor(f64),
}

#[derive(Clone, Copy)]
pub(super) struct Stairs<'s> {
    pub slopes: &'s Slopes,
    /// The height of the highest step.
    pub step: f64,
    /// The height of what the character stands on.
    pub base: f64,
}

impl Stairs<'_> {
    /// Where the floor meets a riser, if that is above the base. A round character touches a slope well
    /// before the step at its top.
    pub(super) fn foot_of(&self, mover: &Mover<'_>, riser: Surface) -> Option<DVec2> {
        let up = self.slopes.up;
        let before = mover.point_of(riser.touch)
            + self.slopes.level(riser.normal).try_normalize()? * 4.0 * mover.probe.slack;
        let depth = before.dot(up) - self.base - 2.0 * mover.probe.slack;
        let ray = Ray::new(narrowed(before), narrowed(-up));
        let mut first = None::<Hit>;
        mover
            .obstacles
            .for_each_in(mover.region().grown(depth.max(0.0)), |other| {
                let (shape, &pose) = mover.obstacles.posed(other);
                let hits = first
                    .into_iter()
                    .chain(crate::cast_ray(ray, depth as f32, shape, pose));
                first = hits.min_by(|a, b| {
                    a.t()
                        .total_cmp(&b.t())
                        .then(a.normal().x.total_cmp(&b.normal().x))
                });
            });
        let floor = first.filter(|hit| {
            hit.t() > 0.0 && self.slopes.slope(hit.normal().as_dvec2()) == Slope::Floor
        })?;
        Some(before - up * f64::from(floor.t()))
    }

    /// Goes up, on by `stride` and down again. Also returns the share of the stride that is left.
    pub(super) fn climb<'a>(&self, from: &Mover<'a>, stride: DVec2) -> Option<(Landing<'a>, f64)> {
        let mut raised = from.clone();
        // On a slope a round character reaches below its base.
        let lowest = -from.probe.reach(-self.slopes.up);
        let rise = self.step + (self.base - lowest).max(0.0);
        let height = rise * (1.0 - raised.go_straight(self.slopes.up * rise));
        let left = raised.go_straight(stride);
        if left > 0.0 && (1.0 - left) * stride.length() <= from.probe.slack {
            return None;
        }
        let mut mover = raised.clone();
        let is_passable = |below: &Below| self.is_passable(below, from);
        let edge = match self.drop(&mut mover, height) {
            Below::Steep(edge) => {
                self.look_ahead(raised, stride, height)
                    .filter(is_passable)?;
                Some(edge)
            }
            below if is_passable(&below) => None,
            _ => return None,
        };
        Some((Landing { mover, edge }, left))
    }

    /// Drops onto a floor within `distance`. `stride` is the way that it was walking.
    pub(super) fn snap<'a>(
        &self,
        from: &Mover<'a>,
        distance: f64,
        stride: DVec2,
    ) -> Option<Landing<'a>> {
        let down = -self.slopes.up;
        if !from.is_blocked(down) {
            from.first_meeting(down * distance)?;
        }
        let mut mover = from.clone();
        let edge = match self.drop(&mut mover, distance) {
            Below::Floor(_) => None,
            Below::Steep(edge) if self.step > 0.0 && edge.normal.dot(stride) > 0.0 => {
                let ahead = self.look_ahead(from.clone(), stride, distance);
                ahead.filter(|below| matches!(below, Below::Floor(_)))?;
                Some(edge)
            }
            // Rolling over one step's edge has taken it onto that of the next.
            Below::Steep(edge) if self.step > 0.0 && edge.normal.dot(stride) < 0.0 => {
                let mut raised = mover.clone();
                raised.go_straight(self.slopes.up * self.step);
                let ahead = self.look_ahead(raised, stride, self.step);
                ahead.filter(|below| self.is_passable(below, from))?;
                Some(edge)
            }
            _ => return None,
        };
        Some(Landing { mover, edge })
    }

    fn is_passable(&self, below: &Below, mover: &Mover<'_>) -> bool {
        match *below {
            Below::Floor(floor) => floor <= self.base + self.step + 2.0 * mover.probe.slack,
            _ => true,
        }
    }

    fn drop(&self, mover: &mut Mover<'_>, distance: f64) -> Below {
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

    /// The first thing that is not steep within `depth` below the way ahead.
    fn look_ahead(&self, mut scout: Mover<'_>, stride: DVec2, depth: f64) -> Option<Below> {
        let heading = stride.normalize();
        let half_width = 0.5 * scout.region().size().dot(heading.abs());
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
