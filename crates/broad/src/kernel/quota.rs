use std::sync::atomic::{AtomicUsize, Ordering};

/// A count that threads add to, such as that of a frame's pairs, and its limit.
pub(crate) struct Quota {
    limit: usize,
    used: AtomicUsize,
}

impl Quota {
    pub(crate) fn new(limit: usize) -> Self {
        Self {
            limit,
            used: AtomicUsize::new(0),
        }
    }

    /// Adds `count`, and says whether the limit is now exceeded.
    #[inline]
    pub(crate) fn add(&self, count: usize) -> bool {
        self.used.fetch_add(count, Ordering::Relaxed) + count > self.limit
    }

    pub(crate) fn take_back(&self, count: usize) {
        self.used.fetch_sub(count, Ordering::Relaxed);
    }

    #[inline]
    pub(crate) fn is_exceeded(&self) -> bool {
        self.used() > self.limit
    }

    pub(crate) fn used(&self) -> usize {
        self.used.load(Ordering::Relaxed)
    }

    /// How much more may be added.
    pub(crate) fn left(&self) -> usize {
        self.limit.saturating_sub(self.used())
    }
}
