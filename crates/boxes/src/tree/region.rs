//! Finds the items that meet a box.

use std::ops::ControlFlow;

use fearless_simd::{dispatch, prelude::*};
use jostle_runtime::{BitSet, level_of};
use smallvec::SmallVec;

use super::node::{ITEM, WIDTH};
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

    /// Finds each wanted item that each of the valid `regions` meets. `wanted` has one for each region. It
    /// calls `visit` with a few pairs at a time, of a region's index and an item, until that breaks.
    ///
    /// Many searches advance in turn, so that each waits for memory while the others work, and none has a
    /// branch of its own to mispredict.
    pub fn meeting_each(
        &self,
        regions: &[Aabb<D>],
        wanted: &[Wanted],
        visit: &mut dyn FnMut(&mut [[u32; 2]]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        debug_assert!(regions.iter().all(Aabb::is_valid) && regions.len() == wanted.len());
        if self.is_empty() || regions.is_empty() {
            return ControlFlow::Continue(());
        }
        dispatch!(level_of(self.simd), simd => self.search_each(simd, regions, wanted, visit))
    }

    #[inline(always)]
    fn search_each<S: Simd>(
        &self,
        simd: S,
        regions: &[Aabb<D>],
        wanted: &[Wanted],
        visit: &mut dyn FnMut(&mut [[u32; 2]]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        /// How many visits lie between the request for a node and its use.
        const AT_ONCE: usize = 32;
        const MOST_LANES: usize = AT_ONCE * WIDTH;
        let is_cached = self.nodes.len() <= MOST_CACHED_NODES;
        let mut unstarted = 0..regions.len() as u32;
        // A stack of visits, each a region and a node that it meets.
        let mut waiting = SmallVec::<[[u32; 2]; 2 * MOST_LANES]>::new();
        let mut lanes = [[0; 2]; MOST_LANES];
        let mut found = [[0; 2]; MOST_LANES];
        loop {
            let lacking = AT_ONCE.saturating_sub(waiting.len());
            waiting.extend(
                unstarted
                    .by_ref()
                    .take(lacking)
                    .map(|region| [region, ROOT as u32]),
            );
            if waiting.is_empty() {
                return ControlFlow::Continue(());
            }

            // First the places that the visits on top meet. Most meet up to two, which are written unseen.
            let turn = waiting.len().saturating_sub(AT_ONCE);
            let mut len = 0;
            for &[region, index] in &waiting[turn..] {
                let mut bits = self.nodes[index as usize]
                    .meeting(simd, &regions[region as usize])
                    .to_bitmask();
                let end = len + bits.count_ones() as usize;
                loop {
                    for _ in 0..2 {
                        // `%` changes nothing that is kept, but spares a bounds check.
                        lanes[len % MOST_LANES] =
                            [region, index * WIDTH as u32 + bits.trailing_zeros()];
                        bits &= bits.wrapping_sub(1);
                        len += 1;
                    }
                    if bits == 0 {
                        break;
                    }
                }
                len = end;
            }
            waiting.truncate(turn);

            // Then what lies there. Each is written to both lists, and a cursor passes it in one at most.
            let mut nodes = 0;
            let mut items = 0;
            for at in 0..len {
                let [region, place] = lanes[at % MOST_LANES];
                let (index, lane) = (place / WIDTH as u32, place as usize % WIDTH);
                let child = self.nodes[index as usize].children[lane];
                let is_wanted = self.admits(wanted[region as usize], index, lane);
                lanes[nodes % MOST_LANES] = [region, child];
                found[items % MOST_LANES] = [region, child & !ITEM];
                nodes += usize::from(is_wanted & (child & ITEM == 0));
                items += usize::from(is_wanted & (child & ITEM != 0));
            }
            if !is_cached {
                lanes[..nodes]
                    .iter()
                    .for_each(|&[_, child]| self.prefetch(child));
            }
            waiting.extend_from_slice(&lanes[..nodes]);
            if items > 0 {
                visit(&mut found[..items])?;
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
                    self.prefetch(node.children[lane]);
                    waiting.push(node.children[lane]);
                }
            }
            next = waiting.pop();
        }
        ControlFlow::Continue(())
    }
}
