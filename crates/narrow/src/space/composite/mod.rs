//! Two shapes of which one or both may be a mesh or a compound.
//!
//! `pair` finds the pieces that are near each other, and `cuts` tells which of their contacts are on a surface of the
//! whole. The other files are one query each.

mod cast;
mod contact;
mod cuts;
mod escape;
mod half_spaces;
mod pair;
mod ray;
mod ray_cast;
mod surfaces;

pub(super) use cast::Cast;
pub(super) use cuts::Neighbors;
pub(super) use escape::shortest_escape;
pub(super) use pair::{Pair, Posed, Side, Way};
