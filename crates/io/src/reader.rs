//! Hands a file to the reader of its format.

use std::path::Path;

use crate::error::Problem;
use crate::sheet::Sheet;
use crate::{ErrorKind, Format, ReadOptions, text};

pub(crate) fn parse(
    path: &Path,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<(Format, Sheet), Problem> {
    options.check()?;
    let known = (options.format).or_else(|| bytes.starts_with(b"\x89PNG").then_some(Format::Png));
    let text = match known {
        Some(Format::Png) => "".into(),
        _ => text::decode(bytes)?,
    };
    let format = known.unwrap_or_else(|| Format::of(path, &text));
    let is_wrongly_3d = options.in_space && format != Format::Lammps;
    if format != Format::Table && (is_wrongly_3d || options.columns.is_some()) {
        return Err(ErrorKind::InvalidOption.because("--3d and --columns apply to tables only"));
    }
    let sheet = match format {
        #[cfg(feature = "table")]
        Format::Table => crate::table::parse(&text, options),
        #[cfg(feature = "geojson")]
        Format::GeoJson => crate::geo_json::parse(&text),
        #[cfg(feature = "wkt")]
        Format::Wkt => crate::well_known_text::parse(&text),
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::tmx::parse(path, &text),
        #[cfg(feature = "grid-map")]
        Format::GridMap => crate::grid_map::parse(&text),
        #[cfg(feature = "lammps")]
        Format::Lammps => crate::lammps::parse(&text, options),
        #[cfg(feature = "png")]
        Format::Png => crate::image::parse(bytes),
        #[allow(unreachable_patterns, reason = "it is reached where a feature is off")]
        _ => Err(ErrorKind::Unsupported.because(format!(
            "reading this format needs the feature `{}` of jostle-io",
            format.feature()
        ))),
    };
    Ok((format, sheet?))
}
