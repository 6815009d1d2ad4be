use std::fmt;

use crate::search::Pairs;

/// For each of a rank's own particles, the indices of all its neighbours in the order of their ids.
///
/// It comes from [`Step::neighbors`](crate::Step::neighbors).
pub struct NeighborLists {
    /// Where each list starts in `indices`, and last, where they all end.
    offsets: Vec<usize>,
    indices: Vec<u32>,
}

impl NeighborLists {
    pub(crate) fn new() -> Self {
        Self {
            offsets: vec![0],
            indices: Vec::new(),
        }
    }

    /// The neighbours of the own particle with this index; none for a ghost, or if there is no such.
    #[inline]
    pub fn of(&self, index: usize) -> &[u32] {
        match self.offsets.get(index..) {
            Some(&[start, end, ..]) => &self.indices[start..end],
            _ => &[],
        }
    }

    /// Each own particle's neighbours, in the order of the particles.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + Clone {
        (self.offsets.array_windows()).map(|&[start, end]| &self.indices[start..end])
    }

    pub(crate) fn fill(&mut self, pairs: Pairs<'_>, ids: &[u64], owned: usize) {
        self.offsets.clear();
        self.offsets.resize(owned + 1, 0);
        let offsets = &mut self.offsets[..];
        for &[a, b] in pairs.inner {
            offsets[a as usize] += 1;
            offsets[b as usize] += 1;
        }
        for &[own, _] in pairs.crossing {
            offsets[own as usize] += 1;
        }
        let mut end = 0;
        for offset in offsets.iter_mut() {
            end += *offset;
            *offset = end;
        }
        self.indices.resize(end, 0);
        let indices = &mut self.indices[..];
        let mut add = |particle: u32, neighbor: u32| {
            let offset = &mut offsets[particle as usize];
            *offset -= 1;
            indices[*offset] = neighbor;
        };
        for &[a, b] in pairs.inner {
            add(a, b);
            add(b, a);
        }
        for &[own, ghost] in pairs.crossing {
            add(own, ghost);
        }
        for &[start, end] in offsets.array_windows() {
            indices[start..end].sort_unstable_by_key(|&index| ids[index as usize]);
        }
    }
}

impl fmt::Debug for NeighborLists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
