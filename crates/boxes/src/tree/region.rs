//! Finds the items that meet a box.

use std::ops::ControlFlow;

use fearless_simd::{dispatch, prelude::*};
use jostle_runtime::{BitSet, level_of};
use smallvec::SmallVec;

use super::node::ITEM;
use super::storage::{BoxTree, ROOT};
use crate::{Aabb, Wanted};

/// A tree of so few nodes stays in the nearest caches.
const MOST_CACHED_NODES: usize = 64;

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each wanted item whose box meets the valid box `region`, until it breaks.
    pub fn try_meeting(
        &self,
        region: &Aabb<D>,
        wanted: Wanted,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        debug_assert!(region.is_valid());
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        dispatch!(level_of(self.simd), simd => self.search(simd, region, wanted, visit))
    }

    /// Calls `visit` with each wanted item whose box meets the valid box `region`.
    #[inline]
    pub fn meeting(&self, region: &Aabb<D>, wanted: Wanted, mut visit: impl FnMut(u32)) {
        let _ = self.try_meeting(region, wanted, &mut |id| {
            visit(id);
            ControlFlow::Continue(())
        });
    }

    /// Calls `visit` with the index of each of the valid `regions` and each item that it meets and wants.
    /// `wanted` has one for each region.
    ///
    /// Several searches advance in turn, so that each waits for memory while the others work.
    pub fn meeting_each(
        &self,
        regions: &[Aabb<D>],
        wanted: &[Wanted],
        visit: &mut dyn FnMut(usize, u32),
    ) {
        debug_assert!(regions.iter().all(Aabb::is_valid) && regions.len() == wanted.len());
        if self.is_empty() {
            return;
        }
        dispatch!(level_of(self.simd), simd => {
            if self.nodes.len() > MOST_CACHED_NODES {
                return self.search_each(simd, regions, wanted, visit);
            }
            for (index, (region, &wanted)) in regions.iter().zip(wanted).enumerate() {
                let _ = self.search(simd, region, wanted, #[inline(always)] |id| {
                    visit(index, id);
                    ControlFlow::Continue(())
                });
            }
        });
    }

    #[inline(always)]
    fn search_each<S: Simd>(
        &self,
        simd: S,
        regions: &[Aabb<D>],
        wanted: &[Wanted],
        visit: &mut dyn FnMut(usize, u32),
    ) {
        /// How many visits lie between the request for a node and its use.
        const AT_ONCE: usize = 16;
        let mut unstarted = 0..regions.len() as u32;
        // A stack of visits, each a region and a node that it meets.
        let mut waiting = SmallVec::<[(u32, u32); 1024]>::new();
        loop {
            while waiting.len() < AT_ONCE
                && let Some(region) = unstarted.next()
            {
                waiting.push((region, ROOT as u32));
            }
            let len = waiting.len().min(AT_ONCE);
            if len == 0 {
                return;
            }
            // The top of the stack is taken off whole, so the children that it adds wait for the next turn.
            let mut turn = [(0, 0); AT_ONCE];
            turn[..len].copy_from_slice(&waiting[waiting.len() - len..]);
            waiting.truncate(waiting.len() - len);
            for &(region, index) in &turn[..len] {
                let node = &self.nodes[index as usize];
                let meeting = node.meeting(simd, &regions[region as usize]);
                for lane in BitSet::ones(meeting.to_bitmask()) {
                    let child = node.children[lane];
                    if !self.admits(wanted[region as usize], index, lane) {
                        continue;
                    }
                    if child & ITEM == 0 {
                        self.prefetch(child);
                        waiting.push((region, child));
                    } else {
                        visit(region as usize, child & !ITEM);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        region: &Aabb<D>,
        wanted: Wanted,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut waiting = SmallVec::<[u32; 64]>::new();
        let mut next = Some(ROOT as u32);
        while let Some(index) = next {
            let node = &self.nodes[index as usize];
            let lanes = BitSet::ones(node.meeting(simd, region).to_bitmask());
            let lanes = lanes.filter(|&lane| self.admits(wanted, index, lane));
            if node.is_leaf() {
                for lane in lanes {
                    visit(node.children[lane] & !ITEM)?;
                }
            } else {
                for lane in lanes {
                    waiting.push(node.children[lane]);
                }
            }
            next = waiting.pop();
        }
        ControlFlow::Continue(())
    }
}
