//! The general method for two convex pieces, in `f64`.
//!
//! It knows their Minkowski difference only by its furthest corner in any direction. `gjk` finds the distance of
//! cores that are apart, and `epa` the depth of those that overlap. Within their error bounds, `exact` decides.

mod cast;
mod core;
mod difference;
mod epa;
mod exact;
mod feature;
mod gjk;
mod nearest;
mod patch;
mod simplex;
mod spots;

pub(super) use self::core::{Core, Frame};
pub(super) use cast::Entry;
pub(super) use difference::Difference;
pub(super) use nearest::Nearest;
pub(super) use simplex::weights_of;
pub(super) use spots::{Spot, Spots, Tolerances, manifold_of};
