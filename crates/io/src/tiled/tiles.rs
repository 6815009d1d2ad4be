//! The bodies of a tile layer.

use std::sync::Arc;

use foldhash::HashMap;
use jostle::Mask;
use jostle::glam::{DAffine2, DVec2, I64Vec2};

use super::cells::Block;
use super::figures;
use super::layer::Layer;
use super::model::{Gid, Tilesets};
use crate::error::{Problem, quoted};
use crate::figure::Figure;
use crate::sheet::Sheet;
use crate::{ErrorKind, Label, ReadOptions, Remedy, TiledObject};

/// The cells of a tile map, empty ones too: 16,384 square.
const MOST_CELLS: i64 = 1 << 28;
/// What the id of a tile and its row take in a sheet.
const BYTES_AN_ID: u64 = 250;

/// What the cells that hold one tile, flipped one way, become.
enum Outcome {
    Nothing,
    /// No tileset has the tile.
    Unknown,
    Solid,
    /// A body each, with this figure from the cell's corner.
    Body(Figure, Arc<TiledObject>),
}

pub(super) struct TileLayer<'a> {
    pub layer: &'a Layer<'a>,
    /// Among the map's layers, from 1.
    pub place: u32,
    pub blocks: Vec<Block>,
    pub tilesets: &'a Tilesets,
    pub cell_size: DVec2,
    pub options: &'a ReadOptions,
}

impl TileLayer<'_> {
    pub(super) fn add_to(&self, sheet: &mut Sheet) -> Result<(), Problem> {
        // A layer of an old map has no id. Its tiles then get 0, and its tile map the number that Tiled would give it.
        let id: Option<u32> = self.layer.element.whole("id")?;
        let outcomes = self.outcomes(sheet)?;
        let has = |is_wanted: fn(&Outcome) -> bool| outcomes.values().any(is_wanted);
        let has_solids = has(|outcome| matches!(outcome, Outcome::Solid));
        let has_bodies = has(|outcome| matches!(outcome, Outcome::Body(..)));
        if has_solids {
            self.add_tile_map(id.unwrap_or(self.place), &outcomes, sheet)?;
        }
        if has_bodies {
            self.add_bodies(id.unwrap_or(0), &outcomes, sheet);
        }

        let name = quoted(&self.layer.path);
        if has(|outcome| matches!(outcome, Outcome::Unknown)) {
            sheet.warnings.add(format!(
                "layer {name} has tiles that are in no tileset, and those give no bodies"
            ));
        } else if !has_solids && !has_bodies && !outcomes.is_empty() {
            let warning =
                format!("no tile of layer {name} has collision shapes, so it gives no bodies");
            sheet.warnings.add_with(warning, Remedy::SolidLayers);
        }
        Ok(())
    }

    fn placed(&self) -> impl Iterator<Item = (I64Vec2, Gid)> {
        self.blocks.iter().flat_map(Block::placed)
    }

    /// A small file can hold millions of tiles, so their cost is summed before any body is made.
    fn outcomes(&self, sheet: &mut Sheet) -> Result<HashMap<Gid, Outcome>, Problem> {
        let mut outcomes = HashMap::default();
        let mut bytes = sheet.footprint();
        for (_, gid) in self.placed() {
            let outcome = outcomes.entry(gid).or_insert_with(|| {
                bytes += 4 * size_of::<Outcome>() as u64;
                self.outcome(gid, sheet)
            });
            if let Outcome::Body(figure, _) = outcome {
                bytes += BYTES_AN_ID + figure.footprint() as u64;
            }
            let checked = self
                .options
                .memory_limit
                .check(bytes, "a body for each tile");
            checked.map_err(|problem| {
                if self.makes_tile_map() {
                    problem
                } else {
                    problem.settled_by(Remedy::TileMaps)
                }
            })?;
        }
        Ok(outcomes)
    }

    fn makes_tile_map(&self) -> bool {
        self.options.has_tile_maps || self.layer.is_solid
    }

    fn outcome(&self, gid: Gid, sheet: &mut Sheet) -> Outcome {
        let placed = self.tilesets.find(gid);
        let figure = placed
            .as_ref()
            .and_then(|placed| figures::of_tile(placed, self.cell_size));
        match (placed, figure) {
            (_, None) if self.layer.is_solid => Outcome::Solid,
            (None, _) => Outcome::Unknown,
            (Some(_), None) => Outcome::Nothing,
            (Some(placed), Some(figure)) => {
                let tile = placed.tile();
                if tile.is_size_guessed {
                    let number = gid.number();
                    sheet.warnings.add(format!("the image of tile {number} has no stated size, and is taken to have its tileset's"));
                }
                if self.makes_tile_map() && figures::fills_cell(&figure, self.cell_size) {
                    return Outcome::Solid;
                }
                let object = TiledObject {
                    name: "".into(),
                    class: tile.class.clone(),
                    layer: self.layer.described.clone(),
                    properties: vec![tile.properties.clone()],
                };
                Outcome::Body(figure, Arc::new(object))
            }
        }
    }

    fn add_bodies(&self, layer_id: u32, outcomes: &HashMap<Gid, Outcome>, sheet: &mut Sheet) {
        for (cell, gid) in self.placed() {
            if let Outcome::Body(figure, object) = &outcomes[&gid] {
                let id = format!("{layer_id}:{}:{}", cell.x, cell.y);
                let to_map = DAffine2::from_translation(self.corner(cell));
                sheet.push_object(
                    Label::text(&id),
                    figure.mapped(&to_map),
                    format!("tile {id}"),
                    object.clone(),
                );
            }
        }
    }

    /// It covers all the layer's cells, so that a program can make any of them solid later.
    fn add_tile_map(
        &self,
        layer_id: u32,
        outcomes: &HashMap<Gid, Outcome>,
        sheet: &mut Sheet,
    ) -> Result<(), Problem> {
        let start = (self.blocks.iter().map(|block| block.start)).fold(I64Vec2::MAX, I64Vec2::min);
        let end = (self
            .blocks
            .iter()
            .map(|block| block.start + block.size.as_i64vec2()))
        .fold(start, I64Vec2::max);
        let size = end - start;
        let name = format!("the tile map of layer {}", quoted(&self.layer.path));
        if size.x.saturating_mul(size.y) > MOST_CELLS {
            return Err(ErrorKind::TooLarge
                .because(format!("{name} is past the limit of {MOST_CELLS} cells")));
        }
        let too_large = |error| ErrorKind::TooLarge.because(format!("{name}: {error}"));
        let mut mask =
            Mask::from_fn(size.x as u32, size.y as u32, |_, _| false).map_err(too_large)?;
        for (cell, _) in self
            .placed()
            .filter(|(_, gid)| matches!(outcomes[gid], Outcome::Solid))
        {
            let cell = (cell - start).as_uvec2();
            mask.set(cell.x, cell.y, true).map_err(too_large)?;
        }
        let object = TiledObject {
            name: self.layer.described.name.clone(),
            class: self.layer.element.class().unwrap_or_default().into(),
            layer: self.layer.described.clone(),
            properties: vec![self.layer.described.properties.clone()],
        };
        let figure = Figure::Cells(Box::new(mask), [self.corner(start), self.cell_size]);
        sheet.push_object(
            Label::text(&format!("{layer_id}:tiles")),
            figure,
            name,
            Arc::new(object),
        );
        Ok(())
    }

    fn corner(&self, cell: I64Vec2) -> DVec2 {
        self.layer.offset + cell.as_dvec2() * self.cell_size
    }
}
