//! What is kept of tilesets and objects.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;
use jostle::glam::DVec2;

use crate::figure::Figure;
use crate::property::Properties;

/// A tile's number in a map. Its highest bits flip it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gid(pub u32);

impl Gid {
    /// Zero for an empty cell. The fourth bit turns a hexagon, and may be left over in any map.
    pub(super) fn number(self) -> u32 {
        self.0 & (u32::MAX >> 4)
    }

    /// Along x and y.
    pub(super) fn flips(self) -> [bool; 2] {
        [self.0 >> 31 == 1, self.0 >> 30 & 1 == 1]
    }

    pub(super) fn flips_diagonally(self) -> bool {
        self.0 >> 29 & 1 == 1
    }
}

#[derive(Default)]
pub(super) struct Tileset {
    /// How many tiles are cut from its one image. They exist without being listed.
    pub count: u32,
    pub offset: DVec2,
    /// Where in a tile object its position lies, as shares of its size.
    pub anchor: DVec2,
    pub is_drawn_at_cell_size: bool,
    pub keeps_aspect: bool,
    pub tiles: HashMap<u32, Tile>,
    /// Any of those that are not listed.
    pub plain: Tile,
}

#[derive(Default)]
pub(super) struct Tile {
    pub size: DVec2,
    /// Its image has no stated size, so that is the tileset's.
    pub is_size_guessed: bool,
    pub collision: Option<Figure>,
    pub class: Arc<str>,
    pub properties: Arc<Properties>,
}

/// The tilesets of a map or a template, each with the number of its first tile, sorted by that.
#[derive(Default)]
pub(super) struct Tilesets(pub Vec<(u32, Rc<Tileset>)>);

impl Tilesets {
    pub(super) fn find(&self, gid: Gid) -> Option<PlacedTile> {
        let after = self.0.partition_point(|&(first, _)| first <= gid.number());
        let (first, tileset) = &self.0[after.checked_sub(1)?];
        let id = gid.number() - first;
        (id < tileset.count || tileset.tiles.contains_key(&id)).then(|| PlacedTile {
            tileset: tileset.clone(),
            id,
            gid,
        })
    }
}

#[derive(Clone)]
pub(super) struct PlacedTile {
    pub tileset: Rc<Tileset>,
    id: u32,
    pub gid: Gid,
}

impl PlacedTile {
    pub(super) fn tile(&self) -> &Tile {
        self.tileset
            .tiles
            .get(&self.id)
            .unwrap_or(&self.tileset.plain)
    }
}

#[derive(Clone, Default)]
pub(super) enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Polygon(Rc<[DVec2]>),
    Polyline(Rc<[DVec2]>),
    Text,
    /// Empty if no tileset has it.
    Tile(Option<PlacedTile>),
}

#[derive(Clone, Default)]
pub(super) struct Object {
    pub id: u32,
    pub name: Arc<str>,
    pub class: Arc<str>,
    pub position: DVec2,
    pub size: DVec2,
    /// In degrees, clockwise.
    pub rotation: f64,
    pub form: Form,
    /// Its own, and then its template's.
    pub properties: Vec<Arc<Properties>>,
}
