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

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use jostle_runtime::{Buffer, for_each_axis, grown, take_front};

use super::block::Block;
use super::layout::{EXCESS_ROUNDING, Layout};
use super::storage::GridView;
use crate::balls::{LANE_NUMBERS, LANES};

/// A thread's room for candidates.
#[derive(Default)]
pub(super) struct Neighborhood {
    /// The columns of [`Candidates`], end to end.
    numbers: Vec<f32>,
    /// The indices of this block's candidates, after those of earlier ones if the caller keeps them.
    pub indices: Buffer<u32>,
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
}

/// Columns of one length, which is whole vectors. Those that fill up the last have an infinite power.
pub(super) struct Candidates<'a, const D: usize> {
    pub coordinates: [&'a [f32]; D],
    pub radii: &'a [f32],
    pub powers: &'a [f32],
    /// How many there are before those that fill up.
    pub len: usize,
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

impl Neighborhood {
    /// Measures `block`, which is of `probes`, and its windows in `targets`. If the two are one grid,
    /// the block's own balls are the first eight candidates.
    #[inline(always)]
    pub(super) fn gather<S: Simd, const D: usize>(
        &mut self,
        simd: S,
        layout: &Layout<D>,
        block: &Block<D>,
        [probes, targets]: [&GridView<'_, D>; 2],
        is_one_grid: bool,
    ) -> (Probes<S, D>, Candidates<'_, D>, &[u32]) {
        let ruler = Ruler::new(simd, layout, block.origin);
        let infinity = f32x8::splat(simd, f32::INFINITY);
        let is_probe = i32x8::from_slice(simd, &LANE_NUMBERS).simd_lt(block.places.len() as i32);
        let mut own = ruler.measure(probes, block.places.start);
        let lanes = Probes::of(&own, layout, is_probe);
        own.squares = is_probe.select(own.squares, infinity);

        // Whole vectors are stored, and the next window overwrites what lies past the end of one.
        let room = block.candidates + 3 * LANES;
        let mut rest = grown(&mut self.numbers, (D + 2) * room);
        let mut column = || take_front(&mut rest, room);
        let mut columns = Columns {
            coordinates: std::array::from_fn(|_| column()),
            radii: column(),
            powers: column(),
            indices: &mut self.indices.room(room)[..room],
        };
        columns.store(0, &own);
        let mut len = if is_one_grid { LANES } else { 0 };
        for &[start, end] in block.windows() {
            let count = (end - start) as usize;
            // Two vectors hold most windows. Copying those in any case is quicker than a branch.
            columns.copy(len, &ruler, targets, start as usize);
            if count > 2 * LANES {
                for done in (2 * LANES..count).step_by(2 * LANES) {
                    columns.copy(len + done, &ruler, targets, start as usize + done);
                }
            }
            len += count;
        }
        own.squares = infinity;
        columns.store(len, &own);

        let whole = len.next_multiple_of(LANES);
        let candidates = Candidates {
            coordinates: columns.coordinates.map(|column| &column[..whole]),
            radii: &columns.radii[..whole],
            powers: &columns.powers[..whole],
            len,
        };
        self.indices.advance(whole);
        (lanes, candidates, &self.indices)
    }
}

struct Columns<'a, 'b, const D: usize> {
    coordinates: [&'a mut [f32]; D],
    radii: &'a mut [f32],
    powers: &'a mut [f32],
    indices: &'b mut [u32],
}

impl<const D: usize> Columns<'_, '_, D> {
    /// Copies two vectors of balls from `place` in `grid`.
    #[inline(always)]
    fn copy<S: Simd>(
        &mut self,
        at: usize,
        ruler: &Ruler<S, D>,
        grid: &GridView<'_, D>,
        place: usize,
    ) {
        // These two checks cover all loads and stores.
        assert!(place + 2 * LANES <= grid.indices.len() && at + 2 * LANES <= self.indices.len());
        self.store(at, &ruler.measure(grid, place));
        self.store(at + LANES, &ruler.measure(grid, place + LANES));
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
        }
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
        }
    }

    /// The bits of the excess in each lane. `load` gives a candidate for each, from one of its columns.
    ///
    /// As whole numbers, they are negative for a hit, and the least is that of the closest call.
    #[inline(always)]
    pub(super) fn excess<const HAS_RADII: bool>(
        &self,
        candidates: &Candidates<'_, D>,
        load: impl Fn(&[f32]) -> f32x8<S>,
    ) -> i32x8<S> {
        let mut excess = self.powers + load(candidates.powers);
        for_each_axis::<D>(
            #[inline(always)]
            |axis| excess = self.factors[axis].mul_add(load(candidates.coordinates[axis]), excess),
        );
        if HAS_RADII {
            excess = self.reach_factors.mul_add(load(candidates.radii), excess);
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

impl<const D: usize> Candidates<'_, D> {
    /// The `N` from `first` on. One bounds check then covers all loads.
    #[inline(always)]
    pub(super) fn part<const N: usize>(&self, first: usize) -> Self {
        let mut coordinates = self.coordinates;
        let powers = &self.powers[first..first + N];
        for column in &mut coordinates {
            *column = &column[first..first + N];
        }
        Self {
            coordinates,
            radii: &self.radii[first..first + N],
            powers,
            len: N,
        }
    }
}
