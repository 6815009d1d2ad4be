//! The rows and bins of a grid, and the unit in which its lanes measure.

use std::array;

use super::axis::{Axis, TICK_ERROR};

/// Bounds the relative error of a squared distance less a squared reach, in `f32`.
const LANE_ROUNDING: f32 = 16.0 * f32::EPSILON;

/// Bounds the rounding of a [block's test](super::neighborhood), relative to `|p|²` plus the greatest
/// squared reach. No term is over eight times that, and the roundings add up to under eight epsilons
/// of a term.
pub(super) const EXCESS_ROUNDING: f32 = 64.0 * f32::EPSILON;

#[derive(Clone, Copy)]
pub(in crate::balls) struct Layout<const D: usize> {
    pub(super) axes: [Axis; D],
    /// The axis that the rows run along.
    pub(super) along: usize,
    /// How many bins apart two cells lie that are neighbours on each axis.
    pub(super) strides: [u32; D],
    pub(super) bins: usize,
    /// Larger balls are misfits.
    pub(super) largest_radius: f64,
    /// Turns a length into units. A unit is about the greatest reach, so `f32` cannot overflow.
    pub(super) to_units: f64,
    /// The question's gap, and the greatest distance of a pair, in units.
    pub(super) gap: f32,
    pub(super) reach: f32,
    /// The length of a tick, in units.
    pub(super) tick_lengths: [f32; D],
    /// How far off a distance in ticks can be, in units.
    pub(super) error: f32,
    /// The doubt in the test of a probe at its block's origin.
    pub(super) least_doubt: f32,
}

impl<const D: usize> Layout<D> {
    /// No row may be lower than twice the largest radius plus the gap.
    pub(super) fn new(axes: [Axis; D], along: usize, largest_radius: f64, gap: f64) -> Self {
        let reach = 2.0 * largest_radius + gap;
        let mut strides = [1; D];
        let mut bins = axes[along].cells;
        for axis in (0..D).filter(|&axis| axis != along) {
            strides[axis] = bins;
            bins *= axes[axis].cells;
        }
        let ticks = axes.map(|axis| axis.scale.recip());
        let error = TICK_ERROR * ticks.iter().sum::<f64>();
        let to_units = reach.max(error).recip();
        let mut layout = Self {
            axes,
            along,
            strides,
            bins: bins as usize,
            largest_radius,
            to_units,
            gap: (gap * to_units) as f32,
            reach: (reach * to_units) as f32,
            tick_lengths: ticks.map(|tick| (tick * to_units) as f32),
            error: (error * to_units) as f32,
            least_doubt: 0.0,
        };
        layout.least_doubt =
            layout.doubt(layout.reach) + EXCESS_ROUNDING * layout.reach * layout.reach;
        layout
    }

    /// The bin of a position that the grid has a place for.
    pub(super) fn bin(&self, position: [f64; D]) -> u32 {
        let offset = |axis: usize| {
            let (tick, _) = self.axes[axis].locate_misfit(position[axis]);
            self.axes[axis].cell(tick).wrapping_mul(self.strides[axis])
        };
        (0..D).map(offset).fold(0, u32::wrapping_add)
    }

    /// The axes that cross the rows. In the plane there is one, and the second means nothing.
    #[inline(always)]
    pub(super) fn across(&self) -> [usize; 2] {
        array::from_fn(|at| (at + usize::from(at >= self.along)).min(D - 1))
    }

    #[inline(always)]
    pub(super) fn bins_in_a_row(&self) -> usize {
        self.axes[self.along].cells as usize
    }

    #[inline(always)]
    pub(super) fn units(&self, length: f64) -> f32 {
        (length * self.to_units) as f32
    }

    /// For pairs of at most `reach` units, a squared distance that is nearer than this to the squared
    /// reach decides nothing.
    #[inline(always)]
    pub(super) fn doubt(&self, reach: f32) -> f32 {
        let farthest = reach + self.error;
        2.0 * farthest * self.error + LANE_ROUNDING * farthest * farthest
    }

    /// A number of ticks on `axis` that covers `reach` units and all errors.
    #[inline(always)]
    pub(super) fn ticks_over(&self, axis: usize, reach: f32) -> u32 {
        let farthest = (reach + self.error) * (1.0 + LANE_ROUNDING);
        (farthest / self.tick_lengths[axis] + 1.0) as u32
    }
}
