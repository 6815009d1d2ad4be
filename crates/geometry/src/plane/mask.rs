use std::fmt;

use glam::{I64Vec2, IVec2, UVec2};

use crate::ShapeError;

/// A grid of solid and empty cells, one bit each: a sprite's pixels, or a map's tiles.
///
/// Two masks can be tested at a whole-number offset right here. To test one against any other
/// shape, or to make it a body, use [`Shape::mask`](crate::Shape::mask) or
/// [`Shape::tiles`](crate::Shape::tiles).
#[derive(Clone, PartialEq, Eq)]
pub struct Mask {
    size: UVec2,
    /// Row by row, each from a new word, with the leftmost cell in the lowest bit.
    words: Vec<u64>,
}

impl Mask {
    /// The longest side that a mask may have: 2^24, up to which `f32` holds every whole number.
    pub const MAX_SIDE: u32 = 1 << 24;
    /// The most cells that a mask may have: 2^32.
    pub const MAX_CELLS: u64 = 1 << 32;

    /// The mask whose cell in column `x` and row `y` is solid if `is_solid(x, y)`.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut is_solid: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self, ShapeError> {
        if width.max(height) > Self::MAX_SIDE
            || u64::from(width) * u64::from(height) > Self::MAX_CELLS
        {
            return Err(ShapeError::MaskTooLarge { width, height });
        }
        let mut words = Vec::with_capacity(width.div_ceil(64) as usize * height as usize);
        for y in 0..height {
            for start in (0..width).step_by(64) {
                let columns = start..width.min(start + 64);
                words.push(
                    columns.fold(0, |word, x| word | u64::from(is_solid(x, y)) << (x - start)),
                );
            }
        }
        let size = UVec2::new(width, height);
        Ok(Self { size, words })
    }

    /// The mask of `cells`, row by row.
    pub fn from_bools(width: u32, height: u32, cells: &[bool]) -> Result<Self, ShapeError> {
        Self::from_cells(width, height, cells, |&solid| solid)
    }

    /// The mask of one alpha value a pixel, row by row. A pixel is solid where that is above 127.
    pub fn from_alpha(width: u32, height: u32, alpha: &[u8]) -> Result<Self, ShapeError> {
        Self::from_cells(width, height, alpha, |&alpha| alpha > 127)
    }

    fn from_cells<T>(
        width: u32,
        height: u32,
        cells: &[T],
        is_solid: impl Fn(&T) -> bool,
    ) -> Result<Self, ShapeError> {
        if cells.len() as u64 != u64::from(width) * u64::from(height) {
            let len = cells.len();
            return Err(ShapeError::MaskLength { width, height, len });
        }
        Self::from_fn(width, height, |x, y| {
            is_solid(&cells[y as usize * width as usize + x as usize])
        })
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size.x
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size.y
    }

    /// Whether a cell is solid. Those outside the mask are not.
    #[inline]
    pub fn get(&self, x: u32, y: u32) -> bool {
        x < self.size.x && y < self.size.y && self.row(y)[x as usize / 64] >> (x % 64) & 1 == 1
    }

    /// The 64 cells of row `y` from column `x`, with the first in the lowest bit. Those outside are not solid.
    #[inline(always)]
    pub(crate) fn run(&self, x: i32, y: i32) -> u64 {
        let low = self.word_at(x >> 6, y);
        let high = self.word_at((x >> 6) + 1, y);
        ((u128::from(high) << 64 | u128::from(low)) >> (x & 63)) as u64
    }

    /// Like [`get`](Self::get), for a cell that may lie before the first.
    #[inline(always)]
    pub(crate) fn bit(&self, x: i32, y: i32) -> bool {
        self.word_at(x >> 6, y) >> (x & 63) & 1 == 1
    }

    /// Whether one of the four corner cells of a range is solid. The range lies within the mask, unless that is empty.
    #[inline(always)]
    pub(crate) fn any_corner(&self, [first, last]: [UVec2; 2]) -> bool {
        let [low, high] = [first.y, last.y].map(|y| y as usize * self.words_a_row());
        // Whether they are one, two or four cells cannot be predicted, so some are looked at twice.
        let column = |x: u32| {
            let word = |row: usize| self.words.get(row + x as usize / 64).copied().unwrap_or(0);
            (word(low) | word(high)) >> (x % 64)
        };
        (column(first.x) | column(last.x)) & 1 == 1
    }

    /// The word number `column` of a row, or none solid if there is no such word.
    #[inline(always)]
    fn word_at(&self, column: i32, y: i32) -> u64 {
        // A number below zero wraps round to one past all cells.
        let column = column as u32 as usize;
        let index = (y as u32 as usize)
            .wrapping_mul(self.words_a_row())
            .wrapping_add(column);
        let is_within = (column < self.words_a_row()) & ((y as u32) < self.size.y);
        self.words
            .get(index)
            .copied()
            .filter(|_| is_within)
            .unwrap_or(0)
    }

    /// Makes a cell solid or empty.
    ///
    /// # Errors
    ///
    /// If it lies outside the mask.
    pub fn set(&mut self, x: u32, y: u32, is_solid: bool) -> Result<(), ShapeError> {
        self.check_cell(x, y)?;
        let index = y as usize * self.words_a_row() + x as usize / 64;
        self.words[index] = self.words[index] & !(1 << (x % 64)) | u64::from(is_solid) << (x % 64);
        Ok(())
    }

    pub(crate) fn check_cell(&self, x: u32, y: u32) -> Result<(), ShapeError> {
        if x < self.size.x && y < self.size.y {
            Ok(())
        } else {
            Err(ShapeError::NoSuchCell { x, y })
        }
    }

    /// The number of solid cells.
    pub fn area(&self) -> u64 {
        self.words
            .iter()
            .map(|word| u64::from(word.count_ones()))
            .sum()
    }

    /// Whether a cell is solid in both masks, with the first cell of `other` at `offset` in this one.
    pub fn overlaps(&self, other: &Self, offset: IVec2) -> bool {
        self.first_overlap(other, offset).is_some()
    }

    /// How many cells are solid in both masks.
    pub fn overlap_area(&self, other: &Self, offset: IVec2) -> u64 {
        self.shared_words(other, offset)
            .map(|(_, word)| u64::from(word.count_ones()))
            .sum()
    }

    /// The first cell of this mask, row by row, that is solid in both.
    pub fn first_overlap(&self, other: &Self, offset: IVec2) -> Option<UVec2> {
        let (start, word) = self
            .shared_words(other, offset)
            .find(|&(_, word)| word != 0)?;
        Some(start + UVec2::X * word.trailing_zeros())
    }

    /// For each of its words that `other` lies over: its first cell, and the cells solid in both.
    fn shared_words(&self, other: &Self, offset: IVec2) -> impl Iterator<Item = (UVec2, u64)> {
        let offset = offset.as_i64vec2();
        let clip = |corner: I64Vec2| {
            corner
                .clamp(I64Vec2::ZERO, self.size.as_i64vec2())
                .as_uvec2()
        };
        let from = clip(offset);
        let to = clip(offset + other.size.as_i64vec2());
        (from.y..to.y).flat_map(move |y| {
            let ours = self.row(y);
            let theirs = other.row((i64::from(y) - offset.y) as u32);
            (from.x / 64..to.x.div_ceil(64)).map(move |word| {
                let over = bits_from(theirs, i64::from(word) * 64 - offset.x);
                (UVec2::new(word * 64, y), ours[word as usize] & over)
            })
        })
    }

    #[inline]
    fn words_a_row(&self) -> usize {
        self.size.x.div_ceil(64) as usize
    }

    #[inline]
    fn row(&self, y: u32) -> &[u64] {
        &self.words[y as usize * self.words_a_row()..][..self.words_a_row()]
    }
}

/// The 64 cells of a row from column `start`, which may lie outside it.
#[inline]
fn bits_from(row: &[u64], start: i64) -> u64 {
    let word = |index: i64| {
        u128::from(
            usize::try_from(index)
                .ok()
                .and_then(|i| row.get(i))
                .copied()
                .unwrap_or(0),
        )
    };
    // Two neighbouring words side by side, shifted down to the column.
    ((word(start.div_euclid(64) + 1) << 64 | word(start.div_euclid(64))) >> start.rem_euclid(64))
        as u64
}

impl fmt::Debug for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Mask({} x {}, {} solid)",
            self.width(),
            self.height(),
            self.area()
        )
    }
}
