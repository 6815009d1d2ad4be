//! Takes a grid's balls in *blocks*, up to eight from one row, and finds the windows around each.

use std::ops::Range;

use fearless_simd::{i32x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;

use super::layout::Layout;
use super::storage::GridView;
use crate::balls::{LANE_NUMBERS, LANES};

/// A row's steps to those around it, on the two axes across. Its own comes first, and then one of each
/// two that are opposite.
const STEPS_IN_SPACE: [[i32; 2]; 9] = [
    [0, 0],
    [1, 0],
    [-1, 1],
    [0, 1],
    [1, 1],
    [-1, 0],
    [1, -1],
    [0, -1],
    [-1, -1],
];
const STEPS_IN_THE_PLANE: [[i32; 2]; 3] = [[0, 0], [1, 0], [-1, 0]];

/// One in each row and one more in the block's own, on each side of a seam.
const MOST_WINDOWS: usize = 2 * (STEPS_IN_SPACE.len() + 1);

/// Which balls a block looks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stencil {
    /// Half of those around it in its own grid, such that each pair is found once.
    Half,
    /// All around it in its own grid.
    Others,
    /// All around it, in the grid of another set.
    All,
}

/// Some balls, the *probes*, and the windows that hold all others which they may meet.
pub(super) struct Block<const D: usize> {
    pub places: Range<usize>,
    /// What they are measured from. Any ball in reach of one has the same image nearest to this.
    pub origin: [u32; D],
    windows: [[u32; 2]; MOST_WINDOWS],
    window_count: usize,
    /// The balls in all windows.
    pub candidates: usize,
}

impl<const D: usize> Block<D> {
    #[inline(always)]
    pub(super) fn windows(&self) -> &[[u32; 2]] {
        &self.windows[..self.window_count]
    }

    #[inline(always)]
    fn add_window(&mut self, start: u32, end: u32) {
        debug_assert!(start <= end);
        self.windows[self.window_count] = [start, end];
        self.window_count += 1;
        self.candidates += (end - start) as usize;
    }
}

/// The blocks of some places of a grid, one after another.
pub(super) struct Blocks<'a, const D: usize> {
    layout: &'a Layout<D>,
    probes: GridView<'a, D>,
    /// Those of the grid that is searched.
    starts: &'a [u32],
    stencil: Stencil,
    /// The greatest reach, in ticks on each axis.
    reach: [u32; D],
    end: usize,
    /// The first bins of the rows around the present one, and where that ends.
    rows: [usize; STEPS_IN_SPACE.len()],
    row_end: usize,
    block: Block<D>,
}

impl<'a, const D: usize> Blocks<'a, D> {
    #[inline(always)]
    pub(super) fn new(
        layout: &'a Layout<D>,
        probes: GridView<'a, D>,
        targets: GridView<'a, D>,
        stencil: Stencil,
        places: Range<usize>,
    ) -> Self {
        Self {
            layout,
            probes,
            starts: targets.starts,
            stencil,
            reach: std::array::from_fn(|axis| layout.ticks_over(axis, layout.reach)),
            end: places.end,
            rows: [0; STEPS_IN_SPACE.len()],
            row_end: places.start,
            block: Block {
                places: places.start..places.start,
                origin: [0; D],
                windows: [[0; 2]; MOST_WINDOWS],
                window_count: 0,
                candidates: 0,
            },
        }
    }

    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S) -> Option<&Block<D>> {
        let first = self.block.places.end;
        if first == self.row_end {
            if first == self.end {
                return None;
            }
            self.enter_row(first);
        }
        let lane_numbers = i32x8::from_slice(simd, &LANE_NUMBERS);
        let mut offsets = [lane_numbers; D];
        let mut may_join = lane_numbers.simd_lt((self.row_end - first) as i32);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let ticks = &self.probes.ticks[axis][first..first + LANES];
                self.block.origin[axis] = ticks[0];
                offsets[axis] = (u32x8::from_slice(simd, ticks) - ticks[0]).bitcast();
                // A probe's reach must end within half a turn of the origin. That cuts blocks short
                // only where a period is hardly longer than they are.
                let leeway = (i32::MAX as u32).saturating_sub(self.reach[axis]);
                may_join &= offsets[axis].abs().bitcast::<u32x8<S>>().simd_le(leeway);
            },
        );
        let count = may_join.to_bitmask().trailing_ones() as usize;
        debug_assert!(count > 0);
        self.block.places = first..first + count;

        let along = self.layout.along;
        let is_probe = lane_numbers.simd_lt(count as i32);
        let offsets = is_probe.select(offsets[along], i32x8::splat(simd, 0));
        let [least, greatest] = [offsets.reduce_min(), offsets.reduce_max()];
        let middle = self.block.origin[along].wrapping_add_signed(least.midpoint(greatest));
        self.block.origin[along] = middle;
        let reach = self.reach[along].saturating_add(greatest.abs_diff(least).div_ceil(2));
        let [bins, past_seam] = self.layout.axes[along].cells_near(middle, reach);

        self.block.window_count = 0;
        self.block.candidates = 0;
        self.add_windows(bins);
        if !past_seam.is_empty() {
            self.add_windows(past_seam);
        }
        Some(&self.block)
    }

    #[inline(always)]
    fn add_windows(&mut self, bins: Range<usize>) {
        let starts = self.starts;
        let window = |row: usize| [starts[row + bins.start], starts[row + bins.end]];
        let [start, end] = window(self.rows[0]);
        let own = [self.block.places.start, self.block.places.end].map(|place| place as u32);
        // Within one grid, the block's own balls are in no window.
        if self.stencil == Stencil::All {
            self.block.add_window(start, end);
        } else {
            self.block.add_window(own[1].clamp(start, end), end);
        }
        if self.stencil == Stencil::Others {
            self.block.add_window(start, own[0].clamp(start, end));
        }
        let steps = Self::steps().len();
        let rows = if self.stencil == Stencil::Half {
            steps / 2 + 1
        } else {
            steps
        };
        for &row in &self.rows[1..rows] {
            let [start, end] = window(row);
            self.block.add_window(start, end);
        }
    }

    #[inline(always)]
    fn steps() -> &'static [[i32; 2]] {
        if D == 2 {
            &STEPS_IN_THE_PLANE
        } else {
            &STEPS_IN_SPACE
        }
    }

    /// Moves on to the row of the ball at `place`, so that empty rows cost nothing.
    #[inline(always)]
    fn enter_row(&mut self, place: usize) {
        let layout = self.layout;
        // For each axis across and each step on it, how far that row's bins lie from the first.
        // A row that does not exist lies past the last.
        let mut offsets = [[0; 3]; 2];
        for (offsets, &axis) in offsets.iter_mut().zip(&layout.across()[..D - 1]) {
            let cell = layout.axes[axis].cell(self.probes.ticks[axis][place]);
            for (offset, step) in offsets.iter_mut().zip(-1..) {
                let other = layout.axes[axis].beside(cell, step);
                *offset = other.map_or(layout.bins, |cell| (cell * layout.strides[axis]) as usize);
            }
        }
        for (row, [first, second]) in self.rows.iter_mut().zip(Self::steps()) {
            let bin = offsets[0][(first + 1) as usize] + offsets[1][(second + 1) as usize];
            *row = bin.min(layout.bins);
        }
        let row_end = self.probes.starts[self.rows[0] + layout.bins_in_a_row()] as usize;
        debug_assert!(row_end > place);
        self.row_end = row_end.min(self.end);
    }
}
