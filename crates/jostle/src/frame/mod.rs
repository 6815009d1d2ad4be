//! A frame. It reads the bodies, owns the contacts and events, and flows one way:
//!
//! ```text
//! plan → candidates (from `pairing`, or kept in the `skin`) → contacts → impacts → book → events
//! ```
//!
//! `detector` runs the steps, and `book` keeps the contacts from one frame to the next. `contacts` tests balls in
//! `lanes`, and then the pairs that are still `open`: in a charted world those that are not `direct` by their `images`.
//! `impacts` follows each `path` to a `meeting`, with `turning` for swept turns, and `first_hits` sums it up by body.
//! `manifolds` is a search of its own, and `saved` has the last frame as a save holds it.

mod book;
mod by_body;
mod contacts;
mod detector;
mod direct;
mod events;
mod first_hits;
mod images;
mod impacts;
mod lanes;
mod manifolds;
mod meeting;
mod merge;
mod open;
mod path;
mod plan;
#[cfg(feature = "save")]
mod saved;
mod skin;
mod tasks;
mod turning;
mod walls;

pub(crate) use detector::Detector;
#[cfg(feature = "save")]
pub(crate) use saved::SavedFrame;
