//! One row of fields to one body.

use std::f64::consts::TAU;

use jostle::glam::DVec3;

use super::cell::Cell;
use super::choice::{Unused, sides};
use super::dialect::Anchor;
use super::doubts::Observed;

use super::frame;
use super::ids::{self, IdColumn};
use super::layout::Layout;
use super::names::{COMPASS, DEGREES, Role};
use super::numbers::Numbers;
use super::record::Record;
use crate::error::Problem;
use crate::figure::Figure;
use crate::label_column::LabelColumn;
use crate::memory::MemoryLimit;
use crate::sheet::Sheet;
use crate::well_known_text::{self, Geometry};
use crate::{ErrorKind, Label, ReadOptions, Remedy};

pub(super) struct RowReader<'a> {
    layout: &'a Layout,
    memory_limit: MemoryLimit,
    pub numbers: Numbers,
    pub ids: Vec<IdColumn>,
    pub recordings: LabelColumn,
    pub observed: Observed,
    /// The frame of the last row, as it was spelled. Most rows have the same.
    last_frame: String,
}

/// What a row says beside its position. Each part is there if the table has the columns for it.
#[derive(Default)]
struct Extent {
    /// NaN where the row has none.
    radius: Option<f64>,
    /// NaN where the row has none.
    size: Option<DVec3>,
    angle: Option<f64>,
}

impl<'a> RowReader<'a> {
    pub(super) fn new(layout: &'a Layout, unused: Unused, options: &ReadOptions) -> Self {
        Self {
            layout,
            memory_limit: options.memory_limit,
            numbers: Numbers::new(options.decimal_mark),
            ids: ids::candidates(&layout.columns),
            recordings: LabelColumn::default(),
            observed: Observed::new(unused),
            last_frame: String::new(),
        }
    }

    /// Adds the row to `sheet`, whole or not at all.
    #[inline]
    pub(super) fn read(
        &mut self,
        record: &Record<'_>,
        line: usize,
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        if record.len() != self.layout.columns.names.len() {
            self.check_length(record)?;
        }
        let joined;
        let mut frame = self.cell(record, Role::Frame);
        if let (Some(time), Some(date)) = (&mut frame, self.cell(record, Role::Date)) {
            joined = format!("{} {}", date.text, time.text);
            time.text = &joined;
        }
        // Most rows repeat the frame of the last, which then need not be parsed.
        let new_frame = match frame {
            Some(cell) if cell.text.is_empty() || cell.text != self.last_frame => {
                let unparsed_time = &mut self.observed.unparsed_time;
                Some(frame::read(cell, &mut self.numbers, line, unparsed_time)?)
            }
            _ => None,
        };
        let mut position = match self
            .check_id(record)
            .and_then(|()| self.position(record, line))
        {
            Ok(position) => position,
            Err(_) if frame.is_some() && self.has_only_a_frame(record) => {
                // SUMO writes such a row for a step with nobody in it.
                new_frame
                    .into_iter()
                    .for_each(|label| _ = sheet.frames.add(label));
                return Ok(());
            }
            Err(problem) => return Err(problem),
        };
        let extent = self.extent(record, line)?;
        let geometry = self
            .cell(record, Role::Wkt)
            .map(|cell| geometry(cell, self.memory_limit))
            .transpose()?;

        // Nothing can fail from here on.
        match (frame, new_frame) {
            (Some(cell), Some(label)) => {
                cell.text.clone_into(&mut self.last_frame);
                sheet.frames.push(label);
            }
            (Some(_), None) => sheet.frames.repeat(),
            (None, _) => {}
        }
        self.add_labels(record, line, sheet);
        if let Some(size) = extent.size.filter(|size| !size.is_nan()) {
            position -= from_centre(
                self.layout.columns.anchor,
                size,
                extent.angle.unwrap_or(0.0),
            );
        }
        sheet.radii.extend(extent.radius);
        sheet.sizes.extend(extent.size);
        sheet.angles.extend(extent.angle);
        match geometry {
            Some(geometry) => geometry.add_to(sheet, line),
            None => {
                sheet.lines.push(line);
                sheet.positions.push(position);
            }
        }
        self.observed.look_at_unused(record, &self.numbers, line);
        Ok(())
    }

    #[inline(always)]
    fn cell<'r>(&self, record: &'r Record<'_>, role: Role) -> Option<Cell<'r>>
    where
        'a: 'r,
    {
        let column = self.layout.columns.get(role)?;
        Some(Cell {
            column,
            text: column.field(record),
        })
    }

    /// A field too many or too few shifts the others, so that they would be misread.
    fn check_length(&self, record: &Record<'_>) -> Result<(), Problem> {
        let named = self.layout.columns.names.len();
        let delimiter = self.layout.delimiter;
        let has_header = self.layout.line > 0;
        let has_more = has_header
            && record
                .iter()
                .skip(named)
                .any(|field| !field.trim().is_empty());
        let ends_in_a_comment = || record.trimmed(named).starts_with('#');
        if (has_more && !ends_in_a_comment()) || (delimiter == b' ' && record.len() < named) {
            let hint = if delimiter == b',' {
                " (a number with a decimal comma needs quotes)"
            } else {
                ""
            };
            let cause = format!(
                "the row has {} fields{hint}, but {named} columns are named",
                record.len()
            );
            return Err(ErrorKind::Broken.because(cause).settled_by(Remedy::Columns));
        }
        Ok(())
    }

    #[inline]
    fn check_id(&self, record: &Record<'_>) -> Result<(), Problem> {
        match self.ids.last() {
            Some(IdColumn {
                column,
                is_required: true,
                ..
            }) if column.field(record).is_empty() => Err(Cell { column, text: "" }.is_not("an id")),
            _ => Ok(()),
        }
    }

    fn has_only_a_frame(&self, record: &Record<'_>) -> bool {
        let filled = record.iter().filter(|field| !field.trim().is_empty());
        record.len() >= self.layout.columns.names.len() && filled.count() == 1
    }

    #[inline]
    fn add_labels(&mut self, record: &Record<'_>, line: usize, sheet: &mut Sheet) {
        for id in &mut self.ids {
            id.push(record, line);
        }
        if let Some(layer) = self.cell(record, Role::Layer) {
            sheet.layers.push(Label::id(layer.text));
        }
        if let Some(recording) = self.cell(record, Role::Recording) {
            self.recordings.push(Label::id(recording.text));
        }
    }

    #[inline(always)]
    fn position(&mut self, record: &Record<'_>, line: usize) -> Result<DVec3, Problem> {
        let x = self.coordinate(record, Role::X, line)?;
        let y = self.coordinate(record, Role::Y, line)?;
        let z = self.coordinate(record, Role::Z, line)?;
        Ok(DVec3::new(x, y, z))
    }

    #[inline(always)]
    fn coordinate(&mut self, record: &Record<'_>, role: Role, line: usize) -> Result<f64, Problem> {
        match self.cell(record, role) {
            Some(cell) => self.number(cell, line),
            None => Ok(0.0),
        }
    }

    #[inline]
    fn extent(&mut self, record: &Record<'_>, line: usize) -> Result<Extent, Problem> {
        let mut extent = Extent::default();
        if let Some(radius) = self.cell(record, Role::Radius) {
            extent.radius = Some(self.length(radius, line)?);
        } else if let Some(diameter) = self.cell(record, Role::Diameter) {
            extent.radius = Some(self.length(diameter, line)? / 2.0);
        }
        if self.layout.columns.has(Role::Width) {
            let size = self.size(record, line)?;
            let is_round = extent.radius.is_some_and(|radius| radius > 0.0);
            let is_vehicle = self.layout.columns.has(Role::Length);
            if is_round && size.max_element() > 0.0 {
                if !is_vehicle {
                    let cause = "the row has both a radius and a size";
                    return Err(ErrorKind::Ambiguous
                        .because(cause)
                        .settled_by(Remedy::Columns));
                }
                self.observed.round_vehicle_line.get_or_insert(line);
            }
            // Among vehicles, those who walk have a size of zero.
            let walks = is_vehicle && size == DVec3::ZERO;
            extent.size = Some(if is_round || walks { DVec3::NAN } else { size });
        }
        if let Some(angle) = self.cell(record, Role::Angle) {
            if angle.is_blank() && extent.size.is_some_and(|size| !size.is_nan()) {
                self.observed.blank_angle_line.get_or_insert(line);
            }
            extent.angle = Some(self.angle(angle, line)?);
        }
        Ok(extent)
    }

    #[inline(always)]
    fn number(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        self.numbers
            .parse(cell.text, line)
            .ok_or_else(|| cell.is_not("a finite number"))
    }

    /// NaN where the cell is blank.
    fn length(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        if cell.is_blank() {
            return Ok(f64::NAN);
        }
        let length = self.number(cell, line)?;
        if length < 0.0 {
            return Err(cell.is_not("zero or more"));
        }
        Ok(length)
    }

    /// NaN where all its cells are blank.
    fn size(&mut self, record: &Record<'_>, line: usize) -> Result<DVec3, Problem> {
        let cells = sides(&self.layout.columns).map(|role| self.cell(record, role));
        let mut size = DVec3::ZERO;
        for (axis, cell) in cells.into_iter().flatten().enumerate() {
            size[axis] = self.length(cell, line)?;
        }
        let all = cells.iter().flatten();
        match all.clone().find(|cell| cell.is_blank()) {
            Some(blank) if !all.clone().all(Cell::is_blank) => Err(blank.is_not("a size")),
            _ => Ok(size),
        }
    }

    fn angle(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        if cell.is_blank() {
            return Ok(0.0);
        }
        let angle = self.number(cell, line)?;
        self.observed.greatest_angle = self.observed.greatest_angle.max(angle.abs());
        Ok(match cell.column.meaning.unit {
            Some(DEGREES) => (angle % 360.0).to_radians(),
            Some(COMPASS) => ((90.0 - angle) % 360.0).to_radians(),
            _ => angle % TAU,
        })
    }
}

fn from_centre(anchor: Anchor, size: DVec3, angle: f64) -> DVec3 {
    match anchor {
        Anchor::Centre => DVec3::ZERO,
        Anchor::Front => {
            let (sin, cos) = libm::sincos(angle);
            DVec3::new(cos, sin, 0.0) * size.x / 2.0
        }
        Anchor::Corner => -size.with_z(0.0) / 2.0,
    }
}

fn geometry(cell: Cell<'_>, limit: MemoryLimit) -> Result<Geometry, Problem> {
    if cell.is_blank() {
        return Ok(Geometry {
            figure: Figure::EMPTY,
            srid: None,
        });
    }
    well_known_text::only_geometry(cell.text, limit)
}
