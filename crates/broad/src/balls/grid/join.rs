//! What the searches of a grid share: their tasks, and the count of what they find and what they waste.

use std::ops::Range;

use jostle_runtime::{Collector, SimdLevel};

use super::block::Block;
use super::layout::Layout;
use super::neighborhood::Neighborhood;
use super::pairs::{Hits, Side};
use super::single::Single;
use super::storage::GridView;
use crate::balls::input::Question;
use crate::balls::lanes::dispatch;
use crate::kernel::Quota;

pub(super) const MEMBERS_A_TASK: usize = 2048;
/// The quotas are looked at after about so many tests.
pub(super) const TESTS_A_BATCH: usize = 16_384;
/// So many tests for each probe, and so many more for each hit, are not counted as waste.
const FREE_TESTS: usize = 192;
const FREE_TESTS_A_HIT: usize = 16;

/// The threads' working memory.
#[derive(Default)]
pub(in crate::balls) struct Workspace<const D: usize> {
    pub(super) for_pairs: Collector<[u32; 2], (Box<Neighborhood<D>>, Box<Hits>)>,
    pub(super) for_lists: Vec<Box<Neighborhood<D>>>,
}

/// The searches of one layout. They stop early, with their work half done, once a quota is exceeded.
pub(in crate::balls) struct Join<'a, const D: usize> {
    pub simd: SimdLevel,
    pub question: &'a Question<'a, D>,
    pub layout: &'a Layout<D>,
    pub hits: &'a Quota,
    /// Tests that found nothing. Their number depends only on the input.
    pub waste: &'a Quota,
}

/// What some probes have done.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) probes: usize,
    pub(super) tests: usize,
    pub(super) hits: usize,
}

impl Batch {
    #[inline(always)]
    pub(super) fn add<const D: usize>(&mut self, block: &Block<D>) {
        self.probes += block.count as usize;
        self.tests += block.count as usize * block.candidates;
    }
}

impl<const D: usize> Join<'_, D> {
    /// Searches `own` and the windows of a crowded `block` for its probe `index` alone.
    pub(super) fn search_windows(
        &self,
        index: u32,
        side: Side,
        own: Range<usize>,
        block: &Block<D>,
        targets: &GridView<'_, D>,
        mut found: &mut dyn FnMut(u32),
    ) {
        let Some(probe) = Single::new(self.question, self.layout, side, index) else {
            unreachable!("a member lies within its grid");
        };
        let windows = block
            .windows()
            .iter()
            .map(|&[start, end]| start as usize..end as usize);
        for window in windows.chain([own]) {
            dispatch!(self.simd, simd => probe.scan(simd, targets, window, &mut found));
        }
    }

    #[inline]
    pub(super) fn may_go_on(&self) -> bool {
        !self.hits.is_exceeded() && !self.waste.is_exceeded()
    }

    #[inline]
    pub(super) fn count(&self, batch: &Batch) {
        self.hits.add(batch.hits);
        let free = FREE_TESTS * batch.probes + FREE_TESTS_A_HIT * batch.hits;
        if batch.tests > free {
            self.waste.add(batch.tests - free);
        }
    }
}
