//! Drops the columns that do not count, and checks the rest.

use super::columns::{Column, Columns};
use super::fields::{Rows, is_comment};
use super::layout::Layout;
use super::names::{DAY_FIRST, DEGREES, MONTH_FIRST, Role};
use super::record::Record;
use super::times::{self, DateOrder};
use crate::error::{Problem, quoted};
use crate::identify::starts_a_geometry;
use crate::reference_system::ReferenceSystem;
use crate::sheet::Sheet;
use crate::text::Text;
use crate::warnings::Warnings;
use crate::{ErrorKind, ReadOptions, Remedy};

/// Columns that are dropped, but whose values may show that they should not have been.
#[derive(Default)]
pub(super) struct Unused {
    pub z: Option<Column>,
    pub wkt: Option<Column>,
}

pub(super) fn choose(
    text: &Text<'_>,
    layout: &mut Layout,
    options: &ReadOptions,
    sheet: &mut Sheet,
) -> Result<Unused, Problem> {
    let warnings = &mut sheet.warnings;
    if let Some(rival) = layout.rival_line {
        let warning = format!(
            "line {} is taken for the header, but line {rival} may be that",
            layout.line
        );
        warnings.add_for_file(warning, Remedy::Columns);
    }
    let wkt = choose_place(text, layout, warnings)?;
    choose_time(text, layout)?;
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
    Ok(Unused {
        z: z.filter(|_| columns.has_position()),
        wkt,
    })
}

/// Whether any of the first rows passes `test`.
fn any_row(
    text: &Text<'_>,
    layout: &Layout,
    test: impl Fn(&Record<'_>) -> bool,
) -> Result<bool, Problem> {
    let mut rows = Rows::of(text, layout.start, layout.delimiter);
    while let Some((_, row)) = rows.read()? {
        if !layout.headings.contains(row.trim()) && test(&rows.record) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn choose_time(text: &Text<'_>, layout: &mut Layout) -> Result<(), Problem> {
    // pandas writes an index that is also a column twice.
    if let [first, second, ..] = layout.columns.all(Role::Frame)
        && first.name == second.name
        && !any_row(text, layout, |row| {
            first.field(row) != second.field(row) && !is_comment(row.get(0))
        })?
    {
        layout.columns.remove(Role::Frame, 1);
    }
    let are_parts = match (
        layout.columns.get(Role::Date),
        layout.columns.get(Role::Frame),
    ) {
        (Some(date), Some(time)) => any_row(text, layout, |row| {
            times::can_join(date.field(row), time.field(row))
        })?,
        _ => false,
    };
    if !are_parts {
        layout.columns.ignore(Role::Date);
    }
    choose_date_order(text, layout)
}

/// A day past the twelfth shows which way round all dates with slashes are.
fn choose_date_order(text: &Text<'_>, layout: &mut Layout) -> Result<(), Problem> {
    let Some(dated) = layout
        .columns
        .get(Role::Date)
        .or(layout.columns.get(Role::Frame))
    else {
        return Ok(());
    };
    for (order, unit) in [
        (DateOrder::DayFirst, DAY_FIRST),
        (DateOrder::MonthFirst, MONTH_FIRST),
    ] {
        let shows = |date: &str| date.contains('/') && times::possible_orders(date) == [order];
        if any_row(text, layout, |row| shows(dated.field(row)))? {
            layout.columns.set_date_order(unit);
            break;
        }
    }
    Ok(())
}

/// Between a position and a geometry. It gives the column of geometries, if that is dropped.
fn choose_place(
    text: &Text<'_>,
    layout: &mut Layout,
    warnings: &mut Warnings,
) -> Result<Option<Column>, Problem> {
    let Some(wkt) = layout.columns.get(Role::Wkt) else {
        return Ok(None);
    };
    if layout.columns.has_position() {
        // Beside a position, a column called `shape` or `geometry` may hold anything.
        if !any_row(text, layout, |row| starts_a_geometry(wkt.field(row)))? {
            return Ok(layout.columns.ignore(Role::Wkt));
        }
        warnings.add(
            "the table has both WKT and a position; the WKT is read, as it stands in the world"
                .to_owned(),
        );
    }
    use Role::{Angle, Depth, Height, Length, Width, X, Y};
    for role in [X, Y, Angle, Length, Width, Height, Depth] {
        layout.columns.ignore(role);
    }
    Ok(None)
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
    // Alone or in another unit, a length is that of something else. With a depth there is a side too many.
    let unit = |role| columns.get(role).and_then(|column| column.meaning.unit);
    let is_foreign = !columns.has(Role::Width)
        || unit(Role::Length)
            .is_some_and(|own| own != unit(Role::Width).or(unit(Role::X)).unwrap_or("m"));
    if is_foreign || (columns.has(Role::Height) && columns.has(Role::Depth)) {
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
