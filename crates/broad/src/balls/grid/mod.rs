//! A grid of rows, each as high as the greatest reach and cut into short bins along its length.
//!
//! The balls are sorted by bin (`sort`), so those that some balls of one row may meet in another lie
//! in one short *window* of the arrays. Eight balls that follow each other are a `block`. Their
//! windows are copied end to end (`neighborhood`) and tested, for `pairs` or for `records` of lists.
//! A misfit is searched as a `single` ball.
//!
//! Positions are 32-bit *ticks* on a circle (`axis`). The difference of two wraps as integers do, so
//! the nearest image costs nothing, there are no ghosts, and `f64` runs the same loops as `f32`.

mod axis;
mod block;
mod join;
mod join_lists;
mod join_pairs;
mod layout;
mod locate;
mod neighborhood;
mod pairs;
mod plan;
mod records;
mod single;
mod sort;
mod storage;

pub(super) use join::{Join, Workspace};
pub(super) use pairs::Side;
pub(super) use plan::Planner;
pub(super) use sort::Sorter;
pub(super) use storage::Grid;
