//! The kinds of file, and how to tell them apart.

use std::path::Path;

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
    /// A LAMMPS dump: atoms in space, with a [period](crate::Document::period) for each time step.
    Lammps,
}

impl Format {
    /// Whether y points down in it, as on a screen.
    pub fn y_points_down(self) -> bool {
        matches!(self, Self::Tiled | Self::GridMap | Self::Png)
    }

    /// The cargo feature that reads it.
    pub(crate) fn feature(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::GeoJson => "geojson",
            Self::Wkt => "wkt",
            Self::Tiled => "tiled",
            Self::GridMap => "grid-map",
            Self::Png => "png",
            Self::Lammps => "lammps",
        }
    }

    /// Files are often misnamed, so the content decides and the name only where that is no help.
    pub(crate) fn of(path: &Path, text: &str) -> Self {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\x1e');
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["ITEM: TIME", "ITEM: UNITS"]
            .iter()
            .any(|item| start.starts_with(item))
            || extension == "lammpstrj"
        {
            Self::Lammps
        } else if start.starts_with('{') || extension == "geojson" {
            Self::GeoJson
        } else if start.starts_with('<') || extension == "tmx" {
            Self::Tiled
        } else if start.starts_with("type octile") || extension == "map" {
            Self::GridMap
        } else if starts_a_geometry(start) || extension == "wkt" {
            Self::Wkt
        } else {
            Self::Table
        }
    }
}

/// Whether `text` begins as well-known text does.
pub(crate) fn starts_a_geometry(text: &str) -> bool {
    let text = without_reference_system(text);
    let head: String = text
        .chars()
        .take(40)
        .collect::<String>()
        .to_ascii_uppercase();
    let head = head.strip_prefix("MULTI").unwrap_or(&head);
    let rest = ["POINT", "LINESTRING", "POLYGON", "GEOMETRYCOLLECTION"]
        .iter()
        .find_map(|word| head.strip_prefix(word));
    let rest = rest
        .map(|rest| rest.trim_start_matches(|c: char| c.is_whitespace() || c == 'Z' || c == 'M'));
    rest.is_some_and(|rest| rest.starts_with('(') || rest.starts_with("EMPTY"))
}

/// PostGIS puts `SRID=4326;` in front.
pub(crate) fn without_reference_system(text: &str) -> &str {
    let has_one = text
        .get(..5)
        .is_some_and(|head| head.eq_ignore_ascii_case("SRID="));
    text.split_once(';')
        .filter(|_| has_one)
        .map_or(text, |(_, rest)| rest.trim_start())
}
