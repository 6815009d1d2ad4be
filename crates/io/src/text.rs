//! A file's text, a stretch at a time, and the lines of places in it.

use crate::error::Problem;
use crate::memory::MemoryLimit;
use crate::source::Source;
use crate::warnings::Warnings;
use crate::{ErrorKind, ReadOptions, Remedy, TextDecoder};

pub(crate) struct Text<'a> {
    source: Source<'a>,
    decoder: TextDecoder,
    limit: MemoryLimit,
    piece: Vec<u8>,
    /// What is decoded and not yet passed.
    stretch: String,
    /// The line on which that begins.
    first_line: usize,
    reaches_end: bool,
    has_line_feeds: bool,
}

impl<'a> Text<'a> {
    pub(crate) fn new(source: Source<'a>, options: &ReadOptions) -> Result<Self, Problem> {
        let mut text = Self {
            source,
            decoder: options.decoder()?,
            limit: options.memory_limit,
            piece: Vec::new(),
            stretch: String::new(),
            first_line: 1,
            reaches_end: false,
            has_line_feeds: false,
        };
        text.read_piece()?;
        Ok(text)
    }

    pub(crate) fn stretch(&self) -> &str {
        &self.stretch
    }

    /// The line of the file on which a byte of the stretch is.
    pub(crate) fn line_at(&self, offset: usize) -> usize {
        self.first_line + line_at(&self.stretch, offset) - 1
    }

    /// Whether the stretch ends where the file does.
    pub(crate) fn reaches_end(&self) -> bool {
        self.reaches_end
    }

    /// How many of the file's bytes are read, and how many it has if that is known.
    pub(crate) fn progress(&self) -> (u64, Option<u64>) {
        (self.source.position, self.source.len)
    }

    /// Drops the first `len` bytes of the stretch, and makes the rest at least twice as long.
    pub(crate) fn advance(&mut self, len: usize) -> Result<(), Problem> {
        self.first_line = self.line_at(len);
        self.stretch.drain(..len);
        // What is left is an unfinished row. The doubling keeps the time to find its end linear.
        let left = self.stretch.len();
        (self.limit.check_row(left)).map_err(|problem| problem.at(self.first_line))?;
        while !self.reaches_end && self.stretch.len() <= 2 * left {
            self.read_piece()?;
        }
        Ok(())
    }

    /// Makes the stretch hold so many lines, unless they are very long.
    pub(crate) fn read_lines(&mut self, count: usize) -> Result<(), Problem> {
        let mut lines = count_line_feeds(self.stretch.as_bytes());
        while !self.reaches_end
            && lines < count
            && self.limit.check_row(2 * self.stretch.len()).is_ok()
        {
            let before = self.stretch.len();
            self.read_piece()?;
            lines += count_line_feeds(&self.stretch.as_bytes()[before..]);
        }
        Ok(())
    }

    /// Makes the stretch the whole text.
    pub(crate) fn read_all(&mut self) -> Result<&str, Problem> {
        self.limit.check_file(self.source.len.unwrap_or(0))?;
        while !self.reaches_end {
            self.read_piece()?;
            self.limit.check_file(self.stretch.len() as u64)?;
        }
        Ok(&self.stretch)
    }

    pub(crate) fn warn_of_encoding(&self, warnings: &mut Warnings) {
        if let Some(warning) = self.decoder.warning() {
            warnings.add_for_file(warning, Remedy::Encoding);
        }
    }

    fn read_piece(&mut self) -> Result<(), Problem> {
        let start = self.stretch.len();
        self.reaches_end = self.source.read_piece(&mut self.piece)?;
        (self.decoder).decode(&self.piece, self.reaches_end, &mut self.stretch);

        let new = &self.stretch[start..];
        if let Some(at) = new.find('\0') {
            return Err(ErrorKind::Broken
                .because("the file is not text, nor a PNG image, nor a binary STL or glTF mesh")
                .at(self.line_at(start + at)));
        }
        // Old Mac programs end lines with a carriage return alone.
        self.has_line_feeds |= new.contains('\n');
        if !self.has_line_feeds {
            let mended = new.replace('\r', "\n");
            self.stretch.replace_range(start.., &mended);
        }
        Ok(())
    }
}

pub(crate) fn count_line_feeds(bytes: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', bytes).count()
}

/// The line, from 1, of the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + count_line_feeds(&text.as_bytes()[..offset.min(text.len())])
}

/// Gives the lines of places that come in order, in linear time for them all.
pub(crate) struct LineCounter<'a> {
    bytes: &'a [u8],
    offset: usize,
    line: usize,
}

impl<'a> LineCounter<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Self {
            bytes: text.as_bytes(),
            offset: 0,
            line: 1,
        }
    }

    pub(crate) fn line_at(&mut self, offset: usize) -> usize {
        let passed = self.bytes.get(self.offset..offset).unwrap_or_default();
        self.line += count_line_feeds(passed);
        self.offset += passed.len();
        self.line
    }
}
