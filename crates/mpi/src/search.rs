//! The pairs of one rank, from two searches: among its own particles, and from its border to its halo.
//!
//! The first has nearly all of them, and its answer is handed on as it is. No pair of two ghosts is
//! ever looked for.

use bytemuck::Pod;
use jostle::{Metric, ParticleError, Particles, Real};

use crate::agreement::Fault;
use crate::columns::Columns;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Question<T> {
    Within(T),
    Touching,
}

/// Indices into a rank's columns, the lower first.
#[derive(Clone, Copy)]
pub(crate) struct Pairs<'a> {
    /// Of two own particles.
    pub inner: &'a [[u32; 2]],
    /// Of an own particle and a ghost. The ghost's owner has these pairs too.
    pub crossing: &'a [[u32; 2]],
    /// The first so many of `crossing` are this rank's, where each pair is to count once.
    pub claimed: usize,
}

pub(crate) struct Search<T, const D: usize> {
    inner: Particles<T, D>,
    across: Particles<T, D>,
    border_positions: Vec<[T; D]>,
    border_radii: Vec<T>,
    crossing: Vec<[u32; 2]>,
    unclaimed: Vec<[u32; 2]>,
}

impl<T: Real + Pod, const D: usize> Search<T, D> {
    pub(crate) fn new() -> Self {
        Self {
            inner: Particles::new(),
            across: Particles::new(),
            border_positions: Vec::new(),
            border_radii: Vec::new(),
            crossing: Vec::new(),
            unclaimed: Vec::new(),
        }
    }

    pub(crate) fn configure(
        &mut self,
        set: impl Fn(&mut Particles<T, D>) -> Result<(), ParticleError>,
    ) -> Result<(), ParticleError> {
        set(&mut self.inner)?;
        set(&mut self.across)
    }

    pub(crate) fn metric(&self) -> Metric<T, D> {
        self.inner.metric()
    }

    /// Has both searches find their skins' candidates anew, so that they count moves from now.
    pub(crate) fn forget_candidates(&mut self, skin: T) {
        for width in [T::zeroed(), skin] {
            let set = self.configure(|particles| particles.set_skin(width));
            set.expect("it was accepted before");
        }
    }

    /// It drops the halo.
    pub(crate) fn put_in_spatial_order<P: Pod>(&mut self, columns: &mut Columns<T, D, P>) {
        // It can only refuse too many particles, and the search will say so.
        if let Ok(order) = self.inner.spatial_order(columns.own_positions()) {
            columns.select(order);
        }
    }

    /// The input has been checked, so only the size of the answer can be at fault.
    pub(crate) fn find<P: Pod>(
        &mut self,
        question: Question<T>,
        columns: &Columns<T, D, P>,
        border: &[u32],
    ) -> Result<Pairs<'_>, Fault> {
        let (positions, ghost_positions) = columns.positions.split_at(columns.owned);
        let (radii, ghost_radii) = columns.radii.split_at(columns.owned);
        let indices = || border.iter().map(|&index| index as usize);
        self.border_positions.clear();
        self.border_positions
            .extend(indices().map(|index| positions[index]));
        self.border_radii.clear();
        self.border_radii
            .extend(indices().map(|index| radii[index]));

        let (inner, across) = match question {
            Question::Within(distance) => (
                self.inner.pairs_within(positions, distance),
                (self.across).pairs_between(&self.border_positions, ghost_positions, distance),
            ),
            Question::Touching => (
                self.inner.pairs_touching(positions, radii),
                (self.across).pairs_touching_between(
                    &self.border_positions,
                    &self.border_radii,
                    ghost_positions,
                    ghost_radii,
                ),
            ),
        };
        let inner = inner.map_err(fault_of)?;
        self.crossing.clear();
        for &[at_border, ghost] in across.map_err(fault_of)? {
            let pair = [border[at_border as usize], columns.owned as u32 + ghost];
            let [own_id, ghost_id] = pair.map(|index| columns.ids[index as usize]);
            if is_claimed(own_id, ghost_id) {
                self.crossing.push(pair);
            } else {
                self.unclaimed.push(pair);
            }
        }
        let claimed = self.crossing.len();
        self.crossing.append(&mut self.unclaimed);
        Ok(Pairs {
            inner,
            crossing: &self.crossing,
            claimed,
        })
    }
}

/// It holds for just one of the two owners. Parity shares the work out where ids go by place.
fn is_claimed(own_id: u64, ghost_id: u64) -> bool {
    (own_id < ghost_id) == ((own_id ^ ghost_id) & 1 == 0)
}

fn fault_of(error: ParticleError) -> Fault {
    match error {
        ParticleError::TooManyPairs { limit, .. } => Fault::too_many_pairs(limit),
        ParticleError::TooManyParticles { .. } => Fault::too_many_particles(),
        _ => unreachable!("the input was checked, but {error}"),
    }
}
