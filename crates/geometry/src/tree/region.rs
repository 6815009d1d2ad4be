//! Finds the items that meet a box.

use std::ops::ControlFlow;

use fearless_simd::{dispatch, f32x16, mask32x16, prelude::*};
use jostle_runtime::{BitSet, level_of};
use smallvec::SmallVec;

use super::{BoxTree, ITEM, Node};
use crate::Aabb;

impl<const D: usize> BoxTree<D> {
    /// Calls `visit` with each item whose box meets the valid box `region`, until it breaks.
    pub fn try_meeting(
        &self,
        region: &Aabb<D>,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        dispatch!(level_of(self.simd), simd => self.search(simd, region, visit))
    }

    /// Calls `visit` with each item whose box meets the valid box `region`.
    #[inline]
    pub fn meeting(&self, region: &Aabb<D>, mut visit: impl FnMut(u32)) {
        let _ = self.try_meeting(region, &mut |id| {
            visit(id);
            ControlFlow::Continue(())
        });
    }

    /// Calls `visit` with the index of each of the valid `regions` and each item that it meets.
    ///
    /// Several searches advance in turn, so that each waits for memory while the others work.
    pub fn meeting_each(&self, regions: &[Aabb<D>], mut visit: impl FnMut(usize, u32)) {
        const AT_ONCE: usize = 16;
        let mut starts = 0..regions.len() as u32;
        let roots = self.roots();
        let mut waiting = SmallVec::<[(u32, u32); 1024]>::new();
        dispatch!(level_of(self.simd), simd => loop {
            while waiting.len() < AT_ONCE && let Some(region) = starts.next() {
                roots.clone().for_each(|root| waiting.push((region, root)));
            }
            let mut turn = [(0, 0); AT_ONCE];
            let len = waiting.len().min(AT_ONCE);
            if len == 0 {
                return;
            }
            turn[..len].copy_from_slice(&waiting[waiting.len() - len..]);
            waiting.truncate(waiting.len() - len);
            for &(region, index) in &turn[..len] {
                let node = &self.nodes[index as usize];
                for lane in BitSet::ones(node.meeting(simd, &regions[region as usize]).to_bitmask()) {
                    let child = node.children[lane];
                    if child & ITEM == 0 {
                        self.prefetch(child);
                        waiting.push((region, child));
                    } else {
                        visit(region as usize, child & !ITEM);
                    }
                }
            }
        });
    }

    #[inline(always)]
    fn search<S: Simd>(
        &self,
        simd: S,
        region: &Aabb<D>,
        mut visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut waiting = SmallVec::<[u32; 64]>::new();
        for root in self.roots() {
            let mut next = Some(root);
            while let Some(index) = next {
                let node = &self.nodes[index as usize];
                let lanes = BitSet::ones(node.meeting(simd, region).to_bitmask());
                if node.children[0] & ITEM == 0 {
                    for lane in lanes {
                        waiting.push(node.children[lane]);
                    }
                } else {
                    for lane in lanes {
                        visit(node.children[lane] & !ITEM)?;
                    }
                }
                next = waiting.pop();
            }
        }
        ControlFlow::Continue(())
    }
}

impl<const D: usize> Node<D> {
    #[inline(always)]
    fn meeting<S: Simd>(&self, simd: S, region: &Aabb<D>) -> mask32x16<S> {
        let mut meets = mask32x16::splat(simd, true);
        for axis in 0..D {
            meets &= f32x16::load_array_ref(simd, &self.min[axis]).simd_le(region.upper()[axis]);
            meets &= f32x16::load_array_ref(simd, &self.max[axis]).simd_ge(region.lower()[axis]);
        }
        meets
    }
}
