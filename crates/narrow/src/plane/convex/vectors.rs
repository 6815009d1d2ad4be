//! A vector in each lane: the corners or normals of a small polygon, or one vector for each of eight pairs.

use std::ops::{Add, Mul, Neg, Sub};

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::Vec2;
use jostle_geometry::plane::SmallPolygon;

pub(super) const LANES: usize = SmallPolygon::LANES;

/// Eight vectors.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, [x, y]: &[[f32; LANES]; 2]) -> Self {
        Self {
            x: f32x8::load_array_ref(simd, x),
            y: f32x8::load_array_ref(simd, y),
        }
    }

    #[inline(always)]
    pub(super) fn from_fn(simd: S, vector: impl Fn(usize) -> Vec2) -> Self {
        Self {
            x: f32x8::from_fn(
                simd,
                #[inline(always)]
                |lane| vector(lane).x,
            ),
            y: f32x8::from_fn(
                simd,
                #[inline(always)]
                |lane| vector(lane).y,
            ),
        }
    }

    #[inline(always)]
    pub(super) fn turned(self, rotation: Vec2) -> Self {
        Self {
            x: self.x * rotation.x - self.y * rotation.y,
            y: self.x * rotation.y + self.y * rotation.x,
        }
    }

    #[inline(always)]
    pub(super) fn turned_each(self, rotations: Self) -> Self {
        Self {
            x: self.x * rotations.x - self.y * rotations.y,
            y: self.x * rotations.y + self.y * rotations.x,
        }
    }

    /// These, but `others` in the lanes of `mask`.
    #[inline(always)]
    pub(super) fn replaced(self, mask: mask32x8<S>, others: Self) -> Self {
        Self {
            x: mask.select(others.x, self.x),
            y: mask.select(others.y, self.y),
        }
    }

    /// The way from `point` to each.
    #[inline(always)]
    pub(super) fn relative_to(self, point: Vec2) -> Self {
        Self {
            x: self.x - point.x,
            y: self.y - point.y,
        }
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Vec2) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(super) fn dot_each(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y
    }

    #[inline(always)]
    pub(super) fn perp_dot_each(self, other: Self) -> f32x8<S> {
        self.x * other.y - self.y * other.x
    }

    #[inline(always)]
    pub(super) fn manhattan_lengths(self) -> f32x8<S> {
        self.x.abs() + self.y.abs()
    }

    /// Each moved by a share of its way, which is kept from 0 to 1.
    #[inline(always)]
    pub(super) fn advanced(self, run: f32x8<S>, rise: f32x8<S>, share: f32x8<S>) -> Self {
        let share = share.max(0.0).min(1.0);
        Self {
            x: self.x + run * share,
            y: self.y + rise * share,
        }
    }

    #[inline(always)]
    pub(super) fn lanes(self) -> [[f32; LANES]; 2] {
        [self.x.into(), self.y.into()]
    }

    /// Each lane gets the vector of the next, so the start of an edge becomes its end.
    #[inline(always)]
    pub(super) fn next(self) -> Self {
        Self {
            x: self.x.rotate_elements_left::<1>(),
            y: self.y.rotate_elements_left::<1>(),
        }
    }
}

impl<S: Simd> Add for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self {
            x: self.x + other.x,
            y: self.y + other.y,
        }
    }
}

impl<S: Simd> Sub for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            x: self.x - other.x,
            y: self.y - other.y,
        }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factors: f32x8<S>) -> Self {
        Self {
            x: self.x * factors,
            y: self.y * factors,
        }
    }
}

impl<S: Simd> Neg for Vectors<S> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self {
            x: -self.x,
            y: -self.y,
        }
    }
}

/// The vector in one lane. `% LANES` wraps from the last corner to the first, and spares a bounds check.
#[inline(always)]
pub(super) fn in_lane([x, y]: &[[f32; LANES]; 2], lane: usize) -> Vec2 {
    Vec2::new(x[lane % LANES], y[lane % LANES])
}

/// The lowest lane of a mask, or 0 if it has none.
#[inline(always)]
pub(super) fn first_lane(lanes: u64) -> usize {
    lanes.trailing_zeros() as usize % LANES
}
