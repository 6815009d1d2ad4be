//! CSV on standard output.

use std::io::{self, Stdout};

use anyhow::Result;
use csv::{ByteRecord, QuoteStyle, Writer, WriterBuilder};
use jostle_io::Label;

use crate::playback::Files;

/// So many ids are kept as fields. The same ones come in frame after frame.
const KEPT_NAMES: usize = 1 << 16;

pub struct Output<'a> {
    writer: Writer<Stdout>,
    files: &'a Files,
    row: ByteRecord,
    /// A tag and its field, in the place that the tag gives.
    names: Vec<Option<(u64, Field)>>,
}

impl<'a> Output<'a> {
    pub fn new(files: &'a Files) -> Self {
        let mut builder = WriterBuilder::new();
        // Only a label can need quotes, and each gets them once, as it becomes a `Field`.
        builder
            .quote_style(QuoteStyle::Never)
            .buffer_capacity(1 << 16);
        Self {
            writer: builder.from_writer(io::stdout()),
            files,
            row: ByteRecord::new(),
            names: vec![None; KEPT_NAMES],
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
            // The second file's tags count from 0 too, but for their highest bits.
            let place = &mut self.names[(tag ^ (tag >> 17)) as usize % KEPT_NAMES];
            place.take_if(|(kept, _)| *kept != tag);
            let (_, field) = place.get_or_insert_with(|| (tag, Field::of(&self.files.name(tag))));
            self.row.push_field(&field.0);
        }
    }

    /// With the fewest digits that give it back, and no exponent.
    #[inline]
    pub fn number(&mut self, number: f32) {
        // Adding zero gets rid of a minus zero.
        let number = number + 0.0;
        // This is several times as fast as `to_string`, but outside the range it would use an exponent.
        if number == 0.0 || (1e-4..1e6).contains(&number.abs()) {
            let mut digits = zmij::Buffer::new();
            let text = digits.format_finite(number);
            self.word(text.strip_suffix(".0").unwrap_or(text));
        } else {
            self.word(&number.to_string());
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

/// A label as a CSV field that a spreadsheet shows and does not run.
#[derive(Clone)]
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
