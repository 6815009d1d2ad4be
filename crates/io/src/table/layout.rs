//! Where a table's columns and rows are.

use foldhash::HashSet;

use super::columns::Columns;
use super::fields::{DELIMITERS, split};
use super::lines::is_number;
use super::names::Role;
use crate::identify::{is_hex_wkb, starts_a_geometry};

pub(super) struct Layout {
    pub columns: Columns,
    pub delimiter: u8,
    /// The header's line, or 0 if the user named the columns.
    pub line: usize,
    /// Another line that may be the header, and has the position elsewhere.
    pub rival_line: Option<usize>,
    /// The byte after the header.
    pub start: usize,
    /// The header and the lines that go with it, which are no rows. They come again where files were joined.
    pub headings: HashSet<String>,
}

impl Layout {
    pub(super) fn new(columns: Columns, delimiter: u8) -> Self {
        Self {
            columns,
            delimiter,
            line: 0,
            rival_line: None,
            start: 0,
            headings: HashSet::default(),
        }
    }

    /// The delimiter with which `line` has a position or a geometry where the columns say.
    ///
    /// It need not be the header's: a header in a comment often has spaces where the rows have tabs.
    pub(super) fn delimiter_of_row(&self, line: &str) -> Option<u8> {
        let of_header = (self.line > 0).then_some(self.delimiter);
        of_header.into_iter().chain(DELIMITERS).find(|&delimiter| {
            let fields = split(line, delimiter);
            let field = |role: Role| {
                self.columns
                    .get(role)
                    .map_or("", |column| column.field(&fields))
            };
            starts_a_geometry(field(Role::Wkt))
                || is_hex_wkb(field(Role::Wkt))
                || (is_number(field(Role::X)) && is_number(field(Role::Y)))
        })
    }
}
