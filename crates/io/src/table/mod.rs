//! Tables of bodies or trajectories, as people, programs and spreadsheets save them.

mod columns;
mod fields;
mod header;
mod numbers;
mod row;

use csv::StringRecord;

use crate::error::{Problem, quoted};
use crate::format::starts_a_geometry;
use crate::sheet::{Sheet, Warnings};
use crate::{ErrorKind, ReadOptions};
use columns::Role;
use fields::{Rows, is_comment};
use header::Layout;
use numbers::Numbers;
use row::RowReader;

const ROWS_BETWEEN_REPORTS: usize = 1 << 16;

pub(crate) fn parse(text: &str, options: &ReadOptions) -> Result<Sheet, Problem> {
    let mut layout = header::find(text, options)?;
    let mut sheet = Sheet::default();
    let header_line = layout.line.max(1);
    choose_columns(text, &mut layout, options, &mut sheet.warnings)
        .map_err(|problem| problem.at(header_line))?;
    let header = text.lines().nth(header_line - 1).unwrap_or_default().trim();

    let mut reader = RowReader {
        layout: &layout,
        numbers: Numbers::new(options.decimal_mark),
        options,
    };
    let mut rows = Rows::new(text, layout.start, layout.delimiter);
    let mut record = StringRecord::new();
    // Where the first column holds ids, `#7` is one and not a comment.
    let starts_with_id = layout
        .columns
        .get(Role::Id)
        .is_some_and(|column| column.index == 0);
    let mut ids_have_hashes = None;
    while let Some((line, row)) = rows.read(&mut record)? {
        if record
            .iter()
            .all(|field| field.trim_matches([' ', '\t', '\x1a']).is_empty())
            || (layout.line > 0 && row.trim() == header)
        {
            continue;
        }
        if is_comment(row) {
            let is_a_row = RowReader {
                numbers: Numbers::new(None),
                ..reader
            }
            .read(&without_mark(&record), line, &mut Sheet::default())
            .is_ok();
            if !(is_a_row
                && *ids_have_hashes.get_or_insert(starts_with_id && !record[0].contains(' ')))
            {
                if is_a_row {
                    sheet.warnings.add(format!(
                        "line {line} looks like a row, but is a comment and is passed over"
                    ));
                }
                continue;
            }
        }
        ids_have_hashes.get_or_insert(false);
        match reader.read(&record, line, &mut sheet) {
            Err(problem) if options.skips_bad_rows => sheet
                .warnings
                .add(format!("line {line} is passed over: {}", problem.cause)),
            Err(problem) => {
                return Err(Problem {
                    cause: format!("{}; --skip-bad-rows passes over such rows", problem.cause),
                    ..problem
                }
                .at(line));
            }
            Ok(()) => {}
        }
        if let Some(report) = options
            .progress
            .as_ref()
            .filter(|_| line % ROWS_BETWEEN_REPORTS == 0)
        {
            report(rows.offset as u64, text.len() as u64);
        }
    }
    reader.numbers.check(layout.delimiter == b',')?;
    if sheet.lines.is_empty() {
        sheet.warnings.add("the table has no rows".to_owned());
    }
    Ok(sheet)
}

/// A comment's fields, without the mark that makes it one.
fn without_mark(record: &StringRecord) -> StringRecord {
    let first = record
        .iter()
        .take(1)
        .map(|field| field.trim_start_matches(['#', '%', '/', ' ']))
        .filter(|field| !field.is_empty());
    first.chain(record.iter().skip(1)).collect()
}

/// Drops the columns that do not count, and checks the rest.
fn choose_columns(
    text: &str,
    layout: &mut Layout,
    options: &ReadOptions,
    warnings: &mut Warnings,
) -> Result<(), Problem> {
    let columns = &mut layout.columns;
    if let Some(index) = columns
        .get(Role::Wkt)
        .map(|column| column.index)
        .filter(|_| columns.has_position())
    {
        // Beside a position, a column called `shape` or `geometry` may hold anything.
        let mut rows = Rows::new(text, layout.start, layout.delimiter);
        let mut record = StringRecord::new();
        let mut has_wkt = false;
        while !has_wkt && rows.read(&mut record)?.is_some() {
            has_wkt = record
                .get(index)
                .is_some_and(|field| starts_a_geometry(field.trim()));
        }
        if has_wkt {
            warnings.add(
                "the table has both WKT and a position; the WKT is read, as it stands in the world"
                    .to_owned(),
            );
        } else {
            columns.ignore(Role::Wkt);
        }
    }
    let sizes = [Role::Width, Role::Height, Role::Depth];
    let mut unused = Vec::new();
    if columns.has(Role::Wkt) {
        unused.extend([Role::X, Role::Y, Role::Angle].into_iter().chain(sizes));
    }
    if options.in_space {
        if columns.has(Role::Wkt) || !columns.has(Role::Z) {
            return Err(ErrorKind::InvalidOption
                .because("--3d needs a table with x, y and z, and without WKT"));
        }
        if let Some(angle) = columns.ignore(Role::Angle) {
            warnings.add(format!(
                "{} is passed over, since shapes in space do not turn",
                quoted(&angle.name)
            ));
        }
    } else {
        unused.extend([Role::Z, Role::Depth]);
    }
    unused
        .into_iter()
        .for_each(|role| drop(columns.ignore(role)));
    let sizes = &sizes[..if options.in_space { 3 } else { 2 }];
    if !sizes.iter().all(|&role| columns.has(role)) {
        for column in sizes.iter().filter_map(|&role| columns.ignore(role)) {
            warnings.add(format!(
                "{} is passed over, since a box needs a size on every axis",
                quoted(&column.name)
            ));
        }
    }
    if let Some(unit) = columns
        .check()?
        .filter(|&unit| unit != "m" && options.scale.is_none())
    {
        warnings.add(format!(
            "lengths are in {unit}, and so is any radius; --scale converts them"
        ));
    }
    Ok(())
}
