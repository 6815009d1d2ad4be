//! A grid of rows, each as high as the greatest reach and cut into short bins along its length.
//!
//! The balls are sorted by bin, so those that a ball may meet in one row lie in one short *window*
//! of the arrays, which is tested eight at a time.
//!
//! Positions are 32-bit *ticks* on a circle (`axis`). The difference of two wraps as integers do, so
//! the nearest image costs nothing, there are no ghosts, and `f64` runs the same loops as `f32`.

mod axis;
mod join;
mod layout;
mod plan;
mod probe;
mod scan;
mod sort;

pub(super) use join::{Join, Side};
pub(super) use plan::Planner;
pub(super) use sort::{Grid, Sorter};
