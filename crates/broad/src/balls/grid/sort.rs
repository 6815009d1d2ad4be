//! Sorts balls into the bins of a grid, in two steps that each stay in the cache and run in parallel.
//!
//! 1. Each *chunk* of the input is turned into ticks, and sorted by *slab*: a run of bins.
//! 2. Each slab collects its balls from all chunks, and sorts them by bin.
//!
//! Both are stable counting sorts, so the order does not depend on the threads. As they count, they
//! note each ball's *rank* among its like, and so need no cursors, which would make each ball wait
//! for the one before.

use std::mem;
use std::ops::Range;

use jostle_runtime::{SimdLevel, for_each_with, grown, parts, prefetch_line, worth_threads};

use super::layout::Layout;
use super::locate::{Row, locate};
use super::storage::{Columns, Grid};
use crate::balls::input::Subset;
use crate::balls::lanes::{LANES, dispatch};
use crate::kernel::look_up;

/// A *key* is a ball's bin within its slab, and in these bits below that, its place in its chunk.
const CHUNK_BITS: u32 = 12;
const CHUNK: usize = 1 << CHUNK_BITS;
const LEAST_SLAB_BITS: u32 = 13;
const MOST_SLAB_BITS: u32 = u32::BITS - CHUNK_BITS;
/// Slabs grow once there would be more than this many.
const MOST_SLABS: usize = 256;
const WORDS_A_LINE: usize = 16;

#[derive(Default)]
pub(in crate::balls) struct Sorter {
    /// Between the steps: each chunk's balls, by slab.
    rows: Vec<Row>,
    keys: Vec<u32>,
    /// For each chunk, where each of its slabs starts within it, and where the last ends.
    /// One slab more than the grid has takes the misfits.
    bounds: Vec<u32>,
    /// Where each slab starts in the grid.
    slab_starts: Vec<u32>,
    workers: Vec<Worker>,
}

// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker {
    rows: Vec<Row>,
    bins: Vec<u32>,
    ranks: Vec<u32>,
}

/// The result of the first step.
struct Chunks<'a> {
    rows: &'a [Row],
    keys: &'a [u32],
    bounds: &'a [u32],
    bounds_a_chunk: usize,
}

impl Chunks<'_> {
    /// Where the balls of `slab` lie, chunk by chunk.
    #[inline(always)]
    fn runs_of(&self, slab: usize) -> impl Iterator<Item = Range<usize>> {
        let chunks = self
            .bounds
            .chunks_exact(self.bounds_a_chunk)
            .zip((0..).step_by(CHUNK));
        chunks.map(move |(bounds, first)| {
            first + bounds[slab] as usize..first + bounds[slab + 1] as usize
        })
    }
}

/// The place in the input of the ball with `key`, in a run that starts at `run_start`.
#[inline(always)]
fn place_in_input(run_start: usize, key: u32) -> usize {
    run_start / CHUNK * CHUNK + key as usize % CHUNK
}

impl Sorter {
    pub(in crate::balls) fn sort<const D: usize>(
        &mut self,
        simd: SimdLevel,
        layout: &Layout<D>,
        subset: Subset<'_, D>,
        grid: &mut Grid<D>,
    ) {
        let slab_len = layout.bins.div_ceil(MOST_SLABS).next_power_of_two();
        let slab_bits = slab_len.ilog2().clamp(LEAST_SLAB_BITS, MOST_SLAB_BITS);
        let slabs = layout.bins.div_ceil(1 << slab_bits);
        let parallel = worth_threads(subset.len());

        let bounds_a_chunk = slabs + 2;
        let rows = grown(&mut self.rows, subset.len());
        let keys = grown(&mut self.keys, subset.len());
        let bounds = grown(
            &mut self.bounds,
            subset.len().div_ceil(CHUNK) * bounds_a_chunk,
        );
        let tasks = rows.chunks_mut(CHUNK).zip(keys.chunks_mut(CHUNK));
        let tasks = tasks.zip(bounds.chunks_mut(bounds_a_chunk)).enumerate();
        for_each_with(
            parallel,
            &mut self.workers,
            tasks,
            |worker, (chunk, ((rows, keys), bounds))| {
                let range = chunk * CHUNK..chunk * CHUNK + rows.len();
                let outside = (slabs << slab_bits) as u32;
                let own_rows = grown(&mut worker.rows, rows.len().next_multiple_of(LANES));
                let bins = grown(&mut worker.bins, own_rows.len());
                dispatch!(simd, simd => locate(simd, layout, subset, range, outside, own_rows, bins));
                dispatch!(simd, _ => worker.sort_chunk(slab_bits, bounds, rows, keys));
            },
        );
        let chunks = Chunks {
            rows,
            keys,
            bounds,
            bounds_a_chunk,
        };

        grid.misfits.clear();
        for run in chunks.runs_of(slabs) {
            let places = keys[run.clone()]
                .iter()
                .map(|&key| place_in_input(run.start, key));
            grid.misfits.extend(places.map(|place| subset.index(place)));
        }
        let slab_starts = grown(&mut self.slab_starts, slabs + 1);
        slab_starts.fill(0);
        for bounds in bounds.chunks(bounds_a_chunk) {
            for (start, bound) in slab_starts.iter_mut().zip(bounds) {
                *start += bound;
            }
        }
        let len = slab_starts[slabs] as usize;
        debug_assert_eq!(len + grid.misfits.len(), subset.len());

        let (columns, starts) = grid.resize(len, layout.bins, layout.bins_in_a_row());
        let columns = parts(columns, slab_starts, Columns::take_front);
        let tasks = columns.zip(starts.chunks_mut(1 << slab_bits)).enumerate();
        for_each_with(
            parallel,
            &mut self.workers,
            tasks,
            |worker, (slab, (mut columns, starts))| {
                worker.sort_slab(&chunks, slab, slab_starts[slab], &mut columns, starts);
                if let Some(indices) = subset.indices {
                    look_up(indices, columns.indices);
                }
            },
        );
    }
}

impl Worker {
    #[inline(always)]
    fn sort_chunk(
        &mut self,
        slab_bits: u32,
        bounds: &mut [u32],
        rows: &mut [Row],
        keys: &mut [u32],
    ) {
        let len = rows.len();
        let keys = &mut keys[..len];
        let bins = &self.bins[..len];
        let ranks = grown(&mut self.ranks, len);
        bounds.fill(0);
        for (at, (bin, rank)) in bins.iter().zip(&mut *ranks).enumerate() {
            // The scatter writes all over the output, which the CPU would not see coming.
            prefetch_line(rows, at);
            let count = &mut bounds[(bin >> slab_bits) as usize];
            *rank = *count;
            *count += 1;
        }
        counts_to_starts(bounds, 0);
        let bin_mask = (1 << slab_bits) - 1;
        for (at, ((bin, rank), row)) in (0..).zip(bins.iter().zip(&*ranks).zip(&self.rows)) {
            let place = (bounds[(bin >> slab_bits) as usize] + rank) as usize;
            rows[place] = *row;
            keys[place] = (bin & bin_mask) << CHUNK_BITS | at;
        }
    }

    /// Sorts one slab, whose first bin starts at `first_place` in the grid.
    #[inline(never)]
    fn sort_slab<const D: usize>(
        &mut self,
        chunks: &Chunks<'_>,
        slab: usize,
        first_place: u32,
        columns: &mut Columns<'_, D>,
        starts: &mut [u32],
    ) {
        let len = columns.indices.len();
        let mut ticks = columns.ticks.each_mut().map(|column| &mut column[..len]);
        let radii = &mut columns.radii[..len];
        let indices = &mut *columns.indices;
        let ranks = grown(&mut self.ranks, len);
        starts.fill(0);
        let mut done = 0;
        for run in chunks.runs_of(slab) {
            // The second pass reads and writes where the CPU would not see it coming.
            for place in (done..done + run.len()).step_by(WORDS_A_LINE) {
                prefetch_line(indices, place);
                prefetch_line(radii, place);
                ticks.iter().for_each(|column| prefetch_line(column, place));
            }
            for (at, (key, rank)) in run
                .clone()
                .zip(chunks.keys[run.clone()].iter().zip(&mut ranks[done..]))
            {
                prefetch_line(chunks.rows, at);
                let count = &mut starts[(key >> CHUNK_BITS) as usize];
                *rank = *count;
                *count += 1;
            }
            done += run.len();
        }
        counts_to_starts(starts, first_place);
        let mut done = 0;
        for run in chunks.runs_of(slab) {
            let balls = chunks.keys[run.clone()]
                .iter()
                .zip(&chunks.rows[run.clone()]);
            for ((&key, row), rank) in balls.zip(&ranks[done..]) {
                let place = (starts[(key >> CHUNK_BITS) as usize] + rank - first_place) as usize;
                indices[place] = place_in_input(run.start, key) as u32;
                radii[place] = f32::from_bits(row[3]);
                for (column, &tick) in ticks.iter_mut().zip(row) {
                    column[place] = tick;
                }
            }
            done += run.len();
        }
    }
}

/// An exclusive prefix sum, from `first`.
#[inline(always)]
fn counts_to_starts(counts: &mut [u32], first: u32) {
    let mut total = first;
    for count in counts {
        total += mem::replace(count, total);
    }
}
