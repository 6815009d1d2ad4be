//! What the tree holds, and the boxes around it.

use std::array;

use crate::balls::lanes::LANES;

/// A wrapped position in three coordinates, and then a number near one whose last bits are its ball's
/// index. It is one vector.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(super) struct Item(pub [f64; 4]);

pub(super) type Leaf = [Item; LANES];

impl Item {
    /// Fills up the last leaf. NaN is within no reach.
    pub(super) const PADDING: Self = Self([f64::NAN; 4]);

    #[inline(always)]
    pub(super) fn new<const D: usize>(position: [f64; D], index: u32) -> Self {
        let mut numbers = [
            0.0,
            0.0,
            0.0,
            f64::from_bits(1_f64.to_bits() | u64::from(index)),
        ];
        numbers[..D].copy_from_slice(&position);
        Self(numbers)
    }

    #[inline(always)]
    pub(super) fn position<const D: usize>(&self) -> [f64; D] {
        array::from_fn(|axis| self.0[axis])
    }

    #[inline(always)]
    pub(super) fn index(&self) -> u32 {
        self.0[3].to_bits() as u32
    }
}

/// A box around the centres of some balls. Its fourth numbers mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub low: [f64; 4],
    pub high: [f64; 4],
}

impl Bounds {
    pub(super) const EMPTY: Self = Self {
        low: [f64::INFINITY; 4],
        high: [f64::NEG_INFINITY; 4],
    };

    #[inline(always)]
    pub(super) fn of(items: &[Item]) -> Self {
        let around = |item: &Item| Self {
            low: item.0,
            high: item.0,
        };
        items.iter().map(around).fold(Self::EMPTY, Self::union)
    }

    /// Passes over any NaN in `other`.
    #[inline(always)]
    pub(super) fn union(mut self, other: Self) -> Self {
        for at in 0..4 {
            // Unlike `min` and `max`, each of these is one instruction.
            self.low[at] = if other.low[at] < self.low[at] {
                other.low[at]
            } else {
                self.low[at]
            };
            self.high[at] = if other.high[at] > self.high[at] {
                other.high[at]
            } else {
                self.high[at]
            };
        }
        self
    }

    #[inline(always)]
    pub(super) fn sides(&self) -> [f64; 3] {
        array::from_fn(|axis| self.high[axis] - self.low[axis])
    }

    #[inline(always)]
    pub(super) fn longest_side(&self) -> f64 {
        self.sides().into_iter().fold(0.0, f64::max)
    }
}
