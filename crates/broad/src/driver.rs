//! Runs a strategy's tasks and gathers their pairs.

use jostle_boxes::Aabb;
use jostle_runtime::{Buffer, Collector, worth_threads};

use crate::cells::Workspace;
use crate::kernel::{Hits, Output, Quota};
use crate::work::Work;
use crate::{BroadError, Options, PairFinder, PairSink};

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
        debug_assert!(work.omitted_pairs <= options.pair_limit);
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
