//! The broad phase.

use std::error::Error as StdError;
use std::fmt::Debug;
use std::fmt::Display;
use std::hash::Hash;
use std::panic::RefUnwindSafe;
use std::str::FromStr;

use jostle::*;

use crate::pin::{AllAuto, Value, is};

implements! { BroadError: Value + AllAuto + Eq + StdError + Display }
const _: fn(BroadError) = |value| match value {
    BroadError::NonFiniteBox { index, .. } => is::<usize>(index),
    BroadError::NegativeSize { index, .. } => is::<usize>(index),
    BroadError::TooManyPairs { limit, .. } => is::<usize>(limit),
    BroadError::TooManyBoxes => (),
    BroadError::InvalidOption(a) => is::<&'static str>(a),
    _ => (),
};

signatures! {
    impl[const D: usize] for BroadPhase<D>;
    fn new(strategy: Strategy) -> BroadPhase<D>;
    fn with_options(options: Options) -> BroadPhase<D>;
    fn with_finder(finder = impl PairFinder<D> + Clone + 'static, options: Options) -> BroadPhase<D>;
    fn update(this: &mut BroadPhase<D>, boxes: &[Aabb<D>]) -> Result<(), BroadError>;
    fn pairs(this: &BroadPhase<D>) -> &[[u32; 2]];
    fn regions(this: &BroadPhase<D>, boxes: &[Aabb<D>]) -> Vec<Aabb<D>>;
}
implements! { BroadPhase<2>: Send + Sync + Unpin + Clone + Default + Debug }
implements! { BroadPhase<3>: Send + Sync + Unpin + Clone + Default + Debug }

signatures! {
    impl for Options;
    fn new(strategy: Strategy) -> Options;
    fn with_pair_limit(this: Options, pairs: usize) -> Options;
    fn with_simd(this: Options, simd: SimdLevel) -> Options;
    fn with_cell_size(this: Options, side: f32) -> Options;
    fn with_leaf_capacity(this: Options, boxes: usize) -> Options;
    fn with_max_depth(this: Options, depth: usize) -> Options;
    fn with_bounds[const D: usize](this: Options, bounds = Aabb<D>) -> Options;
}
const _: usize = Options::DEFAULT_PAIR_LIMIT;
implements! { Options: AllAuto + Clone + Debug + PartialEq + Default + From<Strategy> }

signatures! {
    impl[const D: usize] for PairSink<'_, D>;
    fn offer(this: &mut PairSink<'_, D>, a: u32, b: u32);
    fn is_full(this: &PairSink<'_, D>) -> bool;
}
implements! { PairSink<'static, 2>: Send + Sync + Unpin + RefUnwindSafe }
implements! { PairSink<'static, 3>: Send + Sync + Unpin + RefUnwindSafe }

implements! { ParseStrategyError: AllAuto + Clone + Debug + PartialEq + Eq + StdError + Display }

signatures! {
    impl for Strategy;
    const fn name(this: Strategy) -> &'static str;
}
const _: &[Strategy] = Strategy::ALL;
implements! { Strategy: Value + AllAuto + Default + Eq + Hash + Display + FromStr<Err = ParseStrategyError> }
implements! { Options: From<Strategy> }
numbered! { Strategy: Auto, Grid, Quadtree, RTree, Sweep, BruteForce; _ }

signatures! {
    impl for SimdLevel;
    fn best() -> SimdLevel;
    fn available() -> Vec<SimdLevel>;
    fn name(this: SimdLevel) -> &'static str;
}
implements! { SimdLevel: Value + AllAuto + Default + Eq + Display }

/// A user's strategy, with no more than the methods that it must have.
struct Least;

impl<const D: usize> PairFinder<D> for Least {
    fn prepare(&mut self, _: &[Aabb<D>]) -> usize {
        0
    }

    fn run(&self, _: usize, _: &[Aabb<D>], _: &mut PairSink<'_, D>) {}
}

signatures! {
    impl for dyn PairFinder<2>;
    fn regions(this: &dyn PairFinder<2>, boxes: &[Aabb<2>], regions: &mut Vec<Aabb<2>>);
}
implements! { Box<dyn PairFinder<2>>: Send + Sync }

implements!(CrowdedPlace: Copy + Debug + Display + Eq + Send + Sync);
signatures! { impl for CrowdedPlace;
    fn coordinates(this: &CrowdedPlace) -> &[f32];
}
const _: fn(BroadError) = |error| {
    if let BroadError::TooManyPairs { near, .. } = error {
        is::<CrowdedPlace>(near);
    }
};
