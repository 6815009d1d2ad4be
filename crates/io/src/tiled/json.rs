//! TMJ, TSJ and TJ as the tree that the same file would have in XML.

use serde_json::value::RawValue;

use super::element::{Element, Growth};
use crate::error::Problem;
use crate::json::{Members, invalid, offset_in, scalar};

const TILED_JSON: &str = "JSON of Tiled";

pub(super) fn parse(text: &str, growth: Growth) -> Result<Element<'_>, Problem> {
    let root: &RawValue =
        serde_json::from_str(text).map_err(|error| invalid(&error, TILED_JSON, 1))?;
    let line_feeds = memchr::memchr_iter(b'\n', text.as_bytes())
        .map(|at| at as u32)
        .collect();
    let mut builder = Builder {
        text,
        line_feeds,
        growth,
    };
    let members = builder.members(root)?;
    // Old versions write no `type`.
    let name = if members.contains_key("layers") {
        "map"
    } else if members.contains_key("object") {
        "template"
    } else {
        "tileset"
    };
    builder.element(name, root, 0)
}

struct Builder<'a> {
    text: &'a str,
    line_feeds: Vec<u32>,
    growth: Growth,
}

impl<'a> Builder<'a> {
    fn element(
        &mut self,
        name: &str,
        json: &'a RawValue,
        depth: usize,
    ) -> Result<Element<'a>, Problem> {
        let members = self.members(json)?;
        let mut element = Element::new(name, self.line(json));
        for (key, &value) in members.iter().filter(|(key, _)| *key != "data") {
            if let Some(text) = scalar(value) {
                element.set(key, text);
            }
        }
        self.growth.admit(&element, depth)?;
        if name == "layer" {
            name_layer(&mut element);
        }
        for (key, &value) in members.iter().filter(|(_, value)| value.get() != "null") {
            self.add_member(&mut element, key, value, depth + 1)?;
        }
        Ok(match element.name.as_str() {
            "layer" => with_data_element(element),
            "tileset" | "tile" => with_image_element(element),
            _ => element,
        })
    }

    /// Adds the children that a member stands for.
    fn add_member(
        &mut self,
        parent: &mut Element<'a>,
        key: &str,
        value: &'a RawValue,
        depth: usize,
    ) -> Result<(), Problem> {
        let line = self.line(value);
        match key {
            "layers" | "tilesets" | "objects" | "chunks" | "tiles" => {
                for (id, item) in self.items(value)? {
                    let mut child = self.element(key.trim_end_matches('s'), item, depth)?;
                    child.attributes.extend(id.map(|id| ("id".to_owned(), id)));
                    parent.children.push(child);
                }
            }
            "object" | "objectgroup" | "tileset" | "tileoffset" => {
                parent.children.push(self.element(key, value, depth)?)
            }
            "properties" => parent.children.push(self.properties(value, depth)?),
            "ellipse" | "capsule" | "point" | "text" if value.get() != "false" => {
                parent.children.push(Element::new(key, line))
            }
            "polygon" | "polyline" => {
                let mut child = Element::new(key, line);
                child.set("points", self.points(value)?);
                parent.children.push(child);
            }
            // A list of numbers is CSV in brackets.
            "data" => {
                parent.text = scalar(value).unwrap_or(value.get().trim_matches(['[', ']']).into())
            }
            _ => {}
        }
        Ok(())
    }

    fn points(&self, json: &'a RawValue) -> Result<String, Problem> {
        let mut list = String::new();
        for (_, point) in self.items(json)? {
            let members = self.members(point)?;
            let [x, y] = ["x", "y"].map(|axis| members.get(axis).map_or("", |number| number.get()));
            list.extend([x, ",", y, " "]);
        }
        Ok(list)
    }

    /// They are a list of names, types and values. Before Tiled 1.2, and within a class, they are a plain object.
    fn properties(&mut self, json: &'a RawValue, depth: usize) -> Result<Element<'a>, Problem> {
        let mut all = Element::new("properties", self.line(json));
        for (name, item) in self.items(json)? {
            all.children
                .push(self.property("property", name, item, depth + 1)?);
        }
        Ok(all)
    }

    /// `json` is the bare value if there is a `name`.
    fn property(
        &mut self,
        tag: &str,
        name: Option<String>,
        json: &'a RawValue,
        depth: usize,
    ) -> Result<Element<'a>, Problem> {
        let mut property = Element::new(tag, self.line(json));
        let mut value = Some(json);
        if let Some(name) = name {
            property.set("name", name);
        } else if json.get().starts_with('{') {
            let members = self.members(json)?;
            for key in ["name", "type"] {
                property.attributes.extend(
                    members
                        .get(key)
                        .and_then(|&text| Some((key.to_owned(), scalar(text)?.into_owned()))),
                );
            }
            value = members.get("value").copied();
        }
        self.growth.admit(&property, depth)?;
        let Some(value) = value else {
            return Ok(property);
        };
        // The type that is stated comes first, and so beats the one that the value shows.
        let kind = match value.get().as_bytes() {
            [b'{', ..] => "class",
            [b'[', ..] => "list",
            [b'"' | b'n', ..] => "string",
            [b't' | b'f', ..] => "bool",
            _ if value.get().contains(['.', 'e', 'E']) => "float",
            _ => "int",
        };
        property.set("type", kind);
        match kind {
            "class" => property.children.push(self.properties(value, depth + 1)?),
            "list" => {
                for (_, item) in self.items(value)? {
                    property
                        .children
                        .push(self.property("item", None, item, depth + 1)?);
                }
            }
            _ => property.set("value", scalar(value).unwrap_or_default()),
        }
        Ok(property)
    }

    /// The items of a list, or the members of an object with their keys.
    fn items(&self, json: &'a RawValue) -> Result<Vec<(Option<String>, &'a RawValue)>, Problem> {
        if json.get().starts_with('{') {
            return Ok(self
                .members(json)?
                .into_iter()
                .map(|(key, item)| (Some(key), item))
                .collect());
        }
        let items: Vec<_> = serde_json::from_str(json.get())
            .map_err(|error| invalid(&error, TILED_JSON, self.line(json)))?;
        Ok(items.into_iter().map(|item| (None, item)).collect())
    }

    fn members(&self, json: &'a RawValue) -> Result<Members<'a>, Problem> {
        serde_json::from_str(json.get())
            .map_err(|error| invalid(&error, TILED_JSON, self.line(json)))
    }

    fn line(&self, json: &RawValue) -> usize {
        let offset = offset_in(self.text, json);
        1 + self
            .line_feeds
            .partition_point(|&at| (at as usize) < offset)
    }
}

/// In XML each kind of layer is an element of its own.
fn name_layer(layer: &mut Element<'_>) {
    if let Some(at) = layer.attributes.iter().position(|(key, _)| key == "type") {
        let (_, kind) = layer.attributes.remove(at);
        if kind != "tilelayer" {
            layer.name = kind;
        }
    }
}

fn with_data_element(mut layer: Element<'_>) -> Element<'_> {
    let mut data = Element::new("data", layer.line);
    for key in ["encoding", "compression"] {
        data.set(key, layer.get(key).unwrap_or_default());
    }
    data.text = std::mem::take(&mut layer.text);
    data.children = layer
        .children
        .extract_if(.., |child| child.name == "chunk")
        .collect();
    layer.children.push(data);
    layer
}

fn with_image_element(mut owner: Element<'_>) -> Element<'_> {
    if owner.get("image").is_some() {
        let mut image = Element::new("image", owner.line);
        image.set("width", owner.get("imagewidth").unwrap_or_default());
        image.set("height", owner.get("imageheight").unwrap_or_default());
        owner.children.push(image);
    }
    owner
}
