//! Copies of the other ranks' particles that are in reach of this rank's, which are called ghosts.
//!
//! A ghost keeps its position as it is, and is never shifted by a period: `Particles` finds the nearest
//! image. So a rank has at most one copy of a particle, and sees the very numbers that one process would.

use bytemuck::Pod;
use jostle::Real;

use crate::columns::{Columns, forward};
use crate::link::{Link, Part};
use crate::region::{Region, Space};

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
    /// The own particles that are a ghost anywhere, by rising index. Only they can pair with a ghost.
    pub border: Vec<u32>,
    /// Those of `border` that each neighbouring rank gets, end to end.
    sent: Vec<u32>,
    to: Vec<Part>,
    from: Vec<Part>,
}

impl Halo {
    /// Collective. Every rank's particles must lie in its region. The ghosts are put after them.
    pub(crate) fn new<T: Real + Pod, const D: usize, P: Pod>(
        link: &mut Link,
        space: &Space<D>,
        columns: &mut Columns<T, D, P>,
        region: &Region<D>,
        reach: Reach,
    ) -> Self {
        let depth = 2.0 * reach.of(reach.largest_radius);
        let shell = region.shell(space, columns.own_positions(), depth);
        let bounds_of = |&index: &u32| {
            let radius = reach.of(columns.radii[index as usize].into());
            space.bounds(columns.positions[index as usize], radius)
        };
        let bounds: Vec<Region<D>> = shell.iter().map(bounds_of).collect();

        // A rank asks for what meets the box around its shell. That is tighter than its region and the
        // largest radius would be, where it is partly empty or the giants are elsewhere.
        let extent = bounds.iter().fold(Region::NOWHERE, Region::union);
        let extents = link.gather(extent);
        let mut halo = Self::default();
        let mut is_sent = vec![false; shell.len()];
        for (rank, other) in extents.iter().enumerate() {
            if rank == link.rank || !space.meet(&extent, other) {
                continue;
            }
            let start = halo.sent.len();
            for ((&index, bounds), is_sent) in shell.iter().zip(&bounds).zip(&mut is_sent) {
                if space.meet(bounds, other) {
                    halo.sent.push(index);
                    *is_sent = true;
                }
            }
            let count = halo.sent.len() - start;
            halo.to.push(Part { rank, count });
        }
        let border = shell.iter().zip(is_sent).filter(|&(_, is_sent)| is_sent);
        halo.border = border.map(|(&index, _)| index).collect();
        halo.from = link.announce_to_neighbors(&halo.to);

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

    /// Collective. Combines each ghost's value into its owner's, in the order of the ranks.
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
