//! Methods for two shapes of which at least one is made of convex pieces.
//!
//! Each asks the convex methods about the pairs of pieces that [`Pair`] finds. The rest of the work
//! here keeps the cuts between pieces from showing.

mod contact;
mod escape;
mod frontier;
mod pair;
mod pixels;
mod rings;
mod seams;

pub(crate) use escape::shortest_escape;
pub(crate) use pair::{BOX_ROUNDING, Pair};
pub(crate) use rings::relation_of_rings;
