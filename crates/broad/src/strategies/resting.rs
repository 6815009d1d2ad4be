//! Keeps the index and the pairs of boxes that have not changed.
//!
//! A box that changes is *awake* from then on. A frame's pairs are the kept ones among sleepers,
//! those of each awake box with the tree of sleepers, and those of a sweep over the awake boxes.

use jostle_geometry::Aabb;
use jostle_geometry::tree::BoxTree;
use jostle_runtime::{BitSet, Buffer, Scratch, SimdLevel, for_each, worth_threads};

use super::survey::{BOXES_PER_SURVEY, Survey};
use super::sweep::Sweep;
use crate::cells::EntryList;
use crate::driver::{Driver, Work};
use crate::{Options, PairFinder, PairSink};

const KEPT_PAIRS_PER_TASK: usize = 16_384;
const QUERIES_PER_TASK: usize = 256;

#[derive(Clone)]
pub(crate) struct Resting<const D: usize> {
    simd: SimdLevel,
    /// Every box as it was when the rest began.
    remembered: Vec<Aabb<D>>,
    /// A bit for each remembered box that has changed or gone.
    awake: BitSet,
    sleepers: BoxTree<D>,
    kept: Buffer<[u32; 2]>,
    /// Whether some kept pairs have a box that woke in this frame.
    kept_is_outdated: bool,
    /// This frame's awake boxes.
    movers: EntryList<D>,
    mover_sweep: Sweep<D>,
    frames: usize,
    surveys: Scratch<Vec<Survey<D>>>,
    spare: Scratch<(Buffer<[u32; 2]>, Driver<D>)>,
}

impl<const D: usize> Resting<D> {
    pub(crate) fn new(simd: SimdLevel) -> Self {
        Self {
            simd,
            remembered: Vec::new(),
            awake: BitSet::default(),
            sleepers: BoxTree::default(),
            kept: Buffer::default(),
            kept_is_outdated: false,
            movers: EntryList::default(),
            mover_sweep: Sweep::new(simd),
            frames: 0,
            surveys: Scratch::default(),
            spare: Scratch::default(),
        }
    }

    /// Whether looking up `awake` boxes in a tree is quicker than sweeping `all`.
    pub(crate) fn pays(awake: usize, all: usize) -> bool {
        awake * 8 <= all
    }

    pub(crate) fn remember(&mut self, boxes: &[Aabb<D>]) {
        self.remembered.clear();
        self.remembered.extend_from_slice(boxes);
    }

    /// Indexes the boxes that are still as remembered. Returns `false` if that would not pay.
    pub(crate) fn settle(
        &mut self,
        boxes: &[Aabb<D>],
        woken: &BitSet,
        sweep: &mut Sweep<D>,
        options: &Options,
    ) -> bool {
        self.awake.clear();
        self.sleepers.rebuild(self.simd, []);
        self.frames = 0;
        if !self.follow(boxes, woken) {
            return false;
        }
        let work = Work::all(sweep.prepare(boxes));
        if self
            .spare
            .1
            .run(sweep, &work, boxes, options, &mut self.kept)
            .is_err()
        {
            return false;
        }
        let remembered = self.remembered.len();
        let asleep =
            |index: u32| (index as usize) < remembered && !self.awake.contains(index as usize);
        let items = (0..).zip(boxes.iter().copied());
        self.sleepers
            .rebuild(self.simd, items.filter(|&(index, _)| asleep(index)));
        self.kept_is_outdated = true;
        true
    }

    /// Wakes the boxes that have changed, and the `woken` ones. Returns `false` if the rest should end.
    pub(crate) fn follow(&mut self, boxes: &[Aabb<D>], woken: &BitSet) -> bool {
        let remembered = &self.remembered[..];
        let awake = &self.awake;
        let simd = self.simd;
        self.surveys
            .resize_with(remembered.len().div_ceil(BOXES_PER_SURVEY), Survey::default);
        for_each(
            worth_threads(boxes.len() / 4),
            self.surveys.iter_mut().enumerate(),
            |(task, survey)| {
                let first = task * BOXES_PER_SURVEY;
                survey.take(simd, first, remembered, boxes, [awake, woken]);
            },
        );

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
        // Boxes beyond the remembered ones are awake without a bit.
        for (index, &aabb) in boxes.iter().enumerate().skip(remembered.len()) {
            self.movers.push(aabb, index as u32);
        }
        let awake = self.awake.count() + boxes.len().saturating_sub(remembered.len());
        // Boxes that have come to rest again only sleep with a new index, so make one now and then.
        self.frames += 1;
        let overdue = self.frames > 1024 && awake > 0;
        Self::pays(awake, boxes.len()) && !overdue
    }

    pub(crate) fn prepare(&mut self) -> usize {
        if std::mem::take(&mut self.kept_is_outdated) {
            let awake = &self.awake;
            let remembered = self.remembered.len();
            let still_kept = &mut self.spare.0;
            still_kept.clear();
            still_kept.extend_where(self.kept.iter().copied(), |&[a, b]| {
                !awake.contains(a as usize)
                    & !awake.contains(b as usize)
                    & ((b as usize) < remembered)
            });
            std::mem::swap(&mut self.kept, still_kept);
        }
        let sweep_tasks = self
            .mover_sweep
            .prepare_keyed(&self.movers.boxes, Some(&self.movers.keys));
        self.copy_tasks() + self.query_tasks() + sweep_tasks
    }

    pub(crate) fn without_kept_pairs(&self, tasks: usize) -> Work {
        Work {
            tasks: self.copy_tasks()..tasks,
            omitted_pairs: self.kept.len(),
        }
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
        self.sleepers.meeting_each(movers, |mover, sleeper| {
            pairs.output.push(keys[first + mover], sleeper)
        });
    }
}
