//! What the parts of one search share.

use jostle_runtime::{SparseBits, retained};

use super::bounds::{Bounds, Span};
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension, Placement};

pub(super) struct Job<'a, S: Dimension<D>, const D: usize, P: Placement<S>> {
    pub bounds: Bounds<'a, S, D, P>,
    pub rules: &'a Rules,
    /// One that has never run, to be cloned.
    pub broad: &'a BroadPhase<D>,
    /// The most candidates that the search may find.
    pub limit: usize,
    /// If given, a pair counts only if one of its slots is among these.
    pub involving: Option<&'a SparseBits>,
}

/// Why a search has stopped.
pub(super) enum Stop {
    PastLimit,
    Invalid(BroadError),
}

impl<S: Dimension<D>, const D: usize, P: Placement<S>> Job<'_, S, D, P> {
    /// Those of some pairs of slots, whose boxes meet, that count and whose rods may meet.
    #[inline]
    pub(super) fn sift<'p>(&self, span: Span, mut pairs: &'p mut [[u32; 2]]) -> &'p mut [[u32; 2]] {
        if let Some(slots) = self.involving {
            let is_involved = slots.lookup();
            pairs = retained(pairs, |&[a, b]| is_involved(a) | is_involved(b));
        }
        if self.bounds.has_rods(span) {
            pairs = retained(pairs, |&pair| self.bounds.may_meet(pair));
        }
        pairs
    }

    /// How many more candidates there may be after `found`.
    pub(super) fn room_after(&self, found: usize) -> Result<usize, Stop> {
        self.limit.checked_sub(found).ok_or(Stop::PastLimit)
    }
}
