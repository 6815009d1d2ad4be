//! What every reader gives: rows in the file's own order and units, in `f64`.

use jostle::glam::DVec3;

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
    pub angles: Vec<f32>,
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
