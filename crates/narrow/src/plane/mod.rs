//! The queries in two dimensions. Each picks among the methods in `convex`, `composite` and `surfaces`.

mod batch;
mod cast;
mod composite;
mod contact;
mod contains;
mod convex;
mod distance;
mod manifolds;
mod nudge;
mod probe;
mod relate;
mod surfaces;
mod tiles;

pub use batch::{BATCH, Kind, Placed, find_contacts};
pub use cast::{cast, cast_among, cast_ray, sweep};
pub use contact::{contact, contact_on};
pub use contains::contains;
pub use distance::distance;
pub use manifolds::{for_each_manifold, manifolds};
pub use nudge::Nudge;
pub use relate::relate;
pub use tiles::may_reach_into;
