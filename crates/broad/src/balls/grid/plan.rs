//! Lays out a grid from a sample, for those balls that lie together and are of like size.

use std::array;

use super::axis::Axis;
use super::layout::Layout;
use crate::balls::exact::square;
use crate::balls::input::Subset;
use crate::balls::space::Space;
use crate::cells::spread_indices;

/// Fewer balls than this are quicker in the tree.
const FEWEST_BALLS: usize = 48;
const BINS_A_BALL: f64 = 1.0;
/// Finer bins than so many to a reach make no window shorter.
const BINS_A_REACH: f64 = 8.0;
/// Setting up a row costs about as much as a ball or two.
const FEWEST_BALLS_A_ROW: f64 = 16.0;
/// A grid must hold one ball in so many, or another round is not worth its pass over all.
const LEAST_SHARE: usize = 6;
/// A *stranger* is a ball in another's bin that is out of its reach. With more than the first of these
/// to a ball, a smaller grid is tried, and with more than the second the tree is quicker.
const FEW_STRANGERS: f64 = 8.0;
const MOST_STRANGERS: f64 = 32.0;
/// How far each of the grids that are tried may extend from the densest third, in lengths of that.
const FENCES: [f64; 3] = [12.0, 3.0, 1.0];
/// Where ticks are off by more than this share of both the reach and the spacing, too many tests are in doubt.
const MOST_ERROR: f64 = 0.03;

#[derive(Clone, Copy)]
struct Ball<const D: usize> {
    position: [f64; D],
    radius: f64,
    bin: u32,
}

/// A part of an axis.
#[derive(Clone, Copy, Default)]
struct Stretch {
    start: f64,
    length: f64,
}

#[derive(Default)]
pub(in crate::balls) struct Planner<const D: usize> {
    sample: Vec<Ball<D>>,
    values: Vec<f64>,
}

impl<const D: usize> Planner<D> {
    /// A layout for most of `subset`, if a grid suits it.
    pub(in crate::balls) fn plan(
        &mut self,
        subset: Subset<'_, D>,
        gap: f64,
        space: &Space<D>,
    ) -> Option<Layout<D>> {
        if subset.len() < FEWEST_BALLS {
            return None;
        }
        let mut best = None;
        let mut fewest = MOST_STRANGERS;
        for fence in FENCES {
            let Some((layout, strangers)) = self.try_fence(subset, gap, space, fence) else {
                break;
            };
            if strangers <= fewest {
                best = Some(layout);
                fewest = strangers;
            }
            if strangers <= FEW_STRANGERS {
                break;
            }
        }
        best
    }

    /// Whether one grid would hold nearly all of `subset`, and waste few tests.
    pub(in crate::balls) fn is_even(
        &mut self,
        subset: Subset<'_, D>,
        gap: f64,
        space: &Space<D>,
    ) -> bool {
        let planned = self.try_fence(subset, gap, space, FENCES[0]);
        let holds_all = self.sample.len() * 32 >= sample_size(subset.len()) * 31;
        holds_all && planned.is_some_and(|(_, strangers)| strangers <= FEW_STRANGERS)
    }

    /// A layout, and about how many strangers each of its balls has.
    fn try_fence(
        &mut self,
        subset: Subset<'_, D>,
        gap: f64,
        space: &Space<D>,
        fence: f64,
    ) -> Option<(Layout<D>, f64)> {
        self.take_sample(subset, space);
        let sampled = self.sample.len();
        let weight = subset.len() as f64 / sampled as f64;

        let small_radius = self.small_radius();
        let least_reach = 2.0 * small_radius + gap;
        let stretches: [Stretch; D] =
            array::from_fn(|axis| self.keep_bulk(axis, space.periods[axis], least_reach, fence));

        // Where there is room between the balls, larger ones cost nothing.
        let spacing = spacing(&stretches, weight * self.sample.len() as f64);
        let like_size = (2.0 * small_radius).max(0.5 * spacing);
        let largest = subset.balls.largest_radius;
        let takes_all = largest <= 1.25 * like_size;
        let radius = if takes_all { largest } else { like_size };
        self.sample.retain(|ball| ball.radius <= radius);
        if self.sample.len() * LEAST_SHARE < sampled {
            return None;
        }

        let members = weight * self.sample.len() as f64;
        let layout = lay_out(stretches, space, members, radius, gap)?;
        let scale = layout.reach.max(layout.units(spacing));
        let is_fine_enough = f64::from(layout.error) <= MOST_ERROR * f64::from(scale);
        is_fine_enough.then(|| (layout, weight * self.strangers(&layout, gap, space)))
    }

    fn take_sample(&mut self, subset: Subset<'_, D>, space: &Space<D>) {
        let count = sample_size(subset.len());
        let indices = spread_indices(subset.len(), count).map(|at| subset.index(at));
        self.sample.clear();
        self.sample.extend(indices.map(|index| Ball {
            position: space.wrap(subset.balls.position(index)),
            radius: subset.balls.radius(index),
            bin: 0,
        }));
    }

    /// The lower quartile of the radii.
    fn small_radius(&mut self) -> f64 {
        self.values.clear();
        (self.values).extend(self.sample.iter().map(|ball| ball.radius));
        let rank = self.values.len() / 4;
        *self.values.select_nth_unstable_by(rank, f64::total_cmp).1
    }

    /// Finds where the bulk of the sample lies on `axis`, and drops the rest.
    fn keep_bulk(&mut self, axis: usize, period: f64, reach: f64, fence: f64) -> Stretch {
        let values = &mut self.values;
        values.clear();
        values.extend(self.sample.iter().map(|ball| ball.position[axis]));
        values.sort_unstable_by(f64::total_cmp);
        if period.is_finite() {
            // The circle is cut open at its widest gap, and so not through a cluster.
            let gap_before = |at: usize| match at {
                0 => values[0] + period - values[values.len() - 1],
                _ => values[at] - values[at - 1],
            };
            let cut = (0..values.len()).max_by(|&a, &b| gap_before(a).total_cmp(&gap_before(b)));
            let cut = cut.unwrap_or(0);
            let seam = values[cut];
            let unroll = |x: &mut f64| *x += if *x < seam { period } else { 0.0 };
            values.rotate_left(cut);
            values.iter_mut().for_each(unroll);
            (self.sample.iter_mut()).for_each(|ball| unroll(&mut ball.position[axis]));
        }
        let [low, high] = bulk(values, reach, fence);
        (self.sample).retain(|ball| (low..=high).contains(&ball.position[axis]));
        // The outermost balls lie some of the sample's gaps further out.
        let margin = 6.0 * (high - low) / self.sample.len() as f64 + 0.5 * reach;
        let margin = margin.max(low.abs() * 1e-15).max(1e-280).min(period);
        Stretch {
            start: low - margin,
            length: (high - low + 2.0 * margin).min(period),
        }
    }

    /// With how many balls of the sample that are out of its reach one of them shares its bin.
    fn strangers(&mut self, layout: &Layout<D>, gap: f64, space: &Space<D>) -> f64 {
        for ball in &mut self.sample {
            ball.bin = layout.bin(ball.position);
        }
        self.sample.sort_unstable_by(|a, b| {
            let by_position = || a.position.partial_cmp(&b.position);
            let by_radius = a.radius.total_cmp(&b.radius);
            (a.bin.cmp(&b.bin)).then_with(|| by_position().unwrap_or(by_radius).then(by_radius))
        });
        let is_stranger = |&(a, b): &(&Ball<D>, &Ball<D>)| {
            let reach = a.radius + b.radius + gap;
            square(&space.offset(a.position, b.position)) > reach * reach
        };
        let mut strangers = 0;
        for bin in self.sample.chunk_by(|a, b| a.bin == b.bin) {
            // Each ball is tried against one other, which stands for all.
            let opposite = bin.iter().cycle().skip(bin.len() / 2);
            strangers += bin.iter().zip(opposite).filter(is_stranger).count() * (bin.len() - 1);
        }
        strangers as f64 / self.sample.len() as f64
    }
}

/// The least and greatest of the `sorted` values that belong with their densest part.
fn bulk(sorted: &[f64], reach: f64, fence: f64) -> [f64; 2] {
    // The core is the shortest stretch that holds a third of them.
    let steps = sorted.len() / 3;
    let length_from = |first: usize| sorted[first + steps] - sorted[first];
    let starts = 0..sorted.len() - steps;
    let first = starts.min_by(|&a, &b| length_from(a).total_cmp(&length_from(b)));
    let mut first = first.unwrap_or(0);
    let mut last = first + steps;
    // Empty space costs bins, so it grows neither over a wide gap nor without end.
    let core = length_from(first) + reach;
    let fence = [sorted[first] - fence * core, sorted[last] + fence * core];
    let is_near = |before: f64, after: f64| after - before <= 4.0 * core;
    while first > 0 && sorted[first - 1] >= fence[0] && is_near(sorted[first - 1], sorted[first]) {
        first -= 1;
    }
    while (sorted.get(last + 1)).is_some_and(|&x| x <= fence[1] && is_near(sorted[last], x)) {
        last += 1;
    }
    [sorted[first], sorted[last]]
}

/// The side of a cube such that `count` of them fill the stretches. A shorter stretch counts as one.
fn spacing(stretches: &[Stretch], count: f64) -> f64 {
    let cubes = |side: f64| -> f64 {
        let counts = stretches.iter().map(|stretch| stretch.length / side);
        counts.map(|count| count.max(1.0)).product()
    };
    // A bisection, since cube roots are not the same to the last bit on every machine.
    let mut high = (stretches.iter()).fold(0.0, |most, stretch| stretch.length.max(most));
    let mut low = high / count.max(1.0);
    for _ in 0..10 {
        let middle = low.sqrt() * high.sqrt();
        if cubes(middle) > count {
            low = middle;
        } else {
            high = middle;
        }
    }
    high
}

fn lay_out<const D: usize>(
    stretches: [Stretch; D],
    space: &Space<D>,
    members: f64,
    radius: f64,
    gap: f64,
) -> Option<Layout<D>> {
    let reach = 2.0 * radius + gap;
    // Arrays are most often in order with x fastest, so rows run along x unless that is short.
    let length = |axis: usize| stretches[axis].length;
    let longest = (0..D).max_by(|&a, &b| length(a).total_cmp(&length(b)))?;
    let is_x_short = 4.0 * length(0) < length(longest);
    let along = if is_x_short { longest } else { 0 };
    let axis_with = |axis: usize, side: f64, reach: f64| {
        let Stretch { start, length } = stretches[axis];
        Axis::new(start, length, space.periods[axis], side, reach)
    };

    // Low rows make for short windows, so where there would be too many bins, they grow longer first.
    let mut across = stretches;
    across.swap(0, along);
    let height = spacing(&across[1..], members / FEWEST_BALLS_A_ROW);
    let mut axes = [Axis::default(); D];
    let mut rows = 1.0;
    for axis in (0..D).filter(|&axis| axis != along) {
        axes[axis] = axis_with(axis, height, reach)?;
        rows *= f64::from(axes[axis].cells);
    }
    let bins_a_row = BINS_A_BALL * members / rows;
    let bin_length = (length(along) / bins_a_row).max(reach / BINS_A_REACH);
    axes[along] = axis_with(along, bin_length, 0.0)?;
    (reach < 1e290).then(|| Layout::new(axes, along, radius, gap))
}

fn sample_size(balls: usize) -> usize {
    balls.isqrt().clamp(32, 2048)
}
