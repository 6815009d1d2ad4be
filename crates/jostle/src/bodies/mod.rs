//! The bodies of a world, and the only code that writes one.
//!
//! [`Bodies`] has six parts, which other folders can read and cannot change:
//!
//! | Part | Knows |
//! | --- | --- |
//! | `store` | each body, by slot |
//! | `movers` | which bodies go through the broad phase |
//! | `changes` | what has changed since the last frame |
//! | `turns` | the angles from which swept turns begin |
//! | `trees` | where the bodies are, for queries |
//! | `journal` | what the bodies were in earlier frames, as a `step` for each, which `rewind` and `since` read |
//!
//! Every write goes through `edit`, `batch` with its `chunk`s, or `charting`, which keep the parts in step, as `validate` checks. `positions`
//! reads where a body is, in the world and on its chart, and `fit` says whether it is small enough for the period.
//! `packed` has a body in few bytes, for deltas and for what is `saved`, and `serial` has it for `serde`.

mod ball;
mod batch;
mod body;
mod changes;
mod charting;
mod chunk;
mod edit;
mod fit;
mod flags;
mod journal;
mod log;
mod movers;
mod packed;
mod parts;
mod positions;
mod record;
mod rewind;
#[cfg(feature = "save")]
mod saved;
#[cfg(feature = "save")]
mod saved_history;
#[cfg(feature = "serde")]
mod serial;
mod since;
mod step;
mod store;
mod trees;
mod turns;
#[cfg(test)]
mod validate;

pub(crate) use ball::Ball;
pub use body::{Body, Body3, WideBody, WideBody3};
pub(crate) use body::{BodyRef, Details};

pub(crate) use flags::Flags;
pub(crate) use packed::{ShapeRef, ShapeTable, Skips, Stance, Traits};
pub(crate) use parts::Bodies;
pub(crate) use rewind::Rewound;
#[cfg(feature = "save")]
pub(crate) use saved::SavedBodies;
pub(crate) use since::{Moment, Since};

pub(crate) use positions::PoseOnChart;
pub(crate) use store::Store;
