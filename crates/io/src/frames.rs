//! Rows in the order of their frames, and then of their ids.

use std::iter;

use jostle_runtime::{bin_range, counting_sort};

pub(crate) struct Frames {
    order: Vec<u32>,
    /// Where the rows of each frame end in that.
    ends: Vec<u32>,
}

impl Frames {
    /// `frames` has the frame of each row, below `count`. Where it is empty, all are in one.
    pub(crate) fn new(rows: usize, frames: &[u32], count: usize) -> Self {
        let mut ends = vec![0; count.max(1)];
        let mut order = vec![0; rows];
        let frame_of = |&row: &u32| frames.get(row as usize).copied().unwrap_or(0) as usize;
        counting_sort(
            || iter::once(0..rows as u32),
            frame_of,
            &mut ends,
            &mut order,
        );
        Self { order, ends }
    }

    /// Sorts each frame by the ids of its rows. It stops at two rows with one id, and gives those.
    pub(crate) fn sort_by_id(&mut self, ids: &[u32]) -> Result<(), [usize; 2]> {
        let id_of = |row: &u32| ids[*row as usize];
        for frame in 0..self.ends.len() {
            let rows = &mut self.order[bin_range(&self.ends, frame)];
            rows.sort_by_key(id_of);
            if let Some(twice) = rows.array_windows().find(|[a, b]| id_of(a) == id_of(b)) {
                return Err(twice.map(|row| row as usize));
            }
        }
        Ok(())
    }

    pub(crate) fn count(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.order.len()
    }

    /// There are none in a frame past the last.
    pub(crate) fn rows(&self, frame: usize) -> &[u32] {
        if frame < self.count() {
            &self.order[bin_range(&self.ends, frame)]
        } else {
            &[]
        }
    }
}
