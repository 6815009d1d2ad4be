//! Sweeps while most boxes move, and keeps the pairs of resting boxes while few do.

use jostle_boxes::Aabb;

use super::resting::Resting;
use super::sweep::Sweep;
use super::watch::Watch;
use crate::{Options, PairFinder, PairSink};

/// A rest must last this many frames to pay for its index.
const WORTHWHILE_FRAMES: u32 = 16;
/// After each rest that did not pay, the next waits this many times as long, up to a limit.
const BACKOFF: u32 = 4;
const LONGEST_WAIT: u32 = 256;

#[derive(Clone)]
pub(crate) struct Auto<const D: usize> {
    options: Options,
    sweep: Sweep<D>,
    resting: Resting<D>,
    watch: Watch<D>,
    mode: Mode,
    /// How many quiet frames must pass before a rest begins.
    wait: u32,
}

#[derive(Clone, Copy)]
enum Mode {
    Busy {
        quiet_frames: u32,
    },
    /// The next frame shows which boxes still move, and indexes the others.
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
            watch: Watch::new(),
            options,
            mode: Mode::Busy { quiet_frames: 0 },
            wait: 1,
        }
    }

    fn next_mode(&mut self, boxes: &[Aabb<D>]) -> Mode {
        match self.mode {
            Mode::Busy { quiet_frames } => {
                if self.watch.is_still_quiet(boxes) {
                    let quiet_frames = quiet_frames + 1;
                    if quiet_frames < self.wait {
                        return Mode::Busy { quiet_frames };
                    }
                    self.watch.begin_rest(boxes);
                    return Mode::Settling;
                }
            }
            Mode::Settling => {
                if (self.resting).settle(
                    boxes,
                    self.watch.remembered(),
                    &mut self.sweep,
                    &self.options,
                ) {
                    return Mode::Resting { frames: 0 };
                }
                self.end_rest(0);
            }
            Mode::Resting { frames } => {
                if self.resting.follow(boxes, self.watch.remembered()) {
                    let frames = frames.saturating_add(1);
                    return Mode::Resting { frames };
                }
                self.end_rest(frames);
            }
        }
        self.watch.restart(boxes);
        Mode::Busy { quiet_frames: 0 }
    }

    fn end_rest(&mut self, frames: u32) {
        self.wait = if frames >= WORTHWHILE_FRAMES {
            1
        } else {
            (self.wait * BACKOFF).min(LONGEST_WAIT)
        };
    }
}

impl<const D: usize> PairFinder<D> for Auto<D> {
    fn prepare(&mut self, boxes: &[Aabb<D>]) -> usize {
        self.mode = self.next_mode(boxes);
        match self.mode {
            Mode::Resting { .. } => self.resting.prepare(),
            _ => self.sweep.prepare(boxes),
        }
    }

    fn run(&self, task: usize, boxes: &[Aabb<D>], pairs: &mut PairSink<'_, D>) {
        match self.mode {
            Mode::Resting { .. } => self.resting.run(task, pairs),
            _ => self.sweep.run(task, boxes, pairs),
        }
    }

    fn regions(&self, boxes: &[Aabb<D>], regions: &mut Vec<Aabb<D>>) {
        // While it rests, the sweep's plan is not kept up.
        let mut sweep = self.sweep.clone();
        if matches!(self.mode, Mode::Resting { .. }) {
            sweep.prepare(boxes);
        }
        sweep.regions(boxes, regions);
    }
}
