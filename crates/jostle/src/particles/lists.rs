use std::fmt;

use jostle_broad::balls::Lists;
use jostle_runtime::Lazy;

/// For each particle, the indices of its neighbours.
///
/// ```
/// let mut particles = jostle::Particles::<f32, 2>::new();
/// let lists = particles.nearest(&[[0.0, 0.0], [1.0, 0.0], [3.0, 0.0]], 2)?;
/// assert_eq!(lists.of(2), [1, 0]);
///
/// assert_eq!(lists.offsets(), [0, 2, 4, 6]);
/// assert_eq!(lists.indices(), [1, 2, 0, 2, 1, 0]);
/// # Ok::<(), jostle::ParticleError>(())
/// ```
pub struct NeighborLists {
    lists: Lists,
    flat: Lazy<Flat>,
}

#[derive(Default)]
struct Flat {
    offsets: Vec<usize>,
    indices: Vec<u32>,
}

impl NeighborLists {
    pub(super) fn new() -> Self {
        Self {
            lists: Lists::default(),
            flat: Lazy::default(),
        }
    }

    pub(super) fn for_writing(&mut self) -> &mut Lists {
        self.flat.reset();
        &mut self.lists
    }

    /// The neighbours of the particle with this index; none if there is no such particle.
    #[inline]
    pub fn of(&self, index: usize) -> &[u32] {
        self.lists.of(index)
    }

    /// Each particle's neighbours, in the order of the particles.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> + DoubleEndedIterator + Clone {
        (0..self.len()).map(|index| self.of(index))
    }

    /// The number of lists, which is that of the particles.
    pub fn len(&self) -> usize {
        self.lists.count()
    }

    /// Whether there are no particles.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Where each particle's list starts in [`indices`](Self::indices), and last, where they all end.
    pub fn offsets(&self) -> &[usize] {
        &self.flat().offsets
    }

    /// All lists end to end, in the order of the particles: compressed sparse rows (CSR).
    ///
    /// After a search, the first call of this or of [`offsets`](Self::offsets) copies the lists.
    pub fn indices(&self) -> &[u32] {
        &self.flat().indices
    }

    fn flat(&self) -> &Flat {
        self.flat.get(|Flat { offsets, indices }| {
            offsets.clear();
            offsets.reserve(self.len() + 1);
            offsets.push(0);
            indices.clear();
            for list in self.iter() {
                indices.extend_from_slice(list);
                offsets.push(indices.len());
            }
        })
    }
}

impl fmt::Debug for NeighborLists {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
