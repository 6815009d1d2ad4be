use std::mem;
use std::ops::Range;

use crate::{Buffer, for_each, for_each_with, range_of_task};

/// Copying fewer bytes than this is quicker than sharing the work.
const FEWEST_BYTES_FOR_THREADS: usize = 256 << 10;

/// Runs tasks in parallel and lists their output in task order, whichever thread ran which.
///
/// `S` is the working memory of one thread.
#[derive(Default)]
pub struct Collector<T, S> {
    workers: Vec<Worker<T, S>>,
}

// Aligned so that two threads never write to one cache line.
#[derive(Default)]
#[repr(align(128))]
struct Worker<T, S> {
    scratch: S,
    output: Buffer<T>,
    /// Each task that this worker ran, with its part of `output`.
    spans: Vec<(usize, Range<usize>)>,
}

impl<T: Copy + Default + Send + Sync, S: Default + Send> Collector<T, S> {
    /// Calls `run` for each of `0..tasks`, and appends to `output` what each call appends.
    pub fn collect(
        &mut self,
        parallel: bool,
        tasks: usize,
        output: &mut Buffer<T>,
        run: impl Fn(usize, &mut S, &mut Buffer<T>) + Sync,
    ) {
        if self.workers.is_empty() {
            self.workers.push(Worker::default());
        }
        for worker in &mut self.workers {
            worker.output.clear();
            worker.spans.clear();
        }
        // The first worker runs the leading tasks in order, so it writes straight to `output`.
        mem::swap(output, &mut self.workers[0].output);
        for_each_with(parallel, &mut self.workers, 0..tasks, |worker, task| {
            let start = worker.output.len();
            run(task, &mut worker.scratch, &mut worker.output);
            if parallel {
                worker.spans.push((task, start..worker.output.len()));
            }
        });
        mem::swap(output, &mut self.workers[0].output);
        if parallel {
            self.append_helpers_output(output);
        }
    }

    /// The same with a task for each run of `size` among `0..len`.
    pub fn collect_ranges(
        &mut self,
        parallel: bool,
        len: usize,
        size: usize,
        output: &mut Buffer<T>,
        run: impl Fn(Range<usize>, &mut S, &mut Buffer<T>) + Sync,
    ) {
        self.collect(
            parallel,
            len.div_ceil(size),
            output,
            |task, room, output| {
                run(range_of_task(task, size, len), room, output);
            },
        );
    }

    fn append_helpers_output(&self, output: &mut Buffer<T>) {
        let mut pieces = Vec::new();
        for Worker { output, spans, .. } in &self.workers[1..] {
            pieces.extend(
                spans
                    .iter()
                    .map(|(task, span)| (*task, &output[span.clone()])),
            );
        }
        pieces.sort_unstable_by_key(|&(task, _)| task);
        let total = pieces.iter().map(|(_, piece)| piece.len()).sum();
        // Each piece gets a slice of its own to be copied to, so that threads share nothing.
        let mut room = output.room(total);
        let copies: Vec<_> = (pieces.iter())
            .filter_map(|&(_, piece)| Some((room.split_off_mut(..piece.len())?, piece)))
            .collect();
        debug_assert_eq!(copies.len(), pieces.len());
        let parallel = total * size_of::<T>() >= FEWEST_BYTES_FOR_THREADS;
        for_each(parallel, copies.into_iter(), |(to, from)| {
            to.copy_from_slice(from)
        });
        output.advance(total);
    }
}
