//! Runs a strategy's tasks and gathers their pairs.

use jostle_boxes::Aabb;
use jostle_runtime::{Buffer, Collector, worth_threads};

use crate::cells::Workspace;
use crate::kernel::{Hits, Output, Quota};
use crate::{Options, PairFinder, PairSink};

#[derive(Default)]
pub(crate) struct Driver<const D: usize> {
    collector: Collector<[u32; 2], (Hits, Workspace<D>)>,
}

impl<const D: usize> Driver<D> {
    /// Replaces `pairs` with those of the `tasks` that `finder` has prepared. Says whether they are within
    /// the pair limit.
    pub(crate) fn run(
        &mut self,
        finder: &dyn PairFinder<D>,
        tasks: usize,
        boxes: &[Aabb<D>],
        options: &Options,
        pairs: &mut Buffer<[u32; 2]>,
    ) -> bool {
        let quota = Quota::new(options.pair_limit);
        // Only the sweep is so quick that a few thousand boxes are not worth a second thread.
        let parallel = worth_threads(boxes.len() * options.strategy.relative_cost());
        pairs.clear();
        self.collector
            .collect(parallel, tasks, pairs, |task, (hits, workspace), pairs| {
                let output = Output::new(options.simd, hits, pairs, &quota);
                let mut sink = PairSink {
                    boxes,
                    output,
                    workspace,
                };
                if !sink.is_full() {
                    finder.run(task, boxes, &mut sink);
                    sink.output.flush();
                }
            });
        !quota.is_exceeded()
    }
}
