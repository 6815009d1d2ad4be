//! Copies of the other ranks' particles that are in reach of this rank's, which are called ghosts.
//!
//! A ghost keeps its position as it is, and is never shifted by a period: `Particles` finds the nearest
//! image. So a rank has at most one copy of a particle, and sees the very numbers that one process would.

use bytemuck::Pod;
use jostle::Real;

use crate::columns::{Columns, forward};
use crate::link::{Link, Part};
use crate::region::{Region, Space};

/// Particles are in spatial order, so a block of them lies near few of a rank's many neighbours.
const PARTICLES_A_BLOCK: usize = 32;

/// How far apart the surfaces of a pair may be, as a length to add to each radius.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub has_radii: bool,
    /// Half of the distance and the skin.
    pub margin: f64,
    /// Of all ranks.
    pub largest_radius: f64,
}

impl Reach {
    /// The greatest distance between the centres of a pair.
    pub(crate) fn depth(self) -> f64 {
        2.0 * self.of(self.largest_radius)
    }

    #[inline]
    fn of(self, radius: f64) -> f64 {
        if self.has_radii {
            radius + self.margin
        } else {
            self.margin
        }
    }
}

#[derive(Default)]
pub(crate) struct Halo {
    /// The own particles that each neighbouring rank has as ghosts, end to end.
    sent: Vec<u32>,
    to: Vec<Part>,
    from: Vec<Part>,
    /// Where each pair is to count once, this rank has those with so many of the first ghosts.
    pub claimed: usize,
}

impl Halo {
    /// Collective. Puts the ghosts after the own particles, which must lie in the rank's region.
    ///
    /// `shell` must have all of those that are within the reach's `depth` of its faces.
    pub(crate) fn new<T: Real + Pod, const D: usize, P: Pod>(
        link: &mut Link,
        space: &Space<D>,
        columns: &mut Columns<T, D, P>,
        shell: &[u32],
        reach: Reach,
    ) -> Self {
        let bounds_of = |&index: &u32| {
            let radius = reach.of(columns.radii[index as usize].into());
            space.bounds(columns.positions[index as usize], radius)
        };
        let bounds: Vec<Region<D>> = shell.iter().map(bounds_of).collect();
        let blocks = || (shell.chunks(PARTICLES_A_BLOCK)).zip(bounds.chunks(PARTICLES_A_BLOCK));
        let block_bounds: Vec<_> = blocks().map(|(_, bounds)| Region::around(bounds)).collect();

        // A rank asks for what meets the box around its shell. That is tighter than its region and the
        // largest radius would be, where it is partly empty or the giants are elsewhere.
        let extent = Region::around(&block_bounds);
        let extents = link.gather(extent);
        let is_neighbor = |&rank: &usize| rank != link.rank && space.meet(&extent, &extents[rank]);
        let neighbors = (0..link.ranks).filter(is_neighbor);
        let (claimed, unclaimed): (Vec<_>, Vec<_>) =
            neighbors.partition(|&rank| claims(link.rank, rank));

        let mut halo = Self::default();
        for &rank in claimed.iter().chain(&unclaimed) {
            let other = &extents[rank];
            let start = halo.sent.len();
            let near = blocks().zip(&block_bounds);
            for ((indices, bounds), _) in near.filter(|(_, block)| space.meet(block, other)) {
                for (&index, bounds) in indices.iter().zip(bounds) {
                    if space.meet(bounds, other) {
                        halo.sent.push(index);
                    }
                }
            }
            let count = halo.sent.len() - start;
            halo.to.push(Part { rank, count });
        }
        halo.from = link.announce_to_neighbors(&halo.to);
        halo.claimed = Part::total(&halo.from[..claimed.len()]);

        columns.resize_halo(Part::total(&halo.from));
        link.statistics.note_held(columns.ids.len());
        for column in columns.each() {
            column.forward(link, (&halo.sent, &halo.to), &halo.from);
        }
        halo
    }

    /// Collective. Copies each owner's value to its ghosts.
    pub(crate) fn send_to_ghosts<V: Pod>(&self, link: &mut Link, values: &mut [V]) {
        forward(values, link, (&self.sent, &self.to), &self.from);
    }

    /// Collective. Combines each ghost's value into its owner's, in an order that does not vary.
    pub(crate) fn send_to_owners<V: Pod>(
        &self,
        link: &mut Link,
        values: &mut [V],
        mut combine: impl FnMut(&mut V, V),
    ) {
        let (own, ghosts) = values.split_at_mut(values.len() - Part::total(&self.from));
        let mut returned = vec![V::zeroed(); self.sent.len()];
        link.exchange((ghosts, &self.from), (&mut returned, &self.to));
        for (&index, value) in self.sent.iter().zip(returned) {
            combine(&mut own[index as usize], value);
        }
    }
}

/// Whether a rank has the pairs between it and another. By parity, each has about half of its neighbours'.
fn claims(rank: usize, other: usize) -> bool {
    (rank < other) == (rank + other).is_multiple_of(2)
}
