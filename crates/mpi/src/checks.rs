//! The checks of a search's input, and what the ranks must know of each other's particles.

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch};
use jostle::Real;

use crate::Error;
use crate::agreement::{Call, Fault};
use crate::columns::Columns;
use crate::cuts::scrambled;
use crate::link::{Link, Part};

/// What `Particles` takes in one slice. A rank's indices, with its halo's, then fit in `u32`.
const MOST_PARTICLES: usize = 1 << 29;
const RADII_A_BLOCK: usize = 256;
/// So many consecutive ids have one judge, so that a rank's new ones take few messages.
const IDS_A_RUN: u64 = 1024;

/// The particles that were inserted since the ids were last checked.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Newcomers {
    pub count: u64,
    lowest_id: u64,
    highest_id: u64,
}

impl Newcomers {
    pub(crate) const NONE: Self = Self {
        count: 0,
        lowest_id: u64::MAX,
        highest_id: 0,
    };

    pub(crate) fn one(id: u64) -> Self {
        Self {
            count: 1,
            lowest_id: id,
            highest_id: id,
        }
    }

    pub(crate) fn and(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            lowest_id: self.lowest_id.min(other.lowest_id),
            highest_id: self.highest_id.max(other.highest_id),
        }
    }
}

/// A summary of the particles of one rank, or of all.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Census {
    pub total: u64,
    /// The most that one rank owns.
    pub heaviest: u64,
    /// The largest first. They are zero where there are too few particles.
    pub largest_radii: [f64; 2],
    pub newcomers: Newcomers,
}

impl Census {
    /// Collective. It fails if any rank has a bad position or radius, or if two particles share an id.
    pub(crate) fn take<T: Real + Pod, const D: usize, P: Pod>(
        link: &mut Link,
        columns: &Columns<T, D, P>,
        newcomers: Newcomers,
    ) -> Result<Self, Error> {
        let largest_radii = check_numbers(columns);
        link.agree(Call::Check, &[], largest_radii.err())?;
        let reports = link.gather(Self {
            total: columns.owned as u64,
            heaviest: columns.owned as u64,
            largest_radii: largest_radii.unwrap_or_default(),
            newcomers,
        });
        let census = reports.iter().copied().reduce(Self::and);
        let census = census.expect("there is a rank");
        if census.newcomers.count > 0 {
            check_ids(link, columns.own_ids(), &ranges_in_doubt(&reports))?;
        }
        Ok(census)
    }

    fn and(self, other: Self) -> Self {
        Self {
            total: self.total + other.total,
            heaviest: self.heaviest.max(other.heaviest),
            largest_radii: (other.largest_radii.into_iter())
                .fold(self.largest_radii, keep_two_largest),
            newcomers: self.newcomers.and(other.newcomers),
        }
    }
}

fn keep_two_largest([first, second]: [f64; 2], radius: f64) -> [f64; 2] {
    [first.max(radius), second.max(first.min(radius))]
}

/// Gives the two largest radii.
fn check_numbers<T: Real + Pod, const D: usize, P: Pod>(
    columns: &Columns<T, D, P>,
) -> Result<[f64; 2], Fault> {
    if columns.owned > MOST_PARTICLES {
        return Err(Fault::too_many_particles());
    }
    let level = Level::new();
    let is_finite = |&x: &T| x.into().is_finite();
    let positions = columns.own_positions();
    if !dispatch!(level, _ => all_of(positions.as_flattened(), is_finite)) {
        let particles = columns.ids.iter().zip(positions);
        let faulty = particles.filter(|(_, position)| !position.iter().all(is_finite));
        let id = faulty.map(|(&id, _)| id).min().expect("one was found");
        return Err(Fault::non_finite_position(id));
    }

    let mut largest = [0.0; 2];
    let mut faults = Vec::new();
    let blocks = columns.own_radii().chunks(RADII_A_BLOCK);
    for (radii, ids) in blocks.zip(columns.ids.chunks(RADII_A_BLOCK)) {
        // Few blocks hold a new record, and a bad radius passes for one.
        let is_ordinary = |&radius: &T| (0.0..=largest[1]).contains(&radius.into());
        if dispatch!(level, _ => all_of(radii, is_ordinary)) {
            continue;
        }
        for (&radius, &id) in radii.iter().zip(ids) {
            let radius: f64 = radius.into();
            if radius.is_finite() && radius >= 0.0 {
                largest = keep_two_largest(largest, radius);
            } else {
                faults.push(Fault::invalid_radius(id, radius));
            }
        }
    }
    faults.into_iter().min().map_or(Ok(largest), Err)
}

/// With no early exit, the loop is vectorised.
#[inline(always)]
fn all_of<T>(values: &[T], holds: impl Fn(&T) -> bool) -> bool {
    values.iter().fold(true, |all, value| all & holds(value))
}

/// The lowest and highest new id of each rank, in order, and joined where they overlap.
fn ranges_in_doubt(reports: &[Census]) -> Vec<[u64; 2]> {
    let newcomers = reports.iter().map(|report| report.newcomers);
    let mut ranges: Vec<[u64; 2]> = newcomers
        .filter(|newcomers| newcomers.count > 0)
        .map(|newcomers| [newcomers.lowest_id, newcomers.highest_id])
        .collect();
    ranges.sort_unstable();
    let mut joined: Vec<[u64; 2]> = Vec::new();
    for [low, high] in ranges {
        match joined.last_mut() {
            Some([_, last_high]) if low <= *last_high => *last_high = high.max(*last_high),
            _ => joined.push([low, high]),
        }
    }
    joined
}

/// Collective. Equal ids meet on the rank that their hash names, which is their judge.
///
/// An id outside the ranges stays at home, so ids that rise on each rank cost next to nothing.
fn check_ids(link: &mut Link, ids: &[u64], ranges: &[[u64; 2]]) -> Result<(), Error> {
    debug_assert!(ranges.is_sorted_by(|[_, high], [next_low, _]| high < next_low));
    let in_doubt = |&id: &u64| {
        // The ranges are apart, so only the first that does not end below the id can hold it.
        let next = ranges.partition_point(|&[_, high]| high < id);
        ranges.get(next).is_some_and(|&[low, _]| low <= id)
    };
    let mut by_judge = vec![Vec::new(); link.ranks];
    for id in ids.iter().copied().filter(in_doubt) {
        by_judge[(scrambled(id / IDS_A_RUN) % link.ranks as u64) as usize].push(id);
    }
    let to = Part::by_rank(by_judge.iter().map(Vec::len));
    let from = link.announce(&to);
    let mut judged = vec![0; Part::total(&from)];
    link.exchange((&by_judge.concat(), &to), (&mut judged, &from));

    judged.sort_unstable();
    let repeat = judged.array_windows().find(|[id, next]| id == next);
    link.agree(
        Call::Check,
        &[],
        repeat.map(|&[id, _]| Fault::duplicate_id(id)),
    )
}
