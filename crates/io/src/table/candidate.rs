//! Lines that look like a header. Titles and comments can, so the first row helps to choose among them.

use super::columns::{Columns, Renamed};
use super::fields::{DELIMITERS, is_comment, split, uncommented};
use super::layout::Layout;
use super::lines::{Line, names_in};
use super::names::{Role, key_of};

/// Words that a sentence has, and a header does not.
const PROSE: [&str; 18] = [
    "the",
    "of",
    "in",
    "per",
    "and",
    "are",
    "is",
    "for",
    "with",
    "given",
    "data",
    "values",
    "units",
    "positions",
    "coordinates",
    "metres",
    "meters",
    "pixels",
];

pub(super) struct Candidate {
    pub layout: Layout,
    is_comment: bool,
    is_prose: bool,
    /// How many of its names the user has spoken of.
    renamed: usize,
    is_as_long_as_a_row: bool,
}

impl Candidate {
    pub(super) fn of(line: Line<'_>, renamed: &Renamed) -> Option<Self> {
        let text = uncommented(line.text);
        // As in `# columns: id x y`.
        let lead = text
            .split_once(": ")
            .filter(|(lead, _)| lead.chars().all(char::is_alphabetic));
        let text = lead.map_or(text, |(_, names)| names);
        let mut layout = DELIMITERS.into_iter().find_map(|delimiter| {
            Some(Layout::new(
                Columns::of_header(names_in(text, delimiter), renamed)?,
                delimiter,
            ))
        })?;
        layout.line = line.number;
        layout.start = line.end;
        layout.headings.insert(line.text.trim().to_owned());
        let names = &layout.columns.names;
        Some(Self {
            is_comment: is_comment(line.text),
            is_prose: layout.delimiter == b' '
                && names
                    .iter()
                    .any(|name| PROSE.contains(&key_of(name).as_str())),
            renamed: renamed
                .iter()
                .filter(|(name, _)| names.contains(name))
                .count(),
            is_as_long_as_a_row: false,
            layout,
        })
    }

    /// Such as `id,x,y`, which is neither a comment nor mere words.
    pub(super) fn is_plain(&self) -> bool {
        !self.is_comment && self.layout.delimiter != b' '
    }

    /// `all` are in the order of their lines.
    pub(super) fn best(mut all: Vec<Self>, first_row: &str, renamed: &Renamed) -> Option<Layout> {
        for candidate in &mut all {
            candidate.fit_to(first_row, renamed);
        }
        let best = (0..all.len()).reduce(|best, next| {
            if all[best].beats_lower(&all[next]) {
                best
            } else {
                next
            }
        })?;
        let mut best = all.remove(best);
        let is_rival = |other: &&Self| {
            other.is_as_long_as_a_row && !other.is_prose && other.place() != best.place()
        };
        best.layout.rival_line = all.iter().find(is_rival).map(|other| other.layout.line);
        Some(best.layout)
    }

    /// Where it has x and y.
    fn place(&self) -> [Option<usize>; 2] {
        [Role::X, Role::Y].map(|role| self.layout.columns.get(role).map(|column| column.index))
    }

    fn fit_to(&mut self, row: &str, renamed: &Renamed) {
        let layout = &mut self.layout;
        // R puts a name in quotes before each row, and nothing for it in the header.
        let is_quoted =
            row.starts_with('"') && layout.headings.iter().all(|header| header.starts_with('"'));
        let fields = split(row, layout.delimiter);
        let count = layout.columns.names.len();
        if is_quoted && fields.len() == count + 1 && !fields.trimmed(count).is_empty() {
            let names = [&[String::new()], &layout.columns.names[..]].concat();
            layout.columns = Columns::of_header(names, renamed).expect("it has the same names");
        }
        layout.delimiter = layout.delimiter_of_row(row).unwrap_or(layout.delimiter);
        self.is_as_long_as_a_row = split(row, layout.delimiter).len() == layout.columns.names.len();
    }

    /// The lower line is the header, unless something speaks against it.
    fn beats_lower(&self, lower: &Self) -> bool {
        let merits = |it: &Self| (it.renamed, it.is_as_long_as_a_row, !it.is_prose);
        let [own, other] = [self, lower].map(|it| &it.layout.columns);
        if merits(self) != merits(lower) {
            merits(self) > merits(lower)
        } else if self.is_plain()
            && lower.is_plain()
            && self.is_as_long_as_a_row
            && self.place() == lower.place()
        {
            // TrackMate says it again in other words.
            own.known() >= other.known()
        } else {
            lower.is_comment && own.known() == own.names.len() && own.known() > other.known()
        }
    }
}
