//! A grid of solid cells, whose pieces are the full blocks of a quadtree over it.

use glam::{UVec2, Vec2};
use jostle_boxes::Aabb2;

use super::cells::{Cells, Lines};
use super::node::{Node, Split};
use super::oriented::OrientedBox;
use crate::error::ShapeError;
use crate::plane::hull::Hull;
use crate::plane::mask::Mask;
use crate::plane::pose::Pose;

/// A tile map or a pixel mask.
#[derive(Clone, Debug, PartialEq)]
pub struct Tiles {
    mask: Mask,
    pub(crate) origin: Vec2,
    pub(crate) cell_size: Vec2,
    /// Level 0 is the mask. `levels[n - 1]` is level `n`: the blocks of 2^n cells a side, row by
    /// row, up to a single one.
    levels: Vec<Vec<Block>>,
    lines: Option<Lines>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Block {
    Empty,
    Mixed,
    Full,
}

impl Tiles {
    pub(crate) fn new(mask: Mask, origin: Vec2, cell_size: Vec2) -> Result<Self, ShapeError> {
        let mut tiles = Self {
            lines: Lines::new(&mask, origin, cell_size),
            mask,
            origin,
            cell_size,
            levels: Vec::new(),
        };
        // Far from the origin, two lines of the grid could round to one number.
        for axis in 0..2 {
            let line = |index: u32| tiles.corner(UVec2::splat(index))[axis];
            let has_room =
                |index: u32| line(index + 1).is_finite() && line(index) != line(index + 1);
            if !(0..tiles.size_at(0)[axis].max(1)).all(has_room) {
                return Err(ShapeError::InvalidCellSize(cell_size));
            }
        }
        while tiles.size_at(tiles.top()).max_element() > 1 {
            let level = tiles.top() + 1;
            let size = tiles.size_at(tiles.top() + 1);
            let places = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y)));
            let blocks = places.map(|place| tiles.summary(level, place)).collect();
            tiles.levels.push(blocks);
        }
        Ok(tiles)
    }

    /// The map at `pose` as a grid, unless it lies so far from its origin that rounding makes that uneven.
    #[inline]
    pub fn cells<'a>(&'a self, pose: &'a Pose) -> Option<Cells<'a>> {
        let lines = self.lines.as_ref()?;
        Some(Cells {
            mask: &self.mask,
            lines,
            pose,
        })
    }

    /// Its cells, their origin and their size, if all its lines lie at whole numbers, and so are exactly even.
    pub fn as_pixels(&self) -> Option<(&Mask, Vec2, Vec2)> {
        const LARGEST_WHOLE: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
        let are_whole = [self.origin, self.cell_size]
            .iter()
            .all(|&lengths| lengths.trunc() == lengths);
        let furthest = self.origin.abs() + self.cell_size.abs() * self.size_at(0).as_vec2();
        (are_whole && furthest.max_element() < LARGEST_WHOLE).then_some((
            &self.mask,
            self.origin,
            self.cell_size,
        ))
    }

    pub(crate) fn mask(&self) -> &Mask {
        &self.mask
    }

    pub(crate) fn set(&mut self, x: u32, y: u32, is_solid: bool) -> Result<(), ShapeError> {
        self.mask.set(x, y, is_solid)?;
        for level in 1..=self.top() {
            let place = UVec2::new(x, y) >> level;
            let index = self.index_of(level, place);
            self.levels[level as usize - 1][index] = self.summary(level, place);
        }
        Ok(())
    }

    /// The box around all cells, solid or not, so that it never changes.
    pub(crate) fn outline(&self) -> Aabb2 {
        self.box_of(Node([self.top(), 0, 0]))
    }

    /// A node is a level, and the column and row of a block that is not empty.
    pub(crate) fn root(&self) -> Option<Node> {
        self.node(self.top(), UVec2::ZERO)
    }

    #[inline]
    pub(crate) fn bounds(&self, node: Node) -> OrientedBox {
        OrientedBox::upright(&self.box_of(node))
    }

    #[inline]
    pub(crate) fn split(&self, node: Node) -> Split<'static> {
        let Node([level, x, y]) = node;
        match self.block(level, UVec2::new(x, y)) {
            Some(Block::Full) => Split::Piece(Hull::of_box(&self.box_of(node))),
            _ => Split::Nodes(quarters(UVec2::new(x, y)).map(|place| self.node(level - 1, place))),
        }
    }

    fn top(&self) -> u32 {
        self.levels.len() as u32
    }

    #[inline]
    fn size_at(&self, level: u32) -> UVec2 {
        (UVec2::new(self.mask.width(), self.mask.height()) + ((1 << level) - 1)) >> level
    }

    #[inline]
    fn index_of(&self, level: u32, place: UVec2) -> usize {
        debug_assert!(place.cmplt(self.size_at(level)).all());
        place.y as usize * self.size_at(level).x as usize + place.x as usize
    }

    /// The block at `place`, unless that lies outside the grid.
    #[inline]
    fn block(&self, level: u32, place: UVec2) -> Option<Block> {
        place.cmplt(self.size_at(level)).all().then(|| match level {
            0 if self.mask.get(place.x, place.y) => Block::Full,
            0 => Block::Empty,
            _ => self.levels[level as usize - 1][self.index_of(level, place)],
        })
    }

    #[inline]
    fn node(&self, level: u32, place: UVec2) -> Option<Node> {
        (self.block(level, place)? != Block::Empty).then_some(Node([level, place.x, place.y]))
    }

    fn summary(&self, level: u32, place: UVec2) -> Block {
        debug_assert!(level > 0);
        let parts = quarters(place)
            .into_iter()
            .filter_map(|place| self.block(level - 1, place));
        parts
            .reduce(|a, b| if a == b { a } else { Block::Mixed })
            .unwrap_or(Block::Empty)
    }

    /// Neighbouring cells work out their common edge alike, so there is never a crack between them.
    #[inline]
    pub(crate) fn corner(&self, cell: UVec2) -> Vec2 {
        (self.origin.as_dvec2() + cell.as_dvec2() * self.cell_size.as_dvec2()).as_vec2()
    }

    #[inline]
    fn box_of(&self, Node([level, x, y]): Node) -> Aabb2 {
        let [from, to] = [0, 1]
            .map(|step| self.corner(((UVec2::new(x, y) + step) << level).min(self.size_at(0))));
        Aabb2::new(from.min(to), from.max(to))
    }
}

#[inline]
fn quarters(place: UVec2) -> [UVec2; 4] {
    [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|step| place * 2 + step)
}
