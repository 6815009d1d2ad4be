//! A frame. It reads the bodies, owns the boxes, contacts and events, and flows one way:
//!
//! ```text
//! plan → boxes → candidates (with outside) → contacts → impacts → events
//! ```
//!
//! `pipeline` runs the steps, and `detector` keeps their results from one frame to the next.

mod boxes;
mod candidates;
mod contacts;
mod detector;
mod events;
mod impacts;
mod outside;
mod pipeline;
mod plan;

pub(crate) use detector::Detector;
