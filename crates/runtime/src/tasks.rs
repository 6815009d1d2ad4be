//! Runs independent tasks on the calling thread and the [current pool](crate::Pool).
//!
//! A frame's phases last well under a millisecond, about ten times what it takes to wake a thread.
//! So the caller starts on the tasks at once, from the front, and helpers join from the back when
//! they arrive. A task then also tends to meet the same core, and its cache, in every frame.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::{iter, thread};

use crate::pool::{current_threads, with_helpers};

/// Below this many bodies, waking a thread costs more than it saves.
const FEWEST_BODIES_FOR_THREADS: usize = 6_000;

/// How long the caller watches for the helpers' last tasks before it lets rayon put it to sleep.
const SPINS_BEFORE_SLEEP: usize = 4_000;

/// Whether work like that of a broad phase over `bodies` boxes is worth sharing among threads.
#[inline]
pub fn worth_threads(bodies: usize) -> bool {
    bodies >= FEWEST_BODIES_FOR_THREADS && current_threads() > 1
}

/// Calls `run` on each task, in no fixed order if `parallel`.
pub fn for_each<I>(parallel: bool, tasks: I, run: impl Fn(I::Item) + Sync)
where
    I: DoubleEndedIterator + Send,
{
    for_each_with(parallel, &mut Vec::<()>::new(), tasks, |(), task| run(task));
}

/// Like [`for_each`], on as many new threads as the current pool has, the caller among them.
///
/// It is for work that the pool's own threads may be waiting for, and so could not take part in.
pub fn for_each_off_the_pool<I>(parallel: bool, tasks: I, run: impl Fn(I::Item) + Sync)
where
    I: Iterator + Send,
{
    let threads = thread_count(parallel, tasks.size_hint().1.unwrap_or(usize::MAX));
    if threads == 1 {
        return tasks.for_each(run);
    }
    let queue = Mutex::new(tasks);
    let take = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || iter::from_fn(take).for_each(&run);
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot be started, the others do its share.
            drop(thread::Builder::new().spawn_scoped(scope, work));
        }
        work();
    });
}

/// The result of the first task that has one.
pub fn find_first<I, R: Send>(
    parallel: bool,
    tasks: I,
    run: impl Fn(I::Item) -> Option<R> + Sync,
) -> Option<R>
where
    I: DoubleEndedIterator + ExactSizeIterator + Send,
{
    let first = Mutex::new(None);
    for_each(parallel, tasks.enumerate(), |(index, task)| {
        if let Some(result) = run(task) {
            let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
            // Tasks finish in any order, so the lowest index decides and not the earliest finish.
            if first.as_ref().is_none_or(|&(other, _)| index < other) {
                *first = Some((index, result));
            }
        }
    });
    let first = first.into_inner().unwrap_or_else(PoisonError::into_inner);
    first.map(|(_, result)| result)
}

/// Like [`for_each`], and lends each thread one of `workers`, which grows to fit.
///
/// The first worker gets a leading run of the tasks, in order.
pub fn for_each_with<W, I>(
    parallel: bool,
    workers: &mut Vec<W>,
    tasks: I,
    run: impl Fn(&mut W, I::Item) + Sync,
) where
    W: Default + Send,
    I: DoubleEndedIterator + Send,
{
    let threads = thread_count(parallel, tasks.size_hint().1.unwrap_or(usize::MAX));
    if workers.len() < threads {
        workers.resize_with(threads, W::default);
    }
    for_each_among(&mut workers[..threads], tasks, run);
}

/// The items of a task, where `0..len` is cut into tasks of `size`.
#[inline]
pub fn range_of_task(task: usize, size: usize, len: usize) -> Range<usize> {
    task * size..len.min((task + 1) * size)
}

/// How many threads so many tasks get: at least one.
#[inline]
pub fn thread_count(parallel: bool, tasks: usize) -> usize {
    if parallel {
        current_threads().min(tasks.max(1))
    } else {
        1
    }
}

/// Like [`for_each_with`], with a thread for each of `workers`, of which there must be one.
#[inline]
pub fn for_each_among<W: Send, I>(workers: &mut [W], tasks: I, run: impl Fn(&mut W, I::Item) + Sync)
where
    I: DoubleEndedIterator + Send,
{
    let (caller, helpers) = workers.split_at_mut(1);
    if helpers.is_empty() {
        return tasks.for_each(|task| run(&mut caller[0], task));
    }

    // The iterator itself is the queue. Tasks are long enough that its lock is seldom contended.
    let queue = Mutex::new(tasks);
    let take = |end: fn(&mut I) -> Option<I::Item>| {
        end(&mut queue.lock().unwrap_or_else(PoisonError::into_inner))
    };
    let busy = AtomicUsize::new(0);
    with_helpers(|scope| {
        let Some(scope) = scope else {
            return iter::from_fn(|| take(I::next)).for_each(|task| run(&mut caller[0], task));
        };
        for helper in helpers {
            scope.spawn(|_| {
                busy.fetch_add(1, Ordering::Relaxed);
                while let Some(task) = take(I::next_back) {
                    run(helper, task);
                }
                busy.fetch_sub(1, Ordering::Relaxed);
            });
        }
        while let Some(task) = take(I::next) {
            run(&mut caller[0], task);
        }
        // The scope waits for the helpers in any case. Spinning first spares the cost of a wake-up.
        for _ in 0..SPINS_BEFORE_SLEEP {
            if busy.load(Ordering::Relaxed) == 0 {
                break;
            }
            std::hint::spin_loop();
        }
    });
}
