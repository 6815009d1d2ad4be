//! The queries in three dimensions. Each picks among the methods in `upright`, `quick`, `convex` and `composite`.

mod batch;
mod cast;
mod composite;
mod contact;
mod convex;
mod distance;
mod manifolds;
mod probe;
mod quick;
mod relate;
mod upright;

pub use batch::find_contacts3;
pub use cast::{cast_among3, cast_ray3, cast3, sweep3};
pub use contact::{contact3, contact3_on};
pub use distance::distance3;
pub use manifolds::{for_each_manifold3, manifolds3};
pub use relate::relate3;
