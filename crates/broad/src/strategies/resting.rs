//! Keeps the index and the pairs of boxes that have not changed.
//!
//! A box that changes is *awake* from then on. A frame's pairs are the kept ones among sleepers,
//! those of each awake box with the tree of sleepers, and those of a sweep over the awake boxes.

use std::mem;
use std::ops::ControlFlow;

use jostle_boxes::{Aabb, BoxTree, Layers, Wanted};
use jostle_runtime::{BitSet, Buffer, Scratch, SimdLevel, for_each, worth_threads};

use super::survey::{BOXES_PER_SURVEY, Survey};
use super::sweep::Sweep;
use crate::driver::Driver;
use crate::entries::EntryList;
use crate::{Options, PairFinder, PairSink};

const KEPT_PAIRS_PER_TASK: usize = 16_384;
const QUERIES_PER_TASK: usize = 256;
/// Boxes that have come to rest again only sleep with a new index, so one is made this often.
const LONGEST_REST: usize = 1024;

/// Whether looking up `awake` boxes in a tree is quicker than sweeping `all`. A look-up costs about
/// as much as sweeping eight boxes.
pub(super) fn rest_pays(awake: usize, all: usize) -> bool {
    awake * 8 <= all
}

#[derive(Clone)]
pub(crate) struct Resting<const D: usize> {
    simd: SimdLevel,
    /// How many boxes there were when the rest began. Later ones are awake without a bit.
    settled_len: usize,
    /// A bit for each of those that has changed or gone.
    awake: BitSet,
    sleepers: BoxTree<D>,
    /// The pairs among the sleepers.
    kept: Buffer<[u32; 2]>,
    /// Whether some kept pairs have a box that woke in this frame.
    kept_is_outdated: bool,
    /// This frame's awake boxes.
    movers: EntryList<D>,
    mover_sweep: Sweep<D>,
    frames: usize,
    surveys: Scratch<Vec<Survey<D>>>,
    still_kept: Scratch<Buffer<[u32; 2]>>,
    driver: Scratch<Driver<D>>,
}

impl<const D: usize> Resting<D> {
    pub(crate) fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            settled_len: 0,
            awake: BitSet::default(),
            sleepers: BoxTree::default(),
            kept: Buffer::default(),
            kept_is_outdated: false,
            movers: EntryList::default(),
            mover_sweep: Sweep::new(simd),
            frames: 0,
            surveys: Scratch::default(),
            still_kept: Scratch::default(),
            driver: Scratch::default(),
        }
    }

    /// Begins a rest, and indexes the boxes that have not changed. Returns `false` if that would not pay.
    pub(super) fn settle(
        &mut self,
        boxes: &[Aabb<D>],
        remembered: &[Aabb<D>],
        sweep: &mut Sweep<D>,
        options: &Options,
    ) -> bool {
        self.settled_len = remembered.len();
        self.awake.clear();
        self.sleepers.rebuild(self.simd, [], &|_| Layers::ALL);
        self.frames = 0;
        if !self.follow(boxes, remembered) {
            return false;
        }
        // All pairs are kept at first, and `prepare` drops those with an awake box.
        let tasks = sweep.prepare(boxes);
        if !(self.driver).run(sweep, tasks, boxes, options, &mut self.kept) {
            return false;
        }
        self.kept_is_outdated = true;
        let settled = (0..).zip(boxes.iter().copied()).take(self.settled_len);
        let sleepers = settled.filter(|&(index, _)| !self.awake.contains(index as usize));
        self.sleepers.rebuild(self.simd, sleepers, &|_| Layers::ALL);
        true
    }

    /// Wakes the boxes that have changed. Returns `false` if the rest should end.
    pub(super) fn follow(&mut self, boxes: &[Aabb<D>], remembered: &[Aabb<D>]) -> bool {
        let settled_len = self.settled_len;
        // Comparing a box takes a quarter of the time of sweeping it.
        let cost = boxes.len() / 4;
        self.surveys
            .resize_with(settled_len.div_ceil(BOXES_PER_SURVEY), Survey::default);
        let tasks = self.surveys.iter_mut().enumerate();
        for_each(worth_threads(cost), tasks, |(task, survey)| {
            let first = task * BOXES_PER_SURVEY;
            let run = first..settled_len.min(first + BOXES_PER_SURVEY);
            survey.take(self.simd, run, boxes, &self.awake, remembered);
        });

        self.movers.clear();
        for survey in self.surveys.iter() {
            for &index in &survey.newly_awake {
                self.awake.insert(index as usize);
                self.sleepers.remove(index);
                self.kept_is_outdated = true;
            }
            self.movers.boxes.extend_from_slice(&survey.movers.boxes);
            self.movers.keys.extend_from_slice(&survey.movers.keys);
        }
        for (index, &aabb) in boxes.iter().enumerate().skip(settled_len) {
            self.movers.push(aabb, index as u32);
        }
        let awake = self.awake.count() + boxes.len().saturating_sub(settled_len);
        self.frames += 1;
        let is_overdue = self.frames > LONGEST_REST && awake > 0;
        rest_pays(awake, boxes.len()) && !is_overdue
    }

    /// Returns the number of tasks. They copy the kept pairs, look up the awake boxes, and sweep those,
    /// in that order.
    pub(crate) fn prepare(&mut self) -> usize {
        if mem::take(&mut self.kept_is_outdated) {
            let is_awake = self.awake.lookup();
            let settled_len = self.settled_len;
            // `b` is the higher index, so it alone can lie past the settled boxes.
            let both_sleep =
                |&[a, b]: &[u32; 2]| !is_awake(a) & !is_awake(b) & ((b as usize) < settled_len);
            self.still_kept.clear();
            (self.still_kept).extend_where(self.kept.iter().copied(), both_sleep);
            mem::swap(&mut self.kept, &mut self.still_kept);
        }
        let sweep_tasks = self
            .mover_sweep
            .prepare_keyed(&self.movers.boxes, Some(&self.movers.keys));
        self.copy_tasks() + self.query_tasks() + sweep_tasks
    }

    fn copy_tasks(&self) -> usize {
        self.kept.len().div_ceil(KEPT_PAIRS_PER_TASK)
    }

    fn query_tasks(&self) -> usize {
        self.movers.boxes.len().div_ceil(QUERIES_PER_TASK)
    }

    pub(crate) fn run(&self, task: usize, pairs: &mut PairSink<'_, D>) {
        let EntryList { boxes, keys } = &self.movers;
        if let Some(kept) = self.kept.chunks(KEPT_PAIRS_PER_TASK).nth(task) {
            return pairs.output.extend(|pairs| pairs.extend_from_slice(kept));
        }
        let task = task - self.copy_tasks();
        if task >= self.query_tasks() {
            return self
                .mover_sweep
                .run_keyed(task - self.query_tasks(), boxes, Some(keys), pairs);
        }
        let first = task * QUERIES_PER_TASK;
        let movers = &boxes[first..boxes.len().min(first + QUERIES_PER_TASK)];
        let wanted = &[Wanted::All; QUERIES_PER_TASK][..movers.len()];
        let _ = self.sleepers.meeting_each(movers, wanted, &mut |found| {
            for &mut [mover, sleeper] in found {
                pairs.output.push(keys[first + mover as usize], sleeper);
            }
            ControlFlow::Continue(())
        });
    }
}
