//! Rows of CSV.

use std::fmt::Write as _;
use std::io::Write;

use anyhow::Result;
use csv::{ByteRecord, QuoteStyle, Writer, WriterBuilder};
use jostle_io::{Document, Label};

use crate::playback::{Files, SECOND_FILE};

/// So many ids of each file are kept as fields.
const KEPT_NAMES: usize = 1 << 18;

/// The ids of the bodies. The same ones come in frame after frame, so each is made a field only once.
pub struct Names<'a> {
    files: &'a Files,
    kept: Vec<Vec<Field>>,
}

impl<'a> Names<'a> {
    pub fn of(files: &'a Files) -> Self {
        let first_ones = |document: &Document| {
            let tags = 0..document.id_count().min(KEPT_NAMES) as u64;
            tags.map(|tag| Field::of(&document.name(tag))).collect()
        };
        Self {
            files,
            kept: files.documents().iter().map(first_ones).collect(),
        }
    }
}

pub struct Output<'a, W: Write> {
    writer: Writer<W>,
    names: &'a Names<'a>,
    row: ByteRecord,
    /// Room for one number.
    digits: String,
}

impl<'a, W: Write> Output<'a, W> {
    pub fn new(sink: W, names: &'a Names<'a>) -> Self {
        let mut builder = WriterBuilder::new();
        // Only a label can need quotes, and it gets them as it becomes a `Field`.
        builder
            .quote_style(QuoteStyle::Never)
            .buffer_capacity(1 << 16);
        Self {
            writer: builder.from_writer(sink),
            names,
            row: ByteRecord::new(),
            digits: String::new(),
        }
    }

    #[inline]
    pub fn word(&mut self, word: &str) {
        self.row.push_field(word.as_bytes());
    }

    #[inline]
    pub fn field(&mut self, field: &Field) {
        self.row.push_field(&field.0);
    }

    /// The ids of two bodies.
    #[inline]
    pub fn names(&mut self, tags: [u64; 2]) {
        for tag in tags {
            match self.names.kept[(tag / SECOND_FILE) as usize].get((tag % SECOND_FILE) as usize) {
                Some(field) => self.field(field),
                None => self.field(&Field::of(&self.names.files.name(tag))),
            }
        }
    }

    #[inline]
    pub fn number(&mut self, number: f32) {
        // Adding zero gets rid of a minus zero.
        let number = number + 0.0;
        if is_ordinary(number) {
            self.word(zmij::Buffer::new().format_finite(number));
        } else {
            self.digits.clear();
            write!(self.digits, "{number}").expect("a string takes any text");
            self.row.push_field(self.digits.as_bytes());
        }
    }

    #[inline]
    pub fn end_row(&mut self) -> Result<()> {
        let written = self.writer.write_byte_record(&self.row);
        self.row.clear();
        written.map_err(|error| match error.into_kind() {
            // As such, so that a closed pipe is recognised.
            csv::ErrorKind::Io(error) => error.into(),
            other => anyhow::anyhow!("{other:?}"),
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        Ok(self.writer.flush()?)
    }
}

/// Whether `zmij`, which is several times as fast, writes it as `Display` does.
///
/// It gives others an exponent or a `.0`, and may round the other way where a short binary fraction makes a tie.
#[inline]
fn is_ordinary(number: f32) -> bool {
    let scaled = number * 16_384.0;
    (1e-4..512.0).contains(&number.abs()) && scaled as i32 as f32 != scaled
}

/// A label as a CSV field that a spreadsheet shows and does not run.
pub struct Field(Box<[u8]>);

impl Field {
    pub fn of(label: &Label) -> Self {
        let mut text = label.to_string();
        if label.as_number().is_none() && text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
            text.insert(0, '\'');
        }
        // A spreadsheet may part fields at a semicolon or a tab too.
        if !text.contains([',', ';', '\t', '"', '\n', '\r']) {
            return Self(text.into_bytes().into());
        }
        let mut writer = WriterBuilder::new()
            .quote_style(QuoteStyle::Always)
            .from_writer(Vec::new());
        writer.write_record([text]).expect("a list takes any bytes");
        let line = writer.into_inner().expect("a list takes any bytes");
        Self(line.trim_ascii_end().into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn ordinary_numbers_are_written_as_rust_writes_them() {
        // Ties need zeros at the end, so one series has those.
        let all = (0..1 << 31)
            .step_by(4099)
            .chain((0..1 << 31).step_by(1 << 10));
        for number in all
            .map(f32::from_bits)
            .filter(|&number| super::is_ordinary(number))
        {
            assert_eq!(
                zmij::Buffer::new().format_finite(number),
                number.to_string()
            );
        }
    }
}
