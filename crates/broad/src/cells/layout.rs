//! Where space is cut.

use std::array;

use fearless_simd::{f32x16, i32x16, prelude::*, u32x16};
use jostle_boxes::Aabb;

use super::runs::Runs;

/// Even steps along one axis. The first and the last go on for ever.
///
/// A coordinate's step never falls as it grows, and that is all that correctness needs: rounding
/// may shift a border, but for every box alike.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cuts {
    runs: Runs,
    origin: f32,
    steps_per_unit: f32,
    last_step: f32,
    pub count: usize,
}

impl Cuts {
    /// One step: no cut at all.
    pub(crate) const NONE: Self = Self {
        runs: Runs::NONE,
        origin: 0.0,
        steps_per_unit: 1.0,
        last_step: 0.0,
        count: 1,
    };

    /// `count` steps of `length` from `origin`.
    pub(crate) fn new(origin: f64, length: f64, count: usize) -> Self {
        // A factor that is zero or infinite could give NaN.
        let steps_per_unit = (length.recip() as f32).clamp(f32::MIN_POSITIVE, f32::MAX);
        let origin = (origin as f32).clamp(f32::MIN, f32::MAX);
        if count > 1 && length > 0.0 {
            Self {
                runs: Runs::NONE,
                origin,
                steps_per_unit,
                last_step: (count - 1) as f32,
                count,
            }
        } else {
            Self::NONE
        }
    }

    /// The same steps, of coordinates that these runs have squeezed.
    pub(super) fn along(self, runs: Runs) -> Self {
        Self { runs, ..self }
    }

    /// The step of each coordinate.
    #[inline(always)]
    pub(crate) fn locate<S: Simd>(&self, coordinates: f32x16<S>) -> u32x16<S> {
        let steps = (self.runs.squeeze(coordinates) - self.origin) * self.steps_per_unit;
        let clamped = steps.max(0.0).min(self.last_step);
        // The signed conversion is one instruction, and the unsigned one several.
        clamped.to_int::<i32x16<S>>().bitcast()
    }

    fn border(&self, step: usize) -> f32 {
        match step {
            0 => f32::MIN,
            _ if step == self.count => f32::MAX,
            _ => (self.runs).unsqueeze(self.origin + step as f32 / self.steps_per_unit),
        }
    }
}

/// Cuts on every axis. Cells are numbered with the first axis running fastest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout<const D: usize>(pub [Cuts; D]);

impl<const D: usize> Layout<D> {
    pub(crate) const WHOLE: Self = Self([Cuts::NONE; D]);
    /// How many steps a box spans on each axis must fit in one 32-bit word.
    pub(crate) const BITS_PER_AXIS: usize = 32 / D;
    pub(crate) const MOST_STEPS: usize = 1 << Self::BITS_PER_AXIS;

    pub(crate) fn cells(&self) -> usize {
        self.0.iter().map(|cuts| cuts.count).product()
    }

    /// How much a cell's number grows with one step on each axis.
    pub(crate) fn strides(&self) -> [u32; D] {
        array::from_fn(|axis| {
            self.0[..axis]
                .iter()
                .map(|cuts| cuts.count as u32)
                .product()
        })
    }

    /// The same with steps twice as long.
    pub(crate) fn coarser(&self) -> Self {
        Self(self.0.map(|cuts| {
            Cuts::new(
                cuts.origin.into(),
                2.0 / f64::from(cuts.steps_per_unit),
                cuts.count.div_ceil(2),
            )
            .along(cuts.runs)
        }))
    }

    /// Adds each cell's part of the space that `boxes` take up.
    pub(crate) fn regions(&self, boxes: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        let Some(all) = boxes.iter().copied().reduce(|a, b| a.union(&b)) else {
            return;
        };
        let strides = self.strides();
        regions.extend((0..self.cells()).map(|cell| {
            let corner = |next: usize| -> [f32; D] {
                array::from_fn(|axis| {
                    let step = cell / strides[axis] as usize % self.0[axis].count;
                    self.0[axis]
                        .border(step + next)
                        .clamp(all.lower()[axis], all.upper()[axis])
                })
            };
            Aabb::new(corner(0), corner(1))
        }));
    }
}

impl<const D: usize> Default for Layout<D> {
    fn default() -> Self {
        Self::WHOLE
    }
}
