//! Sorts a whole frame into cells, in parallel, and groups the cells into tasks.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::dispatch;
use jostle_boxes::Aabb;
use jostle_runtime::{SimdLevel, for_each_with, grown, level_of, worth_threads};

use super::Layout;
use super::scatter::{Keys, Placing, ScatterSpace, Scattered};
use crate::entries::{Entries, EntryList};

/// Cells are grouped until a task has about this many entries.
const TASK_ENTRIES: u32 = 1000;
/// Fewer boxes are not worth a task of their own.
const SHORTEST_CHUNK: usize = 2500;
/// So many boxes, with their copies and their bins, fit the second-level cache.
const CACHED_CHUNK: usize = 16_384;

/// Each chunk of the input is sorted by itself, so threads share nothing. A cell is then its part
/// of every chunk.
#[derive(Default)]
pub(crate) struct Partition<const D: usize> {
    chunks: Vec<Scattered<D>>,
    chunks_used: usize,
    spaces: Vec<ScatterSpace>,
    /// How many entries lie before each cell, over all chunks.
    totals: Vec<u32>,
    /// The first cell of each task, and the end of the last.
    task_starts: Vec<usize>,
}

impl<const D: usize> Partition<D> {
    /// Up to this many boxes make one chunk, so that [`Placing::Ordered`] orders whole cells.
    pub(crate) const MOST_TO_ORDER: usize = 2 * SHORTEST_CHUNK - 1;

    /// Sorts `boxes` into `layout`, which is made coarser if they would be copied too often.
    /// Without `keys`, a box's key is its index.
    pub(crate) fn fill(
        &mut self,
        simd: SimdLevel,
        layout: &mut Layout<D>,
        placing: Placing,
        boxes: &[Aabb<D>],
        keys: Option<&[u32]>,
    ) {
        debug_assert!(keys.is_none_or(|keys| keys.len() == boxes.len()));
        // A chunk should fit the cache, yet hold a good run of entries for each cell.
        let most = (boxes.len() / CACHED_CHUNK).clamp(16, 256);
        // A power of two of them is shared evenly among the usual numbers of threads.
        let chunks = (boxes.len() / SHORTEST_CHUNK)
            .clamp(1, most)
            .next_power_of_two();
        let chunk_len = boxes.len().div_ceil(chunks).max(1);
        self.chunks_used = boxes.len().div_ceil(chunk_len);
        if self.chunks.len() < self.chunks_used {
            self.chunks
                .resize_with(self.chunks_used, Scattered::default);
        }
        loop {
            let failed = AtomicBool::new(false);
            let tasks = self
                .chunks
                .iter_mut()
                .zip(boxes.chunks(chunk_len))
                .enumerate();
            for_each_with(
                worth_threads(boxes.len()),
                &mut self.spaces,
                tasks,
                |space, (number, (chunk, boxes))| {
                    let first = number * chunk_len;
                    let keys = keys.map_or(Keys::CountingFrom(first as u32), |keys| {
                        Keys::Listed(&keys[first..])
                    });
                    if failed.load(Ordering::Relaxed) {
                        return;
                    }
                    let fits = dispatch!(level_of(simd), simd => chunk.fill(simd, space, layout, placing, boxes, keys));
                    if !fits {
                        failed.store(true, Ordering::Relaxed);
                    }
                },
            );
            if !failed.into_inner() {
                return self.group_into_tasks(layout.cells());
            }
            // One cell makes no copies, so this ends.
            debug_assert!(layout.cells() > 1);
            *layout = layout.coarser();
        }
    }

    fn group_into_tasks(&mut self, cells: usize) {
        let totals = grown(&mut self.totals, cells + 1);
        totals.fill(0);
        for chunk in &self.chunks[..self.chunks_used] {
            totals
                .iter_mut()
                .zip(chunk.starts(cells))
                .for_each(|(total, start)| *total += start);
        }
        self.task_starts.clear();
        self.task_starts
            .reserve((totals[cells] / TASK_ENTRIES).next_power_of_two() as usize + 2);
        let mut cell = 0;
        while cell < cells {
            self.task_starts.push(cell);
            let enough = totals[cell] + TASK_ENTRIES;
            cell += totals[cell..cells].partition_point(|&total| total < enough);
        }
        self.task_starts.push(cells);
    }

    /// Whether each cell can be swept as it is.
    pub(crate) fn is_ordered(&self) -> bool {
        matches!(&self.chunks[..self.chunks_used], [only] if only.is_ordered)
    }

    pub(crate) fn tasks(&self) -> usize {
        self.task_starts.len() - 1
    }

    pub(crate) fn cells_of(&self, task: usize) -> Range<usize> {
        self.task_starts[task]..self.task_starts[task + 1]
    }

    pub(crate) fn len_of(&self, cell: usize) -> usize {
        (self.totals[cell + 1] - self.totals[cell]) as usize
    }

    /// A cell's entries in one piece, which is put together in `list` if need be.
    pub(crate) fn cell<'a>(&'a self, cell: usize, list: &'a mut EntryList<D>) -> Entries<'a, D> {
        if let [only] = &self.chunks[..self.chunks_used] {
            return only.cell(cell);
        }
        self.copy_cell(cell, list);
        list.entries()
    }

    /// Replaces `list` with a cell's entries.
    pub(crate) fn copy_cell(&self, cell: usize, list: &mut EntryList<D>) {
        list.clear();
        let len = self.len_of(cell);
        if list.boxes.capacity() < len {
            list.boxes.reserve_exact(len + len / 4);
            list.keys.reserve_exact(len + len / 4);
        }
        for chunk in &self.chunks[..self.chunks_used] {
            let part = chunk.cell(cell);
            list.boxes.extend_from_slice(part.boxes);
            list.keys.extend_from_slice(part.keys);
        }
        debug_assert_eq!(list.boxes.len(), len);
    }
}
