//! Searches a grid for one ball of any size and place: a misfit, or a probe of a crowded block.

use std::array;
use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use jostle_runtime::{BitSet, for_each_axis};

use super::layout::Layout;
use super::pairs::Side;
use super::storage::GridView;
use crate::balls::input::Question;
use crate::balls::lanes::LANES;

/// What a look at one row costs, in tests.
const ROW_COST: usize = 16;

pub(super) struct Single<'a, const D: usize> {
    question: &'a Question<'a, D>,
    layout: &'a Layout<D>,
    side: Side,
    index: u32,
    ticks: [u32; D],
    /// Its radius plus the gap, in units.
    reach: f32,
    /// The same with the largest member's radius added.
    farthest: f32,
    /// Whether it had to be moved towards the grid to get ticks, so that no hit is sure.
    is_moved: bool,
}

impl<'a, const D: usize> Single<'a, D> {
    /// There is none if the ball is plainly out of reach of the whole grid.
    #[inline]
    pub(super) fn new(
        question: &'a Question<'a, D>,
        layout: &'a Layout<D>,
        side: Side,
        index: u32,
    ) -> Option<Self> {
        let balls = question.sides()[usize::from(side == Side::Second)];
        let position = question.space.wrap(balls.position(index));
        let reach = balls.radius(index) + question.gap;
        let farthest = reach + layout.largest_radius;
        let located: [(u32, f64); D] =
            array::from_fn(|axis| layout.axes[axis].locate_misfit(position[axis]));
        let moved = located.iter().fold(0.0, |most, &(_, by)| by.max(most));
        (moved <= 2.0 * farthest).then(|| Self {
            question,
            layout,
            side,
            index,
            ticks: located.map(|(tick, _)| tick),
            reach: layout.units(reach),
            farthest: layout.units(farthest),
            is_moved: moved > 0.0,
        })
    }

    /// Calls `found` with each member that it meets, and says how many tests that took.
    #[inline(always)]
    pub(super) fn search<S: Simd>(
        &self,
        simd: S,
        grid: &GridView<'_, D>,
        found: &mut impl FnMut(u32),
    ) -> usize {
        let layout = self.layout;
        let cells: [[Range<usize>; 2]; D] = array::from_fn(|axis| {
            layout.axes[axis].cells_near(self.ticks[axis], layout.ticks_over(axis, self.farthest))
        });
        let [first, second] = layout.across();
        let layers = if D == 2 {
            [0..1, 0..0]
        } else {
            cells[second].clone()
        };
        let mut tests = 0;
        for bins in cells[layout.along].iter().filter(|bins| !bins.is_empty()) {
            for layer in layers.iter().cloned().flatten() {
                for row in cells[first].iter().cloned().flatten() {
                    let row = layer * layout.strides[second] as usize
                        + row * layout.strides[first] as usize;
                    let window = grid.starts[row + bins.start] as usize
                        ..grid.starts[row + bins.end] as usize;
                    tests += ROW_COST + window.len();
                    self.scan(simd, grid, window, found);
                }
            }
        }
        tests
    }

    /// Calls `found` with each ball of `window` that it meets.
    #[inline(always)]
    pub(super) fn scan<S: Simd>(
        &self,
        simd: S,
        grid: &GridView<'_, D>,
        window: Range<usize>,
        found: &mut impl FnMut(u32),
    ) {
        let doubt = self.layout.doubt(self.farthest);
        for first in window.clone().step_by(LANES) {
            let lanes = first..first + LANES;
            let reach = f32x8::from_slice(simd, &grid.radii[lanes.clone()]) + self.reach;
            // The squared distance less the squared reach.
            let mut excess = -(reach * reach);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    let ticks = u32x8::from_slice(simd, &grid.ticks[axis][lanes.clone()]);
                    let offset: i32x8<S> = (ticks - self.ticks[axis]).bitcast();
                    let x = offset.to_float::<f32x8<S>>() * self.layout.tick_lengths[axis];
                    excess = x.mul_add(x, excess);
                },
            );
            let in_window = (1 << (window.end - first).min(LANES)) - 1;
            let sure = if self.is_moved {
                0
            } else {
                excess.simd_lt(-doubt).to_bitmask()
            };
            for lane in BitSet::ones(excess.simd_le(doubt).to_bitmask() & in_window) {
                let other = grid.indices[first + lane];
                if sure >> lane & 1 != 0 || self.question.holds(self.side.pair(self.index, other)) {
                    found(other);
                }
            }
        }
    }
}
