//! Warns where a table's columns likely mean something else than they are taken for.

use std::f64::consts::TAU;

use jostle::glam::DVec3;

use super::columns::{Column, Columns};
use super::frame::FrameReader;
use super::names::{Role, key_of};
use crate::error::quoted;
use crate::sheet::Sheet;
use crate::{ReadOptions, Remedy};

/// What the rows showed, beyond what the sheet keeps.
pub(super) struct Observed {
    /// The column of z that is not in use, if there is one, and its least and greatest values.
    pub z: Option<Column>,
    pub z_range: [f64; 2],
    /// As the file has it, without its sign.
    pub greatest_angle: f64,
    /// The first on which a box has no angle.
    pub blank_angle_line: Option<usize>,
    pub frames: FrameReader,
}

pub(super) fn warn(
    columns: &Columns,
    observed: &Observed,
    options: &ReadOptions,
    sheet: &mut Sheet,
) {
    let doubts = [
        (of_times(observed), None),
        (of_blank_angle(columns, observed), None),
        (of_time_column(columns), Some(Remedy::Columns)),
        (of_radius(columns, options), Some(Remedy::Columns)),
        (of_heading(columns), Some(Remedy::Columns)),
        (of_angles(columns, observed), Some(Remedy::AngleUnit)),
        (of_heights(observed, options, sheet), Some(Remedy::Space)),
    ];
    for (doubt, remedy) in doubts {
        if let Some(doubt) = doubt {
            sheet.warnings.add_for_file(doubt, remedy);
        }
    }
}

fn of_times(observed: &Observed) -> Option<String> {
    let time = quoted(observed.frames.unparsed_time.as_ref()?);
    Some(format!(
        "{time} is no known form of time, so frames are compared as text"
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
    let angle = columns
        .get(Role::Angle)
        .filter(|angle| angle.meaning.unit.is_none())?;
    // Nothing but a box shows its angle.
    (columns.has(Role::Width) && observed.greatest_angle > 2.0 * TAU).then(|| {
        format!(
            "{} is read as radians, but reaches {}, and so may be degrees",
            quoted(&angle.name),
            observed.greatest_angle
        )
    })
}

/// Trajectory files have a z too: a person's height, which differs little beside the size of the scene.
fn of_heights(observed: &Observed, options: &ReadOptions, sheet: &Sheet) -> Option<String> {
    let z = observed.z.as_ref()?;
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
