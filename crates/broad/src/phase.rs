//! The broad phase as users see it: check the boxes, prepare the strategy, run its tasks.

use std::fmt;
use std::mem;

use fearless_simd::{dispatch, f32x16, mask32x16, prelude::*};
use jostle_boxes::{Aabb, Layers, coordinates_of};
use jostle_runtime::{Buffer, Scratch, SimdLevel, find_first, level_of, worth_threads};

use crate::driver::Driver;
use crate::finder::BoxedFinder;
use crate::lanes::WIDTH;
use crate::{BroadError, MAX_BODIES, Options, PairFinder, Strategy, strategies, too_many_pairs};

/// Finds every pair of boxes that meet, frame after frame. `D` is 2 or 3.
///
/// ```
/// # use jostle_broad::{BroadPhase, Strategy};
/// # use jostle_boxes::Aabb2;
/// let boxes = [Aabb2::new([0.0, 0.0], [1.0, 1.0]), Aabb2::new([1.0, 1.0], [2.0, 2.0])];
/// let mut broad = BroadPhase::new(Strategy::Auto);
/// broad.update(&boxes)?;
/// assert_eq!(broad.pairs(), [[0, 1]]);
/// # Ok::<(), jostle_broad::BroadError>(())
/// ```
#[derive(Clone)]
pub struct BroadPhase<const D: usize = 2> {
    options: Options,
    finder: Box<dyn BoxedFinder<D>>,
    pairs: Buffer<[u32; 2]>,
    /// Where a frame's pairs gather, so that a refused frame leaves `pairs` whole.
    next_pairs: Scratch<Buffer<[u32; 2]>>,
    driver: Scratch<Driver<D>>,
}

impl<const D: usize> BroadPhase<D> {
    /// A broad phase that sizes itself from the boxes.
    pub fn new(strategy: Strategy) -> Self {
        Self::with_options(strategy.into())
    }

    /// A broad phase with settings. [`update`](Self::update) reports any that are invalid.
    pub fn with_options(options: Options) -> Self {
        Self::assemble(strategies::build(&options), options)
    }

    /// A broad phase with your own strategy. Of the options, the pair limit applies to it.
    pub fn with_finder(finder: impl PairFinder<D> + Clone + 'static, options: Options) -> Self {
        Self::assemble(Box::new(finder), options)
    }

    fn assemble(finder: Box<dyn BoxedFinder<D>>, options: Options) -> Self {
        const {
            assert!(
                D == 2 || D == 3,
                "a broad phase has two or three dimensions"
            )
        };
        Self {
            options,
            finder,
            pairs: Buffer::default(),
            next_pairs: Scratch::default(),
            driver: Scratch::default(),
        }
    }

    /// Finds the pairs among this frame's boxes, whose number may change from frame to frame.
    ///
    /// # Errors
    ///
    /// If a box or an option is invalid, or past the pair limit. The last pairs then remain.
    pub fn update(&mut self, boxes: &[Aabb<D>]) -> Result<(), BroadError> {
        let limit = self.options.pair_limit;
        if update_within(self, boxes, limit)? {
            return Ok(());
        }
        Err(too_many_pairs(limit, boxes.len(), |index| {
            (boxes[index], Layers::ALL)
        }))
    }

    /// Each pair of boxes that meet or touch, once, as indices with the lower first.
    ///
    /// The order depends only on the strategy and the updates so far.
    pub fn pairs(&self) -> &[[u32; 2]] {
        &self.pairs
    }

    /// The cells, leaves or strips into which the strategy divides `boxes`, for drawing.
    ///
    /// Invalid boxes, and brute force, give none.
    pub fn regions(&self, boxes: &[Aabb<D>]) -> Vec<Aabb<D>> {
        let mut regions = Vec::new();
        if self
            .options
            .check()
            .and(check_boxes(self.options.simd, boxes))
            .is_ok()
        {
            let mut finder = self.finder.clone();
            finder.prepare(boxes);
            finder.regions(boxes, &mut regions);
        }
        regions
    }
}

/// Like [`BroadPhase::update`] with another pair limit, and says whether the pairs are within it. It is no
/// method, so that it stays out of jostle's API.
pub fn update_within<const D: usize>(
    broad: &mut BroadPhase<D>,
    boxes: &[Aabb<D>],
    limit: usize,
) -> Result<bool, BroadError> {
    let options = broad.options.clone().with_pair_limit(limit);
    options.check()?;
    check_boxes(options.simd, boxes)?;
    let tasks = broad.finder.prepare(boxes);
    let is_within = broad.driver.run(
        &*broad.finder,
        tasks,
        boxes,
        &options,
        &mut broad.next_pairs,
    );
    if is_within {
        mem::swap(&mut broad.pairs, &mut broad.next_pairs);
    }
    Ok(is_within)
}

/// Whether its options are valid, for a caller that may find its pairs another way.
pub fn check_options<const D: usize>(broad: &BroadPhase<D>) -> Result<(), BroadError> {
    broad.options.check()
}

impl<const D: usize> Default for BroadPhase<D> {
    fn default() -> Self {
        Self::new(Strategy::Auto)
    }
}

impl<const D: usize> fmt::Debug for BroadPhase<D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("BroadPhase").field("options", &self.options))
            .field("pairs", &self.pairs.len())
            .finish_non_exhaustive()
    }
}

fn check_boxes<const D: usize>(simd: SimdLevel, boxes: &[Aabb<D>]) -> Result<(), BroadError> {
    const CHUNK: usize = 8192;
    if boxes.len() > MAX_BODIES {
        return Err(BroadError::TooManyBoxes);
    }
    let chunks = boxes.chunks(CHUNK).enumerate();
    let invalid = find_first(worth_threads(boxes.len() / 4), chunks, |(number, chunk)| {
        if dispatch!(level_of(simd), simd => all_valid(simd, chunk)) {
            return None;
        }
        // Only a chunk with a fault is searched box by box.
        Some(number * CHUNK + chunk.iter().position(|aabb| !aabb.is_valid())?)
    });
    let Some(index) = invalid else { return Ok(()) };
    let mut coordinates = boxes[index].lower().iter().chain(boxes[index].upper());
    Err(if coordinates.all(|value| value.is_finite()) {
        BroadError::NegativeSize { index }
    } else {
        BroadError::NonFiniteBox { index }
    })
}

#[inline(always)]
fn all_valid<S: Simd, const D: usize>(simd: S, boxes: &[Aabb<D>]) -> bool {
    // Each least coordinate is compared with the one `D` further on, which needs no shuffle. A
    // whole number of boxes fills three vectors in either dimension.
    const RUN: usize = 3 * WIDTH;
    let mut rest = coordinates_of(boxes);
    let mut valid = mask32x16::splat(simd, true);
    let is_upper = [0, 1, 2].map(|part| {
        let lanes = (0..WIDTH).filter(|lane| (part * WIDTH + lane) % (2 * D) >= D);
        mask32x16::from_bitmask(simd, lanes.fold(0, |bits, lane| bits | 1 << lane))
    });
    while let Some(run) = rest.get(..RUN + D) {
        for (part, &is_upper) in is_upper.iter().enumerate() {
            let own = f32x16::from_slice(simd, &run[part * WIDTH..][..WIDTH]);
            let further = f32x16::from_slice(simd, &run[part * WIDTH + D..][..WIDTH]);
            // NaN fails both comparisons. A greatest coordinate is exempt from the second.
            valid &= own.abs().simd_le(f32::MAX) & (own.simd_le(further) | is_upper);
        }
        rest = &rest[RUN..];
    }
    valid.all_true()
        && boxes[boxes.len() - rest.len() / (2 * D)..]
            .iter()
            .all(Aabb::is_valid)
}
