//! Text to rows of fields.

use csv::{ReaderBuilder, StringRecord};

use crate::ErrorKind;
use crate::error::Problem;
use crate::text::LineCounter;

/// What stands between fields. A space stands for any run of white space.
pub(super) const DELIMITERS: [u8; 5] = [b';', b'\t', b'|', b',', b' '];

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%']) || line.trim_start().starts_with("//")
}

/// The fields of one line.
pub(super) fn split(line: &str, delimiter: u8) -> Vec<String> {
    let mut record = StringRecord::new();
    // An open quote leaves what was read up to there.
    let _ = Rows::new(line, 0, delimiter).read(&mut record);
    record.iter().map(|field| field.trim().to_owned()).collect()
}

pub(super) struct Rows<'a> {
    text: &'a str,
    start: usize,
    /// Where the next row begins.
    pub offset: usize,
    lines: LineCounter<'a>,
    /// None where white space parts the fields.
    csv: Option<csv::Reader<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    /// The rows from the byte `start` on.
    pub(super) fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter);
        let csv = (delimiter != b' ').then(|| builder.from_reader(&text.as_bytes()[start..]));
        Self {
            text,
            start,
            offset: start,
            lines: LineCounter::new(text),
            csv,
        }
    }

    /// Reads the next row that is not blank, and gives its line and its text.
    pub(super) fn read(
        &mut self,
        record: &mut StringRecord,
    ) -> Result<Option<(usize, &'a str)>, Problem> {
        let rest = self.text[self.offset..].trim_start_matches(['\r', '\n']);
        if rest.is_empty() {
            return Ok(None);
        }
        let begin = self.text.len() - rest.len();
        let line = self.lines.line_at(begin);
        match &mut self.csv {
            Some(csv) => {
                csv.read_record(record)
                    .map_err(|error| ErrorKind::Broken.because(error).at(line))?;
                self.offset = self.start + csv.position().byte() as usize;
            }
            None => {
                let row = rest.split(['\r', '\n']).next().unwrap_or_default();
                split_at_spaces(row, record);
                self.offset = begin + row.len();
            }
        }
        let row = self.text.get(begin..self.offset).unwrap_or_default();
        // An open quote swallows the rows after it.
        if self.csv.is_some() && row.trim_end().contains('\n') && row.matches('"').count() % 2 == 1
        {
            return Err(ErrorKind::Broken
                .because("a quotation mark is not closed")
                .at(line));
        }
        Ok(Some((line, row)))
    }
}

fn split_at_spaces(row: &str, record: &mut StringRecord) {
    record.clear();
    let mut rest = row.trim_ascii_start();
    while !rest.is_empty() {
        let in_quotes = rest
            .strip_prefix('"')
            .and_then(|inner| inner.split_once('"'));
        let (field, after) = in_quotes
            .or_else(|| rest.split_once([' ', '\t']))
            .unwrap_or((rest, ""));
        record.push_field(field);
        rest = after.trim_ascii_start();
    }
}
