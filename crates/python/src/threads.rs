//! The threads that the engine works on, and when other Python threads may run.

use std::mem;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use jostle_runtime::Pool;
use pyo3::prelude::*;

/// Work is counted in bodies of a broad phase, and this much takes about a tenth of a millisecond.
///
/// A shorter call keeps the GIL. If it gave that to a busy thread, it would wait 5 ms to get it back.
const LONG_WORK: usize = 4_000;

/// For a call whose length cannot be told from its arguments.
pub const UNKNOWN_WORK: usize = usize::MAX;

/// It is locked only under the GIL, and so never at the moment of a fork.
static POOL: Mutex<Option<Arc<Pool>>> = Mutex::new(None);

fn current_pool(_: Python<'_>) -> MutexGuard<'static, Option<Arc<Pool>>> {
    POOL.lock().unwrap_or_else(PoisonError::into_inner)
}

fn pool(py: Python<'_>) -> Arc<Pool> {
    let all_cores = || std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    let mut current = current_pool(py);
    current
        .get_or_insert_with(|| Pool::new(all_cores()))
        .clone()
}

/// Runs a `job` of the engine. Outside of this, that would start rayon's global pool, which a fork leaves dead.
pub fn run<R: Send>(py: Python<'_>, work: usize, job: impl FnOnce() -> R + Send) -> R {
    let pool = pool(py);
    if work < LONG_WORK {
        pool.enter(job)
    } else {
        py.detach(|| pool.enter(job))
    }
}

#[pyfunction]
pub fn get_num_threads(py: Python<'_>) -> usize {
    pool(py).threads()
}

#[pyfunction]
pub fn set_num_threads(py: Python<'_>, threads: NonZeroUsize) {
    *current_pool(py) = Some(Pool::new(threads));
}

/// For the child of a fork, which has a copy of the pool and none of its threads.
#[pyfunction]
pub fn forget_threads(py: Python<'_>) {
    let threads = NonZeroUsize::new(get_num_threads(py));
    let inherited = mem::replace(&mut *current_pool(py), threads.map(Pool::new));
    // Dropping it would take locks that those threads may have held.
    mem::forget(inherited);
}
