//! Hands a file to the reader of its format.

use std::path::Path;

use crate::error::Problem;
use crate::identify::{Content, identify};
use crate::reference_system::ReferenceSystem;
use crate::sheet::Sheet;
use crate::source::Source;
use crate::{ErrorKind, Format, ReadOptions, mesh};

pub(crate) fn read(
    path: &Path,
    source: Source<'_>,
    options: &ReadOptions,
) -> Result<(Format, Sheet), Problem> {
    options.check()?;
    let (format, mut content) = identify(path, source, options)?;
    if options.in_space && !matches!(format, Format::Table | Format::Lammps) && !format.is_mesh() {
        return Err(ErrorKind::InvalidOption.because("3D is asked for, but this format is flat"));
    }
    let mut sheet = match (format, &mut content) {
        (_, content) if format.is_mesh() => {
            mesh::parse(format, path, content, options)?.into_sheet()
        }
        #[cfg(feature = "table")]
        (Format::Table, Content::Text(text)) => crate::table::parse(text, options)?,
        #[cfg(feature = "geojson")]
        (Format::GeoJson, Content::Text(text)) => {
            crate::geo_json::parse(text.read_all()?, options)?
        }
        #[cfg(feature = "wkt")]
        (Format::Wkt, Content::Text(text)) => {
            crate::well_known_text::parse(text.read_all()?, options)?
        }
        #[cfg(feature = "tiled")]
        (Format::Tiled, Content::Text(text)) => {
            crate::tiled::parse(path, text.read_all()?, options)?
        }
        #[cfg(feature = "grid-map")]
        (Format::GridMap, Content::Text(text)) => crate::grid_map::parse(text.read_all()?)?,
        #[cfg(feature = "lammps")]
        (Format::Lammps, Content::Text(text)) => crate::lammps::parse(text, options)?,
        #[cfg(feature = "png")]
        (Format::Png, Content::Binary(bytes)) => crate::image::parse(bytes)?,
        _ => return Err(format.needs_feature()),
    };
    if let Content::Text(text) = content {
        text.warn_of_encoding(&mut sheet.warnings);
    }
    if sheet.system.is_none()
        && matches!(format, Format::Table | Format::Wkt | Format::GeoJson)
        && sheet.starts_far_out()
    {
        sheet.system = Some(ReferenceSystem::Projected);
    }
    options
        .memory_limit
        .check(sheet.footprint(), "the bodies")?;
    Ok((format, sheet))
}
