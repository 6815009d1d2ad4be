//! A question's shapes, each rounded to `f32` around an origin that suits it.

use anyhow::Result;
use jostle::glam::DVec3;

use super::assets::Assets;
use super::extent::{Extent, origins, padded};
use super::question::Question;
use super::shapes::{AnyShape, extent, shape};

/// The share of a unit, or of the smaller shape, by which a corner may be off in silence.
const TOLERATED: f64 = 1e-3;

#[derive(Default)]
pub struct Layout {
    /// That of `a`, or of the start of a ray, and that of `b`.
    pub origins: [DVec3; 2],
    /// The time for which a ray or sweep is followed in `f64`, before it nears `b`.
    pub head_start: f64,
    /// How far rounding moves a corner, if that is worth a warning.
    pub loss: Option<f64>,
}

impl Layout {
    /// A question that is faulty gets no shift, and its error when its shapes are built.
    pub fn of(question: &Question<'_>, assets: &mut Assets) -> Self {
        Self::shifted(question, assets).unwrap_or_default()
    }

    fn shifted(question: &Question<'_>, assets: &mut Assets) -> Option<Self> {
        let vector = |key: &str| Some(padded(&question.get::<Vec<f64>>(key).ok()?));
        let mut extent = |key: &str| extent(question, key, assets).ok();
        let (a, b, motion) = match question.get::<String>("query").ok()?.as_str() {
            "build" => (extent("a")?, extent("a")?, DVec3::ZERO),
            "relate" | "contact" => (extent("a")?, extent("b")?, DVec3::ZERO),
            "sweep" => (extent("a")?, extent("b")?, vector("motion")?),
            "ray" => {
                let start = Extent::new(vec![vector("origin")?], 0.0);
                (start, extent("b")?, vector("direction")?)
            }
            _ => return None,
        };
        let is_exact = |point: &DVec3| point.as_vec3().as_dvec3() == *point;
        let mut numbers = a.corners.iter().chain(&b.corners).chain([&motion]);
        if numbers.all(is_exact) || !a.is_finite() || !b.is_finite() {
            return None;
        }

        let origins = origins([&a, &b]);
        let mut error: f64 = 0.0;
        let mut smallest: f64 = 1.0;
        for (extent, origin) in [&a, &b].into_iter().zip(origins) {
            for local in extent.corners.iter().map(|corner| corner - origin) {
                error = error.max(local.distance(local.as_vec3().as_dvec3()));
            }
            if extent.size() > 0.0 {
                smallest = smallest.min(extent.size());
            }
        }
        error.is_finite().then(|| Self {
            origins,
            head_start: if origins[0] == origins[1] {
                0.0
            } else {
                a.clear_time(motion, &b)
            },
            loss: (error > TOLERATED * smallest).then_some(error),
        })
    }

    /// The shape `a` or `b`, as seen from its origin.
    pub fn shape(
        &self,
        question: &Question<'_>,
        side: usize,
        assets: &mut Assets,
    ) -> Result<AnyShape> {
        shape(question, ["a", "b"][side], self.origins[side], assets)
    }
}
