//! Every released item of `jostle-mpi`, with its signature.
//!
//! As in the workspace's `tests/released`, which must build without MPI, the check is that this compiles.

#![allow(dead_code, reason = "nothing here is meant to run")]

#[macro_use]
#[allow(unused_macros, reason = "the other crates use them")]
#[path = "../../../tests/released/pin.rs"]
mod pin;

use std::error::Error as StdError;
use std::fmt::{Debug, Display};

use bytemuck::Pod;
use jostle::{Metric, ParticleError, Real};
use jostle_mpi::mpi::traits::Communicator;
use jostle_mpi::{Domain, Error, NeighborLists, Particle, Statistics, Step};

use crate::pin::{AllAuto, Value, is};

type Outcome = Result<(), Error>;

const _: fn(Domain<f32, 2>) -> Domain<f32, 2, ()> = |domain| domain;

signatures! {
    impl[T: Real + Pod, const D: usize, P: Pod] for Domain<T, D, P>;
    fn new(communicator = &impl Communicator) -> Result<Domain<T, D, P>, Error>;
    fn set_period(this: &mut Domain<T, D, P>, period: [Option<T>; D]) -> Outcome;
    fn set_skin(this: &mut Domain<T, D, P>, skin: T) -> Outcome;
    fn set_pair_limit(this: &mut Domain<T, D, P>, pairs: usize) -> Outcome;
    fn period(this: &Domain<T, D, P>) -> [Option<T>; D];
    fn metric(this: &Domain<T, D, P>) -> Metric<T, D>;
    fn insert(this: &mut Domain<T, D, P>, id: u64, position: [T; D], radius: T, payload: P);
    fn retain(this: &mut Domain<T, D, P>, keep = impl FnMut(Particle<'_, T, D, P>) -> bool);
    fn iter_mut(this: &mut Domain<T, D, P>) -> impl ExactSizeIterator<Item = Particle<'_, T, D, P>>;
    fn len(this: &Domain<T, D, P>) -> usize;
    fn is_empty(this: &Domain<T, D, P>) -> bool;
    fn ids(this: &Domain<T, D, P>) -> &[u64];
    fn positions(this: &Domain<T, D, P>) -> &[[T; D]];
    fn radii(this: &Domain<T, D, P>) -> &[T];
    fn payloads(this: &Domain<T, D, P>) -> &[P];
    fn statistics(this: &Domain<T, D, P>) -> Statistics;
    fn pairs_within(this: &mut Domain<T, D, P>, distance: T) -> Result<Step<'_, T, D, P>, Error>;
    fn pairs_touching(this: &mut Domain<T, D, P>) -> Result<Step<'_, T, D, P>, Error>;
}
implements! { Domain<f64, 3, u8>: Debug }

signatures! {
    impl['a, T: Real, const D: usize, P] for Particle<'a, T, D, P>;
    fn id(this: &Particle<'a, T, D, P>) -> u64;
    fn radius(this: &Particle<'a, T, D, P>) -> T;
    fn set_radius(this: &mut Particle<'a, T, D, P>, radius: T);
}
const _: fn(Particle<'_, f32, 2, u8>) =
    |particle| is::<(&mut [f32; 2], &mut u8)>((particle.position, particle.payload));
implements! { Particle<'static, f32, 2, u8>: Debug }

signatures! {
    impl['a, T: Real + Pod, const D: usize, P: Pod] for Step<'a, T, D, P>;
    fn pairs(this: &Step<'a, T, D, P>) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a, T, D, P>;
    fn pairs_both_sides(this: &Step<'a, T, D, P>) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a, T, D, P>;
    fn neighbors(this: &Step<'a, T, D, P>) -> &'a NeighborLists;
    fn owned_count(this: &Step<'a, T, D, P>) -> usize;
    fn len(this: &Step<'a, T, D, P>) -> usize;
    fn is_empty(this: &Step<'a, T, D, P>) -> bool;
    fn ids(this: &Step<'a, T, D, P>) -> &'a [u64];
    fn positions(this: &Step<'a, T, D, P>) -> &'a [[T; D]];
    fn metric(this: &Step<'a, T, D, P>) -> Metric<T, D>;
    fn radii(this: &Step<'a, T, D, P>) -> &'a [T];
    fn payloads['b](this: &'b Step<'a, T, D, P>) -> &'b [P];
    fn owned_payloads_mut['b](this: &'b mut Step<'a, T, D, P>) -> &'b mut [P];
    fn refresh_payloads(this: &mut Step<'a, T, D, P>) -> Outcome;
    fn send_to_halo[V: Pod](this: &mut Step<'a, T, D, P>, values = &mut [V]) -> Outcome;
    fn send_to_owners[V: Pod](this: &mut Step<'a, T, D, P>, values = &mut [V], combine = impl FnMut(&mut V, V)) -> Outcome;
}
implements! { Step<'static, f32, 2, u8>: Debug }

signatures! {
    impl for NeighborLists;
    fn of(this: &NeighborLists, index: usize) -> &[u32];
    fn iter(this: &NeighborLists) -> impl ExactSizeIterator<Item = &[u32]> + DoubleEndedIterator + Clone + Send;
    fn len(this: &NeighborLists) -> usize;
    fn is_empty(this: &NeighborLists) -> bool;
    fn offsets(this: &NeighborLists) -> &[usize];
    fn indices(this: &NeighborLists) -> &[u32];
}
implements! { NeighborLists: AllAuto + Clone + Debug }

signatures! {
    impl for Statistics;
    fn bytes(this: &Statistics) -> u64;
    fn messages(this: &Statistics) -> u64;
    fn collectives(this: &Statistics) -> u64;
    fn migrations(this: &Statistics) -> u64;
    fn halo_rebuilds(this: &Statistics) -> u64;
    fn cuts(this: &Statistics) -> u64;
    fn most_held(this: &Statistics) -> usize;
}
implements! { Statistics: Value + AllAuto + Default + Eq }

implements! { Error: Value + AllAuto + StdError + Display + From<ParticleError> }
const _: fn(Error) = |value| match value {
    Error::NonFinitePosition { id, rank, .. } => is::<(u64, usize)>((id, rank)),
    Error::InvalidRadius {
        id, rank, radius, ..
    } => is::<(u64, usize, f64)>((id, rank, radius)),
    Error::RepeatedId { id, .. } => is::<u64>(id),
    Error::LengthMismatch {
        rank,
        particles,
        values,
        ..
    } => is::<[usize; 3]>([rank, particles, values]),
    Error::TooManyPairs { rank, limit, .. } => is::<[usize; 2]>([rank, limit]),
    Error::TooManyParticles { rank, .. } | Error::RankLeft { rank, .. } => is::<usize>(rank),
    Error::DifferentCalls {
        rank,
        called,
        expected,
        ..
    } => is::<(usize, [&'static str; 2])>((rank, [called, expected])),
    Error::DifferentArguments { rank, subject, .. } => is::<(usize, &'static str)>((rank, subject)),
    Error::Particles(cause) => is::<ParticleError>(cause),
    _ => (),
};
