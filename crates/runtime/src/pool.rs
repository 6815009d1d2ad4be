//! Which threads help the calling one: those of rayon's current pool, unless it has entered a [`Pool`].

use std::cell::RefCell;
use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use rayon::{Scope, ThreadPool, ThreadPoolBuilder};

thread_local! {
    static ENTERED: RefCell<Option<Arc<Pool>>> = const { RefCell::new(None) };
}

/// Helpers for a caller that must be able to replace them, as after a fork.
///
/// Rayon's global pool lasts for ever, and `install` hands each call to another thread, which takes
/// longer than a small frame. Here the caller does the work, and helpers start when they are first of use.
pub struct Pool {
    threads: NonZeroUsize,
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Pool {
    /// One in which work is shared among so many threads, the caller among them.
    pub fn new(threads: NonZeroUsize) -> Arc<Self> {
        Arc::new(Self {
            threads,
            helpers: OnceLock::new(),
        })
    }

    /// That number.
    pub fn threads(&self) -> usize {
        self.threads.get()
    }

    /// Runs `work` on the calling thread. The tasks that it starts get this pool's help.
    pub fn enter<R>(self: Arc<Self>, work: impl FnOnce() -> R) -> R {
        let _restore = Restore(ENTERED.replace(Some(self)));
        work()
    }

    /// There are none if the system refuses to start them.
    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let builder = ThreadPoolBuilder::new().num_threads(self.threads() - 1);
            let named = builder.thread_name(|index| format!("jostle-{index}"));
            named.build().ok()
        };
        debug_assert!(self.threads() > 1, "rayon reads zero as one for each core");
        self.helpers.get_or_init(start).as_ref()
    }
}

/// Puts back the pool that was entered before, also after a panic.
struct Restore(Option<Arc<Pool>>);

impl Drop for Restore {
    fn drop(&mut self) {
        ENTERED.set(self.0.take());
    }
}

pub(crate) fn current_threads() -> usize {
    let entered = ENTERED.with_borrow(|pool| pool.as_deref().map(Pool::threads));
    entered.unwrap_or_else(rayon::current_num_threads)
}

/// Runs `work` on the calling thread, with a scope in which it can start helpers, if there are any.
pub(crate) fn with_helpers<'scope>(work: impl FnOnce(Option<&Scope<'scope>>)) {
    let entered = ENTERED.with_borrow(Option::clone);
    match entered.as_deref().map(Pool::helpers) {
        None => rayon::in_place_scope(|scope| work(Some(scope))),
        Some(Some(helpers)) => helpers.in_place_scope(|scope| work(Some(scope))),
        Some(None) => work(None),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::sync::{Barrier, Mutex};
    use std::thread;

    use super::*;
    use crate::for_each;

    fn pool_of(threads: usize) -> Arc<Pool> {
        Pool::new(threads.try_into().unwrap())
    }

    #[test]
    fn the_caller_and_the_pools_own_helpers_share_the_tasks() {
        let all_busy = Barrier::new(3);
        let names = Mutex::new(BTreeSet::new());
        let name = || thread::current().name().unwrap().to_owned();
        pool_of(3).enter(|| {
            for_each(true, 0..3, |_| {
                all_busy.wait();
                names.lock().unwrap().insert(name());
            });
        });
        let expected = [name(), "jostle-0".into(), "jostle-1".into()];
        assert_eq!(names.into_inner().unwrap(), expected.into());
    }

    #[test]
    fn no_helper_starts_before_it_is_of_use() {
        let (lone, idle) = (pool_of(1), pool_of(4));
        lone.clone().enter(|| for_each(true, 0..9, |_| ()));
        idle.clone().enter(|| for_each(false, 0..9, |_| ()));
        assert!(lone.helpers.get().is_none() && idle.helpers.get().is_none());
    }

    #[test]
    fn leaving_a_pool_brings_back_the_one_before() {
        pool_of(5).enter(|| {
            assert_eq!(pool_of(7).enter(current_threads), 7);
            assert_eq!(current_threads(), 5);
        });
        assert_eq!(current_threads(), rayon::current_num_threads());
    }
}
