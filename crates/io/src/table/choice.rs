//! Drops the columns that do not count, and checks the rest.

use super::columns::{Column, Columns};
use super::fields::Rows;
use super::header::Layout;

use super::names::{DEGREES, Role};
use crate::error::{Problem, quoted};
use crate::identify::starts_a_geometry;
use crate::reference_system::ReferenceSystem;
use crate::sheet::Sheet;
use crate::text::Text;
use crate::warnings::Warnings;
use crate::{ErrorKind, ReadOptions, Remedy};

/// Gives the column of z, if that is dropped for want of a third dimension.
pub(super) fn choose(
    text: &Text<'_>,
    layout: &mut Layout,
    options: &ReadOptions,
    sheet: &mut Sheet,
) -> Result<Option<Column>, Problem> {
    let warnings = &mut sheet.warnings;
    choose_place(text, layout, warnings)?;
    let columns = &mut layout.columns;
    if columns.has(Role::Radius) {
        columns.ignore(Role::Diameter);
    }
    if options.in_space && (columns.has(Role::Wkt) || !columns.has(Role::Z)) {
        return Err(
            ErrorKind::InvalidOption.because("3D needs a table with x, y and z, and without WKT")
        );
    }
    let z = if options.in_space {
        None
    } else {
        columns.ignore(Role::Z)
    };
    choose_sizes(columns, options.in_space, warnings);
    sheet.has_headings = columns.has(Role::Length);
    if options.in_space
        && !sheet.has_headings
        && let Some(angle) = columns.ignore(Role::Angle)
    {
        let name = quoted(&angle.name);
        warnings.add(format!(
            "{name} is passed over, since in space only a box with a length and a width turns"
        ));
    }

    columns.check_twins()?;
    let unit = columns.length_unit()?;
    if let Some(unit) =
        unit.filter(|&unit| unit != "m" && unit != DEGREES && options.scale.is_none())
    {
        warnings.add_for_file(
            format!("lengths are in {unit}, and so is any radius"),
            Remedy::Scale,
        );
    }
    sheet.system = match columns.get(Role::X).map(|x| x.meaning.key) {
        _ if unit == Some(DEGREES) => Some(ReferenceSystem::Geographic),
        Some("longitude" | "lon" | "lng" | "long") => Some(ReferenceSystem::Geographic),
        Some("easting") => Some(ReferenceSystem::Projected),
        _ => None,
    };
    Ok(z.filter(|_| columns.has_position()))
}

/// Between a position and a geometry.
fn choose_place(
    text: &Text<'_>,
    layout: &mut Layout,
    warnings: &mut Warnings,
) -> Result<(), Problem> {
    let columns = &mut layout.columns;
    let Some(wkt) = columns.get(Role::Wkt) else {
        return Ok(());
    };
    if columns.has_position() {
        // Beside a position, a column called `shape` or `geometry` may hold anything.
        let mut rows = Rows::of(text, layout.start, layout.delimiter);

        let mut has_wkt = false;
        while !has_wkt && rows.read()?.is_some() {
            has_wkt = starts_a_geometry(wkt.field(&rows.record));
        }
        if !has_wkt {
            columns.ignore(Role::Wkt);
            return Ok(());
        }
        warnings.add(
            "the table has both WKT and a position; the WKT is read, as it stands in the world"
                .to_owned(),
        );
    }
    use Role::{Angle, Depth, Height, Length, Width, X, Y};
    for role in [X, Y, Angle, Length, Width, Height, Depth] {
        columns.ignore(role);
    }
    Ok(())
}

/// The roles of a box's sides along its own x, y and z.
pub(super) fn sides(columns: &Columns) -> [Role; 3] {
    if columns.has(Role::Length) {
        [Role::Length, Role::Width, Role::Height]
    } else {
        [Role::Width, Role::Height, Role::Depth]
    }
}

fn choose_sizes(columns: &mut Columns, in_space: bool, warnings: &mut Warnings) {
    // Without a width it may be the length of anything, and with a depth there is one side too many.
    if !columns.has(Role::Width) || (columns.has(Role::Height) && columns.has(Role::Depth)) {
        columns.ignore(Role::Length);
    } else if columns.has(Role::Length) {
        columns.ignore(Role::Depth);
    }
    let all = sides(columns);
    let (needed, unused) = all.split_at(if in_space { 3 } else { 2 });
    for &role in unused {
        columns.ignore(role);
    }
    if !needed.iter().all(|&role| columns.has(role)) {
        for column in needed.iter().filter_map(|&role| columns.ignore(role)) {
            let name = quoted(&column.name);
            warnings.add(format!(
                "{name} is passed over, since a box needs a size on every axis"
            ));
        }
    }
}
