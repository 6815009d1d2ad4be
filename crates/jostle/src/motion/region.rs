//! An upright box in `f64`.

use crate::dimension::{Posed, VectorOps, WideOps};
use crate::{Aabb, Dimension};

#[derive(Clone, Copy)]
pub(super) struct Region<W> {
    pub min: W,
    pub max: W,
}

impl<W: WideOps> Region<W> {
    pub(super) fn around<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        (shape, pose): Posed<'_, S>,
    ) -> Self {
        let bounds = shape.bounds_at(pose);
        Self {
            min: S::vector(*bounds.lower()).widened(),
            max: S::vector(*bounds.upper()).widened(),
        }
    }

    pub(super) fn moved(self, motion: W) -> Self {
        Self {
            min: self.min + motion,
            max: self.max + motion,
        }
    }

    pub(super) fn grown(self, margin: f64) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    pub(super) fn size(self) -> W {
        self.max - self.min
    }

    pub(super) fn center(self) -> W {
        (self.min + self.max) * 0.5
    }

    /// The largest of its coordinates, without the sign.
    pub(super) fn magnitude(self) -> f64 {
        self.min
            .largest_magnitude()
            .max(self.max.largest_magnitude())
    }

    #[inline]
    pub(super) fn rounded_outward<S: Dimension<D, Vector: VectorOps<Wide = W>>, const D: usize>(
        self,
    ) -> Aabb<D> {
        let wider = self.grown(self.magnitude() * f64::from(f32::EPSILON));
        let [min, max] =
            [wider.min, wider.max].map(|corner| S::coordinates(S::Vector::narrowed(corner)));
        Aabb::new(min, max)
    }
}
