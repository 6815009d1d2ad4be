//! Where a file's bytes come from.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::mem;
use std::path::Path;

use crate::ErrorKind;
use crate::error::Problem;
use crate::memory::MemoryLimit;

/// Lines are counted in `u32`.
const MOST_BYTES: u64 = u32::MAX as u64;
const PIECE: u64 = 1 << 18;

pub(crate) struct Source<'a> {
    reader: Box<dyn BufRead + 'a>,
    /// A pipe has none.
    pub len: Option<u64>,
    /// How many bytes have been given out.
    pub position: u64,
}

impl<'a> Source<'a> {
    pub(crate) fn open(path: &Path) -> Result<Self, Problem> {
        let file = File::open(path).map_err(failed)?;
        let metadata = file.metadata().map_err(failed)?;
        check_size(metadata.len())?;
        Ok(Self::new(
            BufReader::new(file),
            metadata.is_file().then_some(metadata.len()),
        ))
    }

    pub(crate) fn standard_input() -> Self {
        Self::new(io::stdin().lock(), None)
    }

    pub(crate) fn of(bytes: impl AsRef<[u8]> + 'a) -> Self {
        let len = bytes.as_ref().len() as u64;
        Self::new(Cursor::new(bytes), Some(len))
    }

    fn new(reader: impl BufRead + 'a, len: Option<u64>) -> Self {
        Self {
            reader: Box::new(reader),
            len,
            position: 0,
        }
    }

    /// The first bytes, which are still to be read after this.
    pub(crate) fn peek(&mut self, len: u64) -> Result<Vec<u8>, Problem> {
        let mut head = Vec::new();
        let mut rest = mem::replace(&mut self.reader, Box::new(io::empty()));
        (rest.by_ref().take(len).read_to_end(&mut head)).map_err(failed)?;
        self.reader = Box::new(Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }

    /// Reads on to the end of a line, if one is near, and tells whether that was all.
    ///
    /// A pipe is cut into the same pieces as a file, so that it is read alike.
    pub(crate) fn read_piece(&mut self, piece: &mut Vec<u8>) -> Result<bool, Problem> {
        piece.clear();
        let reader = &mut self.reader;
        reader.take(PIECE).read_to_end(piece).map_err(failed)?;
        let is_last = (piece.len() as u64) < PIECE;
        if !is_last {
            reader
                .take(PIECE)
                .read_until(b'\n', piece)
                .map_err(failed)?;
        }
        self.position += piece.len() as u64;
        check_size(self.position).map(|()| is_last)
    }

    pub(crate) fn into_bytes(mut self, limit: MemoryLimit) -> Result<Vec<u8>, Problem> {
        let len = self.len.unwrap_or(0);
        limit.check_file(len)?;
        let mut bytes = Vec::with_capacity(len as usize);
        let mut piece = Vec::new();
        loop {
            let is_last = self.read_piece(&mut piece)?;
            limit.check_file(self.position)?;
            bytes.extend_from_slice(&piece);
            if is_last {
                return Ok(bytes);
            }
        }
    }
}

fn failed(error: io::Error) -> Problem {
    ErrorKind::Io.because(error)
}

fn check_size(len: u64) -> Result<(), Problem> {
    if len >= MOST_BYTES {
        return Err(ErrorKind::TooLarge.because("the file is past the limit of 4 GiB"));
    }
    Ok(())
}
