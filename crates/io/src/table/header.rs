//! Finds a table's columns, its delimiter and where its rows begin.

use super::candidate::Candidate;
use super::columns::{Columns, Given, Renamed};
use super::fields::{is_comment, split, uncommented};
use super::layout::Layout;
use super::lines::{
    LINES_SEARCHED, Line, check_limits, first_delimiter, first_lines, is_all_numbers, is_number,
    is_rule, looks_like_a_row, names_in,
};
use super::names::{self, Role};
use super::record::Record;
use crate::error::{Problem, listed};
use crate::identify::starts_a_geometry;
use crate::text::Text;
use crate::{ErrorKind, ReadOptions, Remedy};

/// Of the lines that may be the header, only so many are kept.
const MOST_CANDIDATES: usize = 8;

pub(super) fn find(text: &mut Text<'_>, options: &ReadOptions) -> Result<Layout, Problem> {
    let given = Given::of(options)?;
    text.read_lines(LINES_SEARCHED)?;
    let text = text.stretch();
    let renamed = match given {
        Given::InOrder(columns) => return Ok(with_given_columns(text, *columns)),
        Given::ByName(renamed) => renamed,
    };
    let mut layout = from_header(text, &renamed)?.ok_or_else(|| no_header(text))?;
    take_headings(text, &mut layout, &renamed);
    Ok(layout)
}

/// The user has named the columns, so whatever comes before the first row is passed over.
fn with_given_columns(text: &str, columns: Columns) -> Layout {
    let mut layout = Layout::new(columns, b',');
    for line in first_lines(text) {
        if !is_comment(line.text) {
            // A line that is mostly numbers is the first row even if it does not fit the columns, so
            // that it gets an error. Any other line that does not fit passes for a title.
            let delimiter = layout
                .delimiter_of_row(line.text)
                .or_else(|| looks_like_a_row(line.text).then(|| first_delimiter(line.text)));
            if let Some(delimiter) = delimiter {
                layout.delimiter = delimiter;
                break;
            }
        }
        layout.start = line.end;
    }
    layout
}

fn from_header(text: &str, renamed: &Renamed) -> Result<Option<Layout>, Problem> {
    let mut candidates: Vec<Candidate> = Vec::new();
    let mut has_plain = false;
    let mut first_row = "";
    for line in first_lines(text) {
        let is_comment = is_comment(line.text);
        // Under a plain header a row may begin with `#`, as an id or a colour can.
        let may_be_row = !is_comment || (has_plain && line.text.contains('#'));
        let fits = |candidate: &Candidate| candidate.layout.delimiter_of_row(line.text).is_some();
        if may_be_row && candidates.iter().any(fits) {
            first_row = line.text;
            break;
        }
        // A comment never replaces a plain header.
        if is_comment && has_plain {
            continue;
        }
        if let Some(candidate) = Candidate::of(line, renamed) {
            check_limits(line)?;
            if candidate.is_plain() && !has_plain {
                has_plain = true;
                candidates.clear();
            }
            if candidates.len() == MOST_CANDIDATES {
                candidates.remove(0);
            }
            candidates.push(candidate);
            continue;
        }
        // A row that does not fit ends the search too, and gets its error later. Above any header, a
        // line with words among its numbers may still be a title.
        let is_row = !is_comment && looks_like_a_row(line.text);
        if is_row && (!candidates.is_empty() || is_all_numbers(line.text)) {
            first_row = line.text;
            break;
        }
    }
    Ok(Candidate::best(candidates, first_row, renamed))
}

/// Notes what stands between the header and the rows: other names, rules and units.
fn take_headings(text: &str, layout: &mut Layout, renamed: &Renamed) {
    let below = layout.line;
    for line in first_lines(text).skip_while(|line| line.number <= below) {
        let is_comment = is_comment(line.text);
        let fields = split(uncommented(line.text), layout.delimiter);
        let has_values = fields
            .iter()
            .any(|field| is_number(field) || starts_a_geometry(field.trim()));
        if !has_values && are_units(&fields, is_comment, layout) {
            layout.columns.set_units(&fields);
        } else if is_comment || fields.iter().all(|field| field.trim().is_empty()) {
            continue;
        } else if has_values || !(is_rule(line.text) || Candidate::of(line, renamed).is_some()) {
            return;
        }
        layout.headings.insert(line.text.trim().to_owned());
    }
}

fn are_units(fields: &Record<'_>, is_comment: bool, layout: &Layout) -> bool {
    let is_unit = |field: &str| {
        names::unit(field).is_some()
            || (field.starts_with(['(', '[']) && field.ends_with([')', ']']))
    };
    let [x, y] = [Role::X, Role::Y].map(|role| {
        layout
            .columns
            .get(role)
            .map_or("", |column| column.field(fields))
    });
    let has_only_units = fields
        .iter()
        .map(str::trim)
        .all(|field| ["", "-"].contains(&field) || is_unit(field));
    let is_aligned = layout.delimiter != b' ' || fields.len() == layout.columns.names.len();
    // Prose may have a unit in the right place by chance, as `x y in metres` has.
    let fits = has_only_units || (!is_comment && is_unit(x) && is_unit(y));
    layout.columns.has_position() && is_aligned && fits
}

fn no_header(text: &str) -> Problem {
    if text.trim().is_empty() {
        return ErrorKind::Broken.because("the file is empty");
    }
    // The names are likely the last words above the first row, unless those are a comment or units.
    let mut likeliest: Option<Line<'_>> = None;
    for line in first_lines(text) {
        let fields = split(uncommented(line.text), first_delimiter(line.text));
        let numbers = fields.iter().filter(|field| is_number(field)).count();
        let has_geometry = fields.iter().any(|field| starts_a_geometry(field.trim()));
        if !is_comment(line.text) && ((numbers > 1 && !line.is_cut) || has_geometry) {
            break;
        }
        if let Err(problem) = check_limits(line) {
            return problem;
        }
        let are_units = fields
            .iter()
            .all(|field| field.trim().is_empty() || names::unit(field).is_some());
        if !are_units
            && !is_rule(line.text)
            && (!is_comment(line.text) || likeliest.is_none_or(|it| is_comment(it.text)))
        {
            likeliest = Some(line);
        }
    }
    let (line, seen) = match likeliest {
        Some(line) => {
            let names = names_in(uncommented(line.text), first_delimiter(line.text));
            (line.number, format!("the names here are {}", listed(names)))
        }
        None => (1, "the table begins with a row".to_owned()),
    };
    let cause = format!("found no header with x and y, or wkt; {seen}");
    ErrorKind::Ambiguous
        .because(cause)
        .at(line)
        .settled_by(Remedy::Columns)
}
