//! The narrow phase: how two shapes stand to each other. The plane and space have one file a query.
//!
//! This crate is a part of `jostle`, which is the one to depend on.

mod balls;
mod counting;
mod neighbors;
mod plane;
mod probe;
mod results;
mod space;
mod surface;
mod tolerance;

pub use balls::{BALL_LANES, BallContacts, circle_contact, sphere_contact};
pub use counting::Counting;
pub use neighbors::NeighborShapes;
pub use plane::{
    BATCH, Kind, Nudge, Placed, cast, cast_among, cast_ray, contact, contact_on, contains,
    distance, find_contacts, for_each_manifold, manifolds, may_reach_into, relate, sweep,
};
pub use probe::{Plane, Probe, Probed, Touch};
pub use results::{
    Closest, Hit, Manifold, Relation, closest_at, hit_at, hit_moved_to, manifold_at, manifold_in,
    manifold_of_parts, narrowed, narrowed3, parts_of_manifold,
};
pub use space::{
    cast_among3, cast_ray3, cast3, contact3, contact3_on, distance3, find_contacts3,
    for_each_manifold3, manifolds3, relate3, sweep3,
};
pub use surface::{ContactPoint, SurfaceManifold, surface_manifold_in, surface_manifold_of};
pub use tolerance::sinking;
