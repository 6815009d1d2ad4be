//! The innermost loops of the sweep, the grid and the quadtree: sixteen tests at a time.
//!
//! `sweep` and `probe` are the two ways to test. Both leave *hits*, the `key`s of two boxes that
//! meet, in a small buffer (`hits`), and `output` turns them into pairs a batch at a time.

mod hits;
mod key;
mod output;
mod probe;
mod quota;
mod sweep;
mod tally;

pub(crate) use hits::Hits;
pub use key::MAX_BODIES;
pub(crate) use key::{INDEX_MASK, guest_bit};
pub(crate) use output::Output;
pub(crate) use probe::Probe;
pub(crate) use quota::Quota;
pub(crate) use tally::{look_up, lowest_bit_numbers};
