//! Tiled maps: a body for each object, and for each placed tile that has collision shapes.

mod figures;
mod guard;

use std::collections::HashMap;
use std::path::Path;

use jostle::glam::{DAffine2, DVec2};
use tiled::{ChunkData, Layer, LayerTile, LayerType, Loader, Map, Orientation, TileLayer};

use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::sheet::Sheet;
use crate::{ErrorKind, Label};

pub(crate) fn parse(path: &Path, text: &str) -> Result<Sheet, Problem> {
    let mut loader = Loader::with_reader(guard::GuardedReader {
        map: (path, text),
        reads: HashMap::new(),
        error: None,
    });
    let map =
        loader
            .load_tmx_map(path)
            .map_err(|error| match loader.reader_mut().error.take() {
                Some(error) if error.path() == path => error.into_problem(),
                Some(error) => error.kind().because(format!("it needs {error}")),
                None => {
                    ErrorKind::Broken.because(format!("this is not a valid Tiled map: {error}"))
                }
            })?;
    if map.orientation != Orientation::Orthogonal {
        return Err(ErrorKind::Unsupported.because(format!(
            "the map is {}, and only orthogonal ones are read",
            map.orientation
        )));
    }
    let mut reader = MapReader {
        map: &map,
        sheet: Sheet::default(),
        ids: Vec::new(),
    };
    map.layers()
        .for_each(|layer| reader.read_layer(layer, DVec2::ZERO));

    let MapReader { mut sheet, ids, .. } = reader;
    ids.into_iter().for_each(|id| sheet.ids.push(id));
    if sheet.ids.distinct() < sheet.lines.len() {
        sheet.warnings.add(
            "not every object and layer has an id of its own, so bodies go by their position"
                .to_owned(),
        );
        sheet.ids = Default::default();
    }
    Ok(sheet)
}

struct MapReader<'a> {
    map: &'a Map,
    sheet: Sheet,
    ids: Vec<Label>,
}

impl MapReader<'_> {
    fn read_layer(&mut self, layer: Layer<'_>, offset: DVec2) {
        let offset = offset + DVec2::new(layer.offset_x.into(), layer.offset_y.into());
        match layer.layer_type() {
            LayerType::Group(group) => group
                .layers()
                .for_each(|inner| self.read_layer(inner, offset)),
            LayerType::Tiles(tiles) => self.read_tiles(&layer, &tiles, offset),
            LayerType::Objects(objects) => {
                for object in objects.objects() {
                    let name = format!("object {}", object.id());
                    match figures::of_object(&object) {
                        Ok(figure) => {
                            self.add(Label::from(i64::from(object.id())), figure, offset, name)
                        }
                        Err(why) => self
                            .sheet
                            .warnings
                            .add(format!("{name} is passed over, since {why}")),
                    }
                }
            }
            LayerType::Image(_) => {}
        }
    }

    fn read_tiles(&mut self, layer: &Layer<'_>, tiles: &TileLayer<'_>, offset: DVec2) {
        let cell_size = DVec2::new(self.map.tile_width.into(), self.map.tile_height.into());
        let mut placed = 0;
        let before = self.ids.len();
        let mut read = |x: i32, y: i32, tile: Option<LayerTile<'_>>| {
            placed += usize::from(tile.is_some());
            if let Some(figure) = tile.and_then(|tile| figures::of_tile(&tile, cell_size)) {
                let id = format!("{}:{x}:{y}", layer.id());
                let corner = DVec2::new(x.into(), y.into()) * cell_size;
                self.add(
                    Label::text(&id),
                    figure,
                    offset + corner,
                    format!("tile {id}"),
                );
            }
        };
        let cells = |width: u32, height: u32| {
            (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| (x, y)))
        };
        match tiles {
            TileLayer::Finite(grid) => cells(grid.width(), grid.height())
                .for_each(|(x, y)| read(x, y, grid.get_tile(x, y))),
            TileLayer::Infinite(grid) => {
                let mut chunks: Vec<_> = grid.chunks().collect();
                chunks.sort_by_key(|&((x, y), _)| (y, x));
                for ((column, row), chunk) in chunks {
                    let left = column * ChunkData::WIDTH as i32;
                    let top = row * ChunkData::HEIGHT as i32;
                    cells(ChunkData::WIDTH, ChunkData::HEIGHT)
                        .for_each(|(x, y)| read(left + x, top + y, chunk.get_tile(x, y)));
                }
            }
        }
        if placed > 0 && self.ids.len() == before {
            self.sheet.warnings.add(format!(
                "no tile of layer {} has collision shapes, so it gives no bodies",
                quoted(&layer.name)
            ));
        }
    }

    fn add(&mut self, id: Label, figure: Figure, offset: DVec2, name: String) {
        self.ids.push(id);
        self.sheet
            .push_figure(0, figure.mapped(&DAffine2::from_translation(offset)), name);
    }
}
