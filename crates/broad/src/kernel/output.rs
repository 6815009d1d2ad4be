//! Where a task's hits go, and the limit on their number.

use fearless_simd::dispatch;
use jostle_runtime::{Buffer, SimdLevel, level_of};

use super::hits::{BATCH, Hits};
use super::quota::Quota;

/// Where one task's hits go.
pub(crate) struct Output<'a> {
    pub simd: SimdLevel,
    pub(super) hits: &'a mut Hits,
    /// How many of `hits` wait for a flush.
    pub(super) pending: usize,
    /// All hits that were flushed, whether they became pairs or not.
    flushed: usize,
    pub(super) pairs: &'a mut Buffer<[u32; 2]>,
    quota: &'a Quota,
    /// Whether the frame was past its limit at the last flush.
    full: bool,
}

impl<'a> Output<'a> {
    pub(crate) fn new(
        simd: SimdLevel,
        hits: &'a mut Hits,
        pairs: &'a mut Buffer<[u32; 2]>,
        quota: &'a Quota,
    ) -> Self {
        Self {
            simd,
            hits,
            pending: 0,
            flushed: 0,
            pairs,
            quota,
            full: quota.is_exceeded(),
        }
    }

    #[inline]
    pub(crate) fn is_full(&self) -> bool {
        self.full
    }

    /// How many hits this task has had, whether they became pairs or not.
    #[inline(always)]
    pub(super) fn hit_count(&self) -> usize {
        self.flushed + self.pending
    }

    /// Adds one hit, by its two keys.
    #[inline(always)]
    pub(crate) fn push(&mut self, a: u32, b: u32) {
        if self.pending >= BATCH {
            self.flush();
        }
        self.hits.first[self.pending] = a;
        self.hits.second[self.pending] = b;
        self.pending += 1;
    }

    /// Appends finished pairs by way of `append`.
    pub(crate) fn extend(&mut self, append: impl FnOnce(&mut Buffer<[u32; 2]>)) {
        if self.full {
            return;
        }
        let before = self.pairs.len();
        append(self.pairs);
        self.count(0, self.pairs.len() - before);
    }

    /// Notes that `hits` have become `added` pairs.
    #[inline]
    pub(super) fn count(&mut self, hits: usize, added: usize) {
        self.flushed += hits;
        self.full = self.quota.add(added);
    }

    /// Turns the pending hits into pairs.
    #[inline(never)]
    pub(crate) fn flush(&mut self) {
        let count = std::mem::take(&mut self.pending);
        if count == 0 || self.full {
            return;
        }
        let hits = &*self.hits;
        let pairs = &mut *self.pairs;
        let added = dispatch!(level_of(self.simd), simd => hits.write_pairs(simd, count, pairs));
        self.count(count, added);
    }

    /// A point to which [`take_back`](Self::take_back) can return.
    pub(crate) fn mark(&mut self) -> usize {
        self.flush();
        self.pairs.len()
    }

    /// Drops every pair since `mark`, unless the frame is refused anyway.
    pub(crate) fn take_back(&mut self, mark: usize) {
        debug_assert!(mark <= self.pairs.len());
        self.pending = 0;
        if !self.full {
            self.quota.take_back(self.pairs.len() - mark);
            self.pairs.truncate(mark);
        }
    }
}
