//! A GeoJSON geometry as a figure.

use jostle::glam::DVec2;
use serde::de::DeserializeOwned;

use super::schema::{Object, Position};
use crate::ErrorKind;
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::json::without_place;

pub(super) fn figure(geometry: &Object<'_>) -> Result<Figure, Problem> {
    Ok(match geometry.kind.as_deref() {
        Some("Point") => coordinates(geometry)?.map_or(Figure::EMPTY, point),
        Some("LineString") => Figure::Line(line(members(geometry)?)?),
        Some("Polygon") => polygon(members(geometry)?)?,
        Some("MultiPoint") => Figure::Many(members(geometry)?.into_iter().map(point).collect()),
        Some("MultiLineString") => many(members(geometry)?, |positions| {
            line(positions).map(Figure::Line)
        })?,
        Some("MultiPolygon") => many(members(geometry)?, polygon)?,
        Some("GeometryCollection") => {
            let members = geometry
                .geometries
                .as_ref()
                .ok_or_else(|| missing("geometries"))?;
            many(members.iter().flatten(), figure)?
        }
        Some(other) => {
            return Err(
                ErrorKind::Broken.because(format!("{} is no type of geometry", quoted(other)))
            );
        }
        None => return Err(missing("type")),
    })
}

pub(super) fn missing(member: &str) -> Problem {
    ErrorKind::Broken.because(format!(
        "this is not valid GeoJSON: the member `{member}` is missing"
    ))
}

fn coordinates<T: DeserializeOwned>(geometry: &Object<'_>) -> Result<Option<T>, Problem> {
    let json = geometry.coordinates.ok_or_else(|| missing("coordinates"))?;
    serde_json::from_str(json.get()).map_err(|error| {
        let kind = geometry.kind.as_deref().unwrap_or_default();
        ErrorKind::Broken.because(format!(
            "the coordinates are not those of a {kind}: {}",
            without_place(&error)
        ))
    })
}

fn members<T: DeserializeOwned>(geometry: &Object<'_>) -> Result<Vec<T>, Problem> {
    coordinates(geometry).map(Option::unwrap_or_default)
}

fn many<T>(
    members: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> Result<Figure, Problem>,
) -> Result<Figure, Problem> {
    members
        .into_iter()
        .map(convert)
        .collect::<Result<_, _>>()
        .map(Figure::Many)
}

fn point(position: Position) -> Figure {
    position.0.map_or(Figure::EMPTY, Figure::Point)
}

fn line(positions: Vec<Position>) -> Result<Vec<DVec2>, Problem> {
    let points: Vec<_> = positions.iter().filter_map(|position| position.0).collect();
    if (1..positions.len()).contains(&points.len()) {
        return Err(ErrorKind::Broken.because("a line has an empty position among others"));
    }
    Ok(points)
}

fn polygon(rings: Vec<Vec<Position>>) -> Result<Figure, Problem> {
    rings
        .into_iter()
        .map(line)
        .collect::<Result<_, _>>()
        .map(Figure::polygon)
}
