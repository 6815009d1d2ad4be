//! Every released item of `jostle`, `jostle-io` and `jostle-draw`, with its signature.
//!
//! The check is that this compiles: it stops doing so when an item is removed or changed. So a line
//! here is never changed or taken out, and each release adds lines for its new items.

#![allow(dead_code, reason = "nothing here is meant to run")]

#[macro_use]
mod pin;

mod broad;
mod conversions;
mod draw;
mod edgeless;
mod io;
mod narrow;
mod particles;
mod shapes;
mod sync;
mod world;
