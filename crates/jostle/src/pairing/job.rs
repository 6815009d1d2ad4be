//! What the parts of one search share.

use jostle_runtime::SparseBits;

use super::bounds::Bounds;
use crate::rules::Rules;
use crate::{BroadError, BroadPhase, Dimension};

pub(super) struct Job<'a, S: Dimension<D>, const D: usize> {
    pub bounds: Bounds<'a, S, D>,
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

impl<S: Dimension<D>, const D: usize> Job<'_, S, D> {
    #[inline]
    pub(super) fn involves(&self, [a, b]: [u32; 2]) -> bool {
        self.involving
            .is_none_or(|slots| slots.contains(a as usize) | slots.contains(b as usize))
    }

    /// How many more candidates there may be after `found`.
    pub(super) fn room_after(&self, found: usize) -> Result<usize, Stop> {
        self.limit.checked_sub(found).ok_or(Stop::PastLimit)
    }
}
