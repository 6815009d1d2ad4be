//! PNG images as masks.

use std::io::Cursor;
use std::path::Path;

use jostle::Mask;
use png::{ColorType, Decoder, Transformations};

use crate::error::Problem;
use crate::figure::Figure;
use crate::memory::MemoryLimit;
use crate::sheet::Sheet;
use crate::source::Source;
use crate::{ErrorKind, ReadError};

/// 16,384 pixels square.
const MOST_PIXELS: u64 = 1 << 28;

/// The pixels of a PNG image, of any colour type, whose alpha is above 127.
///
/// An image without transparency is solid all over.
pub fn read_mask(path: impl AsRef<Path>) -> Result<Mask, ReadError> {
    let mask = Source::open(path.as_ref())
        .and_then(|source| decode(&source.into_bytes(MemoryLimit::default())?));
    mask.map_err(|problem| problem.in_file(path.as_ref()))
}

pub(crate) fn parse(bytes: &[u8]) -> Result<Sheet, Problem> {
    let mask = decode(bytes)?;
    let mut sheet = Sheet::default();
    if mask.area() == u64::from(mask.width()) * u64::from(mask.height()) {
        sheet
            .warnings
            .add("the image has no transparent pixel, so all of it is solid".to_owned());
    }
    sheet.push_figure(0, Figure::unit_cells(mask), "the image".to_owned());
    Ok(sheet)
}

fn decode(bytes: &[u8]) -> Result<Mask, Problem> {
    let broken = |error: png::DecodingError| {
        ErrorKind::Broken.because(format!("this is not a valid PNG image: {error}"))
    };
    let mut decoder = Decoder::new(Cursor::new(bytes));
    // Palettes and colour keys become an alpha channel of eight bits.
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(broken)?.size();
    if u64::from(width) * u64::from(height) > MOST_PIXELS {
        return Err(ErrorKind::TooLarge.because(format!(
            "{width} x {height} pixels are past the limit of {MOST_PIXELS}"
        )));
    }
    let mut reader = decoder.read_info().map_err(broken)?;
    let mut pixels = vec![0; reader.output_buffer_size().unwrap_or(0)];
    let frame = reader.next_frame(&mut pixels).map_err(broken)?;
    let has_alpha = matches!(
        frame.color_type,
        ColorType::Rgba | ColorType::GrayscaleAlpha
    );
    let samples = frame.color_type.samples();
    let is_solid = |x: u32, y: u32| {
        !has_alpha || pixels[y as usize * frame.line_size + (x as usize + 1) * samples - 1] > 127
    };
    Mask::from_fn(frame.width, frame.height, is_solid)
        .map_err(|error| ErrorKind::TooLarge.because(error))
}
