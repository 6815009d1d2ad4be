//! The queries in three dimensions. All go through the shapes' Minkowski `difference`.

mod cast;
mod contact;
mod crossing;
mod difference;
mod distance;
mod manifolds;
mod relate;

pub use cast::{cast_ray3, cast3, sweep3};
pub use contact::contact3;
pub use distance::distance3;
pub use manifolds::{manifold3, manifolds3};
pub use relate::relate3;
