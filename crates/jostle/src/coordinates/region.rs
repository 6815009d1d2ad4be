//! An upright box in `f64`.

use crate::dimension::{Posed, VectorOps, WideOps};
use crate::{Aabb, Dimension};

#[derive(Clone, Copy)]
pub(crate) struct Region<W> {
    pub min: W,
    pub max: W,
}

impl<W: WideOps> Region<W> {
    pub(crate) fn around<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        (shape, pose): Posed<'_, S>,
    ) -> Self {
        Self::of(&shape.bounds_at(pose))
    }

    #[inline(always)]
    pub(crate) fn of<const D: usize>(aabb: &Aabb<D>) -> Self {
        Self {
            min: W::from_axes(|axis| aabb.lower()[axis].into()),
            max: W::from_axes(|axis| aabb.upper()[axis].into()),
        }
    }

    pub(crate) fn at(point: W) -> Self {
        Self {
            min: point,
            max: point,
        }
    }

    /// The box around all that it passes as it moves by `motion`.
    pub(crate) fn swept(self, motion: W) -> Self {
        Self {
            min: self.min + motion.map(|step| step.min(0.0)),
            max: self.max + motion.map(|step| step.max(0.0)),
        }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            min: W::from_axes(|axis| self.min[axis].min(other.min[axis])),
            max: W::from_axes(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub(crate) fn moved(self, motion: W) -> Self {
        Self {
            min: self.min + motion,
            max: self.max + motion,
        }
    }

    pub(crate) fn grown(self, margin: f64) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(crate) fn size(self) -> W {
        self.max - self.min
    }

    pub(crate) fn center(self) -> W {
        (self.min + self.max) * 0.5
    }

    /// The largest of its coordinates, without the sign.
    pub(crate) fn magnitude(self) -> f64 {
        self.min
            .largest_magnitude()
            .max(self.max.largest_magnitude())
    }

    #[inline]
    pub(crate) fn rounded_outward<const D: usize>(self) -> Aabb<D> {
        let wider = self.grown(self.magnitude() * f64::from(f32::EPSILON));
        let narrowed = |corner: W| {
            corner
                .coordinates()
                .map(|x| (x as f32).clamp(f32::MIN, f32::MAX))
        };
        Aabb::new(narrowed(wider.min), narrowed(wider.max))
    }
}
