//! The first lines of a table, and what each looks like.

use super::fields::{DELIMITERS, split};
use super::numbers::Numbers;
use crate::ErrorKind;
use crate::error::Problem;

const MOST_LINES_ABOVE: usize = 10_000;
/// The search goes on for a few lines more, to see the first row below the lowest header.
pub(super) const LINES_SEARCHED: usize = MOST_LINES_ABOVE + 100;
/// That is the limit for a header, and enough to tell what any other line is.
const LONGEST_LOOK: usize = 1 << 20;

/// A line that is not blank.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub is_cut: bool,
    /// Counted from 1.
    pub number: usize,
    /// The byte at which the next line begins.
    pub end: usize,
}

pub(super) fn first_lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let mut end = 0;
    let lines = (1..).zip(text.split_inclusive('\n')).take(LINES_SEARCHED);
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

pub(super) fn check_limits(header: Line<'_>) -> Result<(), Problem> {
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

pub(super) fn first_delimiter(line: &str) -> u8 {
    let is_in_line = |&delimiter: &u8| line.contains(delimiter as char);
    DELIMITERS.into_iter().find(is_in_line).unwrap_or(b',')
}

pub(super) fn names_in(line: &str, delimiter: u8) -> Vec<String> {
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

pub(super) fn is_number(text: &str) -> bool {
    Numbers::new(None).parse(text.trim(), 0).is_some()
}

/// Such as `----+----`, which databases print under a header.
pub(super) fn is_rule(line: &str) -> bool {
    line.contains("--") && line.chars().all(|c| "-+=:| \t".contains(c))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == '"' || DELIMITERS.contains(&(c as u8)) && c.is_ascii())
        .filter(|word| !word.is_empty())
}

/// Whether at least two of its words are numbers, and at least half.
pub(super) fn looks_like_a_row(line: &str) -> bool {
    let numbers = words(line).filter(|word| is_number(word)).count();
    numbers > 1 && 2 * numbers >= words(line).count()
}

pub(super) fn is_all_numbers(line: &str) -> bool {
    words(line).all(is_number)
}
