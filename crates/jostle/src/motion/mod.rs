//! Moving bodies so that they do not overlap: one character, or all at once. The plane and space share it all.
//!
//! | File | Job |
//! | --- | --- |
//! | `obstacles` | which bodies can be in the way, and where they are in the mover's coordinates |
//! | `mover` | a body on its way, and the pieces that it touches |
//! | `course` | the direction that all those pieces leave it |
//! | `slopes` | floors, walls and ceilings, and how each turns a motion |
//! | `recover` | getting out of what it starts in |
//! | `platforms`, `footing` | going with what it stood on, and what is remembered for that |
//! | `stairs` | stepping up and snapping down |
//! | `walker`, `character` | one move, and one with the bodies that it pushes |
//! | `relax` | all bodies at once |

mod character;
mod course;
mod footing;
mod mover;
mod obstacles;
mod outcome;
mod platforms;
mod recover;

mod relax;
#[cfg(feature = "save")]
mod saved;
mod slide;
mod slopes;
mod stairs;
mod walker;

pub(crate) use character::move_and_slide;
pub(crate) use footing::Footings;
pub use outcome::SlideOutcome;
pub(crate) use relax::Relaxation;
#[cfg(feature = "save")]
pub(crate) use saved::SavedFooting;
pub use slide::{Slide, Slide3};
