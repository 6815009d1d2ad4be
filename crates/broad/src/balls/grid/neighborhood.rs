//! A block's probes and candidates as `f32`, measured from its origin and ready to be tested.
//!
//! Near an origin it is safe to multiply the test out. For a probe at `p` with the reach `a`, and a
//! candidate at `q` with the radius `b`, the *excess* is
//!
//! ```text
//! |p - q|² - (a + b)²  =  (|p|² - a²) + (|q|² - b²) - 2 p·q - 2 a b
//! ```
//!
//! Each ball's bracket, its *power*, is worked out once. A test is then an addition and a multiply-add
//! for each axis. The probe's power is lowered by the greatest error, its *doubt*, so that each true
//! pair has a negative excess, and so has the sign bit.

use std::ops::Range;

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use jostle_runtime::for_each_axis;

use super::block::Block;
use super::layout::{EXCESS_ROUNDING, Layout};
use super::storage::GridView;
use crate::balls::lanes::{LANE_NUMBERS, LANES};

/// The most candidates that a block may have. A crowded one has its probes searched one by one.
pub(super) const MOST_CANDIDATES: usize = 2048;
/// Blocks are gathered until they have so many candidates, which then fit the nearest cache.
const CANDIDATES_A_BATCH: usize = 512;
/// The candidates of a batch, with the own balls of its last block, end before this.
pub(super) const CAPACITY: usize = CANDIDATES_A_BATCH + MOST_CANDIDATES + LANES;

/// Up to two vectors are written past the last candidate.
pub(super) type Column<T = f32> = [T; CAPACITY + 2 * LANES];

/// The candidates of some blocks, end to end. After those of each come some of infinite power.
///
/// The arrays have fixed lengths, so hot loops reach them all by one address.
#[repr(align(64))]
pub(super) struct Neighborhood<const D: usize> {
    coordinates: [Column; D],
    radii: Column,
    powers: Column,
    pub indices: Column<u32>,
    len: usize,
}

impl<const D: usize> Default for Neighborhood<D> {
    fn default() -> Self {
        Self {
            coordinates: [[0.0; _]; D],
            radii: [0.0; _],
            powers: [0.0; _],
            indices: [0; _],
            len: 0,
        }
    }
}

/// A block's probes, one in each lane. Lanes without one have an infinite power.
#[derive(Clone, Copy)]
pub(super) struct Probes<S: Simd, const D: usize> {
    /// Minus twice their coordinates.
    pub factors: [f32x8<S>; D],
    /// Minus twice their reaches.
    pub reach_factors: f32x8<S>,
    pub powers: f32x8<S>,
    /// An excess that is below this is that of a true pair.
    pub sure_below: f32x8<S>,
    pub indices: u32x8<S>,
    /// Where their candidates start and end in the neighbourhood.
    candidates: [u32; 2],
}

/// Eight balls of a grid, measured from an origin.
struct Local<S: Simd, const D: usize> {
    coordinates: [f32x8<S>; D],
    radii: f32x8<S>,
    squares: f32x8<S>,
    indices: u32x8<S>,
}

struct Ruler<S: Simd, const D: usize> {
    origin: [u32x8<S>; D],
    tick_lengths: [f32x8<S>; D],
}

impl<S: Simd, const D: usize> Ruler<S, D> {
    #[inline(always)]
    fn new(simd: S, layout: &Layout<D>, origin: [u32; D]) -> Self {
        let mut ruler = Self {
            origin: [u32x8::splat(simd, 0); D],
            tick_lengths: [f32x8::splat(simd, 0.0); D],
        };
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                ruler.origin[axis] = u32x8::splat(simd, origin[axis]);
                ruler.tick_lengths[axis] = f32x8::splat(simd, layout.tick_lengths[axis]);
            },
        );
        ruler
    }

    #[inline(always)]
    fn measure(&self, grid: &GridView<'_, D>, place: usize) -> Local<S, D> {
        let simd = self.origin[0].simd;
        let lanes = place..place + LANES;
        let zero = f32x8::splat(simd, 0.0);
        let mut local = Local {
            indices: u32x8::from_slice(simd, &grid.indices[lanes.clone()]),
            radii: f32x8::from_slice(simd, &grid.radii[lanes.clone()]),
            coordinates: [zero; D],
            squares: zero,
        };
        for_each_axis::<D>(
            #[inline(always)]
            |axis| {
                let ticks = u32x8::from_slice(simd, &grid.ticks[axis][lanes.clone()]);
                // Read as signed, the wrapped difference leads to the nearest image.
                let offset: i32x8<S> = (ticks - self.origin[axis]).bitcast();
                let x = offset.to_float::<f32x8<S>>() * self.tick_lengths[axis];
                local.coordinates[axis] = x;
                local.squares = x.mul_add(x, local.squares);
            },
        );
        local
    }
}

impl<const D: usize> Neighborhood<D> {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.len = 0;
    }

    /// Whether it must be cleared before the next block.
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len >= CANDIDATES_A_BATCH
    }

    /// Measures `block`, which is of `probes`, and its windows in `targets`. If the two are one grid,
    /// the block's own balls are its first eight candidates.
    #[inline(always)]
    pub(super) fn gather<S: Simd>(
        &mut self,
        simd: S,
        layout: &Layout<D>,
        block: &Block<D>,
        [probes, targets]: [&GridView<'_, D>; 2],
        is_one_grid: bool,
    ) -> Probes<S, D> {
        debug_assert!(!self.is_full() && block.candidates <= MOST_CANDIDATES);
        // Here and elsewhere, `min` changes nothing, but spares the bounds checks.
        let first = self.len.min(CANDIDATES_A_BATCH);
        let ruler = Ruler::new(simd, layout, block.origin);
        let infinity = f32x8::splat(simd, f32::INFINITY);
        let is_probe = i32x8::from_slice(simd, &LANE_NUMBERS).simd_lt(block.count as i32);
        let mut own = ruler.measure(probes, block.first as usize);
        let mut lanes = Probes::of(&own, layout, is_probe);
        own.squares = is_probe.select(own.squares, infinity);
        self.store(first, &own);

        // Whole vectors are stored, and the next window overwrites what lies past the end of one.
        let mut len = if is_one_grid { first + LANES } else { first };
        for &[start, end] in block.windows() {
            // Two vectors hold most windows. Copying those in any case is quicker than a branch.
            self.copy(len, &ruler, targets, start);
            let count = end - start;
            let mut done = 2 * LANES as u32;
            while done < count {
                self.copy(len + done as usize, &ruler, targets, start + done);
                done += 2 * LANES as u32;
            }
            len += count as usize;
        }
        // Whatever else lies there is finite.
        infinity.store_slice(&mut self.powers[len..len + LANES]);
        self.len = len.next_multiple_of(LANES);
        lanes.candidates = [first as u32, len as u32];
        lanes
    }

    /// Copies two vectors of balls from `place` in `grid`.
    #[inline(always)]
    fn copy<S: Simd>(
        &mut self,
        at: usize,
        ruler: &Ruler<S, D>,
        grid: &GridView<'_, D>,
        place: u32,
    ) {
        let place = place as usize;
        let at = at.min(CAPACITY);
        // The check of the second covers the first.
        let second = ruler.measure(grid, place + LANES);
        self.store(at, &ruler.measure(grid, place));
        self.store(at + LANES, &second);
    }

    #[inline(always)]
    fn store<S: Simd>(&mut self, at: usize, balls: &Local<S, D>) {
        let lanes = at..at + LANES;
        balls.indices.store_slice(&mut self.indices[lanes.clone()]);
        balls.radii.store_slice(&mut self.radii[lanes.clone()]);
        let powers = (-balls.radii).mul_add(balls.radii, balls.squares);
        powers.store_slice(&mut self.powers[lanes.clone()]);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| balls.coordinates[axis].store_slice(&mut self.coordinates[axis][lanes.clone()]),
        );
    }
}

impl<S: Simd, const D: usize> Probes<S, D> {
    #[inline(always)]
    fn of(balls: &Local<S, D>, layout: &Layout<D>, is_probe: mask32x8<S>) -> Self {
        let reaches = balls.radii + layout.gap;
        let doubts = balls.squares.mul_add(EXCESS_ROUNDING, layout.least_doubt);
        let powers = (-reaches).mul_add(reaches, balls.squares - doubts);
        let mut factors = balls.coordinates;
        for_each_axis::<D>(
            #[inline(always)]
            |axis| factors[axis] *= -2.0,
        );
        Self {
            factors,
            reach_factors: reaches * -2.0,
            powers: is_probe.select(powers, f32x8::splat(powers.simd, f32::INFINITY)),
            sure_below: doubts * -2.0,
            indices: balls.indices,
            candidates: [0; 2],
        }
    }

    #[inline(always)]
    pub(super) fn candidates(&self) -> Range<usize> {
        self.candidates[0] as usize..(self.candidates[1] as usize).min(CAPACITY)
    }

    /// The probe of `lane`, in all lanes.
    #[inline(always)]
    pub(super) fn only(&self, lane: usize) -> Self {
        let simd = self.powers.simd;
        let mut factors = self.factors;
        for_each_axis::<D>(
            #[inline(always)]
            |axis| factors[axis] = f32x8::splat(simd, self.factors[axis][lane]),
        );
        Self {
            factors,
            reach_factors: f32x8::splat(simd, self.reach_factors[lane]),
            powers: f32x8::splat(simd, self.powers[lane]),
            sure_below: f32x8::splat(simd, self.sure_below[lane]),
            indices: u32x8::splat(simd, self.indices[lane]),
            candidates: self.candidates,
        }
    }

    /// The bits of the excess in each lane. `load` gives a candidate for each, from one of its columns.
    ///
    /// As whole numbers, they are negative for a hit, and the least is that of the closest call.
    #[inline(always)]
    pub(super) fn excess<const HAS_RADII: bool>(
        &self,
        candidates: &Neighborhood<D>,
        load: impl Fn(&Column) -> f32x8<S>,
    ) -> i32x8<S> {
        let mut excess = self.powers + load(&candidates.powers);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| excess = self.factors[axis].mul_add(load(&candidates.coordinates[axis]), excess),
        );
        if HAS_RADII {
            excess = self.reach_factors.mul_add(load(&candidates.radii), excess);
        }
        excess.bitcast()
    }

    /// The lanes that may have a false hit, given the least of their [`excess`](Self::excess).
    #[inline(always)]
    pub(super) fn in_doubt(&self, least_excess: i32x8<S>) -> u64 {
        least_excess
            .simd_le(self.sure_below.bitcast::<i32x8<S>>())
            .to_bitmask()
    }
}
