//! Chooses the axis to sweep along and the height of the strips, by trying them on a sample.
//!
//! Taller strips copy fewer boxes across their borders, but give each box more candidates to test.
//! The costs are in CPU cycles, measured roughly; the optimum is flat, so they need be no better.

use std::array;

use jostle_boxes::Aabb;

use super::sample::{Sample, Spread};
use super::{Along, Layout};

/// To sort one entry and test it against the next few.
const ENTRY_COST: f64 = 22.0;
/// To place one box in its cell.
const PLACING_COST: f64 = 9.0;
/// To place a copy in a further cell.
const COPY_COST: f64 = 16.0;
/// For each candidate past the few that a box is tested against in any case.
const CANDIDATE_COST: f64 = 2.0;
const FREE_CANDIDATES: f64 = 3.0;
/// To set up a cell that holds something, and any cell.
const OCCUPIED_CELL_COST: f64 = 900.0;
const CELL_COST: f64 = 20.0;

/// Cells with more entries than this are cut across too, to fit the cache and share among threads.
const CELL_ENTRIES: f64 = 3000.0;
/// How many strip heights are tried, each twice the last, the final one without any cut.
const HEIGHTS: usize = 8;
/// How many neighbours of a sampled box are looked at; further ones are taken to be alike.
const MOST_NEIGHBOURS: usize = 12;

/// The lowest strip that is tried, in mean box sizes. In lower ones nearly every box is a straddler.
const LOWEST_STRIP: f64 = 1.25;
/// The shortest cell that a strip is cut into, in mean box sizes, so that the cuts copy few boxes.
const SHORTEST_CELL: f64 = 8.0;
/// A cell is not worth setting up for fewer boxes, which are one block of the kernel.
const FEWEST_BOXES_A_CELL: usize = 16;

#[derive(Clone, Copy, Default)]
pub(crate) struct Plan<const D: usize> {
    pub axis: usize,
    pub layout: Layout<D>,
    /// Where most boxes lie along the axis.
    along: Spread,
}

impl<const D: usize> Plan<D> {
    /// Steps along the axis of which each cell has about one for each of its share of `boxes`.
    pub(crate) fn fine_steps(&self, boxes: usize) -> Along {
        let count = boxes / self.layout.cells();
        Along {
            axis: self.axis,
            cuts: self.along.cuts(count),
        }
    }
}

#[derive(Default)]
pub(crate) struct Planner<const D: usize> {
    pub sample: Sample<D>,
}

impl<const D: usize> Planner<D> {
    /// The cheapest plan for `boxes`, which must not be empty.
    pub(crate) fn plan(&mut self, boxes: &[Aabb<D>]) -> Plan<D> {
        let spreads = self.sample.take(boxes);
        let spreads: [Spread; D] = array::from_fn(|axis| self.sample.squeeze(axis, spreads[axis]));
        let len = boxes.len() as f64;
        let choices = spreads.map(|spread| StripChoices::new::<D>(spread, len));

        // For each axis and height: the candidates of an average box, and the strips that hold a box.
        let mut candidates = [[0.0; HEIGHTS]; D];
        let mut occupied = [[1.0; HEIGHTS]; D];
        for axis in 0..D {
            let sample = &mut self.sample.boxes;
            sample.sort_unstable_by(|a, b| a.lower()[axis].total_cmp(&b.lower()[axis]));
            let scale = len / (sample.len() * sample.len()) as f64;
            candidates[axis] =
                count_candidates(sample, axis, &choices).map(|count| f64::from(count) * scale);
            occupied[axis] = choices[axis].occupied_steps(sample, axis);
        }

        let mut least_cost = f64::INFINITY;
        let mut plan = Plan::default();
        let mut cell_entries = 1.0;
        for (axis, candidates) in candidates.iter().enumerate() {
            for (choice, candidates) in candidates.iter().enumerate() {
                let mut layout = Layout::WHOLE;
                // The entries that a box makes, itself included, and the cells that hold something.
                let mut entries = 1.0;
                let mut filled = 1.0;
                for across in (0..D).filter(|&across| across != axis) {
                    let spread = spreads[across];
                    let count = choices[across].counts[choice];
                    let height = spread.length / count as f64;
                    layout.0[across] = spread.cuts(count);
                    if count > 1 {
                        // A box straddles a border with the chance `size / height`.
                        entries *= 1.0 + spread.size / height * (1.0 - 1.0 / count as f64);
                        filled *= occupied[across][choice];
                    }
                }
                let placed = layout.cells() > 1 || len > 2.0 * CELL_ENTRIES;
                let surplus = (candidates - FREE_CANDIDATES).max(0.0);
                // In cycles for each box.
                let cost = entries * (ENTRY_COST + CANDIDATE_COST * surplus)
                    + (entries - 1.0) * COPY_COST
                    + if placed { PLACING_COST } else { 0.0 }
                    + (filled * OCCUPIED_CELL_COST + layout.cells() as f64 * CELL_COST) / len;
                if cost < least_cost {
                    least_cost = cost;
                    plan = Plan {
                        axis,
                        layout,
                        along: spreads[axis],
                    };
                    cell_entries = len / filled;
                }
            }
        }

        // Strips that are too full for the cache are cut along their length as well.
        let along = plan.along;
        if cell_entries > 2.0 * CELL_ENTRIES {
            let count =
                (cell_entries / CELL_ENTRIES).min(along.length / (SHORTEST_CELL * along.size));
            let room = (boxes.len() / FEWEST_BOXES_A_CELL / plan.layout.cells())
                .min(Layout::<D>::MOST_STEPS);
            let count = (count as usize).min(room);
            plan.layout.0[plan.axis] = along.cuts(count);
        }
        plan
    }
}

/// The ways to cut one axis into strips that are tried, the finest first.
struct StripChoices {
    counts: [usize; HEIGHTS],
    heights: [f64; HEIGHTS],
    /// One over the distance at which two boxes no longer share a strip.
    closeness: [f32; HEIGHTS],
}

impl StripChoices {
    fn new<const D: usize>(spread: Spread, len: f64) -> Self {
        let most = if D == 2 {
            len / FEWEST_BOXES_A_CELL as f64
        } else {
            (len / 4.0).sqrt()
        };
        let most = most.min(Layout::<D>::MOST_STEPS as f64);
        // `min` passes over the NaN that boxes of no size at one place give.
        let finest = most.min(spread.length / (LOWEST_STRIP * spread.size));
        let count = |choice: usize| {
            if choice + 1 < HEIGHTS && spread.length > 0.0 {
                ((finest / f64::from(1 << choice)).round() as usize).max(1)
            } else {
                1
            }
        };
        let counts: [usize; HEIGHTS] = array::from_fn(count);
        let heights = counts.map(|count| spread.length / count as f64);
        let closeness = |choice: usize| match counts[choice] {
            1 => 0.0,
            _ => ((heights[choice] + spread.size).recip() as f32).min(f32::MAX),
        };
        Self {
            counts,
            heights,
            closeness: array::from_fn(closeness),
        }
    }

    /// About how many strips hold a box, from a sample that is sorted along `axis`.
    fn occupied_steps<const D: usize>(&self, sorted: &[Aabb<D>], axis: usize) -> [f64; HEIGHTS] {
        let mut covered = [0.0; HEIGHTS];
        for pair in sorted.windows(2) {
            let gap = f64::from(pair[1].lower()[axis]) - f64::from(pair[0].lower()[axis]);
            for (covered, &height) in covered.iter_mut().zip(&self.heights) {
                // A gap of a few strips is more likely the sample's than the scene's.
                *covered += if gap < 4.0 * height { gap } else { height };
            }
        }
        array::from_fn(|choice| {
            (covered[choice] / self.heights[choice])
                .max(1.0)
                .min(self.counts[choice] as f64)
        })
    }
}

/// For each height, how many pairs of the sample overlap along `axis` and are expected to share a strip.
fn count_candidates<const D: usize>(
    sorted: &[Aabb<D>],
    axis: usize,
    choices: &[StripChoices; D],
) -> [f32; HEIGHTS] {
    let mut totals = [0.0; HEIGHTS];
    for (index, aabb) in sorted.iter().enumerate() {
        let later = &sorted[index + 1..];
        let overlaps = |other: &Aabb<D>| other.lower()[axis] <= aabb.upper()[axis];
        let seen = later
            .iter()
            .take(MOST_NEIGHBOURS)
            .take_while(|other| overlaps(other))
            .count();
        // The neighbours that are looked at stand for all that it overlaps.
        let weight = match seen {
            MOST_NEIGHBOURS => later.partition_point(overlaps) as f32 / seen as f32,
            _ => 1.0,
        };
        for other in &later[..seen] {
            let mut chances = [weight; HEIGHTS];
            for across in (0..D).filter(|&across| across != axis) {
                let distance = (other.lower()[across] - aabb.lower()[across])
                    .abs()
                    .min(f32::MAX);
                for (chance, closeness) in chances.iter_mut().zip(choices[across].closeness) {
                    // The chance that no border runs between two boxes falls evenly with their distance.
                    *chance *= (1.0 - distance * closeness).max(0.0);
                }
            }
            for (total, chance) in totals.iter_mut().zip(chances) {
                *total += chance;
            }
        }
    }
    totals
}
