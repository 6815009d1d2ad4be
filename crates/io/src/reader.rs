//! Hands a file to the reader of its format.

use std::path::Path;

use crate::error::Problem;
use crate::sheet::Sheet;
use crate::{ErrorKind, Format, ReadOptions, mesh};

pub(crate) fn parse(
    path: &Path,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<(Format, Sheet), Problem> {
    options.check()?;
    let (format, text) = Format::identify(path, bytes, options.format)?;
    let is_wrongly_3d = options.in_space && format != Format::Lammps && !format.is_mesh();
    if format != Format::Table && (is_wrongly_3d || options.columns.is_some()) {
        return Err(ErrorKind::InvalidOption.because("--3d and --columns apply to tables only"));
    }
    if format.is_mesh() {
        let precision = if options.has_own_origins {
            mesh::Precision::Double
        } else {
            mesh::Precision::Single
        };
        let model = mesh::parse(format, path, bytes, text.as_deref(), precision)?;
        return Ok((format, model.into_sheet()));
    }
    #[allow(unused_variables, reason = "a build may have no format of text")]
    let text = text.unwrap_or_default();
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
        _ => Err(format.needs_feature()),
    };
    Ok((format, sheet?))
}
