//! What every reader gives: rows in the file's own order and units, in `f64`.

use jostle::glam::DVec3;

use crate::ReadOptions;
use crate::figure::Figure;
use crate::label::{Label, LabelColumn};
use crate::part::Part;

/// The length after which each axis wraps.
pub(crate) type Period = [Option<f64>; 3];

/// Each column is empty, or has a value for every row.
#[derive(Default)]
pub(crate) struct Sheet {
    /// The line of each row, or 0 where the format has none to name.
    pub lines: Vec<u32>,
    pub frames: LabelColumn,
    pub ids: LabelColumn,
    pub layers: LabelColumn,
    pub positions: Vec<DVec3>,
    /// NaN where a row has none.
    pub radii: Vec<f64>,
    /// NaN where a row has none.
    pub sizes: Vec<DVec3>,
    pub angles: Vec<f64>,
    /// In place of positions, each with what a message calls it.
    pub figures: Vec<(Figure, String)>,
    /// In place of positions too.
    pub parts: Vec<Part>,
    /// Not a column: one for each frame, where the format has a box.
    pub periods: Vec<(Label, Period)>,
    pub warnings: Warnings,
}

impl Sheet {
    pub(crate) fn push_figure(&mut self, line: usize, figure: Figure, name: String) {
        self.lines.push(line as u32);
        self.figures.push((figure, name));
    }

    /// The number of rows that are figures or parts.
    pub(crate) fn shape_count(&self) -> usize {
        self.figures.len() + self.parts.len()
    }

    /// Visits the corners of a figure or part.
    pub(crate) fn for_each_corner(&self, row: usize, mut visit: impl FnMut(DVec3)) {
        match self.figures.get(row) {
            Some((figure, _)) => figure.for_each_point(&mut |point| visit(point.extend(0.0))),
            None => (self.parts[row].triangles.iter().flatten()).for_each(|&corner| visit(corner)),
        }
    }

    /// The box around those corners.
    pub(crate) fn bounds(&self, row: usize) -> [DVec3; 2] {
        let mut low = DVec3::INFINITY;
        let mut high = DVec3::NEG_INFINITY;
        self.for_each_corner(row, |corner| {
            low = low.min(corner);
            high = high.max(corner);
        });
        [low, high]
    }

    pub(crate) fn is_one_spot(&self, row: usize) -> bool {
        let [low, high] = self.bounds(row);
        low == high
    }

    /// The radius that a point of this row gets, scaled.
    pub(crate) fn radius(&self, row: usize, options: &ReadOptions) -> f64 {
        match self.radii.get(row) {
            Some(radius) if !radius.is_nan() => radius * options.scale(),
            _ => options.radius.unwrap_or(0.0),
        }
    }

    /// Whether a row with a position has no extent.
    pub(crate) fn is_point(&self, row: usize, options: &ReadOptions) -> bool {
        match self.sizes.get(row) {
            Some(size) if !size.is_nan() => *size == DVec3::ZERO,
            _ => self.radius(row, options) == 0.0,
        }
    }
}

/// The first warnings, and a count of the rest.
#[derive(Default)]
pub(crate) struct Warnings {
    kept: Vec<String>,
    further: usize,
}

impl Warnings {
    const MOST_KEPT: usize = 50;

    pub(crate) fn add(&mut self, warning: String) {
        if self.kept.len() < Self::MOST_KEPT {
            self.kept.push(warning);
        } else {
            self.further += 1;
        }
    }

    pub(crate) fn into_list(mut self) -> Vec<String> {
        self.kept.extend(
            (self.further > 0).then(|| format!("there are {} further warnings", self.further)),
        );
        self.kept
    }
}
