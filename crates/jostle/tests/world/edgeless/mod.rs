//! Worlds that are wide, wrap around, or both, against plain ones at the origin with all their images.
//!
//! `plane` and `space` each include the files `scene`, `frames` and `queries`, with types of their own.
#![allow(clippy::duplicate_mod)]

mod borders;
mod extremes;
mod far;
mod plane;
mod refusals;
mod space;
mod walks;
