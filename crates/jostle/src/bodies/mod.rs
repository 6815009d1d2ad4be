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
//! | `journal` | what the bodies were in earlier frames |
//!
//! Every write goes through `edit` or `batch`, which keep the parts in step, as `validate` checks.

mod ball;
mod batch;
mod body;
mod changes;
mod edit;
mod flags;
mod journal;
mod movers;
mod parts;
mod record;
mod store;
mod trees;
mod turns;
#[cfg(test)]
mod validate;

pub(crate) use ball::Ball;
pub(crate) use body::Details;
pub use body::{Body, Body3};
pub(crate) use flags::Flags;
pub(crate) use journal::{Mark, SlotState};
pub(crate) use parts::Bodies;
pub(crate) use record::Record;
pub(crate) use store::Store;
