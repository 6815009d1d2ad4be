//! Sorts balls into the bins of a grid, in two steps that each stay in the cache and run in parallel.
//!
//! 1. Each *chunk* of the input is turned into ticks, and sorted by *slab*: a run of bins.
//! 2. Each slab collects its balls from all chunks, and sorts them by bin.
//!
//! Both sorts are stable, so the order does not depend on the threads.

use std::array;
use std::ops::Range;

use fearless_simd::dispatch;
use jostle_runtime::{
    SimdLevel, for_each, for_each_with, grown, level_of, parts, take_front, worth_threads,
};

use super::layout::Layout;
use crate::balls::LANES;
use crate::balls::input::{Numbers, Subset};

const CHUNK: usize = 4096;
/// A slab has 2^13 bins, or more where there would be too many slabs.
const LEAST_SLAB_BITS: u32 = 13;
const MOST_SLABS: usize = 256;

/// Balls in the order of their bins. Each array ends with a vector of padding.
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

impl<const D: usize> Grid<D> {
    pub(in crate::balls) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(super) fn view(&self) -> GridView<'_, D> {
        let padded = self.len + LANES;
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

#[derive(Clone, Copy)]
struct Entry<const D: usize> {
    ticks: [u32; D],
    radius: f32,
    index: u32,
    bin: u32,
}

impl<const D: usize> Default for Entry<D> {
    fn default() -> Self {
        Self {
            ticks: [0; D],
            radius: 0.0,
            index: 0,
            bin: 0,
        }
    }
}

/// A chunk between its two passes.
#[derive(Default)]
struct Located<const D: usize> {
    ticks: Vec<Ticks<D>>,
    radii: Vec<f32>,
    bins: Vec<u32>,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Ticks<const D: usize>([u32; D]);

impl<const D: usize> Default for Ticks<D> {
    fn default() -> Self {
        Self([0; D])
    }
}

/// How the bins are grouped. One more slab, after the others, takes the misfits.
#[derive(Clone, Copy)]
struct Slabs {
    bits: u32,
    count: usize,
}

#[derive(Default)]
pub(in crate::balls) struct Sorter<const D: usize> {
    entries: Vec<Entry<D>>,
    /// For each chunk, where each of its slabs starts within it, and where the last ends.
    bounds: Vec<u32>,
    /// Where each slab starts in the grid.
    slab_starts: Vec<u32>,
    workers: Vec<Located<D>>,
}

/// A slab's part of a grid's columns.
struct Columns<'a, const D: usize> {
    ticks: [&'a mut [u32]; D],
    radii: &'a mut [f32],
    indices: &'a mut [u32],
}

impl<const D: usize> Sorter<D> {
    pub(in crate::balls) fn sort(
        &mut self,
        simd: SimdLevel,
        layout: &Layout<D>,
        subset: Subset<'_, D>,
        grid: &mut Grid<D>,
    ) {
        let slab_len = layout.bins.div_ceil(MOST_SLABS).next_power_of_two();
        let bits = slab_len.ilog2().max(LEAST_SLAB_BITS);
        let count = layout.bins.div_ceil(1 << bits);
        let slabs = Slabs { bits, count };
        let parallel = worth_threads(subset.len());

        let entries = grown(&mut self.entries, subset.len());
        let bounds = grown(&mut self.bounds, subset.len().div_ceil(CHUNK) * (count + 2));
        let chunks = entries.chunks_mut(CHUNK).zip(bounds.chunks_mut(count + 2));
        for_each_with(
            parallel,
            &mut self.workers,
            chunks.enumerate(),
            |located, (chunk, (entries, bounds))| {
                let range = chunk * CHUNK..chunk * CHUNK + entries.len();
                let outside = (count << bits) as u32;
                dispatch!(level_of(simd), _ => located.fill(layout, subset, range.clone(), outside));
                located.sort_by_slab(subset, range.start, bits, bounds, entries);
            },
        );

        let runs_of = |slab: usize| {
            let chunks = entries.chunks(CHUNK).zip(bounds.chunks(count + 2));
            chunks.map(move |(chunk, bounds)| {
                &chunk[bounds[slab] as usize..bounds[slab + 1] as usize]
            })
        };
        grid.misfits.clear();
        (grid.misfits).extend(runs_of(count).flatten().map(|entry| entry.index));
        grid.len = subset.len() - grid.misfits.len();
        let slab_starts = grown(&mut self.slab_starts, count + 1);
        slab_starts.fill(0);
        for bounds in bounds.chunks(count + 2) {
            for (start, bound) in slab_starts.iter_mut().zip(bounds) {
                *start += bound;
            }
        }
        grid.fill(layout, slabs, slab_starts, parallel, runs_of);
    }
}

impl<const D: usize> Located<D> {
    /// Finds the ticks and bins of the balls of `range`. Misfits get the bin `outside`.
    #[inline(always)]
    fn fill(
        &mut self,
        layout: &Layout<D>,
        subset: Subset<'_, D>,
        range: Range<usize>,
        outside: u32,
    ) {
        let balls = subset.balls;
        let bins = grown(&mut self.bins, range.len());
        let ticks = grown(&mut self.ticks, range.len());
        let radii = grown(&mut self.radii, range.len());
        if let Some(indices) = subset.indices {
            let indices = indices[range].iter();
            let positions = indices.clone().map(|&index| balls.position(index));
            locate(layout, positions, outside, ticks, bins);
            let given = indices.map(|&index| balls.radius(index));
            return measure(layout, given, outside, radii, bins);
        }
        match balls.coordinates {
            Numbers::Single(all) => {
                let positions = all.as_chunks::<D>().0[range.clone()].iter().copied();
                locate(layout, positions, outside, ticks, bins);
            }
            Numbers::Double(all) => {
                let positions = all.as_chunks::<D>().0[range.clone()].iter().copied();
                locate(layout, positions, outside, ticks, bins);
            }
        }
        match balls.radii {
            Some(Numbers::Single(all)) => {
                measure(layout, all[range].iter().copied(), outside, radii, bins);
            }
            Some(Numbers::Double(all)) => {
                measure(layout, all[range].iter().copied(), outside, radii, bins);
            }
            None => radii.fill(0.0),
        }
    }

    fn sort_by_slab(
        &self,
        subset: Subset<'_, D>,
        first: usize,
        slab_bits: u32,
        bounds: &mut [u32],
        entries: &mut [Entry<D>],
    ) {
        let len = entries.len();
        let bins = &self.bins[..len];
        let ticks = &self.ticks[..len];
        let radii = &self.radii[..len];
        bounds.fill(0);
        for bin in bins {
            bounds[(bin >> slab_bits) as usize] += 1;
        }
        counts_to_ends(bounds, 0);
        // From the back, so that each cursor comes to rest on its slab's start.
        for at in (0..len).rev() {
            let cursor = &mut bounds[(bins[at] >> slab_bits) as usize];
            *cursor -= 1;
            entries[*cursor as usize] = Entry {
                ticks: ticks[at].0,
                radius: radii[at],
                index: subset.index(first + at),
                bin: bins[at],
            };
        }
    }
}

#[inline(always)]
fn locate<T: Copy + Into<f64>, const D: usize>(
    layout: &Layout<D>,
    positions: impl Iterator<Item = [T; D]>,
    outside: u32,
    ticks: &mut [Ticks<D>],
    bins: &mut [u32],
) {
    for ((position, ticks), bin) in positions.zip(ticks).zip(bins) {
        let (own_ticks, own_bin, fits) =
            layout.locate(array::from_fn(|axis| position[axis].into()));
        ticks.0 = own_ticks;
        *bin = if fits { own_bin } else { outside };
    }
}

#[inline(always)]
fn measure<T: Into<f64>, const D: usize>(
    layout: &Layout<D>,
    given: impl Iterator<Item = T>,
    outside: u32,
    radii: &mut [f32],
    bins: &mut [u32],
) {
    for ((given, radius), bin) in given.zip(radii).zip(bins) {
        let given: f64 = given.into();
        *radius = layout.units(given);
        *bin = if given <= layout.largest_radius {
            *bin
        } else {
            outside
        };
    }
}

/// An inclusive prefix sum, from `start`.
#[inline(always)]
fn counts_to_ends(counts: &mut [u32], start: u32) {
    let mut total = start;
    for count in counts {
        total += *count;
        *count = total;
    }
}

impl<const D: usize> Grid<D> {
    fn fill<'a, R: DoubleEndedIterator<Item = &'a [Entry<D>]>>(
        &mut self,
        layout: &Layout<D>,
        slabs: Slabs,
        slab_starts: &[u32],
        parallel: bool,
        runs_of: impl Fn(usize) -> R + Sync,
    ) {
        let len = self.len;
        debug_assert_eq!(slab_starts[slabs.count] as usize, len);
        let columns = Columns {
            ticks: (self.ticks.each_mut()).map(|column| &mut grown(column, len + LANES)[..len]),
            radii: &mut grown(&mut self.radii, len + LANES)[..len],
            indices: &mut grown(&mut self.indices, len + LANES)[..len],
        };
        let columns = parts(columns, slab_starts, |rest, len| Columns {
            ticks: (rest.ticks.each_mut()).map(|column| take_front(column, len)),
            radii: take_front(&mut rest.radii, len),
            indices: take_front(&mut rest.indices, len),
        });
        let starts = grown(&mut self.starts, layout.bins + layout.bins_in_a_row() + 1);
        let (starts, empty_row) = starts.split_at_mut(layout.bins);
        empty_row.fill(len as u32);

        let tasks = columns.zip(starts.chunks_mut(1 << slabs.bits)).enumerate();
        for_each(parallel, tasks, |(slab, (columns, starts))| {
            let first_bin = slab << slabs.bits;
            columns.fill(|| runs_of(slab), first_bin, slab_starts[slab], starts);
        });
    }
}

impl<const D: usize> Columns<'_, D> {
    /// Sorts one slab, whose first bin starts at `first_place` in the grid.
    fn fill<'a, R: DoubleEndedIterator<Item = &'a [Entry<D>]>>(
        self,
        runs: impl Fn() -> R,
        first_bin: usize,
        first_place: u32,
        starts: &mut [u32],
    ) {
        let len = self.indices.len();
        let mut ticks = self.ticks.map(|column| &mut column[..len]);
        let radii = &mut self.radii[..len];
        starts.fill(0);
        for run in runs() {
            for entry in run {
                starts[entry.bin as usize - first_bin] += 1;
            }
        }
        counts_to_ends(starts, first_place);
        for run in runs().rev() {
            for entry in run.iter().rev() {
                let cursor = &mut starts[entry.bin as usize - first_bin];
                *cursor -= 1;
                let place = (*cursor - first_place) as usize;
                self.indices[place] = entry.index;
                radii[place] = entry.radius;
                for (column, tick) in ticks.iter_mut().zip(entry.ticks) {
                    column[place] = tick;
                }
            }
        }
    }
}
