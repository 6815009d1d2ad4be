//! Takes a grid's balls in *blocks*, up to eight from one row, and finds the windows around each.

use std::ops::Range;

use fearless_simd::{i32x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;

use super::layout::Layout;
use super::storage::GridView;
use crate::balls::lanes::{LANE_NUMBERS, LANES};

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
#[derive(Clone)]
pub(super) struct Block<const D: usize> {
    /// The place of the first.
    pub first: u32,
    pub count: u32,
    /// What they are measured from. Any ball in reach of one has the same image nearest to this.
    pub origin: [u32; D],
    windows: [[u32; 2]; MOST_WINDOWS],
    window_count: usize,
    /// The balls in all windows.
    pub candidates: usize,
}

impl<const D: usize> Block<D> {
    const EMPTY: Self = Self {
        first: 0,
        count: 0,
        origin: [0; D],
        windows: [[0; 2]; MOST_WINDOWS],
        window_count: 0,
        candidates: 0,
    };
    #[inline(always)]
    pub(super) fn places(&self) -> Range<usize> {
        self.first as usize..(self.first + self.count) as usize
    }

    #[inline(always)]
    pub(super) fn windows(&self) -> &[[u32; 2]] {
        &self.windows[..self.window_count]
    }
}

const BLOCKS_AT_ONCE: usize = 16;

/// The blocks of some places of a grid, one after another.
///
/// They are found some at a time. Finding one is a long chain of steps, and so the CPU can overlap them.
pub(super) struct Blocks<'a, const D: usize> {
    layout: &'a Layout<D>,
    probes: GridView<'a, D>,
    targets: GridView<'a, D>,
    stencil: Stencil,
    /// The greatest reach, in ticks on each axis.
    reach: [u32; D],
    /// How far a probe may lie from its block's first, for its reach to end within half a turn of the origin.
    leeway: [u32; D],
    /// The places that are in no block yet.
    left: Range<usize>,
    /// The first bins of the rows around the present one, and where that ends.
    rows: [usize; STEPS_IN_SPACE.len()],
    row_end: usize,
    found: [Block<D>; BLOCKS_AT_ONCE],
    /// Those of `found` that have not been handed out.
    waiting: Range<usize>,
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
        let reach = std::array::from_fn(|axis| layout.ticks_over(axis, layout.reach));
        Self {
            layout,
            probes,
            targets,
            stencil,
            reach,
            leeway: reach.map(|reach| (i32::MAX as u32).saturating_sub(reach)),
            rows: [0; STEPS_IN_SPACE.len()],
            row_end: places.start,
            left: places,
            found: [Block::EMPTY; BLOCKS_AT_ONCE],
            waiting: 0..0,
        }
    }

    #[inline(always)]
    pub(super) fn next<S: Simd>(&mut self, simd: S) -> Option<&Block<D>> {
        if self.waiting.is_empty() {
            self.waiting = 0..0;
            while self.waiting.end < BLOCKS_AT_ONCE && !self.left.is_empty() {
                self.find(simd, self.waiting.end);
                self.waiting.end += 1;
            }
        }
        Some(&self.found[self.waiting.next()?])
    }

    /// Makes the next block `found[number]`.
    #[inline(always)]
    fn find<S: Simd>(&mut self, simd: S, number: usize) {
        let first = self.left.start;
        if first == self.row_end {
            self.enter_row(first);
        }
        let lane_numbers = i32x8::from_slice(simd, &LANE_NUMBERS);
        let along = self.layout.along;
        let mut origin = [0; D];
        let mut offsets_along = lane_numbers;
        let mut is_too_far = lane_numbers.simd_lt(0);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let ticks = &self.probes.ticks[axis][first..first + LANES];
                origin[axis] = ticks[0];
                let offsets: i32x8<S> = (u32x8::from_slice(simd, ticks) - ticks[0]).bitcast();
                is_too_far |= offsets
                    .abs()
                    .bitcast::<u32x8<S>>()
                    .simd_gt(self.leeway[axis]);
                if axis == along {
                    offsets_along = offsets;
                }
            },
        );
        let mut count = LANES.min(self.row_end - first);
        // This happens only where a period is hardly longer than a block. As a branch, it does not
        // make the next block wait for this one.
        if is_too_far.any_true() {
            count = cut_short(count, is_too_far.to_bitmask());
        }
        self.left.start += count;

        let offsets = lane_numbers
            .simd_lt(count as i32)
            .select(offsets_along, i32x8::splat(simd, 0));
        let least = offsets.reduce_min();
        let half_span = offsets.reduce_max().wrapping_sub(least).cast_unsigned() / 2;
        let middle = self.probes.ticks[along][first]
            .wrapping_add_signed(least)
            .wrapping_add(half_span);
        let reach = self.reach[along].saturating_add(half_span + 1);
        let [bins, past_seam] = self.layout.axes[along].cells_near(middle, reach);

        let block = &mut self.found[number];
        block.first = first as u32;
        block.count = count as u32;
        block.origin = origin;
        block.origin[along] = middle;
        block.window_count = 0;
        block.candidates = 0;
        self.add_windows(number, bins);
        // The last row of a half stencil is the one that no earlier block has read.
        let newest = self.found[number].windows[Self::steps().len() / 2][1];
        self.targets.prefetch(newest as usize);
        if !past_seam.is_empty() {
            self.add_windows(number, past_seam);
        }
    }

    #[inline(always)]
    fn add_windows(&mut self, number: usize, bins: Range<usize>) {
        let block = &mut self.found[number];
        let own = [block.first, block.first + block.count];
        let steps = Self::steps().len();
        let windows = &mut block.windows[block.window_count..][..=steps];
        let mut count = 0;
        let mut candidates = 0;
        let mut add = |[start, end]: [u32; 2]| {
            windows[count] = [start, end];
            count += 1;
            candidates += end - start;
        };
        let window = |row: usize| {
            [
                self.targets.starts[row + bins.start],
                self.targets.starts[row + bins.end],
            ]
        };
        let [start, end] = window(self.rows[0]);
        // Within one grid, the block's own balls are in no window.
        let skipped = if self.stencil == Stencil::All {
            [start; 2]
        } else {
            own
        };
        add([skipped[1].max(start).min(end), end]);
        for &row in &self.rows[1..=steps / 2] {
            add(window(row));
        }
        if self.stencil != Stencil::Half {
            for &row in &self.rows[steps / 2 + 1..steps] {
                add(window(row));
            }
        }
        if self.stencil == Stencil::Others {
            add([start, skipped[0].max(start).min(end)]);
        }
        block.window_count += count;
        block.candidates += candidates as usize;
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
        self.row_end = row_end.min(self.left.end);
    }
}

#[cold]
#[inline(never)]
fn cut_short(count: usize, too_far: u64) -> usize {
    debug_assert!(too_far & 1 == 0);
    count.min(too_far.trailing_zeros() as usize)
}
