//! Moves particles to the ranks that own their places, and cuts anew first if that would be uneven.

use bytemuck::Pod;
use jostle::Real;

use crate::checks::Census;
use crate::columns::Columns;
use crate::cuts::Cuts;
use crate::link::{Link, Part};
use crate::region::Space;

/// Space is cut anew when a rank would own more than this times the mean.
const MOST_LOAD: f64 = 1.1;
/// No cut is fairer than to within a particle or two.
const ODD_PARTICLES: f64 = 2.0;
/// Leavers go in rounds, so that a rank has room for those that arrive. All of the heaviest rank's
/// particles would take at least so many, and none has more than so many bytes.
const ROUNDS_FOR_ALL: u64 = 8;
const BYTES_A_ROUND: usize = 16 << 20;
/// The particles are put in spatial order again after so many migrations, or when this share is new to
/// its rank. That costs about as much as two searches.
const REBUILDS_AN_ORDER: f64 = 200.0;
const STRANGERS_AN_ORDER: f64 = 0.125;

#[derive(Clone, Copy)]
struct Leaver {
    index: u32,
    owner: usize,
}

/// Which rank owns which place.
#[derive(Default)]
pub(crate) struct Ownership {
    cuts: Option<Cuts>,
    /// The particles are put in spatial order when this reaches one. It is the same on every rank, so
    /// that none waits while another sorts.
    disorder: f64,
}

impl Ownership {
    /// Collective. Drops the halo, and gives the indices of all that may lie within `depth` of the faces
    /// of this rank's region.
    pub(crate) fn settle<T: Real + Pod, const D: usize, P: Pod>(
        &mut self,
        link: &mut Link,
        space: &Space<D>,
        columns: &mut Columns<T, D, P>,
        census: &Census,
        depth: f64,
    ) -> Vec<u32> {
        columns.resize_halo(0);
        let plan_for = |link: &mut Link, cuts: Cuts| Plan::new(link, space, columns, cuts, depth);
        let most_load = MOST_LOAD * census.total as f64 / link.ranks as f64 + ODD_PARTICLES;
        let plan = match self.cuts.take().map(|cuts| plan_for(link, cuts)) {
            Some(plan) if plan.heaviest as f64 <= most_load => plan,
            uneven => {
                link.statistics.cuts += 1;
                let former = uneven.map(|plan| plan.cuts);
                let cuts = Cuts::new(link, space, columns, census.total, former.as_ref());
                plan_for(link, cuts)
            }
        };
        let stayers = columns.owned - plan.leavers.len();
        plan.carry_out(link, columns, census);
        let region = self.cuts.insert(plan.cuts).region(link.rank);

        self.disorder += added_disorder(plan.most_leavers, census, link.ranks);
        if self.disorder >= 1.0 {
            self.disorder = 0.0;
            columns.put_in_spatial_order();
            return region.shell(space, columns.own_positions(), depth);
        }
        // Only the leavers' places, which were in the shell, and those at the end have changed hands.
        let mut shell = plan.shell;
        shell.retain(|&index| (index as usize) < stayers);
        shell.extend(stayers as u32..columns.owned as u32);
        shell
    }
}

/// Time and strangers, which are particles new to their rank, each use up a share of the spatial order.
fn added_disorder(most_leavers: usize, census: &Census, ranks: usize) -> f64 {
    let strangers = most_leavers as f64 + census.newcomers.count as f64 / ranks as f64;
    let share_of_strangers = strangers / census.heaviest.max(1) as f64;
    share_of_strangers / STRANGERS_AN_ORDER + 1.0 / REBUILDS_AN_ORDER
}

/// What a migration under some cuts would do.
struct Plan {
    cuts: Cuts,
    shell: Vec<u32>,
    /// This rank's, by falling index. So filling a gap from the end never moves one that is still to go.
    leavers: Vec<Leaver>,
    most_leavers: usize,
    /// The most particles that a rank would own afterwards.
    heaviest: usize,
}

impl Plan {
    fn new<T: Real + Pod, const D: usize, P: Pod>(
        link: &mut Link,
        space: &Space<D>,
        columns: &Columns<T, D, P>,
        cuts: Cuts,
        depth: f64,
    ) -> Self {
        let region = cuts.region(link.rank);
        let shell = region.shell(space, columns.own_positions(), depth);
        let mut leavers = Vec::new();
        for &index in shell.iter().rev() {
            let place = space.place(columns.positions[index as usize]);
            if region.surrounds(place) {
                continue;
            }
            // On a face, the id decides.
            let owner = cuts.owner(&place, columns.ids[index as usize]);
            if owner != link.rank {
                leavers.push(Leaver { index, owner });
            }
        }

        let arrivals = Part::total(&link.announce(&parts_of(link, &leavers)));
        let load = columns.owned - leavers.len() + arrivals;
        let [most_leavers, heaviest] = link.max([leavers.len(), load]);
        Self {
            cuts,
            shell,
            leavers,
            most_leavers,
            heaviest,
        }
    }

    fn carry_out<T: Real + Pod, const D: usize, P: Pod>(
        &self,
        link: &mut Link,
        columns: &mut Columns<T, D, P>,
        census: &Census,
    ) {
        let bytes_each = size_of::<(u64, [T; D], T, P)>();
        let per_round = (census.heaviest / ROUNDS_FOR_ALL) as usize;
        let per_round = per_round.min(BYTES_A_ROUND / bytes_each).max(1);
        let mut rounds = self.leavers.chunks(per_round);
        for _ in 0..self.most_leavers.div_ceil(per_round) {
            hand_over(link, columns, rounds.next().unwrap_or_default());
        }
    }
}

fn parts_of(link: &Link, leavers: &[Leaver]) -> Vec<Part> {
    let mut counts = vec![0; link.ranks];
    for leaver in leavers {
        counts[leaver.owner] += 1;
    }
    Part::by_rank(counts)
}

/// Collective. Sends these particles, and takes in what the others send in this round.
fn hand_over<T: Real + Pod, const D: usize, P: Pod>(
    link: &mut Link,
    columns: &mut Columns<T, D, P>,
    leavers: &[Leaver],
) {
    let to = parts_of(link, leavers);
    let from = link.announce(&to);
    let indices =
        |leavers: &[Leaver]| -> Vec<u32> { leavers.iter().map(|leaver| leaver.index).collect() };
    let mut by_owner = leavers.to_vec();
    by_owner.sort_by_key(|leaver| leaver.owner);
    let sent = indices(&by_owner);
    let gaps = indices(leavers);

    let held = columns.owned + Part::total(&from);
    for column in columns.each() {
        column.resize(held);
        column.forward(link, (&sent, &to), &from);
        column.swap_remove(&gaps);
    }
    columns.owned = held - leavers.len();
    link.statistics.note_held(held);
    link.statistics.migrations += leavers.len() as u64;
}
