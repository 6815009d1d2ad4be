//! Cuts space into cells, copies each box to the cells that it spans, and finds each cell's pairs.
//!
//! The sweep, the grid and the quadtree's top levels differ in where they cut, and share the rest:
//! `sample` → `plan` (a `layout` of cells) → `partition` (a `scatter` for each chunk of boxes) →
//! `solve` (`sort` one cell, and hand it to the kernel).

mod layout;
mod partition;
mod plan;
mod runs;
mod sample;
mod scatter;
mod solve;
mod sort;

pub(crate) use layout::{Cuts, Layout};
pub(crate) use partition::Partition;
pub(crate) use plan::{Plan, Planner};
pub(crate) use sample::{Sample, spread_indices};
pub(crate) use scatter::{Along, MOST_COPIES, Placing};
pub(crate) use solve::{Nesting, Workspace};
