//! Pushing all overlapping bodies apart.
//!
//! Each round pushes the movers apart pair by pair, and then has each make the sum of its pushes again as a
//! move among the *walls*, which are the static bodies. `rounds` runs them on a compact copy of the bodies,
//! the `discs`, and keeps its `pairs` from one round to the next. `pushes` and `walls` are its two steps.

mod discs;
mod overlaps;
mod pairs;
mod pushes;
mod rounds;
mod walls;

pub(crate) use rounds::Relaxation;
