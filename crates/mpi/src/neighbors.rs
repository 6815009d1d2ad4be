use std::fmt;

use crate::ordering::sort_by_id;

/// For each of a rank's own particles, the indices of all its neighbours in the order of their ids.
///
/// It comes from [`Step::neighbors`](crate::Step::neighbors).
#[derive(Clone)]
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
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + DoubleEndedIterator + Clone {
        (self.offsets.array_windows()).map(|&[start, end]| &self.indices[start..end])
    }

    /// The number of lists, which is that of the own particles.
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where each list starts in [`indices`](Self::indices), and last, where they all end.
    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    /// All lists, end to end.
    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.offsets[self.len()]]
    }

    /// A counting sort. Ghosts get lists too, which spares a test of each pair, and then lose them.
    pub(crate) fn fill(&mut self, pairs: &[[u32; 2]], ids: &[u64], owned: usize) {
        self.offsets.clear();
        self.offsets.resize(ids.len() + 1, 0);
        let offsets = &mut self.offsets[..];
        for &particle in pairs.as_flattened() {
            offsets[particle as usize] += 1;
        }
        let mut end = 0;
        for offset in offsets.iter_mut() {
            end += *offset;
            *offset = end;
        }

        // Each list is filled from its end, which leaves its offset at its start.
        self.indices.resize(end, 0);
        let indices = &mut self.indices[..];
        for &[a, b] in pairs {
            for (particle, neighbor) in [(a, b), (b, a)] {
                let offset = &mut offsets[particle as usize];
                *offset -= 1;
                indices[*offset] = neighbor;
            }
        }
        self.offsets.truncate(owned + 1);
        sort_by_id(&self.offsets, &mut self.indices, ids);
    }
}

impl fmt::Debug for NeighborLists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
