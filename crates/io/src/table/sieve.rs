use super::choice::Unused;
use super::fields::is_comment;
use super::layout::Layout;
use super::names::Role;
use super::record::Record;
use super::row::RowReader;
use crate::ReadOptions;
use crate::sheet::Sheet;

/// Tells rows from empty lines, comments and a header that comes again.
pub(super) struct Sieve<'a> {
    layout: &'a Layout,
    options: &'a ReadOptions,
    /// Where the first column holds ids, `#7` may be one and not a comment. The first row decides.
    ids_have_hashes: Option<bool>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(layout: &'a Layout, options: &'a ReadOptions) -> Self {
        Self {
            layout,
            options,
            ids_have_hashes: None,
        }
    }

    #[inline]
    pub(super) fn is_row(
        &mut self,
        row: &str,
        record: &Record<'_>,
        line: usize,
        sheet: &mut Sheet,
    ) -> bool {
        if !row.starts_with(|first: char| first.is_ascii_digit()) {
            let is_empty = record
                .iter()
                .all(|field| field.trim_matches([' ', '\t', '\x1a']).is_empty());
            let bare = row.trim_start_matches('\u{feff}').trim();
            if is_empty || self.layout.headings.contains(bare) || is_count_of_rows(bare) {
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
        let mut trial = RowReader::new(self.layout, Unused::default(), self.options);
        if trial
            .read(&without_mark(record), line, &mut Sheet::default())
            .is_err()
        {
            // It then gets the error of a bad row.
            return record.len() == self.layout.columns.names.len()
                && is_error_value(record.trimmed(0));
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

/// Such as `#N/A` or `#WERT!`, which a spreadsheet leaves where a formula failed.
fn is_error_value(field: &str) -> bool {
    let name = field.strip_prefix('#').unwrap_or_default();
    let is_shouted = name
        .chars()
        .all(|c| c.is_uppercase() || "¡¿/0!?".contains(c));
    is_shouted && name.chars().any(char::is_uppercase)
}

/// Such as `(2 rows)`, with which `psql` ends.
fn is_count_of_rows(line: &str) -> bool {
    let inside = line
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(" rows)").or(rest.strip_suffix(" row)")));
    inside.is_some_and(|count| count.parse::<u64>().is_ok())
}
