//! Fast, exact and deterministic collision detection for very many moving bodies.
//!
//! ```
//! use jostle::{Body, Pose, Shape, Vec2, World};
//!
//! let mut world = World::new();
//! let wedge = Shape::polygon(&[Vec2::ZERO, Vec2::X, Vec2::Y])?;
//! world.insert(Body::new(wedge, Pose::IDENTITY))?;
//! let ball = world.insert(Body::new(Shape::circle(0.5)?, Vec2::new(-3.0, 0.5)))?;
//!
//! world.set_pose(ball, Vec2::new(-0.25, 0.5))?;
//! world.detect()?;
//! assert_eq!(world.contacts()[0].depth(), 0.25);
//! # Ok::<(), jostle::Error>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | keep bodies, and get their contacts and events in every frame | [`World`], [`Body`] |
//! | cast rays and shapes, or find what is near | [`World`]'s queries, [`Filter`], [`Neighbors`] |
//! | push bodies apart, bounce them or walk a character | [`response`], [`Slide`] |
//! | feed a rigid-body solver | [`World::manifolds`], [`manifolds`], [`Shape::mass_properties`] |
//! | rewind, or keep a client in step | [`Past`], [`Feed`], [`Delta`] |
//! | save a world, with the feature `save` | `to_bytes` and `from_bytes` of [`WorldOf`] |
//! | find pairs, neighbours or the nearest among round particles in your own arrays | [`Particles`] |
//! | test two shapes | [`relate`], [`contact`], [`contains`], [`distance`], [`cast_ray`], [`sweep`] |
//! | list the overlapping pairs among plain boxes | [`BroadPhase`] |
//! | go far from the origin, with positions in `f64` | [`WideWorld`], [`Body::wide`] |
//! | wrap around at the borders | [`World::set_period`] |
//! | do the same in three dimensions | [`World3`], [`Shape3`], [`relate3`] and its kin |
//! | pass another engine's vectors | arrays as a [`Pose`] or [`Pose3`], or the feature `mint` |
//!
//! Shapes are closed: two that share only a border are [touching](Relation::Touching), which counts
//! as a contact unless you [say otherwise](WorldOf::set_touching_is_contact). Parallel work runs on the
//! caller's current rayon pool, and gives the same bits on any number of threads.

mod bodies;
mod coordinates;
mod dimension;
mod error;
mod format_error;
mod frame;
mod id;
mod motion;
mod pairing;
mod particle_error;
mod particles;
mod query;
mod real;
mod reports;
pub mod response;
mod rules;
#[cfg(feature = "serde")]
mod serial;
mod sync;
mod wide_pose;
mod world;

pub use glam::{self, DVec2, DVec3, IVec2, UVec2, Vec2, Vec3};
pub use jostle_broad::{
    BroadError, BroadPhase, CrowdedPlace, Options, PairFinder, PairSink, ParseStrategyError,
    Strategy,
};
pub use jostle_geometry::{
    Aabb, Aabb2, Aabb3, Mask, MassProperties, MassProperties3, MeshPoint, Pose, Pose3, Ray, Shape,
    Shape3, ShapeError, ShapeKind, ShapeKind3, TriangleMesh,
};
pub use jostle_narrow::{
    Closest, ContactPoint, Hit, Manifold, Relation, SurfaceManifold, cast_ray, cast_ray3, contact,
    contact3, contains, distance, distance3, manifolds, manifolds3, relate, relate3, sweep, sweep3,
};
pub use jostle_runtime::SimdLevel;

pub use bodies::{Body, Body3, WideBody, WideBody3};
pub use dimension::{Dimension, Geometry, Placement, Vector};
pub use error::Error;
pub use format_error::FormatError;
pub use id::BodyId;
pub use motion::{Slide, Slide3, SlideOutcome};
pub use particle_error::ParticleError;
pub use particles::{Metric, NeighborLists, PairTracker, Particles};
pub use query::{BodyHit, BodyState, DebugLine, Filter, Nearby, Neighbor, Neighbors, Past};
pub use real::Real;
pub use reports::{BodyManifold, Contact, Event, EventKind, Impact};
pub use sync::{Change, Delta, Feed, ViewChanges};
#[cfg(feature = "save")]
pub use sync::{LoadError, LoadOptions};
pub use wide_pose::{WidePose, WidePose3};
pub use world::{WideWorld, WideWorld3, World, World3, WorldOf};
