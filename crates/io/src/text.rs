//! Bytes to text, and places in text to lines.

use std::borrow::Cow;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::ErrorKind;
use crate::error::Problem;

/// Text can triple as it is decoded, and places in it are kept as `u32`, so that is checked too.
const MOST_BYTES: u64 = u32::MAX as u64;

pub(crate) fn read_bytes(path: &Path) -> Result<Vec<u8>, Problem> {
    let failed = |error: std::io::Error| ErrorKind::Io.because(error);
    let file = File::open(path).map_err(failed)?;
    let len = file.metadata().map_err(failed)?.len();
    check_size(len)?;
    let mut bytes = Vec::with_capacity(len as usize);
    file.take(MOST_BYTES + 1)
        .read_to_end(&mut bytes)
        .map_err(failed)?;
    check_size(bytes.len() as u64).map(|()| bytes)
}

fn check_size(len: u64) -> Result<(), Problem> {
    if len > MOST_BYTES {
        Err(ErrorKind::TooLarge.because("the file is past the limit of 4 GiB"))
    } else {
        Ok(())
    }
}

/// UTF-8 or UTF-16, with or without a byte order mark, or else Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Problem> {
    let packed = [
        (&b"PK\x03\x04"[..], "a workbook or a zip archive"),
        (b"\xd0\xcf\x11\xe0", "a workbook"),
        (b"\x1f\x8b", "compressed"),
    ];
    if let Some((_, what)) = packed.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return Err(ErrorKind::Unsupported
            .because(format!("the file is {what}; unpack it, or save it as CSV")));
    }
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or_else(|| match bytes {
        [1..=255, 0, _, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, _, ..] => (UTF_16BE, 0),
        _ if std::str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        _ => (WINDOWS_1252, 0),
    });
    let damaged =
        || ErrorKind::Broken.because(format!("the text is not valid {}", encoding.name()));
    let mut text = (encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]))
        .ok_or_else(damaged)?;
    if let Some(at) = text.find('\0') {
        return Err(ErrorKind::Broken
            .because("the file is not text, nor a PNG image, nor a binary STL or glTF mesh")
            .at(line_at(&text, at)));
    }
    if !text.contains('\n') && text.contains('\r') {
        text = text.replace('\r', "\n").into();
    }
    check_size(text.len() as u64).map(|()| text)
}

/// The line, from 1, of the byte at `offset`.
pub(crate) fn line_at(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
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
        self.line += passed.iter().filter(|&&byte| byte == b'\n').count();
        self.offset += passed.len();
        self.line
    }
}
