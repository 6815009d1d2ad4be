//! Finds a table's columns, its delimiter and where its rows begin.

use super::columns::{Columns, Role};
use super::fields::{DELIMITERS, is_comment, split};
use super::numbers::Numbers;
use crate::error::Problem;
use crate::format::starts_a_geometry;
use crate::{ErrorKind, ReadOptions};

/// The header must be among this many lines.
const MOST_LINES_ABOVE: usize = 10_000;
/// About this many bytes of a line are enough to tell what it is.
const LONGEST_LOOK: usize = 1 << 20;

pub(super) struct Layout {
    pub columns: Columns,
    pub delimiter: u8,
    /// The header's line, or 0 if the user named the columns.
    pub line: usize,
    /// The byte at which the rows begin.
    pub start: usize,
}

pub(super) fn find(text: &str, options: &ReadOptions) -> Result<Layout, Problem> {
    if let Some(names) = &options.columns {
        return Ok(with_given_columns(text, Columns::given(names)?));
    }
    from_header(text).ok_or_else(|| {
        if text.trim().is_empty() {
            return ErrorKind::Broken.because("the file is empty");
        }
        let cause =
            "found no header with x and y, or wkt; name the columns, as in --columns frame,id,x,y";
        ErrorKind::Ambiguous.because(cause).at(1)
    })
}

/// A line that is not blank.
struct Line<'a> {
    text: &'a str,
    /// Counted from 1.
    number: usize,
    /// The byte at which the next line begins.
    end: usize,
}

fn first_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    let lines = (1..).zip(text.split_inclusive('\n')).take(MOST_LINES_ABOVE);
    lines.filter_map(move |(number, whole)| {
        end += whole.len();
        let head = whole.get(..LONGEST_LOOK).unwrap_or(whole);
        let text = head.trim_end_matches(['\r', '\n']);
        (!text.trim().is_empty()).then_some(Line { text, number, end })
    })
}

/// The user has named the columns, so whatever comes before the first row is passed over.
fn with_given_columns(text: &str, columns: Columns) -> Layout {
    let mut layout = Layout {
        columns,
        delimiter: b',',
        line: 0,
        start: 0,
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

/// Titles and comments can look like a header, so the header is the last such line before a row.
fn from_header(text: &str) -> Option<Layout> {
    let mut found: Option<Layout> = None;
    // Whether `found` is a plain header, such as `id,x,y`. One in a comment, or with spaces between
    // its names, may be mere prose.
    let mut is_plain = false;
    for line in first_lines(text) {
        let is_comment = is_comment(line.text);

        // The first row that fits the header ends the search. Under a plain header it may begin
        // with `#`, as an id or a colour can.
        let may_be_row = !is_comment || (is_plain && line.text.contains('#'));
        if may_be_row
            && let Some(layout) = &mut found
            && let Some(delimiter) = delimiter_of_row(line.text, layout)
        {
            layout.delimiter = delimiter;
            break;
        }
        // A comment never replaces a plain header.
        if is_comment && is_plain {
            continue;
        }
        if let Some((columns, delimiter)) = as_header(line.text) {
            found = Some(Layout {
                columns,
                delimiter,
                line: line.number,
                start: line.end,
            });
            is_plain = !is_comment && delimiter != b' ';
            continue;
        }
        // A row that does not fit ends it too, and gets its error later. Above any header, a line
        // with words among its numbers may still be a title.
        let is_row = !is_comment && looks_like_a_row(line.text);
        if is_row && (found.is_some() || is_all_numbers(line.text)) {
            break;
        }
    }
    found
}

fn first_delimiter(line: &str) -> u8 {
    let is_in_line = |&delimiter: &u8| line.contains(delimiter as char);
    DELIMITERS.into_iter().find(is_in_line).unwrap_or(b',')
}

/// The columns that `line` names and the delimiter between them, if it is a header.
fn as_header(line: &str) -> Option<(Columns, u8)> {
    let line = line.trim_start_matches(' ');
    // In `#,x,y` the sign names a column of row numbers, and begins no comment.
    let line = if is_comment(line) && !line.starts_with("#,") && !line.starts_with("#;") {
        line.trim_start_matches(['#', '%', '/', ' ', '\t'])
    } else {
        line
    };
    // As in `# columns: id x y`.
    let line = line
        .split_once(": ")
        .filter(|(lead, _)| lead.chars().all(char::is_alphabetic))
        .map_or(line, |(_, names)| names);
    DELIMITERS.into_iter().find_map(|delimiter| {
        let mut names: Vec<String> = Vec::new();
        for name in split(line, delimiter) {
            match names.last_mut() {
                // In `x [m] y [m]` a unit belongs to the name before it.
                Some(last) if delimiter == b' ' && name.starts_with(['[', '(']) => {
                    last.push_str(&name)
                }
                _ => names.push(name),
            }
        }
        Some((Columns::of_header(&names)?, delimiter))
    })
}

/// The delimiter with which `line` has a position or a geometry where the columns say.
///
/// It need not be the header's: a header in a comment often has spaces where the rows have tabs.
fn delimiter_of_row(line: &str, layout: &Layout) -> Option<u8> {
    let of_header = (layout.line > 0).then_some(layout.delimiter);
    of_header.into_iter().chain(DELIMITERS).find(|&delimiter| {
        let fields = split(line, delimiter);
        let holds = |role: Role, test: fn(&str) -> bool| {
            let field = layout
                .columns
                .get(role)
                .and_then(|column| fields.get(column.index));
            field.is_some_and(|field| test(field))
        };
        holds(Role::Wkt, starts_a_geometry)
            || (holds(Role::X, is_number) && holds(Role::Y, is_number))
    })
}

fn is_number(text: &str) -> bool {
    Numbers::new(None).parse(text, 0).is_some()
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
