//! Takes probes through the rows around them, and writes a *record* for each: a count, and then the
//! indices of so many balls that it meets.

use std::array;
use std::ops::Range;

use fearless_simd::Simd;

use super::layout::Layout;
use super::probe::{OutOfRoom, Probe};
use super::sort::{Grid, GridView};
use crate::balls::input::{Balls, Question};

/// A row's steps to those around it, on the two axes across. The plane takes those with no second step.
/// Its own comes first, and then one of each two that are opposite.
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

/// So many tests for each probe, and so many more for each hit, are not counted as waste.
const FREE_TESTS: usize = 64;
const FREE_TESTS_A_HIT: usize = 16;
/// What a misfit's look at one row costs, in tests.
const ROW_COST: usize = 8;

/// Which balls a probe looks for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stencil {
    /// Half of those around it in its own grid, such that each pair is found once.
    Half,
    /// All around it in its own grid.
    Others,
    /// All around it, in the grid of another set.
    All,
}

/// Probes against one grid.
#[derive(Clone, Copy)]
pub(super) struct Scan<'a, const D: usize> {
    pub question: &'a Question<'a, D>,
    pub layout: &'a Layout<D>,
    pub targets: &'a Grid<D>,
    /// Whether the probes are of the question's second set.
    pub is_flipped: bool,
}

/// What a scan has done before it ran out of probes or of room.
#[derive(Clone, Copy, Default)]
pub(super) struct Progress {
    pub records: usize,
    pub words: usize,
    /// Tests that found nothing, beyond the free ones. It depends only on the input.
    pub waste: usize,
}

impl<const D: usize> Scan<'_, D> {
    /// Writes records for `places` of `probes`, a grid of the same layout, for as long as they fit.
    #[inline(always)]
    pub(super) fn members<S: Simd, const HAS_RADII: bool, const IS_HALF: bool>(
        &self,
        simd: S,
        probes: &Grid<D>,
        places: Range<usize>,
        stencil: Stencil,
        room: &mut [u32],
    ) -> Progress {
        debug_assert_eq!(IS_HALF, stencil == Stencil::Half);
        let layout = self.layout;
        let targets = self.targets.view();
        let probes = if IS_HALF { targets } else { probes.view() };
        let along = layout.axes[layout.along];
        let ticks_along = probes.ticks[layout.along];
        let gap = layout.units(self.question.gap);
        let largest = layout.units(layout.largest_radius);
        let doubt = layout.doubt(2.0 * largest + gap);
        let widest = layout.ticks_over(layout.along, 2.0 * largest + gap);
        let all_rows = if D == 2 { 3 } else { 9 };
        let row_count = if IS_HALF { all_rows / 2 + 1 } else { all_rows };

        let mut progress = Progress::default();
        let mut place = places.start;
        while place < places.end {
            let rows = self.rows_around(&probes, place, row_count);
            let row_end = probes.starts[rows[0] + layout.bins_in_a_row()] as usize;
            debug_assert!(row_end > place);
            for place in place..row_end.min(places.end) {
                let index = probes.indices[place];
                let ticks = array::from_fn(|axis| probes.ticks[axis][place]);
                let reach = if HAS_RADII {
                    probes.radii[place] + gap
                } else {
                    gap
                };
                let mut probe = Probe::new(simd, layout, ticks, reach, doubt, progress.words + 1);
                let [mut bins, mut past_seam] = along.cells_near(ticks_along[place], widest);
                // One turn, or two beside the seam of a periodic row.
                loop {
                    let mut own = targets.window(rows[0], &bins);
                    let mut except = None;
                    if IS_HALF {
                        own.start = own.start.max(place + 1).min(own.end);
                    } else {
                        except = Some(if stencil == Stencil::Others {
                            index
                        } else {
                            u32::MAX
                        });
                    }
                    if probe
                        .scan::<HAS_RADII>(&targets, own, except, room)
                        .is_err()
                    {
                        return progress;
                    }
                    for &row in &rows[1..row_count] {
                        let window = targets.window(row, &bins);
                        if probe
                            .scan::<HAS_RADII>(&targets, window, None, room)
                            .is_err()
                        {
                            return progress;
                        }
                    }
                    if past_seam.is_empty() {
                        break;
                    }
                    bins = std::mem::take(&mut past_seam);
                }
                self.finish_record(index, &probe, probe.is_in_doubt(), room, &mut progress);
            }
            place = row_end;
        }
        progress
    }

    /// The first bins of the rows around the ball at `place`.
    #[inline(always)]
    fn rows_around(&self, probes: &GridView<'_, D>, place: usize, count: usize) -> [usize; 9] {
        let layout = self.layout;
        let across = layout.across();
        let steps = if D == 2 {
            &STEPS_IN_THE_PLANE[..]
        } else {
            &STEPS_IN_SPACE
        };
        // For each axis across and each step on it, how far that row's bins lie from the first.
        // A row that does not exist lies past the last.
        let mut offsets = [[0; 3]; 2];
        for (offsets, &axis) in offsets.iter_mut().zip(&across[..D - 1]) {
            let cell = layout.axes[axis].cell(probes.ticks[axis][place]);
            for (offset, step) in offsets.iter_mut().zip(-1..) {
                let other = layout.axes[axis].beside(cell, step);
                *offset = other.map_or(layout.bins, |cell| (cell * layout.strides[axis]) as usize);
            }
        }
        let mut rows = [0; 9];
        for (row, [first, second]) in rows.iter_mut().zip(&steps[..count]) {
            let bin = offsets[0][(first + 1) as usize] + offsets[1][(second + 1) as usize];
            *row = bin.min(layout.bins);
        }
        rows
    }

    /// Writes records for the balls `indices`, of any size and place, for as long as they fit.
    #[inline(always)]
    pub(super) fn misfits<S: Simd>(
        &self,
        simd: S,
        balls: &Balls<'_, D>,
        indices: &[u32],
        room: &mut [u32],
    ) -> Progress {
        let mut progress = Progress::default();
        for &index in indices {
            if self
                .misfit(simd, balls, index, room, &mut progress)
                .is_err()
            {
                break;
            }
        }
        progress
    }

    #[inline(always)]
    fn misfit<S: Simd>(
        &self,
        simd: S,
        balls: &Balls<'_, D>,
        index: u32,
        room: &mut [u32],
        progress: &mut Progress,
    ) -> Result<(), OutOfRoom> {
        let layout = self.layout;
        let targets = self.targets.view();
        let position = self.question.space.wrap(balls.position(index));
        let reach = balls.radius(index) + self.question.gap;
        let farthest = reach + layout.largest_radius;
        let located: [(u32, f64); D] =
            array::from_fn(|axis| layout.axes[axis].locate_misfit(position[axis]));
        let moved = located.iter().fold(0.0, |most, &(_, by)| by.max(most));
        let ticks = located.map(|(tick, _)| tick);
        let doubt = layout.doubt(layout.units(farthest));
        let mut probe = Probe::new(
            simd,
            layout,
            ticks,
            layout.units(reach),
            doubt,
            progress.words + 1,
        );
        room.get(progress.words).ok_or(OutOfRoom)?;

        let cells_near = |axis: usize| {
            let reach = layout.ticks_over(axis, layout.units(farthest));
            layout.axes[axis].cells_near(ticks[axis], reach)
        };
        let rows_near = |axis: usize| {
            let cells = cells_near(axis).into_iter().flatten();
            cells.map(move |cell| cell * layout.strides[axis] as usize)
        };
        let [first, second] = layout.across();
        // A ball that had to be moved this far is out of reach of the whole grid.
        if moved <= 2.0 * farthest {
            let all_bins = cells_near(layout.along);
            for bins in all_bins.iter().filter(|bins| !bins.is_empty()) {
                let layers = rows_near(second).take(if D == 2 { 0 } else { usize::MAX });
                for layer in layers.chain((D == 2).then_some(0)) {
                    for row in rows_near(first) {
                        probe.scan::<true>(
                            &targets,
                            targets.window(layer + row, bins),
                            None,
                            room,
                        )?;
                        probe.tested += ROW_COST;
                    }
                }
            }
        }
        let is_in_doubt = moved > 0.0 || probe.is_in_doubt();
        self.finish_record(index, &probe, is_in_doubt, room, progress);
        Ok(())
    }

    #[inline(always)]
    fn finish_record<S: Simd>(
        &self,
        index: u32,
        probe: &Probe<S, D>,
        is_in_doubt: bool,
        room: &mut [u32],
        progress: &mut Progress,
    ) {
        let mut count = probe.end - progress.words - 1;
        if is_in_doubt {
            count = self.keep_true_hits(index, &mut room[progress.words + 1..probe.end]);
        }
        room[progress.words] = count as u32;
        progress.records += 1;
        progress.words += 1 + count;
        progress.waste += (probe.tested).saturating_sub(FREE_TESTS + FREE_TESTS_A_HIT * count);
    }

    /// Moves the true hits of the probe `index` to the front, and says how many they are.
    #[cold]
    #[inline(never)]
    fn keep_true_hits(&self, index: u32, hits: &mut [u32]) -> usize {
        let mut kept = 0;
        for at in 0..hits.len() {
            let other = hits[at];
            let pair = if self.is_flipped {
                [other, index]
            } else {
                [index, other]
            };
            hits[kept] = other;
            kept += usize::from(self.question.holds(pair));
        }
        kept
    }
}

impl<const D: usize> GridView<'_, D> {
    /// The places of the balls in `bins` of the row that begins with the bin `row`.
    #[inline(always)]
    fn window(&self, row: usize, bins: &Range<usize>) -> Range<usize> {
        self.starts[row + bins.start] as usize..self.starts[row + bins.end] as usize
    }
}
