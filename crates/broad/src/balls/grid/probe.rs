//! Tests one ball, the *probe*, against a window of a grid, eight balls at a time.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;

use super::layout::Layout;
use super::sort::GridView;
use crate::balls::{LANE_NUMBERS, LANES};

/// A ball in every lane, and what it has met so far.
pub(super) struct Probe<S: Simd, const D: usize> {
    ticks: [u32x8<S>; D],
    tick_lengths: [f32x8<S>; D],
    /// Its radius plus the gap, in units.
    reach: f32x8<S>,
    doubt: f32x8<S>,
    /// The least difference between a squared distance and its squared reach.
    closest_call: f32x8<S>,
    /// Where the next hit goes.
    pub end: usize,
    /// How many balls were in its windows.
    pub tested: usize,
}

/// The hits do not fit the room that was given for them.
pub(super) struct OutOfRoom;

impl<S: Simd, const D: usize> Probe<S, D> {
    #[inline(always)]
    pub(super) fn new(
        simd: S,
        layout: &Layout<D>,
        ticks: [u32; D],
        reach: f32,
        doubt: f32,
        first_hit: usize,
    ) -> Self {
        let mut probe = Self {
            ticks: [u32x8::splat(simd, 0); D],
            tick_lengths: [f32x8::splat(simd, 0.0); D],
            reach: f32x8::splat(simd, reach),
            doubt: f32x8::splat(simd, doubt),
            closest_call: f32x8::splat(simd, f32::MAX),
            end: first_hit,
            tested: 0,
        };
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                probe.ticks[axis] = u32x8::splat(simd, ticks[axis]);
                probe.tick_lengths[axis] = f32x8::splat(simd, layout.tick_lengths[axis]);
            },
        );
        probe
    }

    /// Writes to `hits` the index of each ball of `window` that may be in reach, other than `except`.
    #[inline(always)]
    pub(super) fn scan<const HAS_RADII: bool>(
        &mut self,
        grid: &GridView<'_, D>,
        window: Range<usize>,
        except: Option<u32>,
        hits: &mut [u32],
    ) -> Result<(), OutOfRoom> {
        let simd = self.reach.simd;
        let lane_numbers = i32x8::from_slice(simd, &LANE_NUMBERS);
        debug_assert!(window.start <= window.end);
        self.tested += window.end - window.start;
        let mut at = window.start;
        // Most windows fit one vector. An empty one is tested too, which is quicker than a branch.
        loop {
            let lanes = at..at + LANES;
            let indices = u32x8::from_slice(simd, &grid.indices[lanes.clone()]);
            let mut reach = self.reach;
            if HAS_RADII {
                reach += f32x8::from_slice(simd, &grid.radii[lanes.clone()]);
            }
            // The squared distance less the squared reach.
            let mut excess = -(reach * reach);
            for_each_axis::<D>(
                #[inline(always)]
                |axis| {
                    let ticks = u32x8::from_slice(simd, &grid.ticks[axis][lanes.clone()]);
                    // Read as signed, the wrapped difference leads to the nearest image.
                    let apart: i32x8<S> = (self.ticks[axis] - ticks).bitcast();
                    let length = apart.to_float::<f32x8<S>>() * self.tick_lengths[axis];
                    excess = length.mul_add(length, excess);
                },
            );
            // Lanes past the window count here too. At worst, that has true hits checked again.
            self.closest_call = self.closest_call.min(excess.abs());

            let is_in_window = lane_numbers.simd_lt((window.end - at) as i32);
            let mut is_hit = excess.simd_le(self.doubt) & is_in_window;
            if let Some(own) = except {
                is_hit &= indices.simd_ne(own);
            }
            // Compress and advance: the next store overwrites the lanes that were no hits.
            let room = hits.get_mut(self.end..self.end + LANES).ok_or(OutOfRoom)?;
            indices.compress(is_hit).store_slice(room);
            self.end += is_hit.to_bitmask().count_ones() as usize;

            at += LANES;
            if at >= window.end {
                return Ok(());
            }
        }
    }

    /// Whether some hit may be false. No true one is ever missing.
    #[inline(always)]
    pub(super) fn is_in_doubt(&self) -> bool {
        self.closest_call.simd_le(self.doubt).any_true()
    }
}
