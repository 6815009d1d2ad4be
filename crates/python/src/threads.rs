//! The threads that the engine works on, and when other Python threads may run.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{mem, thread};

use jostle_runtime::Pool;
use pyo3::prelude::*;

/// Work is counted in bodies of a broad phase, and this much takes about a tenth of a millisecond.
///
/// A shorter call keeps the GIL. If it gave that to a busy thread, it would wait 5 ms to get it back.
const LONG_WORK: usize = 4_000;

/// For a call whose length cannot be told from its arguments, as is that of any test on shapes.
pub const UNKNOWN_WORK: usize = usize::MAX;

/// It is locked only under the GIL, and so never at the moment of a fork.
static POOL: Mutex<Option<Arc<Pool>>> = Mutex::new(None);

/// The jobs that run without the GIL, and the forks that are under way. Each rises only under the GIL.
static DETACHED_JOBS: AtomicUsize = AtomicUsize::new(0);
static FORKS: AtomicUsize = AtomicUsize::new(0);

/// Counts among the detached jobs until it is dropped, also by a panic.
struct Detached;

impl Detached {
    fn new(_: Python<'_>) -> Self {
        DETACHED_JOBS.fetch_add(1, Ordering::SeqCst);
        Self
    }
}

impl Drop for Detached {
    fn drop(&mut self) {
        DETACHED_JOBS.fetch_sub(1, Ordering::SeqCst);
    }
}

fn current_pool(_: Python<'_>) -> MutexGuard<'static, Option<Arc<Pool>>> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn pool(py: Python<'_>) -> Arc<Pool> {
    let all_cores = || thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let mut current = current_pool(py);
    current
        .get_or_insert_with(|| Pool::new(all_cores()))
        .clone()
}

/// Runs a `job` of the engine. Outside of this, that would start rayon's global pool, which a fork leaves dead.
pub fn run<R: Send>(py: Python<'_>, work: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = pool(py);
    if work < LONG_WORK || FORKS.load(Ordering::SeqCst) > 0 {
        return pool.enter(job);
    }
    let detached = Detached::new(py);
    py.detach(|| {
        let _until_done = detached;
        pool.enter(job)
    })
}

#[pyfunction]
pub fn get_num_threads(py: Python<'_>) -> usize {
    pool(py).threads()
}

#[pyfunction]
pub fn set_num_threads(py: Python<'_>, threads: NonZeroUsize) {
    *current_pool(py) = Some(Pool::new(threads));
}

/// Waits for the jobs of other threads, and has new ones keep the GIL. So a child inherits no lock that is held, and
/// no world or shape that is half written.
#[pyfunction]
pub fn before_fork() {
    FORKS.fetch_add(1, Ordering::SeqCst);
    while DETACHED_JOBS.load(Ordering::SeqCst) > 0 {
        thread::sleep(Duration::from_micros(100));
    }
}

#[pyfunction]
pub fn after_fork_in_parent() {
    // The package may have been imported while the fork was under way.
    FORKS.update(Ordering::SeqCst, Ordering::SeqCst, |forks| {
        forks.saturating_sub(1)
    });
}

/// The child has a copy of the pool, and none of its threads.
#[pyfunction]
pub fn after_fork_in_child(py: Python<'_>) {
    FORKS.store(0, Ordering::SeqCst);
    let threads = NonZeroUsize::new(get_num_threads(py));
    let inherited = mem::replace(&mut *current_pool(py), threads.map(Pool::new));
    // Dropping it would take locks that those threads may have held.
    mem::forget(inherited);
}
