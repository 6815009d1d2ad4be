use std::path::Path;

use crate::error::Problem;
use crate::sheet::Sheet;
use crate::{ErrorKind, ReadOptions, geo_json, grid_map, image, table, text, tmx, well_known_text};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Rows of bodies or trajectories, such as CSV.
    Table,
    /// GeoJSON: a body for each feature.
    GeoJson,
    /// Well-known text: a body for each geometry.
    Wkt,
    /// A Tiled map: a body for each object, and for each tile that has collision shapes.
    Tiled,
    /// A Moving AI grid: one tile map of the cells that are not walkable.
    GridMap,
    /// A PNG image: one mask of the pixels whose alpha is above 127.
    Png,
}

impl Format {
    /// Whether y points down in it, as on a screen.
    pub fn y_points_down(self) -> bool {
        matches!(self, Self::Tiled | Self::GridMap | Self::Png)
    }

    /// Files are often misnamed, so the content decides and the name only where that is no help.
    fn of(path: &Path, text: &str) -> Self {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\x1e');
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if start.starts_with('{') || extension == "geojson" {
            Self::GeoJson
        } else if start.starts_with('<') || extension == "tmx" {
            Self::Tiled
        } else if start.starts_with("type octile") || extension == "map" {
            Self::GridMap
        } else if well_known_text::starts_a_geometry(start) || extension == "wkt" {
            Self::Wkt
        } else {
            Self::Table
        }
    }
}

pub(crate) fn parse(
    path: &Path,
    bytes: &[u8],
    options: &ReadOptions,
) -> Result<(Format, Sheet), Problem> {
    options.check()?;
    let is_png = options
        .format
        .map_or(bytes.starts_with(b"\x89PNG"), |format| {
            format == Format::Png
        });
    let text = if is_png {
        "".into()
    } else {
        text::decode(bytes)?
    };
    let format = options.format.unwrap_or_else(|| {
        if is_png {
            Format::Png
        } else {
            Format::of(path, &text)
        }
    });
    if format != Format::Table && (options.in_space || options.columns.is_some()) {
        return Err(ErrorKind::InvalidOption.because("--3d and --columns apply to tables only"));
    }
    let sheet = match format {
        Format::Table => table::parse(&text, options),
        Format::GeoJson => geo_json::parse(&text),
        Format::Wkt => well_known_text::parse(&text),
        Format::Tiled => tmx::parse(path, &text),
        Format::GridMap => grid_map::parse(&text),
        Format::Png => image::parse(bytes),
    };
    Ok((format, sheet?))
}
