//! Warns where a table's columns likely mean something else than they are taken for.

use std::f64::consts::TAU;

use jostle::glam::DVec3;

use super::choice::Unused;
use super::columns::Columns;
use super::names::{Role, UNKNOWN, key_of};
use super::numbers::Numbers;
use super::record::Record;
use crate::error::quoted;
use crate::identify::starts_a_geometry;
use crate::sheet::Sheet;
use crate::{ReadOptions, Remedy};

/// What the rows showed, beyond what the sheet keeps.
pub(super) struct Observed {
    unused: Unused,
    /// The least and greatest values of an unused z.
    z_range: [f64; 2],
    /// The first with a geometry in an unused column.
    unused_wkt_line: Option<usize>,
    /// The first with both a radius and a length.
    pub round_vehicle_line: Option<usize>,
    /// As the file has it, without its sign.
    pub greatest_angle: f64,
    /// The first on which a box has no angle.
    pub blank_angle_line: Option<usize>,
    /// The first frame that looks like a time, but is kept as text.
    pub unparsed_time: Option<String>,
}

impl Observed {
    pub(super) fn new(unused: Unused) -> Self {
        Self {
            unused,
            z_range: [f64::INFINITY, f64::NEG_INFINITY],
            unused_wkt_line: None,
            round_vehicle_line: None,
            greatest_angle: 0.0,
            blank_angle_line: None,
            unparsed_time: None,
        }
    }

    /// Those columns may hold anything, and say nothing about the decimal mark.
    #[inline]
    pub(super) fn look_at_unused(&mut self, record: &Record<'_>, numbers: &Numbers, line: usize) {
        if let Some(z) = self
            .unused
            .z
            .as_ref()
            .and_then(|column| numbers.peek(column.field(record)))
        {
            let [low, high] = self.z_range;
            self.z_range = [low.min(z), high.max(z)];
        }
        if self
            .unused
            .wkt
            .as_ref()
            .is_some_and(|column| starts_a_geometry(column.field(record)))
        {
            self.unused_wkt_line.get_or_insert(line);
        }
    }
}

pub(super) fn warn(
    columns: &Columns,
    observed: &Observed,
    options: &ReadOptions,
    sheet: &mut Sheet,
) {
    let doubts = [
        (of_times(observed), None),
        (of_late_geometry(observed), Some(Remedy::Columns)),
        (of_round_vehicle(observed), Some(Remedy::Columns)),
        (of_points(options, sheet), Some(Remedy::Radius)),
        (of_blank_angle(columns, observed), None),
        (of_time_column(columns), Some(Remedy::Columns)),
        (of_radius(columns, options), Some(Remedy::Columns)),
        (of_heading(columns), Some(Remedy::Columns)),
        (of_angles(columns, observed), Some(Remedy::AngleUnit)),
        (
            of_heights(observed, options, sheet),
            Some(Remedy::ThreeDimensions),
        ),
    ];
    for (doubt, remedy) in doubts {
        if let Some(doubt) = doubt {
            sheet.warnings.add_for_file(doubt, remedy);
        }
    }
}

fn of_times(observed: &Observed) -> Option<String> {
    let time = quoted(observed.unparsed_time.as_ref()?);
    Some(format!(
        "{time} is no known form of time, so frames are compared as text"
    ))
}

fn of_late_geometry(observed: &Observed) -> Option<String> {
    let line = observed.unused_wkt_line?;
    Some(format!(
        "line {line} has WKT, but the first rows have none, so only positions are read"
    ))
}

fn of_round_vehicle(observed: &Observed) -> Option<String> {
    let line = observed.round_vehicle_line?;
    Some(format!(
        "a row with both a radius and a length is a circle, as on line {line}"
    ))
}

fn of_points(options: &ReadOptions, sheet: &Sheet) -> Option<String> {
    let has_radius = |row: usize| sheet.radii.get(row).is_some_and(|radius| !radius.is_nan());
    let has_size = |row: usize| sheet.sizes.get(row).is_some_and(|size| !size.is_nan());
    let mut rows = 0..sheet.positions.len();
    if options.radius.is_some() || !rows.clone().any(|row| has_radius(row) || has_size(row)) {
        return None;
    }
    let line = sheet
        .lines
        .get(rows.find(|&row| !has_radius(row) && !has_size(row))?);
    Some(format!(
        "rows with no size, as on line {line}, are points with no radius"
    ))
}

fn of_blank_angle(columns: &Columns, observed: &Observed) -> Option<String> {
    let line = observed.blank_angle_line?;
    let name = quoted(&columns.get(Role::Angle)?.name);
    Some(format!(
        "a box lies along x where {name} is blank, as on line {line}"
    ))
}

/// With ids, a second frame would have shown as an id that comes twice.
fn of_time_column(columns: &Columns) -> Option<String> {
    if columns.has(Role::Frame) || columns.has(Role::Id) || columns.has(Role::Wkt) {
        return None;
    }
    let is_timelike = |name: &str| {
        ["time", "frame", "step", "tick", "date", "epoch"]
            .iter()
            .any(|word| key_of(name).contains(word))
    };
    let (_, name) = columns.ignored().find(|(_, name)| is_timelike(name))?;
    Some(format!(
        "{} is not taken for frames, so all rows are there at once, and a body may meet itself",
        quoted(name)
    ))
}

fn of_radius(columns: &Columns, options: &ReadOptions) -> Option<String> {
    let column = columns
        .get(Role::Radius)
        .filter(|column| column.meaning.key == "r")?;
    options.radius?;
    Some(format!(
        "{} is taken for the radius, in place of the one that is given",
        quoted(&column.name)
    ))
}

fn of_heading(columns: &Columns) -> Option<String> {
    let length = columns
        .get(Role::Length)
        .filter(|_| !columns.has(Role::Angle))?;
    Some(format!(
        "there is no heading, so {} lies along x",
        quoted(&length.name)
    ))
}

fn of_angles(columns: &Columns, observed: &Observed) -> Option<String> {
    // Nothing but a box shows its angle.
    let angle = columns
        .get(Role::Angle)
        .filter(|_| columns.has(Role::Width))?;
    let reason = match angle.meaning.unit {
        Some(UNKNOWN) => "its unit is not known".to_owned(),
        None if observed.greatest_angle > 2.0 * TAU => {
            format!("reaches {}", observed.greatest_angle)
        }
        _ => return None,
    };
    Some(format!(
        "{} is read as radians, but {reason}, and so it may be degrees",
        quoted(&angle.name)
    ))
}

/// Trajectory files have a z too: a person's height, which differs little beside the size of the scene.
fn of_heights(observed: &Observed, options: &ReadOptions, sheet: &Sheet) -> Option<String> {
    let z = observed.unused.z.as_ref()?;
    let [low, high] = observed.z_range;
    let is_solid = || {
        let least = sheet.positions.iter().fold(DVec3::INFINITY, DVec3::min);
        let greatest = sheet.positions.iter().fold(DVec3::NEG_INFINITY, DVec3::max);
        let diameter = 2.0 * options.radius.unwrap_or(0.0) / options.scale();
        high - low > diameter.max((greatest - least).max_element() / 4.0)
    };
    (high > low && (!sheet.radii.is_empty() || is_solid())).then(|| {
        format!(
            "{} runs from {low} to {high} but is ignored, so bodies that lie above each other meet",
            quoted(&z.name)
        )
    })
}
