//! Text to rows of fields.

use csv::{ReaderBuilder, StringRecord};

use super::record::Record;
use crate::ErrorKind;
use crate::error::Problem;
use crate::text::Text;

/// What stands between fields. A space stands for any run of white space.
pub(super) const DELIMITERS: [u8; 5] = [b';', b'\t', b'|', b',', b' '];

pub(super) fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with(['#', '%']) || line.trim_start().starts_with("//")
}

/// The line without the mark that makes it a comment.
pub(super) fn uncommented(line: &str) -> &str {
    let line = line.trim_start_matches(' ');
    // In `#,x,y` the sign names a column of row numbers, and begins no comment.
    if is_comment(line) && !line.starts_with("#,") && !line.starts_with("#;") {
        line.trim_start_matches(['#', '%', '/', ' ', '\t'])
    } else {
        line
    }
}

/// The fields of one line.
pub(super) fn split(line: &str, delimiter: u8) -> Record<'_> {
    let mut rows = Rows::new(line, 0, delimiter);
    // An open quote leaves what was read up to there.
    let _ = rows.read();
    rows.record
}

pub(super) struct Rows<'a> {
    text: &'a str,
    delimiter: u8,
    /// Whether the file goes on, so that the last row here may not be whole.
    is_cut: bool,
    /// The byte from which the CSV reader counts its position.
    start: usize,
    /// Where the next row begins, and on which line.
    pub offset: usize,
    line: usize,
    /// Only for text with quotation marks. Any other is split where it stands, in half the time.
    csv: Option<csv::Reader<&'a [u8]>>,
    /// That of the last row.
    pub record: Record<'a>,
}

impl<'a> Rows<'a> {
    /// The whole rows of the text's stretch, from the byte `start` on.
    pub(super) fn of(text: &'a Text<'_>, start: usize, delimiter: u8) -> Self {
        Self {
            is_cut: !text.reaches_end(),
            line: text.line_at(start),
            ..Self::new(text.stretch(), start, delimiter)
        }
    }

    fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let bytes = &text.as_bytes()[start..];
        let csv = (delimiter != b' ' && memchr::memchr(b'"', bytes).is_some())
            .then(|| csv_reader(bytes, delimiter));
        let record = match csv {
            Some(_) => Record::Unquoted(StringRecord::new()),
            None => Record::Plain(Vec::new()),
        };
        Self {
            text,
            delimiter,
            is_cut: false,
            start,
            offset: start,
            line: 1,
            csv,
            record,
        }
    }

    /// Reads the next row that is not blank into the record, and gives its line and its text.
    #[inline]
    pub(super) fn read(&mut self) -> Result<Option<(usize, &'a str)>, Problem> {
        let mut line_feeds_before = 0;
        while let Some(&byte @ (b'\r' | b'\n')) = self.text.as_bytes().get(self.offset) {
            line_feeds_before += usize::from(byte == b'\n');
            self.offset += 1;
        }
        self.line += line_feeds_before;
        let line = self.line;
        let rest = &self.text[self.offset..];
        if rest.is_empty() {
            return Ok(None);
        }

        let (len, line_feeds) = match (&mut self.record, &mut self.csv) {
            // A quotation mark in prose opens nothing, so the CSV reader begins anew after such a comment.
            (Record::Unquoted(fields), Some(csv)) if is_prose_with_quote(rest) => {
                let len = line_len(rest);
                *fields = rest[..len].split(self.delimiter as char).collect();
                self.start = self.offset + len;
                *csv = csv_reader(&rest.as_bytes()[len..], self.delimiter);
                (len, 0)
            }
            (Record::Plain(fields), _) if self.delimiter == b' ' => {
                (split_at_spaces(rest, fields), 0)
            }
            (Record::Plain(fields), _) => (split_at(self.delimiter, rest, fields), 0),
            (Record::Unquoted(fields), csv) => {
                let csv = csv.as_mut().expect("it comes with such a record");
                // The reader has yet to pass the line ends that were skipped above.
                let before = csv.position().line() as usize + line_feeds_before;
                (csv.read_record(fields))
                    .map_err(|error| ErrorKind::Broken.because(error).at(line))?;
                let end = self.start + csv.position().byte() as usize;
                debug_assert!(end > self.offset, "a row is not empty");
                (end - self.offset, csv.position().line() as usize - before)
            }
        };
        // The offset stays before a row that may go on, so that the next stretch begins with it.
        if self.is_cut && len == rest.len() {
            return Ok(None);
        }
        let row = &rest[..len];
        self.offset += len;
        self.line += line_feeds;
        // An open quote swallows the rows after it.
        if line_feeds > usize::from(row.ends_with('\n')) && row.matches('"').count() % 2 == 1 {
            return Err(ErrorKind::Broken
                .because("a quotation mark is not closed")
                .at(line));
        }
        Ok(Some((line, row)))
    }
}

fn csv_reader(bytes: &[u8], delimiter: u8) -> csv::Reader<&[u8]> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .from_reader(bytes)
}

fn is_prose_with_quote(text: &str) -> bool {
    ["# ", "% ", "// "]
        .iter()
        .any(|mark| text.starts_with(mark))
        && text[..line_len(text)].contains('"')
}

fn line_len(text: &str) -> usize {
    memchr::memchr2(b'\r', b'\n', text.as_bytes()).unwrap_or(text.len())
}

/// Splits the first line of `text`, and gives its length.
#[inline]
fn split_at<'a>(delimiter: u8, text: &'a str, fields: &mut Vec<&'a str>) -> usize {
    fields.clear();
    let mut start = 0;
    for (at, byte) in text.bytes().enumerate() {
        if byte == delimiter {
            fields.push(&text[start..at]);
            start = at + 1;
        } else if byte == b'\n' || byte == b'\r' {
            fields.push(&text[start..at]);
            return at;
        }
    }
    fields.push(&text[start..]);
    text.len()
}

/// The same at runs of white space.
fn split_at_spaces<'a>(text: &'a str, fields: &mut Vec<&'a str>) -> usize {
    fields.clear();
    let len = line_len(text);
    let mut rest = text[..len].trim_ascii_start();
    while !rest.is_empty() {
        let in_quotes = rest
            .strip_prefix('"')
            .and_then(|inner| inner.split_once('"'));
        let (field, after) = in_quotes
            .or_else(|| rest.split_once([' ', '\t']))
            .unwrap_or((rest, ""));
        fields.push(field);
        rest = after.trim_ascii_start();
    }
    len
}
