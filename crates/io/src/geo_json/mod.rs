//! GeoJSON, as in RFC 7946, and sequences of it.

mod geometry;
mod schema;

use std::borrow::Cow;
use std::collections::BTreeSet;

use jostle::glam::DVec2;
use serde_json::value::RawValue;

use self::schema::{Features, Object};
use crate::error::{Problem, quoted};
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
                    features
                        .into_iter()
                        .try_for_each(|features| self.add_all(features))?;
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
        let geometry = match feature.kind.as_deref() {
            Some("Feature") => feature.geometry.as_deref(),
            Some(_) => Some(feature),
            None => {
                return Err(ErrorKind::Broken
                    .because("it has no `type`, and so is not GeoJSON")
                    .within(name));
            }
        };
        let figure = geometry.map_or(Ok(Figure::EMPTY), |geometry| self.figure(geometry));
        let figure = figure.map_err(|problem| problem.within(&name))?;
        self.read_system(feature.crs.or(geometry.and_then(|geometry| geometry.crs)));

        if let Some(id) = feature.id.and_then(scalar) {
            self.sheet.ids.push(Label::id(&id));
        }
        if let Some(key) = &self.options.id_property {
            self.add_chosen_id(key, properties, &name, line);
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

    fn add_chosen_id(&mut self, key: &str, properties: Members<'_>, name: &str, line: usize) {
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
        let new = properties
            .into_keys()
            .filter(|other| other == key || self.keys.len() < MOST_KEYS);
        let new: Vec<_> = new.collect();
        self.keys.extend(new);
    }

    /// The member `crs` is from before the RFC, but GDAL and PostGIS still write it.
    fn read_system(&mut self, crs: Option<&RawValue>) {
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
        match &self.options.id_property {
            Some(key) if self.keys.contains(key) => {
                self.first_fault.map_or(Ok(()), Err)?;
                sheet.ids = self.chosen_ids;
            }
            _ if (1..count).contains(&sheet.ids.distinct()) => {
                let warning = "not every feature has an id of its own, so all go by their position";
                sheet
                    .warnings
                    .add_for_file(warning.into(), Remedy::IdProperty);
                sheet.ids = LabelColumn::default();
            }
            _ => {}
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

fn name_of(properties: &Members<'_>, index: usize) -> String {
    let name = properties
        .iter()
        .find(|(key, _)| key.eq_ignore_ascii_case("name"));
    match name.and_then(|(_, &name)| scalar(name)) {
        Some(name) => format!("feature {index}, {}", quoted(&name)),
        None => format!("feature {index}"),
    }
}
