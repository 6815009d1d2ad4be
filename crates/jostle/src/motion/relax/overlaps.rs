//! How the pairs of discs in a row stand to each other, eight at a time.

use fearless_simd::{f32x8, prelude::*};
use jostle_runtime::transposed;

pub(super) const LANES: usize = 8;
/// So many pairs have a bit each in a word.
pub(super) const ROW: usize = 64;
/// Squared lengths between this and its inverse neither underflow nor overflow.
const LEAST_SQUARE: f32 = 1e-30;

/// The discs of both sides of a row, as x, y, reach and inverse mass.
pub(super) type Copies = [[[f32; 4]; ROW]; 2];

/// Eight discs.
pub(super) struct Side<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub reach: f32x8<S>,
    pub inverse_mass: f32x8<S>,
}

/// How eight pairs of discs stand to each other.
pub(super) struct Overlaps<S: Simd> {
    pub sides: [Side<S>; 2],
    pub distance: f32x8<S>,
    /// It is zero unless both bodies are their discs.
    pub depth: f32x8<S>,
    /// A bit for each pair that may overlap, and needs its shapes or more care.
    pub undecided: u64,
}

impl<S: Simd> Overlaps<S> {
    /// Those of the eight columns from `first` on. Past `direct_reach`, another image may be the nearest.
    #[inline(always)]
    pub(super) fn of(simd: S, copies: &Copies, first: usize, direct_reach: f32) -> Self {
        let a = Side::load(simd, &copies[0][first..first + LANES]);
        let b = Side::load(simd, &copies[1][first..first + LANES]);
        let squared = (b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y);
        let reach = a.reach.abs() + b.reach.abs();
        let distance = squared.sqrt();
        let is_plain = a.reach.min(b.reach).simd_ge(0.0)
            & squared.simd_gt(LEAST_SQUARE)
            & (reach * reach)
                .max(squared)
                .simd_lt(LEAST_SQUARE.recip().min(direct_reach * direct_reach));
        let may_meet = squared.simd_le(reach * reach) | distance.simd_ge(0.99 * direct_reach);
        Self {
            depth: is_plain.select(reach - distance, f32x8::splat(simd, 0.0)),
            undecided: (!is_plain & may_meet).to_bitmask(),
            sides: [a, b],
            distance,
        }
    }
}

impl<S: Simd> Side<S> {
    #[inline(always)]
    fn load(simd: S, discs: &[[f32; 4]]) -> Self {
        let [x, y, reach, inverse_mass] = transposed(
            simd,
            #[inline(always)]
            |lane| &discs[lane],
        );
        Self {
            x,
            y,
            reach,
            inverse_mass,
        }
    }

    #[inline(always)]
    pub(super) fn moved(&self, way: [f32x8<S>; 2], share: f32x8<S>) -> Self {
        Self {
            x: self.x + way[0] * share,
            y: self.y + way[1] * share,
            ..*self
        }
    }

    #[inline(always)]
    pub(super) fn store(&self, positions: &mut [[f32; 2]]) {
        let (low, high) = self.x.interleave(self.y);
        low.combine(high)
            .store_slice(positions[..LANES].as_flattened_mut());
    }
}
