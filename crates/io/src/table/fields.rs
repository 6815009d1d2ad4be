//! Text to rows of fields.

use csv::{ReaderBuilder, StringRecord};

use crate::ErrorKind;
use crate::error::Problem;
use crate::text::{Text, line_at};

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
pub(super) fn split(line: &str, delimiter: u8) -> StringRecord {
    if delimiter != b' ' && !line.contains('"') {
        // A CSV reader takes far longer to set up than this does.
        return line.split(delimiter as char).collect();
    }
    let mut record = StringRecord::new();
    // An open quote leaves what was read up to there.
    let _ = Rows::new(line, 0, delimiter).read(&mut record);
    record
}

pub(super) struct Rows<'a> {
    text: &'a str,
    /// Whether the file goes on, so that the last row here may not be whole.
    is_cut: bool,
    start: usize,
    /// Where the next row begins, and on which line.
    pub offset: usize,
    line: usize,
    /// None where white space parts the fields.
    csv: Option<csv::Reader<&'a [u8]>>,
}

impl<'a> Rows<'a> {
    /// The whole rows of the text's stretch, from the byte `start` on.
    pub(super) fn of(text: &'a Text<'_>, start: usize, delimiter: u8) -> Self {
        Self {
            is_cut: !text.reaches_end(),
            line: text.first_line() + line_at(text.stretch(), start) - 1,
            ..Self::new(text.stretch(), start, delimiter)
        }
    }

    fn new(text: &'a str, start: usize, delimiter: u8) -> Self {
        let mut builder = ReaderBuilder::new();
        builder
            .has_headers(false)
            .flexible(true)
            .delimiter(delimiter);
        let csv = (delimiter != b' ').then(|| builder.from_reader(&text.as_bytes()[start..]));
        Self {
            text,
            is_cut: false,
            start,
            offset: start,
            line: 1,
            csv,
        }
    }

    /// Reads the next row that is not blank, and gives its line and its text.
    #[inline]
    pub(super) fn read(
        &mut self,
        record: &mut StringRecord,
    ) -> Result<Option<(usize, &'a str)>, Problem> {
        let bytes = self.text.as_bytes();
        let mut line_feeds_before = 0;
        while let Some(&byte @ (b'\r' | b'\n')) = bytes.get(self.offset) {
            line_feeds_before += usize::from(byte == b'\n');
            self.offset += 1;
        }
        self.line += line_feeds_before;
        let line = self.line;
        let rest = &self.text[self.offset..];
        if rest.is_empty() {
            return Ok(None);
        }

        let (len, line_feeds) = match &mut self.csv {
            Some(csv) => {
                let before = csv.position().line() as usize + line_feeds_before;
                (csv.read_record(record))
                    .map_err(|error| ErrorKind::Broken.because(error).at(line))?;
                let end = self.start + csv.position().byte() as usize;
                (end - self.offset, csv.position().line() as usize - before)
            }
            None => {
                let len = memchr::memchr2(b'\r', b'\n', rest.as_bytes()).unwrap_or(rest.len());
                split_at_spaces(&rest[..len], record);
                (len, 0)
            }
        };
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
