//! Finds a table's columns, its delimiter and where its rows begin.

use super::columns::{Columns, Given};
use super::fields::{DELIMITERS, is_comment, split, uncommented};
use super::names::{self, Meaning, Role};
use super::numbers::Numbers;
use super::record::Record;
use crate::error::{Problem, listed};
use crate::identify::{is_hex_wkb, starts_a_geometry};
use crate::text::Text;
use crate::{ErrorKind, ReadOptions, Remedy};

const MOST_LINES_ABOVE: usize = 10_000;
/// The search goes on for so many lines more, to see the first row below the lowest header.
const LINES_BELOW: usize = 100;
/// That is the limit for a header, and enough to tell what any other line is.
const LONGEST_LOOK: usize = 1 << 20;
/// Of the lines that may be the header, only so many are kept.
const MOST_CANDIDATES: usize = 8;

pub(super) struct Layout {
    pub columns: Columns,
    pub delimiter: u8,
    /// The header's line, or 0 if the user named the columns.
    pub line: usize,
    /// The byte at which the rows begin.
    pub start: usize,
    /// The header and the lines that go with it. They come again where files were joined.
    pub headings: Vec<String>,
}

pub(super) fn find(text: &mut Text<'_>, options: &ReadOptions) -> Result<Layout, Problem> {
    let given = Given::parse(options.columns.as_deref())?;
    text.read_lines(MOST_LINES_ABOVE + LINES_BELOW)?;
    let text = text.stretch();
    let renamed = match given {
        Given::InOrder(columns) => return Ok(with_given_columns(text, *columns)),
        Given::ByName(renamed) => renamed,
    };
    let mut layout = from_header(text, &renamed)?.ok_or_else(|| no_header(text))?;
    take_headings(text, &mut layout, &renamed);
    Ok(layout)
}

/// A line that is not blank.
#[derive(Clone, Copy)]
struct Line<'a> {
    text: &'a str,
    is_cut: bool,
    /// Counted from 1.
    number: usize,
    /// The byte at which the next line begins.
    end: usize,
}

fn first_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    let lines = (1..)
        .zip(text.split_inclusive('\n'))
        .take(MOST_LINES_ABOVE + LINES_BELOW);
    lines.filter_map(move |(number, whole)| {
        end += whole.len();
        let whole = whole.trim_end_matches(['\r', '\n']);
        let text = &whole[..whole.floor_char_boundary(LONGEST_LOOK)];
        let is_cut = text.len() < whole.len();
        (!text.trim().is_empty()).then_some(Line {
            text,
            is_cut,
            number,
            end,
        })
    })
}

/// The user has named the columns, so whatever comes before the first row is passed over.
fn with_given_columns(text: &str, columns: Columns) -> Layout {
    let mut layout = Layout {
        columns,
        delimiter: b',',
        line: 0,
        start: 0,
        headings: Vec::new(),
    };
    for line in first_lines(text) {
        if !is_comment(line.text) {
            // A line that is mostly numbers is the first row even if it does not fit the columns, so
            // that it gets an error. Any other line that does not fit passes for a title.
            let delimiter = delimiter_of_row(line.text, &layout)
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

/// Titles and comments can look like a header too, so the first row decides among all that do.
fn from_header(
    text: &str,
    renamed: &[(String, Option<Meaning>)],
) -> Result<Option<Layout>, Problem> {
    let mut candidates: Vec<Layout> = Vec::new();
    // Whether there is a plain header, such as `id,x,y`. One in a comment, or with spaces between
    // its names, may be mere prose.
    let mut has_plain = false;
    let mut first_row = "";
    for line in first_lines(text) {
        let is_comment = is_comment(line.text);
        // Under a plain header a row may begin with `#`, as an id or a colour can.
        let may_be_row = !is_comment || (has_plain && line.text.contains('#'));
        if may_be_row
            && candidates
                .iter()
                .any(|layout| delimiter_of_row(line.text, layout).is_some())
        {
            first_row = line.text;
            break;
        }
        if is_comment && has_plain {
            continue;
        }
        if let Some((columns, delimiter)) = as_header(line.text, renamed) {
            check_limits(line)?;
            if !is_comment && delimiter != b' ' && !std::mem::replace(&mut has_plain, true) {
                candidates.clear();
            }
            if candidates.len() == MOST_CANDIDATES {
                candidates.remove(0);
            }
            let headings = vec![line.text.trim().to_owned()];
            candidates.push(Layout {
                columns,
                delimiter,
                line: line.number,
                start: line.end,
                headings,
            });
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
    for layout in &mut candidates {
        layout.delimiter = delimiter_of_row(first_row, layout).unwrap_or(layout.delimiter);
    }
    // Of equals, the last wins.
    Ok(candidates.into_iter().max_by_key(|layout| {
        let is_as_long = split(first_row, layout.delimiter).len() == layout.columns.names.len();
        (is_as_long, layout.columns.known())
    }))
}

/// Moves the start past what stands between the header and the rows: other names, titles and units.
fn take_headings(text: &str, layout: &mut Layout, renamed: &[(String, Option<Meaning>)]) {
    let below = layout.line;
    for line in first_lines(text).skip_while(|line| line.number <= below) {
        let fields = split(uncommented(line.text), layout.delimiter);
        if delimiter_of_row(line.text, layout).is_some() || fields.iter().any(is_number) {
            if is_comment(line.text) {
                continue;
            } else {
                return;
            }
        }
        if are_units(&fields, is_comment(line.text), layout) {
            layout.columns.set_units(&fields);
        } else if is_comment(line.text) {
            continue;
        } else if as_header(line.text, renamed).is_none() && !is_rule(line.text) {
            return;
        }
        layout.start = line.end;
        layout.headings.push(line.text.trim().to_owned());
    }
}

fn are_units(fields: &Record<'_>, is_comment: bool, layout: &Layout) -> bool {
    let is_unit = |field: &str| {
        names::unit(field).is_some()
            || (field.starts_with(['(', '[']) && field.ends_with([')', ']']))
    };
    let has_unit = |role| {
        layout
            .columns
            .get(role)
            .is_some_and(|column| is_unit(column.field(fields)))
    };
    let has_only_units = fields
        .iter()
        .map(str::trim)
        .all(|field| ["", "-"].contains(&field) || is_unit(field));
    let is_aligned = layout.delimiter != b' ' || fields.len() == layout.columns.names.len();
    // Prose may have a unit in the right place by chance, as `x y in metres` has.
    is_aligned && (has_only_units || (!is_comment && has_unit(Role::X) && has_unit(Role::Y)))
}

fn check_limits(header: Line<'_>) -> Result<(), Problem> {
    let refused = |cause: String| Err(ErrorKind::TooLarge.because(cause).at(header.number));
    if header.is_cut {
        refused("the line is past the limit of 1 MiB for a header".to_owned())
    } else if header.number > MOST_LINES_ABOVE + 1 {
        refused(format!(
            "there is no header after {MOST_LINES_ABOVE} lines, which is the limit"
        ))
    } else {
        Ok(())
    }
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
        if !are_units && (!is_comment(line.text) || likeliest.is_none_or(|it| is_comment(it.text)))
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

fn first_delimiter(line: &str) -> u8 {
    let is_in_line = |&delimiter: &u8| line.contains(delimiter as char);
    DELIMITERS.into_iter().find(is_in_line).unwrap_or(b',')
}

/// The columns that `line` names and the delimiter between them, if it is a header.
fn as_header(line: &str, renamed: &[(String, Option<Meaning>)]) -> Option<(Columns, u8)> {
    let line = uncommented(line);
    // As in `# columns: id x y`.
    let line = line
        .split_once(": ")
        .filter(|(lead, _)| lead.chars().all(char::is_alphabetic))
        .map_or(line, |(_, names)| names);
    DELIMITERS.into_iter().find_map(|delimiter| {
        Some((
            Columns::of_header(names_in(line, delimiter), renamed)?,
            delimiter,
        ))
    })
}

fn names_in(line: &str, delimiter: u8) -> Vec<String> {
    let mut names: Vec<String> = Vec::new();
    for name in split(line, delimiter).iter().map(str::trim) {
        match names.last_mut() {
            // In `x [m] y [m]` a unit belongs to the name before it.
            Some(last) if delimiter == b' ' && name.starts_with(['[', '(']) => last.push_str(name),
            _ => names.push(name.to_owned()),
        }
    }
    names
}

/// The delimiter with which `line` has a position or a geometry where the columns say.
///
/// It need not be the header's: a header in a comment often has spaces where the rows have tabs.
fn delimiter_of_row(line: &str, layout: &Layout) -> Option<u8> {
    let of_header = (layout.line > 0).then_some(layout.delimiter);
    of_header.into_iter().chain(DELIMITERS).find(|&delimiter| {
        let fields = split(line, delimiter);
        let field = |role: Role| {
            layout
                .columns
                .get(role)
                .map_or("", |column| column.field(&fields))
        };
        starts_a_geometry(field(Role::Wkt))
            || is_hex_wkb(field(Role::Wkt))
            || (is_number(field(Role::X)) && is_number(field(Role::Y)))
    })
}

fn is_number(text: &str) -> bool {
    Numbers::new(None).parse(text.trim(), 0).is_some()
}

/// Such as `----+----`, which databases print under a header.
fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "-+=:| \t".contains(c))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == '"' || DELIMITERS.contains(&(c as u8)) && c.is_ascii())
        .filter(|word| !word.is_empty())
}

/// Whether at least two of its words are numbers, and at least half.
fn looks_like_a_row(line: &str) -> bool {
    let numbers = words(line).filter(|word| is_number(word)).count();
    numbers > 1 && 2 * numbers >= words(line).count()
}

fn is_all_numbers(line: &str) -> bool {
    words(line).all(is_number)
}
