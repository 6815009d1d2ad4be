//! Tells what kind of file it is. Files are often misnamed, so the content decides, and the name only where that
//! is no help.

use std::path::Path;

use crate::error::Problem;
use crate::source::Source;
use crate::text::Text;
use crate::{ErrorKind, Format, ReadOptions};

/// Files that people bring in the hope that they are read: their first bytes, and what to do with them.
const FOREIGN: [(&[u8], &str); 7] = [
    (
        b"PK\x03\x04",
        "a workbook or a zip archive; unpack it, or save it as CSV",
    ),
    (b"\xd0\xcf\x11\xe0", "a workbook; save it as CSV"),
    (b"\x1f\x8b", "compressed; unpack it"),
    (b"\x28\xb5\x2f\xfd", "compressed; unpack it"),
    (b"PAR1\x15", "Parquet; export it as CSV"),
    (
        b"SQLite format 3\0",
        "an SQLite database or a GeoPackage; export it as CSV or GeoJSON",
    ),
    (b"\0\0\x27\x0a", "a shapefile; export it as GeoJSON"),
];

pub(crate) enum Content<'a> {
    Binary(Vec<u8>),
    Text(Box<Text<'a>>),
}

pub(crate) fn identify<'a>(
    path: &Path,
    mut source: Source<'a>,
    options: &ReadOptions,
) -> Result<(Format, Content<'a>), Problem> {
    let head = source.peek(512)?;
    if let Some(format) = binary_format(path, &head, source.len, options)? {
        return Ok((
            format,
            Content::Binary(source.into_bytes(options.memory_limit)?),
        ));
    }
    if let Some(what) = foreign_kind(&head) {
        return Err(ErrorKind::Unsupported.because(format!("the file is {what}")));
    }
    if is_wkb(&head) {
        return Err(wkb_refusal());
    }
    let mut text = Box::new(Text::new(source, options)?);
    let format = match options.format {
        Some(format) => format,
        None => text_format(path, &mut text)?,
    };
    Ok((format, Content::Text(text)))
}

fn foreign_kind(head: &[u8]) -> Option<&'static str> {
    let (_, what) = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic))?;
    Some(what)
}

fn binary_format(
    path: &Path,
    head: &[u8],
    len: Option<u64>,
    options: &ReadOptions,
) -> Result<Option<Format>, Problem> {
    let known = options.format;
    let mut as_text = String::new();
    options.decoder()?.decode(head, true, &mut as_text);
    let is_text = !as_text.contains('\0');
    // The header of an STL file is free text, and may even begin as that of a text STL does.
    let has_size_of_stl = binary_stl_size(head).is_some_and(|size| match len {
        Some(len) => size == len,
        None => !is_text && size < 1 << 30 && foreign_kind(head).is_none(),
    });
    let is_called_stl = known.map_or(extension(path) == "stl", |known| known == Format::Stl);

    let format = if known == Some(Format::Png) || head.starts_with(b"\x89PNG") {
        Format::Png
    } else if head.starts_with(b"glTF") && head.get(7) == Some(&0) {
        Format::Gltf
    } else if has_size_of_stl || (is_called_stl && !is_text) {
        Format::Stl
    } else {
        return Ok(None);
    };
    Ok(known.is_none_or(|known| known == format).then_some(format))
}

fn text_format(path: &Path, text: &mut Text<'_>) -> Result<Format, Problem> {
    let extension = extension(path);
    let start = text
        .stretch()
        .trim_start_matches(|c: char| c.is_whitespace() || c == '\x1e');
    let is_list_of_objects =
        (start.strip_prefix('[')).is_some_and(|list| list.trim_start().starts_with('{'));

    Ok(
        if start.starts_with("ITEM: TIME")
            || start.starts_with("ITEM: UNITS")
            || extension == "lammpstrj"
        {
            Format::Lammps
        } else if start.starts_with('{') || is_list_of_objects {
            json_format(&extension, text.read_all()?)
        } else if extension == "geojson" {
            Format::GeoJson
        } else if start.starts_with('<') || extension == "tmx" || extension == "tmj" {
            Format::Tiled
        } else if start.starts_with("type octile") || extension == "map" {
            Format::GridMap
        } else if starts_a_geometry(start)
            || start.lines().next().is_some_and(is_hex_wkb)
            || extension == "wkt"
        {
            Format::Wkt
        } else if starts_a_solid(start) {
            Format::Stl
        } else if extension == "obj" || (starts_with_vertices(start) && has_faces(text.read_all()?))
        {
            Format::Obj
        } else if extension == "stl" {
            Format::Stl
        } else if extension == "gltf" || extension == "glb" {
            Format::Gltf
        } else {
            Format::Table
        },
    )
}

fn json_format(extension: &str, json: &str) -> Format {
    let has = |word: &str| json.contains(&format!("\"{word}\""));
    if extension == "gltf" || (has("asset") && has("accessors") && !has("coordinates")) {
        Format::Gltf
    } else if has("tilewidth") && (extension == "tmj" || !(has("geometry") && has("Feature"))) {
        Format::Tiled
    } else {
        Format::GeoJson
    }
}

fn extension(path: &Path) -> String {
    (path.extension().unwrap_or_default().to_string_lossy()).to_ascii_lowercase()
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
fn starts_with_vertices(text: &str) -> bool {
    const BEFORE_FACES: [&str; 8] = ["mtllib", "usemtl", "o", "g", "s", "v", "vt", "vn"];
    let vertices = keywords(text)
        .take_while(|word| BEFORE_FACES.contains(word))
        .filter(|&word| word == "v");
    vertices.count() >= 3
}

fn has_faces(text: &str) -> bool {
    keywords(text).any(|word| word == "f")
}

/// Whether `text` begins as well-known text does, also of a kind that is not read.
pub(crate) fn starts_a_geometry(text: &str) -> bool {
    const KINDS: [&str; 9] = [
        "POINT",
        "LINESTRING",
        "LINEARRING",
        "POLYGON",
        "GEOMETRYCOLLECTION",
        "CIRCULARSTRING",
        "COMPOUNDCURVE",
        "CURVEPOLYGON",
        "POLYHEDRALSURFACE",
    ];
    let (_, text) = split_srid(text);
    let head: String = text.chars().take(40).collect();
    let head = head.to_ascii_uppercase();
    let head = head.strip_prefix("MULTI").unwrap_or(&head);
    let Some(rest) = KINDS.iter().find_map(|kind| head.strip_prefix(kind)) else {
        return false;
    };
    let rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == 'Z' || c == 'M');
    rest.starts_with('(') || rest.starts_with("EMPTY")
}

/// PostGIS puts `SRID=4326;` in front. This gives that number, and what follows.
pub(crate) fn split_srid(text: &str) -> (Option<u32>, &str) {
    let split = || {
        let (_, rest) = text
            .split_at_checked(5)
            .filter(|(head, _)| head.eq_ignore_ascii_case("SRID="))?;
        let after = rest.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-' || c == ' ');
        let srid = rest[..rest.len() - after.len()].trim().parse().ok();
        Some((srid, after.strip_prefix(';')?.trim_start()))
    };
    split().unwrap_or((None, text))
}

/// Well-known binary begins with a byte order, and then a type in four bytes.
fn is_wkb(bytes: &[u8]) -> bool {
    let kind = match *bytes {
        [0, a, b, c, d, ..] => u32::from_be_bytes([a, b, c, d]),
        [1, a, b, c, d, ..] => u32::from_le_bytes([a, b, c, d]),
        _ => return false,
    };
    // PostGIS has flags in the highest bits, and ISO counts the dimensions in thousands.
    let kind = kind & !(0b111 << 29);
    kind < 4000 && (1..=17).contains(&(kind % 1000))
}

pub(crate) fn is_hex_wkb(text: &str) -> bool {
    let digits = text
        .trim()
        .trim_start_matches("\\x")
        .trim_start_matches("0x");
    if digits.len() < 18 || !digits.bytes().all(|digit| digit.is_ascii_hexdigit()) {
        return false;
    }
    let byte = |at: usize| u8::from_str_radix(&digits[2 * at..2 * at + 2], 16).unwrap_or_default();
    is_wkb(&std::array::from_fn::<_, 5, _>(byte))
}

pub(crate) fn wkb_refusal() -> Problem {
    ErrorKind::Unsupported
        .because("the geometry is WKB, which is not read; export it as WKT, as `ST_AsText` does")
}
