//! Columns of a sheet that take less room than a plain list.

use jostle::glam::{DVec2, DVec3};

/// The line of each row, or 0 where the format has none to name.
#[derive(Default)]
pub(crate) struct Lines {
    /// The first row and its line, for each run of rows on successive lines.
    runs: Vec<[u32; 2]>,
    len: u32,
}

impl Lines {
    #[inline]
    pub(crate) fn push(&mut self, line: usize) {
        let goes_on = |&[row, first]: &[u32; 2]| first as usize + (self.len - row) as usize == line;
        if !self.runs.last().is_some_and(goes_on) {
            self.runs.push([self.len, line as u32]);
        }
        self.len += 1;
    }

    pub(crate) fn get(&self, row: usize) -> usize {
        let run = self
            .runs
            .partition_point(|&[first, _]| first as usize <= row)
            - 1;
        let [first_row, first_line] = self.runs[run].map(|number| number as usize);
        first_line + row - first_row
    }

    pub(crate) fn len(&self) -> usize {
        self.len as usize
    }

    pub(crate) fn footprint(&self) -> usize {
        size_of_val(&self.runs[..])
    }
}

/// Most files are flat, and store no z.
#[derive(Default)]
pub(crate) struct Positions {
    plane: Vec<DVec2>,
    /// It ends with the last that is not zero.
    heights: Vec<f64>,
}

impl Positions {
    #[inline]
    pub(crate) fn push(&mut self, position: DVec3) {
        if position.z != 0.0 {
            self.heights.resize(self.plane.len(), 0.0);
            self.heights.push(position.z);
        }
        self.plane.push(position.truncate());
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> DVec3 {
        self.plane[row].extend(self.heights.get(row).copied().unwrap_or(0.0))
    }

    pub(crate) fn set(&mut self, row: usize, axis: usize, coordinate: f64) {
        if axis < 2 {
            self.plane[row][axis] = coordinate;
        } else {
            self.heights.resize(self.heights.len().max(row + 1), 0.0);
            self.heights[row] = coordinate;
        }
    }

    pub(crate) fn scale(&mut self, scale: f64) {
        self.plane.iter_mut().for_each(|point| *point *= scale);
        self.heights.iter_mut().for_each(|z| *z *= scale);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = DVec3> {
        (0..self.len()).map(|row| self.get(row))
    }

    pub(crate) fn len(&self) -> usize {
        self.plane.len()
    }

    pub(crate) fn footprint(&self) -> usize {
        size_of_val(&self.plane[..]) + size_of_val(&self.heights[..])
    }
}
