//! Cuts the scans of a grid into tasks, and turns their records into pairs or lists.

use std::ops::Range;

use fearless_simd::{dispatch, prelude::*, u32x8};
use jostle_runtime::{Buffer, Collector, SimdLevel, grown, level_of, worth_threads};

use super::layout::Layout;
use super::scan::{Progress, Scan, Stencil};
use super::sort::Grid;
use crate::balls::LANES;
use crate::balls::input::Question;
use crate::balls::lists::Lists;
use crate::kernel::Quota;

const MEMBERS_A_TASK: usize = 2048;
/// A misfit may be a giant, and so much work.
const MISFITS_A_TASK: usize = 32;
/// The limits are looked at after so many probes.
const PROBES_A_BATCH: usize = 256;
/// The words of a batch's records, unless one needs more. They then stay in the nearest cache.
const LEAST_ROOM: usize = 4096;

/// A thread's room for records.
type Records = Vec<u32>;

/// Which index of a pair is the probe's.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::balls) enum Side {
    First,
    Second,
    /// Both balls are of one set, and the lower index comes first.
    Either,
}

/// The scans of one layout. They stop early, with their work half done, once a quota is exceeded.
pub(in crate::balls) struct Join<'a, const D: usize> {
    pub simd: SimdLevel,
    pub question: &'a Question<'a, D>,
    pub layout: &'a Layout<D>,
    pub hits: &'a Quota,
    pub waste: &'a Quota,
}

impl<const D: usize> Join<'_, D> {
    /// Appends the pairs of the members of `probes` with those of `targets`, which for
    /// [`Side::Either`] are the same grid.
    pub(in crate::balls) fn pair_members(
        &self,
        [probes, targets]: [&Grid<D>; 2],
        side: Side,
        collector: &mut Collector<[u32; 2], Records>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let stencil = if side == Side::Either {
            Stencil::Half
        } else {
            Stencil::All
        };
        let scan = self.scan_of(targets, side);
        let indices = probes.view().indices;
        let tasks = probes.len().div_ceil(MEMBERS_A_TASK);
        let parallel = worth_threads(probes.len());
        collector.collect(parallel, tasks, pairs, |task, records, pairs| {
            self.in_batches(task, MEMBERS_A_TASK, probes.len(), |places, room| {
                let records = grown(records, room + LANES);
                let progress =
                    self.scan_members(&scan, probes, places.clone(), stencil, &mut records[..room]);
                self.write_pairs(&indices[places], records, progress, side, pairs);
                progress
            });
        });
    }

    /// Appends the pairs of `misfits` with the members of `targets`.
    pub(in crate::balls) fn pair_misfits(
        &self,
        misfits: &[u32],
        targets: &Grid<D>,
        side: Side,
        collector: &mut Collector<[u32; 2], Records>,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let scan = self.scan_of(targets, side);
        let balls = self.question.sides()[usize::from(scan.is_flipped)];
        let tasks = misfits.len().div_ceil(MISFITS_A_TASK);
        let parallel = worth_threads(misfits.len() * MEMBERS_A_TASK / MISFITS_A_TASK);
        collector.collect(parallel, tasks, pairs, |task, records, pairs| {
            self.in_batches(task, MISFITS_A_TASK, misfits.len(), |batch, room| {
                let records = grown(records, room + LANES);
                let indices = &misfits[batch];
                let progress = dispatch!(level_of(self.simd), simd => {
                    scan.misfits(simd, &balls, indices, &mut records[..room])
                });
                self.write_pairs(indices, records, progress, side, pairs);
                progress
            });
        });
    }

    /// Writes the list of the other members that each member of `grid` meets.
    pub(in crate::balls) fn list_members(&self, grid: &Grid<D>, lists: &mut Lists) {
        let scan = self.scan_of(grid, Side::Either);
        let indices = grid.view().indices;
        let tasks = grid.len().div_ceil(MEMBERS_A_TASK);
        lists.write(
            worth_threads(grid.len()),
            tasks,
            &mut Vec::new(),
            |task, (), writer| {
                self.in_batches(task, MEMBERS_A_TASK, grid.len(), |places, room| {
                    let room = writer.room(room);
                    let progress =
                        self.scan_members(&scan, grid, places.clone(), Stencil::Others, room);
                    writer.keep(&indices[places][..progress.records], progress.words);
                    progress
                });
            },
        );
    }

    fn scan_of<'a>(&'a self, targets: &'a Grid<D>, side: Side) -> Scan<'a, D> {
        Scan {
            question: self.question,
            layout: self.layout,
            targets,
            is_flipped: side == Side::Second,
        }
    }

    /// Offers `scan` the probes of a task, and a number of words of room, until it has done all.
    #[inline]
    fn in_batches(
        &self,
        task: usize,
        probes_a_task: usize,
        probes: usize,
        mut scan: impl FnMut(Range<usize>, usize) -> Progress,
    ) {
        let mut next = task * probes_a_task;
        let end = probes.min(next + probes_a_task);
        let mut room = LEAST_ROOM;
        while next < end && !self.hits.is_exceeded() && !self.waste.is_exceeded() {
            let progress = scan(next..end.min(next + PROBES_A_BATCH), room);
            self.hits.add(progress.words - progress.records);
            if progress.waste > 0 {
                self.waste.add(progress.waste);
            }
            next += progress.records;
            // The probe that does not fit is scanned again, so a batch should hold a good many.
            if progress.records < 16 && next < end {
                room *= 2;
            }
        }
    }

    fn scan_members(
        &self,
        scan: &Scan<'_, D>,
        probes: &Grid<D>,
        places: Range<usize>,
        stencil: Stencil,
        room: &mut [u32],
    ) -> Progress {
        let level = level_of(self.simd);
        let has_radii = self.question.first.radii.is_some();
        match (has_radii, stencil == Stencil::Half) {
            (false, false) => {
                dispatch!(level, simd => scan.members::<_, false, false>(simd, probes, places, stencil, room))
            }
            (false, true) => {
                dispatch!(level, simd => scan.members::<_, false, true>(simd, probes, places, stencil, room))
            }
            (true, false) => {
                dispatch!(level, simd => scan.members::<_, true, false>(simd, probes, places, stencil, room))
            }
            (true, true) => {
                dispatch!(level, simd => scan.members::<_, true, true>(simd, probes, places, stencil, room))
            }
        }
    }

    fn write_pairs(
        &self,
        probes: &[u32],
        records: &[u32],
        progress: Progress,
        side: Side,
        pairs: &mut Buffer<[u32; 2]>,
    ) {
        let count = progress.words - progress.records;
        let room = pairs.room(count + LANES).as_flattened_mut();
        let probes = &probes[..progress.records];
        dispatch!(level_of(self.simd), simd => records_to_pairs(simd, probes, records, side, room));
        pairs.advance(count);
    }
}

/// Both `records` and `room` have a vector to spare, since whole vectors are read and written.
#[inline(always)]
fn records_to_pairs<S: Simd>(
    simd: S,
    probes: &[u32],
    records: &[u32],
    side: Side,
    room: &mut [u32],
) {
    let mut read = 0;
    let mut written = 0;
    for &probe in probes {
        let probe = u32x8::splat(simd, probe);
        let count = records[read] as usize;
        let mut done = 0;
        loop {
            let others = u32x8::from_slice(simd, &records[read + 1 + done..][..LANES]);
            let (front, back) = match side {
                Side::First => probe.interleave(others),
                Side::Second => others.interleave(probe),
                Side::Either => probe.min(others).interleave(probe.max(others)),
            };
            let room = &mut room[2 * (written + done)..][..2 * LANES];
            front.store_slice(&mut room[..LANES]);
            back.store_slice(&mut room[LANES..]);
            done += LANES;
            if done >= count {
                break;
            }
        }
        read += 1 + count;
        written += count;
    }
}
