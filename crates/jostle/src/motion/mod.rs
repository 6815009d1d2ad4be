//! Moving bodies so that they do not overlap: one character, or all at once. Both are in the plane.

mod obstacles;
mod relax;
mod slide;
mod walker;

pub(crate) use relax::Relaxation;
pub use slide::{Slide, SlideOutcome};
pub(crate) use walker::move_and_slide;
