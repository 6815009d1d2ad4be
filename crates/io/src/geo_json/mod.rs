//! GeoJSON, as in RFC 7946, and sequences of it.

mod geometry;
mod schema;

use std::borrow::Cow;
use std::collections::BTreeSet;

use jostle::glam::DVec2;
use serde_json::value::RawValue;

use self::geometry::missing;
use self::schema::{Features, Object};
use crate::error::{Problem, listed, quoted};
use crate::figure::{BYTES_A_CORNER, Figure};
use crate::json::{Members, invalid, offset_in, scalar};
use crate::label_column::LabelColumn;
use crate::reference_system::ReferenceSystem;
use crate::sheet::Sheet;
use crate::text::LineCounter;
use crate::{ErrorKind, Label, ReadOptions, Remedy};

const GEOJSON: &str = "GeoJSON";
/// So many names of properties are kept for a message.
const MOST_KEYS: usize = 100;
const LONGEST_CRS: usize = 1 << 16;

pub(crate) fn parse(text: &str, options: &ReadOptions) -> Result<Sheet, Problem> {
    // A sequence may put this control character before each value.
    let text: Cow<'_, str> = if text.contains('\x1e') {
        text.replace('\x1e', " ").into()
    } else {
        text.into()
    };
    let mut reader = Reader {
        text: &text,
        lines: LineCounter::new(&text),
        options,
        sheet: Sheet::default(),
        chosen_ids: LabelColumn::default(),
        first_fault: None,
        keys: BTreeSet::new(),
    };
    if text.contains("\"geometries\"") {
        // The members of a collection are all parsed before any is counted.
        let objects = memchr::memchr_iter(b'{', text.as_bytes()).count();
        options.memory_limit.check(
            (2 * size_of::<Object<'_>>() * objects) as u64,
            "the geometries",
        )?;
    }
    match text.trim_start().chars().next() {
        None => return Err(ErrorKind::Broken.because("the file is empty")),
        Some('[') => {
            let features =
                serde_json::from_str(&text).map_err(|error| invalid(&error, GEOJSON, 1))?;
            reader.add_all(features)?;
        }
        Some(_) => reader.read_sequence()?,
    }
    reader.finish()
}

struct Reader<'a> {
    text: &'a str,
    lines: LineCounter<'a>,
    options: &'a ReadOptions,
    sheet: Sheet,
    /// The values of the property that is chosen as the id, and the first reason why they cannot be.
    chosen_ids: LabelColumn,
    first_fault: Option<Problem>,
    /// The names of the properties.
    keys: BTreeSet<String>,
}

impl Reader<'_> {
    fn read_sequence(&mut self) -> Result<(), Problem> {
        let mut values = serde_json::Deserializer::from_str(self.text).into_iter::<Object<'_>>();
        loop {
            let start = self.text.len() - self.text[values.byte_offset()..].trim_start().len();
            let line = self.lines.line_at(start);
            let Some(value) = values.next() else {
                return Ok(());
            };
            let mut object = value.map_err(|error| invalid(&error, GEOJSON, 1))?;
            match (object.kind.as_deref(), object.features.take()) {
                (Some("FeatureCollection"), features) => {
                    self.read_system(object.crs);
                    self.add_all(features.ok_or_else(|| missing("features").at(line))?)?;
                }
                (Some("Topology"), _) => {
                    return Err(ErrorKind::Unsupported
                        .because("TopoJSON is not read; convert it to GeoJSON"));
                }
                _ => self
                    .add(&object, line)
                    .map_err(|problem| problem.at(line))?,
            }
        }
    }

    fn add_all(&mut self, features: Features<'_>) -> Result<(), Problem> {
        for json in features.0 {
            let line = self.lines.line_at(offset_in(self.text, json));
            let index = self.sheet.lines.len();
            let named =
                |error| invalid(&error, GEOJSON, line).within(format_args!("feature {index}"));
            let feature = serde_json::from_str(json.get()).map_err(named)?;
            self.add(&feature, line)
                .map_err(|problem| problem.at(line))?;
        }
        Ok(())
    }

    /// Adds a feature or a bare geometry.
    fn add(&mut self, feature: &Object<'_>, line: usize) -> Result<(), Problem> {
        // PHP writes no properties as `[]`.
        let properties = feature
            .properties
            .and_then(|json| serde_json::from_str(json.get()).ok());
        let properties: Members<'_> = properties.unwrap_or_default();
        let name = name_of(&properties, self.sheet.lines.len());
        let member;
        let geometry = if feature.kind.as_deref() == Some("Feature") {
            member = geometry_of(feature).map_err(|problem| problem.within(&name))?;
            member.as_ref()
        } else {
            Some(feature)
        };
        let figure = geometry.map_or(Ok(Figure::EMPTY), |geometry| self.figure(geometry));
        let figure = figure.map_err(|problem| problem.within(&name))?;
        self.read_system(feature.crs.or(geometry.and_then(|geometry| geometry.crs)));

        if let Some(id) = feature.id.and_then(scalar) {
            self.sheet.ids.push(Label::id(&id));
        }
        if let Some(key) = &self.options.id_property {
            self.add_chosen_id(key, &properties, &name, line);
        }
        for key in properties.into_keys() {
            if self.keys.len() < MOST_KEYS || self.options.id_property.as_ref() == Some(&key) {
                self.keys.insert(key);
            }
        }
        self.sheet.push_figure(line, figure, name);
        self.options
            .memory_limit
            .check(self.sheet.footprint(), "the features")
    }

    fn figure(&self, geometry: &Object<'_>) -> Result<Figure, Problem> {
        let json = geometry.coordinates.map_or("", RawValue::get);
        let lists = memchr::memchr_iter(b'[', json.as_bytes()).count();
        self.options
            .memory_limit
            .check((BYTES_A_CORNER * lists) as u64, "its corners")?;
        geometry::figure(geometry)
    }

    fn add_chosen_id(&mut self, key: &str, properties: &Members<'_>, name: &str, line: usize) {
        let value = properties.get(key).and_then(|&json| scalar(json));
        let fault = match value.filter(|value| !value.is_empty()) {
            Some(value) => {
                let before = self.chosen_ids.distinct();
                self.chosen_ids.push(Label::id(&value));
                (self.chosen_ids.distinct() == before)
                    .then(|| format!("the {} of an earlier one, {}", quoted(key), quoted(&value)))
            }
            None => Some(format!("no {}", quoted(key))),
        };
        if let Some(fault) = fault.filter(|_| self.first_fault.is_none()) {
            let cause = format!("{name} has {fault}, so that cannot be the id");
            self.first_fault = Some(ErrorKind::Ambiguous.because(cause).at(line));
        }
    }

    /// The member `crs` is from before the RFC, but GDAL and PostGIS still write it.
    fn read_system(&mut self, crs: Option<&RawValue>) {
        let crs = crs.filter(|json| json.get().len() <= LONGEST_CRS);
        let Some(crs) =
            crs.and_then(|json| serde_json::from_str::<serde_json::Value>(json.get()).ok())
        else {
            return;
        };
        let properties = &crs["properties"];
        let code = properties["code"]
            .as_u64()
            .map(|code| format!("EPSG:{code}"));
        if let Some(name) = properties["name"]
            .as_str()
            .or(crs.as_str())
            .or(code.as_deref())
        {
            self.sheet.set_system(ReferenceSystem::named(name));
        }
    }

    fn finish(self) -> Result<Sheet, Problem> {
        let mut sheet = self.sheet;
        let count = sheet.lines.len();
        let chosen = self
            .options
            .id_property
            .as_ref()
            .filter(|&key| self.keys.contains(key));
        let ids = if let Some(key) = chosen {
            self.first_fault.map_or(Ok(()), Err)?;
            sheet.ids = self.chosen_ids;
            format!("the property {}", quoted(key))
        } else if sheet.ids.distinct() == count {
            "each feature's own".to_owned()
        } else {
            if sheet.ids.distinct() > 0 {
                let warning = "not every feature has an id of its own, so all go by their position";
                sheet
                    .warnings
                    .add_for_file(warning.into(), Remedy::IdProperty);
            }
            sheet.ids = LabelColumn::default();
            "positions in the file".to_owned()
        };
        if !self.keys.is_empty() {
            let ignored = listed(self.keys.iter().filter(|&key| Some(key) != chosen));
            sheet.summary = Some(format!("ids: {ids}; properties ignored: {ignored}"));
        }
        sheet.choices = self.keys.into_iter().collect();

        // The RFC allows only longitude and latitude, but plans and levels are saved so too.
        let mut reach = DVec2::ZERO;
        (0..count).for_each(|row| {
            sheet.for_each_corner(row, |corner| reach = reach.max(corner.truncate().abs()))
        });
        if sheet.system.is_none() && reach.x <= 360.0 && reach.y <= 90.1 {
            sheet.system = Some(ReferenceSystem::WGS_84);
        }
        Ok(sheet)
    }
}

fn geometry_of<'a>(feature: &Object<'a>) -> Result<Option<Object<'a>>, Problem> {
    let is_empty = |json: &str| json.bytes().all(|byte| b"{ \t\r\n}".contains(&byte));
    let json = feature
        .geometry
        .map(RawValue::get)
        .filter(|json| !is_empty(json));
    // The line of the error would be one within the geometry.
    let unplaced = |error| Problem {
        line: None,
        ..invalid(&error, GEOJSON, 1)
    };
    json.map(serde_json::from_str).transpose().map_err(unplaced)
}

fn name_of(properties: &Members<'_>, index: usize) -> String {
    let name = properties
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("name"));
    match name.and_then(|(_, &name)| scalar(name)) {
        Some(name) => format!("feature {index}, {}", quoted(&name)),
        None => format!("feature {index}"),
    }
}
