//! The whole periods by which one box must be moved to meet another.

use crate::dimension::WideOps;

/// Each combination of a range of periods on every axis.
#[derive(Clone, Copy)]
pub(crate) struct Shifts<W> {
    /// Zero where an axis is open.
    lengths: W,
    /// The least number of periods on each axis.
    first: W,
    counts: [u32; 3],
    next: u32,
    len: u32,
}

impl<W: WideOps> Shifts<W> {
    /// Only that of no length.
    pub(super) const ZERO: Self = Self {
        lengths: W::ZERO,
        first: W::ZERO,
        counts: [1; 3],
        next: 0,
        len: 1,
    };

    /// From `first` to `last` periods on each axis.
    pub(super) fn new(lengths: W, first: W, last: W) -> Self {
        let mut counts = [1; 3];
        for (axis, count) in counts.iter_mut().enumerate().take(W::AXES) {
            // A negative count becomes zero.
            *count = (last[axis] - first[axis] + 1.0) as u32;
            debug_assert!(*count < 1 << 10, "a search reaches only a few periods");
        }
        let len = counts.iter().product();
        Self {
            lengths,
            first,
            counts,
            next: 0,
            len,
        }
    }
}

impl<W: WideOps> Iterator for Shifts<W> {
    type Item = W;

    #[inline]
    fn next(&mut self) -> Option<W> {
        if self.next == self.len {
            return None;
        }
        let mut rest = self.next;
        self.next += 1;
        Some(W::from_axes(|axis| {
            let mut periods = self.first[axis];
            // Mostly there is one shift, which needs no division.
            if rest > 0 {
                periods += f64::from(rest % self.counts[axis]);
                rest /= self.counts[axis];
            }
            periods * self.lengths[axis]
        }))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let left = (self.len - self.next) as usize;
        (left, Some(left))
    }
}

impl<W: WideOps> ExactSizeIterator for Shifts<W> {}
