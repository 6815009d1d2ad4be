//! Searches among particles.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};

use jostle::*;

use crate::pin::{AllAuto, Value, is};

type Pairs<'a> = Result<&'a [[u32; 2]], ParticleError>;
type Lists<'a> = Result<&'a NeighborLists, ParticleError>;

implements! { f32: Real }
implements! { f64: Real }

fn of_any_real<T: Real>(
    number: T,
) -> impl Copy + Debug + Default + PartialOrd + Into<f64> + Send + Sync + 'static {
    number
}

signatures! {
    impl[T: Real, const D: usize] for Particles<T, D>;
    fn new() -> Particles<T, D>;
    fn set_period(this: &mut Particles<T, D>, period: [Option<T>; D]) -> Result<(), ParticleError>;
    fn period(this: &Particles<T, D>) -> [Option<T>; D];
    fn set_skin(this: &mut Particles<T, D>, skin: T) -> Result<(), ParticleError>;
    fn skin_rebuilds(this: &Particles<T, D>) -> u64;
    fn set_pair_limit(this: &mut Particles<T, D>, pairs: usize);
    fn set_simd(this: &mut Particles<T, D>, simd: SimdLevel);
    fn metric(this: &Particles<T, D>) -> Metric<T, D>;
    fn pairs_within['a](this: &'a mut Particles<T, D>, positions: &[[T; D]], distance: T) -> Pairs<'a>;
    fn pairs_touching['a](this: &'a mut Particles<T, D>, positions: &[[T; D]], radii: &[T]) -> Pairs<'a>;
    fn pairs_between['a](this: &'a mut Particles<T, D>, first: &[[T; D]], second: &[[T; D]], distance: T) -> Pairs<'a>;
    fn pairs_touching_between['a](this: &'a mut Particles<T, D>, first: &[[T; D]], first_radii: &[T], second: &[[T; D]], second_radii: &[T]) -> Pairs<'a>;
    fn neighbors_within['a](this: &'a mut Particles<T, D>, positions: &[[T; D]], distance: T) -> Lists<'a>;
    fn nearest['a](this: &'a mut Particles<T, D>, positions: &[[T; D]], k: usize) -> Lists<'a>;
    fn nearest_to['a](this: &'a mut Particles<T, D>, positions: &[[T; D]], queries: &[[T; D]], k: usize) -> Lists<'a>;
    fn spatial_order['a](this: &'a mut Particles<T, D>, positions: &[[T; D]]) -> Result<&'a [u32], ParticleError>;
}
implements! { Particles<f32, 2>: Send + Sync + Unpin + Clone + Default + Debug }
implements! { Particles<f64, 3>: Send + Sync + Unpin + Clone + Default + Debug }

signatures! {
    impl[T: Real, const D: usize] for Metric<T, D>;
    fn displacement(this: &Metric<T, D>, from: [T; D], to: [T; D]) -> [T; D];
    fn wrapped(this: &Metric<T, D>, position: [T; D]) -> [T; D];
    fn distance(this: &Metric<T, D>, from: [T; D], to: [T; D]) -> T;
}
implements! { Metric<f32, 2>: Value + AllAuto }

signatures! {
    impl for NeighborLists;
    fn of(this: &NeighborLists, index: usize) -> &[u32];
    fn iter(this: &NeighborLists) -> impl ExactSizeIterator<Item = &[u32]> + DoubleEndedIterator + Clone + Send;
    fn len(this: &NeighborLists) -> usize;
    fn is_empty(this: &NeighborLists) -> bool;
    fn offsets(this: &NeighborLists) -> &[usize];
    fn indices(this: &NeighborLists) -> &[u32];
}
implements! { NeighborLists: AllAuto + Debug }

signatures! {
    impl for PairTracker;
    fn new() -> PairTracker;
    fn update['a](this: &'a mut PairTracker, pairs: &[[u32; 2]]) -> &'a [Option<u32>];
}
implements! { PairTracker: AllAuto + Clone + Default + Debug }

implements! { ParticleError: Value + AllAuto + StdError + Display }
implements! { Error: From<ParticleError> }
const _: fn(ParticleError) -> Error = Error::Particles;
const _: fn(ParticleError) = |value| match value {
    ParticleError::NonFinitePosition {
        argument, index, ..
    } => is::<(&'static str, usize)>((argument, index)),
    ParticleError::InvalidRadius {
        argument,
        index,
        radius,
        ..
    } => is::<(&'static str, usize, f64)>((argument, index, radius)),
    ParticleError::LengthMismatch {
        argument,
        positions,
        radii,
        ..
    } => is::<(&'static str, usize, usize)>((argument, positions, radii)),
    ParticleError::InvalidLength {
        argument, length, ..
    } => is::<(&'static str, f64)>((argument, length)),
    ParticleError::InvalidPeriod { axis, period, .. } => is::<(usize, f64)>((axis, period)),
    ParticleError::ReachTooLong {
        axis,
        reach,
        period,
        ..
    } => is::<(usize, f64, f64)>((axis, reach, period)),
    ParticleError::TooManyPairs { limit, .. } => is::<usize>(limit),
    ParticleError::TooManyParticles { argument, .. } => is::<&'static str>(argument),
    _ => (),
};
