//! Runs a strategy's tasks and gathers their pairs.

use std::ops::Range;

use jostle_geometry::Aabb;
use jostle_runtime::{Buffer, Collector, worth_threads};

use crate::cells::Workspace;
use crate::kernel::{Hits, Output, Quota};
use crate::{BroadError, Options, PairFinder, PairSink};

/// Which of a finder's prepared tasks to run.
pub(crate) struct Work {
    pub tasks: Range<usize>,
    /// How many pairs the other tasks have.
    pub omitted_pairs: usize,
}

impl Work {
    pub(crate) fn all(tasks: usize) -> Self {
        Self {
            tasks: 0..tasks,
            omitted_pairs: 0,
        }
    }
}

#[derive(Default)]
pub(crate) struct Driver<const D: usize> {
    collector: Collector<[u32; 2], (Hits, Workspace<D>)>,
}

impl<const D: usize> Driver<D> {
    /// Replaces `pairs` with those of the `work` that `finder` has prepared.
    pub(crate) fn run(
        &mut self,
        finder: &dyn PairFinder<D>,
        work: &Work,
        boxes: &[Aabb<D>],
        options: &Options,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> Result<(), BroadError> {
        let quota = Quota::new(options.pair_limit - work.omitted_pairs);
        // Only the sweep is so quick that a few thousand boxes are not worth a second thread.
        let parallel = worth_threads(boxes.len() * options.strategy.relative_cost());
        pairs.clear();
        self.collector.collect(
            parallel,
            work.tasks.len(),
            pairs,
            |task, (hits, workspace), pairs| {
                let output = Output::new(options.simd, hits, pairs, &quota);
                let mut sink = PairSink {
                    boxes,
                    output,
                    workspace,
                };
                if !sink.is_full() {
                    finder.run(work.tasks.start + task, boxes, &mut sink);
                    sink.output.flush();
                }
            },
        );
        if quota.is_exceeded() {
            return Err(BroadError::TooManyPairs {
                limit: options.pair_limit,
            });
        }
        Ok(())
    }
}
