//! Sweeps while most boxes move, and keeps the pairs of resting boxes while few do.

use jostle_geometry::Aabb;
use jostle_runtime::BitSet;

use super::resting::Resting;
use super::sweep::Sweep;
use crate::cells::spread_indices;
use crate::driver::Work;
use crate::finder::BoxedFinder;
use crate::{Options, PairFinder, PairSink};

/// Fewer boxes than this are swept in less time than it takes to keep track of them.
const FEWEST_BOXES_TO_REST: usize = 256;
/// How many boxes are watched for change, so that a busy scene pays next to nothing for the watch.
const WATCHED: usize = 128;
/// A rest must last this many frames to pay for its index.
const WORTHWHILE_FRAMES: u32 = 16;
const LONGEST_WAIT: u32 = 256;

#[derive(Clone)]
pub(crate) struct Auto<const D: usize> {
    options: Options,
    sweep: Sweep<D>,
    resting: Resting<D>,
    mode: Mode,
    /// Some boxes with their indices, as they were when the current quiet spell began.
    watched: Vec<(usize, Aabb<D>)>,
    /// How many quiet frames must pass before a rest begins. It grows when rests end early.
    wait: u32,
}

#[derive(Clone, Copy)]
enum Mode {
    Busy {
        quiet_frames: u32,
    },
    /// The boxes are remembered, and the next frame shows which of them move.
    Settling,
    Resting {
        frames: u32,
    },
}

impl<const D: usize> Auto<D> {
    pub(crate) fn new(options: Options) -> Self {
        Self {
            sweep: Sweep::new(options.simd),
            resting: Resting::new(options.simd),
            options,
            mode: Mode::Busy { quiet_frames: 0 },
            watched: Vec::with_capacity(WATCHED),
            wait: 1,
        }
    }

    fn prepare_waking(&mut self, boxes: &[Aabb<D>], woken: &BitSet) -> usize {
        self.mode = self.next_mode(boxes, woken);
        match self.mode {
            Mode::Resting { .. } => self.resting.prepare(),
            _ => self.sweep.prepare(boxes),
        }
    }

    fn next_mode(&mut self, boxes: &[Aabb<D>], woken: &BitSet) -> Mode {
        match self.mode {
            Mode::Busy { quiet_frames } if self.looks_quiet(boxes) => {
                if quiet_frames + 1 < self.wait {
                    return Mode::Busy {
                        quiet_frames: quiet_frames + 1,
                    };
                }
                self.resting.remember(boxes);
                Mode::Settling
            }
            Mode::Busy { .. } => self.watch_afresh(boxes),
            Mode::Settling
                if self
                    .resting
                    .settle(boxes, woken, &mut self.sweep, &self.options) =>
            {
                Mode::Resting { frames: 0 }
            }
            Mode::Resting { frames } if self.resting.follow(boxes, woken) => Mode::Resting {
                frames: frames.saturating_add(1),
            },
            Mode::Resting {
                frames: WORTHWHILE_FRAMES..,
            } => {
                self.wait = 1;
                self.watch_afresh(boxes)
            }
            Mode::Settling | Mode::Resting { .. } => {
                self.wait = (self.wait * 4).min(LONGEST_WAIT);
                self.watch_afresh(boxes)
            }
        }
    }

    fn looks_quiet(&self, boxes: &[Aabb<D>]) -> bool {
        let changed = self
            .watched
            .iter()
            .filter(|(index, aabb)| boxes.get(*index) != Some(aabb));
        !self.watched.is_empty() && Resting::<D>::pays(changed.count(), self.watched.len())
    }

    fn watch_afresh(&mut self, boxes: &[Aabb<D>]) -> Mode {
        self.watched.clear();
        if boxes.len() >= FEWEST_BOXES_TO_REST {
            let indices = spread_indices(boxes.len(), WATCHED.min(boxes.len() / 16));
            self.watched
                .extend(indices.map(|index| (index, boxes[index])));
        }
        Mode::Busy { quiet_frames: 0 }
    }
}

impl<const D: usize> PairFinder<D> for Auto<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        self.prepare_waking(boxes, &BitSet::default())
    }

    fn run(&self, task: usize, boxes: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        match self.mode {
            Mode::Resting { .. } => self.resting.run(task, pairs),
            _ => self.sweep.run(task, boxes, pairs),
        }
    }

    fn regions(&self, boxes: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        self.sweep.regions(boxes, regions);
    }
}

impl<const D: usize> BoxedFinder<D> for Auto<D> {
    fn prepare_work(&mut self, boxes: &[Aabb<D>], wanted: Option<&BitSet>) -> Work {
        let Some(wanted) = wanted else {
            return Work::all(self.prepare(boxes));
        };
        let tasks = self.prepare_waking(boxes, wanted);
        match self.mode {
            Mode::Resting { .. } => self.resting.without_kept_pairs(tasks),
            _ => Work::all(tasks),
        }
    }

    fn finder(&self) -> &dyn PairFinder<D> {
        self
    }

    fn boxed_clone(&self) -> Box<dyn BoxedFinder<D>> {
        Box::new(self.clone())
    }
}
