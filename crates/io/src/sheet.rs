//! What every reader gives: rows in the file's own order and units, in `f64`.

use std::sync::Arc;

use jostle::glam::DVec3;

use crate::columns::{Lines, Positions};
use crate::error::Problem;
use crate::figure::Figure;
use crate::label_column::LabelColumn;
use crate::part::Part;
use crate::reference_system::ReferenceSystem;
use crate::text::Text;
use crate::warnings::Warnings;
use crate::{Label, ReadOptions, TiledObject};

/// What a triangle takes by the time that it is in a mesh.
const BYTES_A_TRIANGLE: usize = 300;

/// The length after which each axis wraps.
pub(crate) type Period = [Option<f64>; 3];

/// Each column is empty, or has a value for every row.
#[derive(Default)]
pub(crate) struct Sheet {
    pub lines: Lines,
    pub frames: LabelColumn,
    pub ids: LabelColumn,
    pub layers: LabelColumn,
    pub positions: Positions,
    /// NaN where a row has none.
    pub radii: Vec<f64>,
    /// NaN where a row has none.
    pub sizes: Vec<DVec3>,
    pub angles: Vec<f64>,
    /// Whether the angles are headings, which turn a box in space about z too.
    pub has_headings: bool,
    /// In place of positions, each with what a message calls it.
    pub figures: Vec<(Figure, String)>,
    /// In place of positions too.
    pub parts: Vec<Part>,
    /// What a Tiled map says about each row.
    pub objects: Vec<Arc<TiledObject>>,
    /// Not a column: one for each frame, where the format has a box.
    pub periods: Vec<(Label, Period)>,
    /// The layers or properties that options may name.
    pub choices: Vec<String>,
    pub system: Option<ReferenceSystem>,
    pub has_mixed_systems: bool,
    pub summary: Option<String>,
    pub warnings: Warnings,
    /// What the figures will take as bodies.
    pub figure_bytes: usize,
}

impl Sheet {
    pub(crate) fn push_figure(&mut self, line: usize, figure: Figure, name: String) {
        self.lines.push(line);
        self.figure_bytes += figure.footprint();
        self.figures.push((figure, name));
    }

    pub(crate) fn push_object(
        &mut self,
        id: Label,
        figure: Figure,
        name: String,
        object: Arc<TiledObject>,
    ) {
        self.ids.push(id);
        self.objects.push(object);
        self.push_figure(0, figure, name);
    }

    /// Notes the reference system of a geometry, and warns once if they differ.
    pub(crate) fn set_system(&mut self, system: ReferenceSystem) {
        match &self.system {
            Some(known) if !known.may_be(&system) && !self.has_mixed_systems => {
                let warning = format!(
                    "it mixes the reference systems {known} and {system}, and nothing is converted"
                );
                self.warnings.add_for_file(warning, None);
                self.has_mixed_systems = true;
            }
            Some(_) => {}
            None => self.system = Some(system),
        }
    }

    /// Whether the first body lies where only the metres of a map projection are likely to put it.
    pub(crate) fn starts_far_out(&self) -> bool {
        let first = self
            .positions
            .iter()
            .next()
            .or((self.shape_count() > 0).then(|| self.bounds(0)[0]));
        first.is_some_and(|at| at.is_finite() && at.abs().max_element() > 1e5)
    }

    /// About the most bytes that it takes on its way to a document.
    pub(crate) fn footprint(&self) -> u64 {
        let labels = [&self.frames, &self.ids, &self.layers].map(LabelColumn::footprint);
        let lists = labels.iter().sum::<usize>()
            + self.lines.footprint()
            + self.positions.footprint()
            + size_of_val(&self.radii[..])
            + size_of_val(&self.sizes[..])
            + size_of_val(&self.angles[..]);
        let triangles: usize = self.parts.iter().map(|part| part.triangles.len()).sum();
        // A list that grows may have room for as much again. Each row also gets a place in the order.
        2 * (lists + 4 * self.lines.len()) as u64
            + (self.figure_bytes + BYTES_A_TRIANGLE * triangles) as u64
    }

    /// For a reader that is partway through `text`: reports that, and refuses rows that will be too many.
    ///
    /// `beside` is what the reader holds itself, in bytes.
    pub(crate) fn check_progress(
        &self,
        text: &Text<'_>,
        beside: usize,
        options: &ReadOptions,
    ) -> Result<(), Problem> {
        let mut expected = self.footprint() + 2 * beside as u64;
        if let (read, Some(len)) = text.progress() {
            options.progress.iter().for_each(|report| report(read, len));
            // The start of a file may be unlike the rest, but a large part tells enough to refuse it early.
            if read > len / 16 && read > 1 << 26 {
                expected = (expected as f64 * len as f64 / read as f64) as u64;
            }
        }
        options.memory_limit.check(expected, "the rows")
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
