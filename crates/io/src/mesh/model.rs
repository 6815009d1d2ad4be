//! What every reader of meshes gives.

use std::collections::HashMap;

use jostle::glam::DVec3;

use crate::error::{Problem, quoted};
use crate::part::{Part, Triangle};
use crate::sheet::Sheet;
use crate::warnings::Warnings;
use crate::{ErrorKind, Label};

/// How the numbers of a text are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Precision {
    Single,
    Double,
}

impl Precision {
    /// The point that the first three `words` are.
    pub(crate) fn point<'a>(self, mut words: impl Iterator<Item = &'a str>) -> Option<DVec3> {
        let mut number = || match self {
            Self::Single => words.next()?.parse::<f32>().ok().map(f64::from),
            Self::Double => words.next()?.parse().ok(),
        };
        Some(DVec3::new(number()?, number()?, number()?))
    }
}

#[derive(Default)]
pub(crate) struct Model {
    /// In the file's order. Those of one name are one body.
    parts: Vec<Part>,
    pub warnings: Warnings,
}

impl Model {
    pub(crate) fn add(&mut self, name: String, triangles: Vec<Triangle>) -> Result<(), Problem> {
        let is_finite = |triangle: &Triangle| triangle.iter().all(|corner| corner.is_finite());
        if let Some(index) = triangles.iter().position(|triangle| !is_finite(triangle)) {
            return Err(ErrorKind::Broken.because(format!(
                "triangle {index} of the object {} has a coordinate that is NaN or infinite",
                quoted(&name)
            )));
        }
        if !triangles.is_empty() {
            self.parts.push(Part { name, triangles });
        }
        Ok(())
    }

    pub(crate) fn triangles(&self) -> impl Iterator<Item = &Triangle> {
        self.parts.iter().flat_map(|part| &part.triangles)
    }

    /// Says that so many things of a kind are left out, if any are.
    pub(crate) fn pass_over(&mut self, count: usize, kind: &str) {
        if count > 0 {
            self.warnings
                .add(format!("{kind} are passed over ({count})"));
        }
    }

    /// For text that was read in `f32`: far from the origin, that loses digits which the file has.
    pub(crate) fn warn_if_coarse(&mut self, precision: Precision) {
        if precision == Precision::Double {
            return;
        }
        let corners = || self.triangles().flatten().copied();
        let low = corners().fold(DVec3::INFINITY, DVec3::min);
        let high = corners().fold(DVec3::NEG_INFINITY, DVec3::max);
        let farthest = low.abs().max(high.abs()).max_element();
        if farthest > 1000.0 * (high - low).max_element() {
            let step = farthest as f32 * f32::EPSILON;
            self.warnings.add(format!(
                "the mesh lies far from the origin, and is rounded to steps of up to {step:.1e}; export it nearer"
            ));
        }
    }

    pub(crate) fn into_sheet(self) -> Sheet {
        let mut sheet = Sheet {
            warnings: self.warnings,
            ..Sheet::default()
        };
        let mut rows = HashMap::new();
        for part in self.parts {
            let row = *rows.entry(part.name.clone()).or_insert(sheet.parts.len());
            if let Some(namesake) = sheet.parts.get_mut(row) {
                namesake.triangles.extend(part.triangles);
            } else {
                sheet.lines.push(0);
                sheet.ids.push(Label::text(&part.name));
                sheet.parts.push(part);
            }
        }
        sheet
    }
}
