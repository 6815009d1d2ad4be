//! The narrow phase: how two shapes stand to each other. One file a query.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod batch;
mod cast;
mod composite;
mod contact;
mod contains;
mod convex;
mod distance;
mod escape;
mod results;
mod space;

pub use batch::{BATCH, Kind, Placed, find_contacts};
pub use cast::{Counting, cast, cast_ray, sweep};
pub use contact::{contact, contact_on, relate};
pub use contains::contains;
pub use distance::distance;
pub use escape::escape;
pub use results::{Closest, Hit, Manifold, Relation, manifold_at};
pub use space::{cast_ray3, cast3, contact3, distance3, relate3, sweep3};
