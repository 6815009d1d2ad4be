use std::mem;
use std::ops::Range;

use crate::{Buffer, for_each, for_each_with, range_of_task, thread_count};

/// Copying fewer bytes than this is quicker than sharing the work.
const FEWEST_BYTES_FOR_THREADS: usize = 256 << 10;

/// Tasks run in waves of so many for each thread. Helpers then hold the output of one wave, and not of a whole search.
const TASKS_A_THREAD: usize = 128;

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
        let wave = TASKS_A_THREAD * thread_count(parallel, tasks);
        for number in 0..tasks.div_ceil(wave) {
            self.collect_wave(parallel, range_of_task(number, wave, tasks), output, &run);
        }
    }

    fn collect_wave(
        &mut self,
        parallel: bool,
        tasks: Range<usize>,
        output: &mut Buffer<T>,
        run: &(impl Fn(usize, &mut S, &mut Buffer<T>) + Sync),
    ) {
        for worker in &mut self.workers {
            worker.output.clear();
            worker.spans.clear();
        }
        // The first worker runs the leading tasks in order, so it writes straight to `output`.
        mem::swap(output, &mut self.workers[0].output);
        for_each_with(parallel, &mut self.workers, tasks, |worker, task| {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_of_many_waves_is_in_the_order_of_the_tasks() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build();
        let mut output = Buffer::default();
        output.push(0);
        pool.unwrap().install(|| {
            Collector::<usize, ()>::default().collect_ranges(
                true,
                100_001,
                50,
                &mut output,
                |own, (), output| {
                    own.for_each(|item| output.push(item + 1));
                },
            );
        });
        assert!(output.iter().copied().eq(0..=100_001));
    }
}
