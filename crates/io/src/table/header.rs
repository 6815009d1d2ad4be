//! Finds a table's columns, its delimiter and where its rows begin.

use super::columns::{Columns, Role};
use super::fields::{DELIMITERS, is_comment, split};
use super::numbers::Numbers;
use crate::error::Problem;
use crate::well_known_text::starts_a_geometry;
use crate::{ErrorKind, ReadOptions};

/// The header must be among this many lines.
const MOST_LINES_ABOVE: usize = 10_000;
/// Longer lines are no header, and this much of a row tells its delimiter.
const LONGEST_LOOK: usize = 1 << 20;

pub(super) struct Layout {
    pub columns: Columns,
    pub delimiter: u8,
    /// The header's line, or 0 if the user named the columns.
    pub line: usize,
    /// The byte at which the rows begin.
    pub start: usize,
}

/// Titles and comments can look like a header, so the header is the last such line before a row.
pub(super) fn find(text: &str, options: &ReadOptions) -> Result<Layout, Problem> {
    let given = options.columns.as_deref().map(Columns::given).transpose()?;
    let mut layout = given.map(|columns| Layout {
        columns,
        delimiter: b',',
        line: 0,
        start: 0,
    });
    let mut end = 0;
    let mut is_settled = false;
    for (number, line) in (1..).zip(text.split_inclusive('\n')).take(MOST_LINES_ABOVE) {
        end += line.len();
        let line = line
            .get(..LONGEST_LOOK)
            .unwrap_or(line)
            .trim_end_matches(['\r', '\n']);
        if line.trim().is_empty() {
            continue;
        }
        if let Some(layout) = layout
            .as_mut()
            .filter(|_| !is_comment(line) || line.contains('#'))
            && let Some(delimiter) = delimiter_of_row(line, layout)
            && (!is_comment(line) || is_settled)
        {
            layout.delimiter = delimiter;
            break;
        }
        let header = as_header(line);
        let has_columns = layout.is_some();
        match (&mut layout, header) {
            // With given columns, what comes before the first row is a title or a header to pass over.
            (Some(layout), _)
                if options.columns.is_some() && (is_comment(line) || !looks_like_a_row(line)) =>
            {
                layout.start = end
            }
            (_, Some((columns, delimiter)))
                if options.columns.is_none() && !(is_settled && is_comment(line)) =>
            {
                layout = Some(Layout {
                    columns,
                    delimiter,
                    line: number,
                    start: end,
                });
                is_settled = !is_comment(line) && delimiter != b' ';
            }
            _ if !is_comment(line)
                && looks_like_a_row(line)
                && (has_columns || is_all_numbers(line)) =>
            {
                if let Some(layout) = layout.as_mut().filter(|layout| layout.line == 0) {
                    layout.delimiter = DELIMITERS
                        .into_iter()
                        .find(|&delimiter| line.contains(delimiter as char))
                        .unwrap_or(b',');
                }
                break;
            }
            _ => {}
        }
    }
    layout.ok_or_else(|| if text.trim().is_empty() { ErrorKind::Broken.because("the file is empty") } else { ErrorKind::Ambiguous.because("found no header with x and y, or wkt; name the columns, as in --columns frame,id,x,y").at(1) })
}

fn as_header(line: &str) -> Option<(Columns, u8)> {
    let line = line.trim_start_matches(' ');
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
    let from_header = (layout.line > 0).then_some(layout.delimiter);
    from_header
        .into_iter()
        .chain(DELIMITERS)
        .find(|&delimiter| {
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

/// Whether at least half of its words are numbers.
fn looks_like_a_row(line: &str) -> bool {
    let numbers = words(line).filter(|word| is_number(word)).count();
    numbers > 1 && 2 * numbers >= words(line).count()
}

fn is_all_numbers(line: &str) -> bool {
    words(line).all(is_number)
}
