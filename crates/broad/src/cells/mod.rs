//! Cuts space into cells, copies each box to the cells that it spans, and finds each cell's pairs.
//!
//! The sweep, the grid and the quadtree's top levels differ in where they cut, and share the rest.

mod counting;
mod layout;
mod partition;
mod plan;
mod sample;
mod scatter;
mod solve;
mod sort;

use jostle_geometry::Aabb;

pub(crate) use layout::{Cuts, Layout};
pub(crate) use partition::Partition;
pub(crate) use plan::{Plan, Planner};
pub(crate) use sample::{Sample, spread_indices};
pub(crate) use scatter::{Along, Placing};
pub(crate) use solve::{Nesting, Workspace};

/// Boxes, each with its key.
#[derive(Clone, Copy)]
pub(crate) struct Entries<'a, const D: usize> {
    pub boxes: &'a [Aabb<D>],
    pub keys: &'a [u32],
}

impl<const D: usize> Entries<'_, D> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.boxes.len()
    }
}

/// Owns what [`Entries`] borrows.
#[derive(Clone, Default)]
pub(crate) struct EntryList<const D: usize> {
    pub boxes: Vec<Aabb<D>>,
    pub keys: Vec<u32>,
}

impl<const D: usize> EntryList<D> {
    pub(crate) fn entries(&self) -> Entries<'_, D> {
        Entries {
            boxes: &self.boxes,
            keys: &self.keys,
        }
    }

    pub(crate) fn clear(&mut self) {
        self.boxes.clear();
        self.keys.clear();
    }

    #[inline]
    pub(crate) fn push(&mut self, aabb: Aabb<D>, key: u32) {
        self.boxes.push(aabb);
        self.keys.push(key);
    }
}
