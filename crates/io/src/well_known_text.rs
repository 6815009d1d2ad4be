//! WKT: any number of geometries, each of which may span lines.

use jostle::glam::DVec2;
use wkt::Wkt;
use wkt::types::{Coord, LineString, Point, Polygon};

use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::format::without_reference_system;
use crate::sheet::Sheet;
use crate::text::LineCounter;

/// The parser recurses into collections.
const DEEPEST_NESTING: usize = 64;

pub(crate) fn parse(text: &str) -> Result<Sheet, Problem> {
    let mut sheet = Sheet::default();
    let mut lines = LineCounter::new(text);
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || c == ';' || c == ',');
        if rest.starts_with('#') {
            rest = rest.split_once('\n').map_or("", |(_, rest)| rest);
            continue;
        } else if rest.is_empty() {
            break;
        }
        let line = lines.line_at(text.len() - rest.len());
        let (figure, after) = first_figure(rest).map_err(|problem| problem.at(line))?;
        rest = after;
        sheet.push_figure(line, figure, format!("the geometry on line {line}"));
    }
    if sheet.lines.is_empty() {
        Err(ErrorKind::Broken.because("the file has no geometry"))
    } else {
        Ok(sheet)
    }
}

/// The one geometry that is all of `text`.
pub(crate) fn only_figure(text: &str) -> Result<Figure, Problem> {
    match first_figure(text)? {
        (figure, rest) if rest.trim().is_empty() => Ok(figure),
        (_, rest) => {
            Err(ErrorKind::Broken.because(format!("{} follows the geometry", quoted(rest))))
        }
    }
}

/// The geometry at the start of `text`, and what follows it.
fn first_figure(text: &str) -> Result<(Figure, &str), Problem> {
    let invalid =
        |why: &str| ErrorKind::Broken.because(format!("{} is not valid WKT: {why}", quoted(text)));
    let text = without_reference_system(text);
    let mut depth = 0;
    for (at, byte) in text.bytes().enumerate() {
        depth = match byte {
            b'(' if depth == DEEPEST_NESTING => {
                return Err(ErrorKind::TooLarge.because(format!(
                    "the nesting is past the limit of {DEEPEST_NESTING} levels"
                )));
            }
            b'(' => depth + 1,
            b')' => depth.saturating_sub(1),
            _ => depth,
        };
        let ends_empty = || {
            text.as_bytes()[..=at]
                .last_chunk()
                .is_some_and(|word: &[u8; 5]| word.eq_ignore_ascii_case(b"EMPTY"))
        };
        if depth == 0 && (byte == b')' || ends_empty()) {
            let geometry: Wkt = text[..=at].parse().map_err(invalid)?;
            return Ok((figure(&geometry), &text[at + 1..]));
        }
    }
    Err(invalid(if depth > 0 {
        "a bracket is not closed"
    } else {
        "it has no coordinates"
    }))
}

fn figure(geometry: &Wkt) -> Figure {
    let position = |coord: &Coord| DVec2::new(coord.x, coord.y);
    let points = |line: &LineString| line.coords().iter().map(position).collect::<Vec<_>>();
    let point = |point: &Point| {
        point.coord().map_or(Figure::Many(Vec::new()), |coord| {
            Figure::Point(position(coord))
        })
    };
    let polygon = |polygon: &Polygon| Figure::Polygon(polygon.rings().iter().map(points).collect());
    match geometry {
        Wkt::Point(one) => point(one),
        Wkt::LineString(line) => Figure::Line(points(line)),
        Wkt::Polygon(one) => polygon(one),
        Wkt::MultiPoint(many) => Figure::Many(many.points().iter().map(point).collect()),
        Wkt::MultiLineString(many) => Figure::Many(
            many.line_strings()
                .iter()
                .map(points)
                .map(Figure::Line)
                .collect(),
        ),
        Wkt::MultiPolygon(many) => Figure::Many(many.polygons().iter().map(polygon).collect()),
        Wkt::GeometryCollection(many) => {
            Figure::Many(many.geometries().iter().map(figure).collect())
        }
    }
}
