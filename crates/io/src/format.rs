//! The kinds of file, and how to tell them apart.

use std::borrow::Cow;
use std::path::Path;

use crate::error::Problem;
use crate::{ErrorKind, text};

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
    /// Wavefront OBJ: a mesh for each object.
    Obj,
    /// STL, as text or binary: one mesh.
    Stl,
    /// glTF 2, as text or binary: a mesh for each node of the default scene that has one.
    Gltf,
}

impl Format {
    /// Whether y points down in it, as on a screen.
    pub fn y_points_down(self) -> bool {
        matches!(self, Self::Tiled | Self::GridMap | Self::Png)
    }

    /// Whether it holds triangles in space, which only [`bodies3`](crate::Document::bodies3) gives.
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Obj | Self::Stl | Self::Gltf)
    }

    /// The error for a build that cannot read it.
    pub(crate) fn needs_feature(self) -> Problem {
        ErrorKind::Unsupported.because(format!(
            "reading this format needs the feature `{}` of jostle-io",
            self.feature()
        ))
    }

    fn feature(self) -> &'static str {
        match self {
            Self::Table => "table",
            Self::GeoJson => "geojson",
            Self::Wkt => "wkt",
            Self::Tiled => "tiled",
            Self::GridMap => "grid-map",
            Self::Png => "png",
            Self::Lammps => "lammps",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Gltf => "gltf",
        }
    }

    /// What the file is, unless that is `known`, and its text. A binary file has none.
    pub(crate) fn identify<'a>(
        path: &Path,
        bytes: &'a [u8],
        known: Option<Self>,
    ) -> Result<(Self, Option<Cow<'a, str>>), Problem> {
        let binary = if known == Some(Self::Png) || bytes.starts_with(b"\x89PNG") {
            Some(Self::Png)
        } else if bytes.starts_with(b"glTF") && bytes.get(7) == Some(&0) {
            Some(Self::Gltf)
        } else {
            // Its header is free text, and may even begin as that of a text STL does.
            (binary_stl_size(bytes) == Some(bytes.len() as u64)).then_some(Self::Stl)
        };
        if let Some(format) = binary.filter(|&format| known.is_none_or(|known| known == format)) {
            return Ok((format, None));
        }
        let is_named_stl = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("stl"));
        let may_be_stl = known.map_or(is_named_stl, |known| known == Self::Stl);
        match text::decode(bytes) {
            Ok(text) => Ok((known.unwrap_or_else(|| Self::of(path, &text)), Some(text))),
            Err(problem) if may_be_stl && problem.kind == ErrorKind::Broken => {
                Ok((Self::Stl, None))
            }
            Err(problem) => Err(problem),
        }
    }

    /// Files are often misnamed, so the content decides and the name only where that is no help.
    fn of(path: &Path, text: &str) -> Self {
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\x1e');
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        if ["ITEM: TIME", "ITEM: UNITS"]
            .iter()
            .any(|item| start.starts_with(item))
            || extension == "lammpstrj"
        {
            Self::Lammps
        } else if start.starts_with('{') && (extension == "gltf" || is_gltf(start)) {
            Self::Gltf
        } else if start.starts_with('{') || extension == "geojson" {
            Self::GeoJson
        } else if start.starts_with('<') || extension == "tmx" {
            Self::Tiled
        } else if start.starts_with("type octile") || extension == "map" {
            Self::GridMap
        } else if starts_a_geometry(start) || extension == "wkt" {
            Self::Wkt
        } else if starts_a_solid(start) {
            Self::Stl
        } else if extension == "obj" || is_obj(start) {
            Self::Obj
        } else if extension == "stl" {
            Self::Stl
        } else if extension == "gltf" || extension == "glb" {
            Self::Gltf
        } else {
            Self::Table
        }
    }
}

/// How long a binary STL file must be, by the count of triangles in its header.
pub(crate) fn binary_stl_size(bytes: &[u8]) -> Option<u64> {
    let count = u32::from_le_bytes(*bytes.get(80..)?.first_chunk()?);
    Some(84 + 50 * u64::from(count))
}

/// The first word of each line that is neither empty nor a comment.
fn keywords(text: &str) -> impl Iterator<Item = &str> {
    let words = text
        .lines()
        .filter_map(|line| line.split_whitespace().next());
    words.filter(|word| !word.starts_with('#'))
}

fn starts_a_solid(text: &str) -> bool {
    let mut words = keywords(text).map(str::to_ascii_lowercase);
    words.next().is_some_and(|word| word == "solid")
        && words
            .next()
            .is_some_and(|word| word == "facet" || word == "endsolid")
}

/// A table may begin with a column `v` or `o`, but its rows do not go on as OBJ does.
fn is_obj(text: &str) -> bool {
    const BEFORE_FACES: [&str; 8] = ["mtllib", "usemtl", "o", "g", "s", "v", "vt", "vn"];
    let vertices = keywords(text)
        .take_while(|word| BEFORE_FACES.contains(word))
        .filter(|&word| word == "v");
    vertices.count() >= 3 && keywords(text).any(|word| word == "f")
}

fn is_gltf(json: &str) -> bool {
    json.contains("\"asset\"")
        && json.contains("\"accessors\"")
        && !json.contains("\"coordinates\"")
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
