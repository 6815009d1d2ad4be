//! The narrow phase: how two shapes stand to each other. One file a query.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod cast;
mod contact;
mod convex;
mod distance;
mod results;

pub use cast::{Counting, cast_ray, cast_ray_counting, sweep, sweep_counting};
pub use contact::{contact, contact_using, relate};
pub use distance::distance;
pub use results::{Closest, Hit, Manifold, Relation, manifold_at};
