//! Contacts by surface: one for each straight face or corner of the outlines, and none for a cut.
//!
//! `search` gathers pairs of pieces, `proposals` hears what they propose, `patch` builds the contact for
//! one proposal, and `solid` knows which borders of a `piece` are surface. `cast` moves a shape among them.

mod cast;
mod facing;
mod patch;
mod piece;
mod proposals;
mod search;
mod solid;

pub(crate) use cast::Cast;
pub(crate) use patch::Point;
pub(crate) use search::search;
