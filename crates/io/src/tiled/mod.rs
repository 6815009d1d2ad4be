//! Tiled maps: a body for each object, and for each placed tile that has collision shapes.

mod cells;
mod element;
mod figures;
mod json;
mod layer;
mod loader;
mod model;
mod properties;
mod tiles;
mod xml;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use jostle::glam::{DAffine2, DVec2, UVec2};

use self::element::Element;
use self::layer::Layer;
use self::loader::Loader;
use self::model::{Form, Object};
use self::tiles::TileLayer;
use crate::error::{Problem, listed, quoted};
use crate::sheet::Sheet;
use crate::{ErrorKind, Label, ReadOptions, Remedy, TiledObject};

pub(crate) fn parse(path: &Path, text: &str, options: &ReadOptions) -> Result<Sheet, Problem> {
    let map = loader::tree(text, "map", options)?;
    if let Some(orientation) = map.get("orientation").filter(|&it| it != "orthogonal") {
        let cause = format!(
            "the map is {}, and only orthogonal ones are read",
            quoted(orientation)
        );
        return Err(ErrorKind::Unsupported.because(cause));
    }
    let folder = path.parent().unwrap_or(path);
    let mut loader = Loader::new(options);
    let tilesets = loader.tilesets(&map, folder)?;
    let map_size = UVec2::new(
        map.whole("width")?.unwrap_or(0),
        map.whole("height")?.unwrap_or(0),
    );
    let layers = Layer::all_of(&map, options)?;

    let mut sheet = Sheet::default();
    let mut cell_count = 0;
    let mut backdrops = Vec::new();
    for (place, layer) in (1..).zip(&layers).filter(|(_, layer)| layer.is_chosen()) {
        let before = sheet.lines.len();
        for object in layer.element.all("object") {
            add_object(loader.object(object, &tilesets, folder)?, layer, &mut sheet);
            options
                .memory_limit
                .check(sheet.footprint(), "the objects")?;
        }
        if layer.element.name == "layer" {
            let blocks = cells::blocks(
                layer.element,
                map_size,
                &mut cell_count,
                options.memory_limit,
            )?;
            let cell_size = cell_size(&map)?;
            TileLayer {
                layer,
                place,
                blocks,
                tilesets: &tilesets,
                cell_size,
                options,
            }
            .add_to(&mut sheet)?;
        }
        if layer.has_parallax && sheet.lines.len() > before {
            backdrops.push(&layer.path);
        }
    }

    if !backdrops.is_empty() && options.layers.is_none() {
        let warning = format!(
            "layers with parallax are likely scenery, but are read like any other: {}",
            listed(backdrops)
        );
        sheet.warnings.add_for_file(warning, Remedy::Layers);
    }
    if sheet.ids.distinct() < sheet.lines.len() {
        let warning =
            "not every object and layer has an id of its own, so bodies go by their position";
        sheet.warnings.add_for_file(warning.into(), None);
        sheet.ids = Default::default();
    }
    sheet.summary = Some(summary(&layers));
    let names = layers
        .iter()
        .flat_map(|layer| [&*layer.described.name, &layer.path]);
    sheet.choices = BTreeSet::from_iter(names)
        .into_iter()
        .map(str::to_owned)
        .collect();
    Ok(sheet)
}

fn cell_size(map: &Element<'_>) -> Result<DVec2, Problem> {
    let size = map.vector(["tilewidth", "tileheight"], DVec2::ZERO)?;
    if size.min_element() <= 0.0 {
        return Err(map.broken("the map has a layer of tiles, but its cells have no size"));
    }
    Ok(size)
}

fn add_object(mut object: Object, layer: &Layer<'_>, sheet: &mut Sheet) {
    let name = match &*object.name {
        "" => format!("object {}", object.id),
        name => format!("object {}, {}", object.id, quoted(name)),
    };
    let figure = match figures::of_object(&object) {
        Ok(figure) => figure.mapped(&DAffine2::from_translation(layer.offset)),
        Err(why) => {
            return sheet
                .warnings
                .add(format!("{name} is passed over, since {why}"));
        }
    };
    if let Form::Tile(Some(placed)) = &object.form {
        let tile = placed.tile();
        if tile.is_size_guessed && (tile.collision.is_some() || object.size.min_element() == 0.0) {
            sheet.warnings.add(format!(
                "the image of {name} has no stated size, and is taken to have its tileset's"
            ));
        }
        if object.class.is_empty() {
            object.class = tile.class.clone();
        }
        object.properties.push(tile.properties.clone());
    }
    let described = TiledObject {
        name: object.name,
        class: object.class,
        layer: layer.described.clone(),
        properties: object.properties,
    };
    sheet.push_object(
        Label::from(i64::from(object.id)),
        figure,
        name,
        Arc::new(described),
    );
}

fn summary(layers: &[Layer<'_>]) -> String {
    let paths = |is_chosen: bool| {
        let with_bodies = layers
            .iter()
            .filter(|layer| matches!(layer.element.name.as_str(), "layer" | "objectgroup"));
        listed(
            with_bodies
                .filter(|layer| layer.is_chosen() == is_chosen)
                .map(|layer| &layer.path),
        )
    };
    format!("layers used: {}; ignored: {}", paths(true), paths(false))
}
