//! Balls in the order of their bins, with one array for each number.

use std::array;

use jostle_runtime::{grown, prefetch_line, take_front};

use crate::balls::lanes::LANES;

/// Two vectors are read from the start of any window.
const PADDING: usize = 2 * LANES;

/// Each array ends with padding.
pub(in crate::balls) struct Grid<const D: usize> {
    ticks: [Vec<u32>; D],
    radii: Vec<f32>,
    indices: Vec<u32>,
    starts: Vec<u32>,
    len: usize,
    /// The balls for which the layout has no place, in ascending order.
    pub misfits: Vec<u32>,
}

impl<const D: usize> Default for Grid<D> {
    fn default() -> Self {
        Self {
            ticks: array::from_fn(|_| Vec::new()),
            radii: Vec::new(),
            indices: Vec::new(),
            starts: Vec::new(),
            len: 0,
            misfits: Vec::new(),
        }
    }
}

/// A [`Grid`], borrowed. With one length for all columns, a hot loop checks one bound.
#[derive(Clone, Copy)]
pub(super) struct GridView<'a, const D: usize> {
    pub ticks: [&'a [u32]; D],
    /// In units.
    pub radii: &'a [f32],
    pub indices: &'a [u32],
    /// Where each bin starts. After the last comes a row of empty ones, for rows that do not exist.
    pub starts: &'a [u32],
}

impl<const D: usize> GridView<'_, D> {
    /// Asks for the ball at `place` to be brought into the cache.
    #[inline(always)]
    pub(super) fn prefetch(&self, place: usize) {
        self.ticks
            .iter()
            .for_each(|column| prefetch_line(column, place));
        prefetch_line(self.radii, place);
        prefetch_line(self.indices, place);
    }
}

/// A part of a grid's columns, to be filled.
pub(super) struct Columns<'a, const D: usize> {
    pub ticks: [&'a mut [u32]; D],
    pub radii: &'a mut [f32],
    pub indices: &'a mut [u32],
}

impl<const D: usize> Columns<'_, D> {
    pub(super) fn take_front(&mut self, len: usize) -> Self {
        Self {
            ticks: self.ticks.each_mut().map(|column| take_front(column, len)),
            radii: take_front(&mut self.radii, len),
            indices: take_front(&mut self.indices, len),
        }
    }
}

impl<const D: usize> Grid<D> {
    pub(in crate::balls) fn len(&self) -> usize {
        self.len
    }

    /// Makes room for `len` balls, and returns their columns and the starts of `bins` bins to be filled.
    pub(super) fn resize(
        &mut self,
        len: usize,
        bins: usize,
        bins_in_a_row: usize,
    ) -> (Columns<'_, D>, &mut [u32]) {
        self.len = len;
        let columns = Columns {
            ticks: (self.ticks.each_mut()).map(|column| &mut grown(column, len + PADDING)[..len]),
            radii: &mut grown(&mut self.radii, len + PADDING)[..len],
            indices: &mut grown(&mut self.indices, len + PADDING)[..len],
        };
        let (starts, empty_row) =
            grown(&mut self.starts, bins + bins_in_a_row + 1).split_at_mut(bins);
        empty_row.fill(len as u32);
        (columns, starts)
    }

    #[inline(always)]
    pub(super) fn view(&self) -> GridView<'_, D> {
        let padded = self.len + PADDING;
        let mut ticks = [&[][..]; D];
        for (view, column) in ticks.iter_mut().zip(&self.ticks) {
            *view = &column[..padded];
        }
        GridView {
            ticks,
            radii: &self.radii[..padded],
            indices: &self.indices[..padded],
            starts: &self.starts,
        }
    }
}
