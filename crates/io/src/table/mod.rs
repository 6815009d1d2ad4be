//! Tables of bodies or trajectories, as people, programs and spreadsheets save them.

mod candidate;
mod cell;
mod choice;
mod columns;
mod dialect;
mod doubts;
mod fields;
mod frame;
mod header;
mod ids;
mod layout;
mod lines;
mod names;
mod numbers;
mod record;
mod row;
mod sieve;
mod times;

use crate::error::{Problem, quoted};
use crate::sheet::Sheet;
use crate::text::Text;
use crate::{ErrorKind, Label, ReadOptions, Remedy};
use fields::Rows;
use layout::Layout;
use names::Role;
use row::RowReader;
use sieve::Sieve;

pub(crate) fn parse(text: &mut Text<'_>, options: &ReadOptions) -> Result<Sheet, Problem> {
    let mut layout = header::find(text, options)?;
    let mut sheet = Sheet::default();
    let unused = choice::choose(text, &mut layout, options, &mut sheet)
        .map_err(|problem| problem.at(layout.line.max(1)))?;

    let mut reader = RowReader::new(&layout, unused, options);
    read_rows(text, &layout, &mut reader, options, &mut sheet)?;
    reader.numbers.check()?;
    // Semicolons come from spreadsheets in countries where a point groups thousands.
    if let Some(number) = reader
        .numbers
        .doubtful_point()
        .filter(|_| layout.delimiter == b';')
    {
        let warning = format!(
            "the point in {} is taken to mark decimals, but may group thousands",
            quoted(number)
        );
        sheet.warnings.add_for_file(warning, Remedy::DecimalMark);
    }
    if reader.observed.unparsed_time.is_some() {
        // Instants and text do not sort together.
        sheet.frames =
            std::mem::take(&mut sheet.frames).mapped(|frame| Label::text(&frame.to_string()));
    }
    if sheet.lines.len() == 0 {
        sheet.warnings.add("the table has no rows".to_owned());
    }

    let RowReader {
        ids,
        recordings,
        observed,
        ..
    } = reader;
    let columns = &mut layout.columns;
    match ids::settle(ids, recordings, &columns.names, &mut sheet) {
        Some(id) => columns.choose(id),
        None => _ = columns.ignore(Role::Id),
    }
    doubts::warn(columns, &observed, options, &mut sheet);
    sheet.summary = Some(columns.summary());
    sheet.choices = layout.columns.names;
    Ok(sheet)
}

/// Goes through the text a stretch at a time, so that it is never all in memory.
fn read_rows(
    text: &mut Text<'_>,
    layout: &Layout,
    reader: &mut RowReader<'_>,
    options: &ReadOptions,
    sheet: &mut Sheet,
) -> Result<(), Problem> {
    let mut sieve = Sieve::new(layout, options);

    let mut start = layout.start;
    loop {
        let mut rows = Rows::of(text, start, layout.delimiter);
        while let Some((line, row)) = rows.read()? {
            let record = &rows.record;
            if sieve.is_row(row, record, line, sheet)
                && let Err(problem) = reader.read(record, line, sheet)
            {
                pass_over(problem.at(line), options, sheet)?;
            }
        }
        let passed = rows.offset;
        let beside = reader
            .ids
            .iter()
            .map(ids::IdColumn::footprint)
            .sum::<usize>()
            + reader.recordings.footprint();
        sheet.check_progress(text, beside, options)?;
        if text.reaches_end() {
            return Ok(());
        }
        text.advance(passed)?;
        start = 0;
    }
}

#[cold]
fn pass_over(problem: Problem, options: &ReadOptions, sheet: &mut Sheet) -> Result<(), Problem> {
    if options.skips_bad_rows {
        let line = problem.line.unwrap_or_default();
        sheet
            .warnings
            .add(format!("line {line} is passed over: {}", problem.cause));
        Ok(())
    } else if problem.kind == ErrorKind::Unsupported
        || problem.remedies.contains(&Remedy::DateOrder)
    {
        // The other rows will be no better.
        Err(problem)
    } else {
        Err(problem.settled_by(Remedy::SkipBadRows))
    }
}
