//! GeoJSON, as in RFC 7946, and sequences of it.

use geojson::feature::Id;
use geojson::{Feature, GeoJson, GeometryValue, Position};
use jostle::glam::DVec2;

use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::sheet::Sheet;
use crate::{ErrorKind, Label};

pub(crate) fn parse(text: &str) -> Result<Sheet, Problem> {
    let mut sheet = Sheet::default();
    let mut ids = Vec::new();
    // A sequence may put this control character before each value.
    let text = text.replace('\x1e', " ");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<GeoJson>();
    while let Some(value) = values.next() {
        let line = || {
            crate::text::line_at(
                &text,
                text.len() - text[values.byte_offset()..].trim_start().len(),
            )
        };
        let features = match value.map_err(|error| invalid(&error).at(line()))? {
            GeoJson::FeatureCollection(collection) => collection.features,
            GeoJson::Feature(feature) => vec![feature],
            GeoJson::Geometry(geometry) => vec![geometry.into()],
        };
        for feature in features {
            let name = name_of(&feature, ids.len());
            let figure = feature
                .geometry
                .map_or(Some(Figure::Many(Vec::new())), |geometry| {
                    figure(&geometry.value)
                });
            let too_short = || {
                ErrorKind::Broken
                    .because(format!("{name} has a position with fewer than two numbers"))
            };
            sheet.push_figure(0, figure.ok_or_else(too_short)?, name);
            ids.push(feature.id.map(|id| match id {
                Id::String(text) => Label::id(&text),
                Id::Number(number) => Label::id(&number.to_string()),
            }));
        }
    }
    if text.trim().is_empty() {
        return Err(ErrorKind::Broken.because("the file is empty"));
    }
    let count = ids.len();
    ids.into_iter().flatten().for_each(|id| sheet.ids.push(id));
    if (1..count).contains(&sheet.ids.distinct()) {
        sheet
            .warnings
            .add("not every feature has an id of its own, so all go by their position".to_owned());
        sheet.ids = Default::default();
    }
    Ok(sheet)
}

fn invalid(error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    let problem = if cause.contains("recursion limit") {
        ErrorKind::TooLarge.because("the nesting is past the limit of 128 levels")
    } else {
        ErrorKind::Broken.because(format!("this is not valid GeoJSON: {cause}"))
    };
    if error.line() > 0 {
        problem.at(error.line())
    } else {
        problem
    }
}

fn name_of(feature: &Feature, index: usize) -> String {
    let mut properties = feature.properties.iter().flatten();
    match properties
        .find(|(key, _)| key.eq_ignore_ascii_case("name"))
        .and_then(|(_, name)| name.as_str())
    {
        Some(name) => format!("feature {index}, {}", quoted(name)),
        None => format!("feature {index}"),
    }
}

fn figure(geometry: &GeometryValue) -> Option<Figure> {
    fn all<T, R>(items: &[T], convert: impl Fn(&T) -> Option<R>) -> Option<Vec<R>> {
        items.iter().map(convert).collect()
    }
    let position =
        |position: &Position| position.as_slice().first_chunk().copied().map(DVec2::from);
    let point = |point: &Position| {
        if point.is_empty() {
            Some(Figure::Many(Vec::new()))
        } else {
            position(point).map(Figure::Point)
        }
    };
    let line = |points: &Vec<Position>| all(points, position).map(Figure::Line);
    let polygon =
        |rings: &Vec<Vec<Position>>| all(rings, |ring| all(ring, position)).map(Figure::Polygon);
    match geometry {
        GeometryValue::Point { coordinates } => point(coordinates),
        GeometryValue::LineString { coordinates } => line(coordinates),
        GeometryValue::Polygon { coordinates } => polygon(coordinates),
        GeometryValue::MultiPoint { coordinates } => all(coordinates, point).map(Figure::Many),
        GeometryValue::MultiLineString { coordinates } => all(coordinates, line).map(Figure::Many),
        GeometryValue::MultiPolygon { coordinates } => all(coordinates, polygon).map(Figure::Many),
        GeometryValue::GeometryCollection { geometries } => {
            all(geometries, |member| figure(&member.value)).map(Figure::Many)
        }
    }
}
