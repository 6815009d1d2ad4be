//! Tables of bodies or trajectories, as people, programs and spreadsheets save them.

mod cell;
mod choice;
mod columns;
mod dialect;
mod doubts;
mod fields;
mod frame;
mod header;
mod ids;
mod names;
mod numbers;
mod record;
mod row;
mod times;

use crate::error::Problem;
use crate::sheet::Sheet;
use crate::text::Text;
use crate::{ErrorKind, ReadOptions, Remedy};
use fields::{Rows, is_comment};
use header::Layout;
use names::Role;
use record::Record;
use row::RowReader;

pub(crate) fn parse(text: &mut Text<'_>, options: &ReadOptions) -> Result<Sheet, Problem> {
    let mut layout = header::find(text, options)?;
    let mut sheet = Sheet::default();
    let unused_z = choice::choose(text, &mut layout, options, &mut sheet)
        .map_err(|problem| problem.at(layout.line.max(1)))?;

    let mut reader = RowReader::new(&layout, unused_z, options);
    read_rows(text, &layout, &mut reader, options, &mut sheet)?;
    reader.numbers.check()?;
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
    match ids::settle(ids, recordings, &mut sheet) {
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
    let mut sieve = Sieve {
        layout,
        options,
        ids_have_hashes: None,
    };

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
            .map(ids::Candidate::footprint)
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

/// Tells rows from empty lines, comments and a header that comes again.
struct Sieve<'a> {
    layout: &'a Layout,
    options: &'a ReadOptions,
    /// Where the first column holds ids, `#7` may be one and not a comment. The first row decides.
    ids_have_hashes: Option<bool>,
}

impl Sieve<'_> {
    #[inline]
    fn is_row(&mut self, row: &str, record: &Record<'_>, line: usize, sheet: &mut Sheet) -> bool {
        if !row.starts_with(|first: char| first.is_ascii_digit()) {
            let is_empty = record
                .iter()
                .all(|field| field.trim_matches([' ', '\t', '\x1a']).is_empty());
            let bare = row.trim_start_matches('\u{feff}').trim();
            if is_empty || self.layout.headings.iter().any(|heading| heading == bare) {
                return false;
            }
            if is_comment(row) {
                return self.is_row_with_hash(record, line, sheet);
            }
        }
        self.ids_have_hashes.get_or_insert(false);
        true
    }

    fn is_row_with_hash(&mut self, record: &Record<'_>, line: usize, sheet: &mut Sheet) -> bool {
        let mut trial = RowReader::new(self.layout, None, self.options);
        if trial
            .read(&without_mark(record), line, &mut Sheet::default())
            .is_err()
        {
            return false;
        }
        let starts_with_id = self
            .layout
            .columns
            .get(Role::Id)
            .is_some_and(|id| id.index == 0);
        let is_row = *self
            .ids_have_hashes
            .get_or_insert(starts_with_id && !record.get(0).contains(' '));
        if !is_row {
            sheet.warnings.add(format!(
                "line {line} looks like a row, but is a comment and is passed over"
            ));
        }
        is_row
    }
}

/// A comment's fields, without the mark that makes it one.
fn without_mark<'a>(record: &'a Record<'_>) -> Record<'a> {
    let first = record
        .iter()
        .take(1)
        .map(|field| field.trim_start_matches(['#', '%', '/', ' ']))
        .filter(|field| !field.is_empty());
    Record::Plain(first.chain(record.iter().skip(1)).collect())
}
