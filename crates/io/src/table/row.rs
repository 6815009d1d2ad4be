//! One row of fields to one body.

use csv::StringRecord;
use jostle::glam::DVec3;

use super::columns::{Column, Role};
use super::header::Layout;
use super::numbers::Numbers;
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::sheet::Sheet;
use crate::{ErrorKind, Label, ReadOptions, well_known_text};

pub(super) struct RowReader<'a> {
    pub layout: &'a Layout,
    pub options: &'a ReadOptions,
    pub numbers: Numbers,
}

/// A row's field in one column.
#[derive(Clone, Copy)]
struct Cell<'a> {
    column: &'a Column,
    text: &'a str,
}

impl Cell<'_> {
    #[cold]
    fn is_not(&self, what: &str) -> Problem {
        let name = quoted(&self.column.name);
        ErrorKind::Broken.because(match self.text {
            "" => format!("column {name} is empty"),
            text => format!("{} in column {name} is not {what}", quoted(text)),
        })
    }

    fn is_blank(&self) -> bool {
        ["", "NA", "N/A", "NaN", "null", "-"]
            .iter()
            .any(|blank| blank.eq_ignore_ascii_case(self.text))
    }
}

impl RowReader<'_> {
    /// Adds the row to `sheet`, whole or not at all.
    pub(super) fn read(
        &mut self,
        record: &StringRecord,
        line: usize,
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        self.check_length(record)?;
        let columns = &self.layout.columns;
        let cell = |role: Role| {
            columns.get(role).map(|column| Cell {
                column,
                text: record.get(column.index).unwrap_or_default().trim(),
            })
        };
        let frame = cell(Role::Frame)
            .map(|cell| self.frame(cell, line))
            .transpose()?;
        let id = cell(Role::Id)
            .map(|cell| {
                if cell.text.is_empty() {
                    Err(cell.is_not("an id"))
                } else {
                    Ok(Label::id(cell.text))
                }
            })
            .transpose()?;
        let mut position = DVec3::ZERO;
        for (axis, role) in [Role::X, Role::Y, Role::Z].into_iter().enumerate() {
            position[axis] = cell(role).map_or(Ok(0.0), |cell| self.number(cell, line))?;
        }
        let radius = match (cell(Role::Radius), cell(Role::Diameter)) {
            (Some(radius), _) => Some(self.length(radius, line)?),
            (None, diameter) => diameter
                .map(|diameter| self.length(diameter, line))
                .transpose()?
                .map(|diameter| diameter / 2.0),
        };
        let size = self.size([Role::Width, Role::Height, Role::Depth].map(cell), line)?;
        if radius.is_some_and(|radius| radius > 0.0)
            && size.is_some_and(|size| size.max_element() > 0.0)
        {
            return Err(ErrorKind::Ambiguous
                .because("the row has both a radius and a size; pass one over with --columns"));
        }
        let angle = cell(Role::Angle)
            .map(|cell| self.angle(cell, line))
            .transpose()?;
        let figure = cell(Role::Wkt)
            .map(|cell| {
                if cell.is_blank() {
                    Ok(Figure::Many(Vec::new()))
                } else {
                    well_known_text::only_figure(cell.text)
                }
            })
            .transpose()?;

        sheet.lines.push(line as u32);
        frame.into_iter().for_each(|frame| sheet.frames.push(frame));
        id.into_iter().for_each(|id| sheet.ids.push(id));
        cell(Role::Layer)
            .into_iter()
            .for_each(|layer| sheet.layers.push(Label::id(layer.text)));
        sheet.radii.extend(radius);
        sheet.sizes.extend(size.map(|size| {
            if radius.is_some_and(|radius| radius > 0.0) {
                DVec3::NAN
            } else {
                size
            }
        }));
        sheet.angles.extend(angle);
        match figure {
            Some(figure) => sheet
                .figures
                .push((figure, format!("the geometry on line {line}"))),
            None => sheet.positions.push(position),
        }
        Ok(())
    }

    /// A field too many or too few shifts the others, so that they would be misread.
    fn check_length(&self, record: &StringRecord) -> Result<(), Problem> {
        let named = self.layout.columns.count;
        let delimiter = self.layout.delimiter;
        let has_more = self.options.columns.is_none()
            && record
                .iter()
                .skip(named)
                .any(|field| !field.trim().is_empty());
        let ends_in_a_comment = || {
            record
                .get(named)
                .is_some_and(|field| field.trim_start().starts_with('#'))
        };
        if (has_more && !ends_in_a_comment()) || (delimiter == b' ' && record.len() < named) {
            let hint = if delimiter == b',' {
                " (a number with a decimal comma needs quotes)"
            } else {
                ""
            };
            let cause = format!(
                "the row has {} fields{hint}, but {named} columns are named; --columns names them anew",
                record.len()
            );
            return Err(ErrorKind::Broken.because(cause));
        }
        Ok(())
    }

    #[inline]
    fn number(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        self.numbers
            .parse(cell.text, line)
            .ok_or_else(|| cell.is_not("a finite number"))
    }

    /// NaN where the cell is blank.
    fn length(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        if cell.is_blank() {
            Ok(f64::NAN)
        } else {
            Some(self.number(cell, line)?)
                .filter(|&length| length >= 0.0)
                .ok_or_else(|| cell.is_not("zero or more"))
        }
    }

    fn size(
        &mut self,
        cells: [Option<Cell<'_>>; 3],
        line: usize,
    ) -> Result<Option<DVec3>, Problem> {
        let Some(width) = cells[0] else {
            return Ok(None);
        };
        let mut size = DVec3::ZERO;
        for (axis, cell) in cells.into_iter().flatten().enumerate() {
            size[axis] = self.length(cell, line)?;
            if cell.is_blank() != width.is_blank() {
                return Err(if cell.is_blank() { cell } else { width }.is_not("a size"));
            }
        }
        Ok(Some(size))
    }

    fn angle(&mut self, cell: Cell<'_>, line: usize) -> Result<f64, Problem> {
        let angle = if cell.is_blank() {
            0.0
        } else {
            self.number(cell, line)?
        };
        let radians = if cell.column.is_in_degrees() {
            (angle % 360.0).to_radians()
        } else {
            angle % std::f64::consts::TAU
        };
        Ok(radians)
    }

    fn frame(&mut self, cell: Cell<'_>, line: usize) -> Result<Label, Problem> {
        if let Ok(whole) = cell.text.parse::<i64>() {
            return Ok(Label::from(whole));
        }
        match (self.numbers.parse(cell.text, line), cell.text.as_bytes()) {
            (Some(number), _) => Ok(Label::number(number)),
            // These sort as text does. Other ways to write a date would not, or are ambiguous.
            (
                _,
                [b'0'..=b'9', _, _, _, b'-', _, _, b'-', ..]
                | [b'0'..=b'2', b'0'..=b'9', b':', b'0'..=b'5', ..],
            ) if !cell.text.ends_with(['M', 'm']) => Ok(Label::text(cell.text)),
            _ => Err(cell.is_not("a number, a date as in 2024-01-31 or a time as in 09:30:00")),
        }
    }
}
