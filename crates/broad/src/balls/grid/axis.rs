//! One axis of a grid: a circle of 2^32 ticks, cut into equal cells.
//!
//! A periodic axis goes once round the circle. An open one takes its first eighth, so that no
//! difference wraps. Only the first cells, where the balls are, exist.

use std::ops::Range;

use fearless_simd::{f64x8, mask64x8, prelude::*, u32x8, u64x8};
use jostle_boxes::ROUNDER_F64;

use crate::balls::lanes::nearest_whole;

const TICKS: f64 = (1_u64 << 32) as f64;
/// How many times longer the circle is than the part that an open axis takes.
const OPEN_SHARE: f64 = 8.0;
/// Up to so many ticks from the origin, `f64` rounds a position by under a quarter of one.
const FARTHEST_TICK: f64 = (1_u64 << 49) as f64;
/// The difference of two positions is off by fewer ticks than this.
pub(super) const TICK_ERROR: f64 = 2.0;
/// So that a number of ticks times a number of cells fits an `i64`.
const MOST_CELLS: f64 = (1 << 29) as f64;

#[derive(Clone, Copy, Default)]
pub(super) struct Axis {
    origin: f64,
    /// One over the length of a tick.
    pub scale: f64,
    is_open: bool,
    /// A ball of the grid lies between these, in ticks from the origin and before wrapping.
    lowest: f64,
    highest: f64,
    /// The cells of the whole circle.
    circle: u32,
    /// The cells that exist.
    pub cells: u32,
}

impl Axis {
    /// Covers `length` from `start`, with cells no shorter than `side`, nor than `reach` and its error.
    ///
    /// There is none if the lengths are too near the ends of the range of `f64`.
    pub(super) fn new(start: f64, length: f64, period: f64, side: f64, reach: f64) -> Option<Self> {
        let is_open = period.is_infinite();
        let around = if is_open { OPEN_SHARE * length } else { period };
        let scale = TICKS / around;
        if !(start.is_finite() && (1e-290..1e290).contains(&around)) {
            return None;
        }
        let most = TICKS / (reach * scale + 2.0 * TICK_ERROR);
        let circle = match (around / side).min(most).min(MOST_CELLS) as u32 {
            // Of two cells, each would be the other's neighbour on both sides.
            0..=2 => 1,
            circle => circle,
        };
        let last_tick = length.min(around) * scale - 1.0;
        let mut axis = Self {
            origin: start,
            scale,
            is_open,
            lowest: if is_open { 0.0 } else { -FARTHEST_TICK },
            highest: if is_open { last_tick } else { FARTHEST_TICK },
            circle,
            cells: 0,
        };
        axis.cells = axis.cell(last_tick.ceil() as u32) + 1;
        Some(axis)
    }

    /// The ticks and the cells of `x`, and whether it is in range. A cell may not exist all the same.
    #[inline(always)]
    pub(super) fn locate<S: Simd>(&self, x: f64x8<S>) -> (u32x8<S>, u32x8<S>, mask64x8<S>) {
        let unrounded = (x - self.origin) * self.scale;
        let is_in_range = unrounded.simd_ge(self.lowest) & unrounded.simd_le(self.highest);
        let bits: u64x8<S> = (unrounded + ROUNDER_F64).bitcast();
        let cells = ((bits & u64::from(u32::MAX)) * u64::from(self.circle)) >> 32;
        let [(low, high), (low_cells, high_cells)] = [bits.split(), cells.split()];
        (low.narrow(high), low_cells.narrow(high_cells), is_in_range)
    }

    /// The tick of a ball that is not of the grid, and by how much the ball was moved to get one.
    ///
    /// It is moved towards all of the grid's balls. On a periodic axis, `x` must be wrapped.
    pub(super) fn locate_misfit(&self, x: f64) -> (u32, f64) {
        let ticks = (x - self.origin) * self.scale;
        let share = TICKS / OPEN_SHARE;
        let near = ticks.clamp(-share, 2.0 * share);
        if self.is_open && near != ticks {
            let moved = ((x - self.origin) - near / self.scale).abs();
            (
                nearest_whole(near),
                moved.clamp(f64::MIN_POSITIVE, f64::MAX),
            )
        } else {
            debug_assert!(ticks.abs() <= FARTHEST_TICK);
            (nearest_whole(ticks), 0.0)
        }
    }

    #[inline(always)]
    pub(super) fn cell(&self, tick: u32) -> u32 {
        ((u64::from(tick) * u64::from(self.circle)) >> 32) as u32
    }

    /// The cell that is `step` after `cell`, if it exists. A step is -1, 0 or 1.
    #[inline(always)]
    pub(super) fn beside(&self, cell: u32, step: i32) -> Option<u32> {
        let other = match cell.wrapping_add_signed(step) {
            u32::MAX => self.circle - 1,
            other if other == self.circle => 0,
            other => other,
        };
        (other < self.cells && (step == 0 || other != cell)).then_some(other)
    }

    /// The cells within `reach` ticks of `tick`. The second range has those past the circle's seam.
    #[inline(always)]
    pub(super) fn cells_near(&self, tick: u32, reach: u32) -> [Range<usize>; 2] {
        let circle = i64::from(self.circle);
        let cells = i64::from(self.cells);
        let first = ((i64::from(tick) - i64::from(reach)) * circle) >> 32;
        let end = (((i64::from(tick) + i64::from(reach)) * circle) >> 32) + 1;
        if first >= 0 && end <= cells {
            return [first as usize..end as usize, 0..0];
        }
        if end - first >= circle {
            return [0..cells as usize, 0..0];
        }
        let existing = |cell: i64| cell.clamp(0, cells) as usize;
        let turn = if first < 0 { circle } else { -circle };
        [
            existing(first)..existing(end),
            existing(first + turn)..existing(end + turn),
        ]
    }
}
