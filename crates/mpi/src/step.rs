use std::cell::{Cell, OnceCell};
use std::fmt;

use bytemuck::Pod;
use jostle::{Metric, Real};

use crate::agreement::{Call, Fault};
use crate::columns::Columns;
use crate::halo::Halo;
use crate::link::Link;
use crate::{Error, NeighborLists};

/// The answer to a search: a rank's particles, its halo, and their pairs.
///
/// Indices below [`owned_count`](Self::owned_count) are the rank's own particles, in the order of
/// [`Domain::iter_mut`](crate::Domain::iter_mut) until the next search. The rest, up to
/// [`len`](Self::len), are its halo: copies of other ranks' particles, called ghosts.
///
/// | Read | A pair across two ranks | Then |
/// | --- | --- | --- |
/// | [`pairs`](Self::pairs) | is on one of them | [`send_to_owners`](Self::send_to_owners) |
/// | [`pairs_both_sides`](Self::pairs_both_sides) | is on both | ignore what ghosts get |
/// | [`neighbors`](Self::neighbors) | is on both | sums are the same bits on any number of ranks |
pub struct Step<'a, T, const D: usize, P = ()> {
    metric: Metric<T, D>,
    link: &'a mut Link,
    halo: &'a Halo,
    owned: usize,
    ids: &'a [u64],
    positions: &'a [[T; D]],
    radii: &'a [T],
    payloads: &'a mut [P],
    /// Those of two ghosts are among them.
    pairs: &'a [[u32; 2]],
    /// The lists pass from the first to the second when they are asked for.
    unfilled: Cell<Option<&'a mut NeighborLists>>,
    filled: OnceCell<&'a NeighborLists>,
}

impl<'a, T: Real + Pod, const D: usize, P: Pod> Step<'a, T, D, P> {
    pub(crate) fn new(
        metric: Metric<T, D>,
        link: &'a mut Link,
        halo: &'a Halo,
        columns: &'a mut Columns<T, D, P>,
        pairs: &'a [[u32; 2]],
        lists: &'a mut NeighborLists,
    ) -> Self {
        Self {
            metric,
            link,
            halo,
            owned: columns.owned,
            ids: &columns.ids,
            positions: &columns.positions,
            radii: &columns.radii,
            payloads: &mut columns.payloads,
            pairs,
            unfilled: Cell::new(Some(lists)),
            filled: OnceCell::new(),
        }
    }

    /// This rank's share of the pairs, lower index first. Over all ranks, each pair comes once.
    ///
    /// The first of a pair is an own particle, and the second may be a ghost.
    pub fn pairs(&self) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a, T, D, P> {
        let owned = self.owned as u32;
        let claimed = owned + self.halo.claimed as u32;
        let is_ours = move |&[a, b]: &[u32; 2]| (a < owned) & (b < claimed);
        self.pairs.iter().copied().filter(is_ours)
    }

    /// Each pair that has an own particle, once, lower index first. A ghost's owner has that pair too.
    pub fn pairs_both_sides(&self) -> impl Iterator<Item = [u32; 2]> + Clone + use<'a, T, D, P> {
        let owned = self.owned as u32;
        self.pairs.iter().copied().filter(move |&[a, _]| a < owned)
    }

    /// All neighbours of each own particle, in the order of their ids. The first call makes the lists.
    pub fn neighbors(&self) -> &'a NeighborLists {
        self.filled.get_or_init(|| {
            let lists = self.unfilled.take().expect("they are filled once");
            lists.fill(self.pairs, self.ids, self.owned);
            lists
        })
    }

    /// The number of own particles.
    pub fn owned_count(&self) -> usize {
        self.owned
    }

    /// The number of own particles and ghosts, which is the length of each slice.
    pub fn len(&self) -> usize {
        self.ids.len()
    }

    /// Whether there is neither.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The global ids.
    pub fn ids(&self) -> &'a [u64] {
        self.ids
    }

    /// The positions. A ghost's is its owner's, so measure with the [`metric`](Self::metric).
    pub fn positions(&self) -> &'a [[T; D]] {
        self.positions
    }

    /// Gives distances and displacement vectors, by the nearest image.
    pub fn metric(&self) -> Metric<T, D> {
        self.metric
    }

    /// The radii.
    pub fn radii(&self) -> &'a [T] {
        self.radii
    }

    /// The payloads. A ghost's is as its owner had it at the search, or at the last
    /// [`refresh_payloads`](Self::refresh_payloads).
    pub fn payloads(&self) -> &[P] {
        self.payloads
    }

    /// The payloads of the own particles alone: ghosts follow their owners.
    pub fn owned_payloads_mut(&mut self) -> &mut [P] {
        &mut self.payloads[..self.owned]
    }

    /// Collective. Copies each own particle's payload to its ghosts on other ranks.
    pub fn refresh_payloads(&mut self) -> Result<(), Error> {
        self.link.agree(Call::RefreshPayloads, &[], None)?;
        (self.halo).send_to_ghosts(self.link, self.payloads);
        Ok(())
    }

    /// Collective. Copies each own particle's value to its ghosts on other ranks.
    ///
    /// `values` must have the [`len`](Self::len) of the step.
    pub fn send_to_halo<V: Pod>(&mut self, values: &mut [V]) -> Result<(), Error> {
        self.check(Call::SendToHalo, values)?;
        self.halo.send_to_ghosts(self.link, values);
        Ok(())
    }

    /// Collective. Sends each ghost's value to its owner, which calls `combine(&mut its_own, value)`.
    ///
    /// `values` must have the [`len`](Self::len) of the step, and the ghosts' stay as they are. Start
    /// those at zero, since every ghost's is sent, whether it is in a pair or not.
    ///
    /// Sums of floats round differently on another number of ranks. For the same bits, sum integers or
    /// use [`neighbors`](Self::neighbors).
    #[doc(alias = "reverse communication", alias = "sum")]
    pub fn send_to_owners<V: Pod>(
        &mut self,
        values: &mut [V],
        combine: impl FnMut(&mut V, V),
    ) -> Result<(), Error> {
        self.check(Call::SendToOwners, values)?;
        self.halo.send_to_owners(self.link, values, combine);
        Ok(())
    }

    fn check<V>(&mut self, call: Call, values: &[V]) -> Result<(), Error> {
        let fault =
            (values.len() != self.len()).then(|| Fault::length_mismatch(self.len(), values.len()));
        self.link.agree(call, &[size_of::<V>() as u64], fault)
    }
}

impl<T, const D: usize, P> fmt::Debug for Step<'_, T, D, P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step")
            .field("owned", &self.owned)
            .field("len", &self.ids.len())
            .finish_non_exhaustive()
    }
}
