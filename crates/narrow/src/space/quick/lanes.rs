//! Eight vectors at once.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, prelude::*};
use glam::Vec3A;
use jostle_geometry::space::Block;

pub(super) const LANES: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn splat(simd: S, vector: Vec3A) -> Self {
        Self {
            x: f32x8::splat(simd, vector.x),
            y: f32x8::splat(simd, vector.y),
            z: f32x8::splat(simd, vector.z),
        }
    }

    /// The first three rows of a block.
    #[inline(always)]
    pub(super) fn load<const N: usize>(simd: S, block: &Block<N>) -> Self {
        Self {
            x: f32x8::load_array_ref(simd, &block.0[0]),
            y: f32x8::load_array_ref(simd, &block.0[1]),
            z: f32x8::load_array_ref(simd, &block.0[2]),
        }
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub(super) fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }
}

macro_rules! by_axis {
    ($trait:ident, $method:ident) => {
        impl<S: Simd> $trait for Vectors<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self {
                    x: self.x.$method(other.x),
                    y: self.y.$method(other.y),
                    z: self.z.$method(other.z),
                }
            }
        }
    };
}

by_axis!(Add, add);
by_axis!(Sub, sub);
by_axis!(Mul, mul);

impl<S: Simd> Mul<f32x8<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self {
            x: self.x * factor,
            y: self.y * factor,
            z: self.z * factor,
        }
    }
}

/// The vector in one lane of some blocks.
#[inline(always)]
pub(super) fn vector_at<const N: usize>(blocks: &[Block<N>], index: usize) -> Vec3A {
    let rows = &blocks[index / LANES].0;
    Vec3A::new(
        rows[0][index % LANES],
        rows[1][index % LANES],
        rows[2][index % LANES],
    )
}

/// The least of many numbers, and which it was.
#[derive(Clone, Copy)]
pub(super) struct Least<S: Simd> {
    values: f32x8<S>,
    /// In which round each lane got its value.
    rounds: f32x8<S>,
}

impl<S: Simd> Least<S> {
    #[inline(always)]
    pub(super) fn new(simd: S) -> Self {
        Self {
            values: f32x8::splat(simd, f32::MAX),
            rounds: f32x8::splat(simd, 0.0),
        }
    }

    /// None of the `values` may be NaN.
    #[inline(always)]
    pub(super) fn add(&mut self, values: f32x8<S>, round: usize) {
        let round = f32x8::splat(values.simd, round as u32 as f32);
        self.rounds = values.simd_lt(self.values).select(round, self.rounds);
        self.values = self.values.min(values);
    }

    #[inline(always)]
    pub(super) fn value(&self) -> f32 {
        self.values.reduce_min()
    }

    /// Its round times [`LANES`], plus its lane.
    #[inline(always)]
    pub(super) fn index(&self) -> usize {
        let lane = self
            .values
            .simd_eq(self.value())
            .to_bitmask()
            .trailing_zeros() as usize
            % LANES;
        self.rounds[lane] as u32 as usize * LANES + lane
    }
}
