//! The methods of [`sat`](super::sat) for eight pairs at once, with a pair in each lane.
//!
//! With an edge in each lane, most of a pair's time goes into searches across the lanes and into scalar steps,
//! each of which waits for the last. A pair in each lane needs neither. Every number is worked out by the same
//! operations as there, so the two give the same bits.

mod group;
mod with_circles;
mod with_polygons;

pub(crate) use group::{Contacts, GROUP, Polygons};
pub(crate) use with_circles::{Circles, with_circles};
pub(crate) use with_polygons::{Turned, with_polygons};
