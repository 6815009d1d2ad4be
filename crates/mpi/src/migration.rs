//! Moves particles to the ranks that own their places, and cuts anew first if that would be uneven.

use bytemuck::Pod;
use jostle::Real;

use crate::checks::Census;
use crate::columns::Columns;
use crate::cuts::Cuts;
use crate::link::{Link, Part};
use crate::region::{Region, Space};

/// Space is cut anew when a rank would own more than this times the mean.
const MOST_LOAD: f64 = 1.1;
/// No cut is fairer than to within a particle or two.
const ODD_PARTICLES: f64 = 2.0;
/// Leavers go in rounds, so that a rank has room for those that arrive. A round takes at most this
/// share of the heaviest rank's particles, and at most so many bytes.
const SHARE_A_ROUND: u64 = 8;
const BYTES_A_ROUND: usize = 16 << 20;

#[derive(Clone, Copy)]
struct Leaver {
    index: u32,
    owner: usize,
}

/// Which rank owns which place.
#[derive(Default)]
pub(crate) struct Ownership {
    cuts: Option<Cuts>,
}

/// What a migration leaves for the halo.
pub(crate) struct Settled<const D: usize> {
    pub region: Region<D>,
    /// The most particles that left any one rank.
    pub most_leavers: usize,
}

impl Ownership {
    /// Collective. It drops the halo.
    pub(crate) fn settle<T: Real + Pod, const D: usize, P: Pod>(
        &mut self,
        link: &mut Link,
        space: &Space<D>,
        columns: &mut Columns<T, D, P>,
        census: &Census,
    ) -> Settled<D> {
        columns.resize_halo(0);
        let most_load = MOST_LOAD * census.total as f64 / link.ranks as f64 + ODD_PARTICLES;
        let old_plan = self
            .cuts
            .take()
            .map(|cuts| Plan::new(link, space, columns, cuts));
        let plan = old_plan.filter(|plan| plan.heaviest as f64 <= most_load);
        let plan = plan.unwrap_or_else(|| {
            link.statistics.cuts += 1;
            let cuts = Cuts::new(link, space, columns, census.total);
            Plan::new(link, space, columns, cuts)
        });

        let bytes_each = size_of::<(u64, [T; D], T, P)>();
        let per_round = (census.heaviest / SHARE_A_ROUND) as usize;
        let per_round = per_round.min(BYTES_A_ROUND / bytes_each).max(1);
        let mut rounds = plan.leavers.chunks(per_round);
        for _ in 0..plan.most_leavers.div_ceil(per_round) {
            hand_over(link, columns, rounds.next().unwrap_or_default());
        }
        Settled {
            region: self.cuts.insert(plan.cuts).region(link.rank),
            most_leavers: plan.most_leavers,
        }
    }
}

/// What a migration under some cuts would do.
struct Plan {
    cuts: Cuts,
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
    ) -> Self {
        let outside = cuts
            .region(link.rank)
            .shell(space, columns.own_positions(), 0.0);
        let with_owner = |index: u32| {
            let place = space.place(columns.positions[index as usize]);
            let owner = cuts.owner(&place, columns.ids[index as usize]);
            Leaver { index, owner }
        };
        let candidates = outside.into_iter().rev().map(with_owner);
        let leavers: Vec<Leaver> = candidates
            .filter(|leaver| leaver.owner != link.rank)
            .collect();

        let arrivals = Part::total(&link.announce(&parts_of(link, &leavers)));
        let load = columns.owned - leavers.len() + arrivals;
        let [most_leavers, heaviest] = link.max([leavers.len(), load]);
        Self {
            cuts,
            leavers,
            most_leavers,
            heaviest,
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
