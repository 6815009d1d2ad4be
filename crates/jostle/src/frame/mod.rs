//! A frame. It reads the bodies, owns the boxes, contacts and events, and flows one way:
//!
//! ```text
//! plan → boxes → candidates (with outside) → contacts → impacts → events
//! ```
//!
//! `pipeline` runs the steps, and `detector` keeps their results from one frame to the next. `impacts`
//! has `turning` for swept turns, and `first_hits` sums it up by body. `manifolds` is a search of its own.

mod boxes;
mod candidates;
mod contacts;
mod detector;
mod events;
mod first_hits;
mod impacts;
mod manifolds;
mod outside;
mod pipeline;
mod plan;
mod turning;
mod walls;

pub(crate) use detector::Detector;
