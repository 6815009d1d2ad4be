//! Chooses the chart of a wide world, from a sample of its bodies' positions.
//!
//! An origin among the bodies costs nothing, and mostly does. Gaps cost a little for each body, so a chart gets them only
//! if its boxes would else make many *false pairs*: of bodies that lie apart.

use super::chart::{Chart, LEAD};
use crate::dimension::{FINENESS_OF_F64, WideOps};

/// A body is charted sharply if its box is off by less than this share of a usual body's width.
const SHARP: f64 = 1.0 / 128.0;
/// Another chart has the trees refitted, so it must be so many times better.
const LEAST_GAIN: f64 = 4.0;
/// A period of up to so many bodies is sharp enough from end to end.
const WIDTHS_OF_A_SHORT_PERIOD: f64 = 65_536.0;
/// Fewer false pairs than this, and one for each body, are not worth gaps.
const FEW_FALSE_PAIRS: f64 = 1024.0;
/// Gaps are laid out by one body in so many. A cluster that those miss is small, even if it is charted as one point.
const BODIES_A_SAMPLE_FOR_GAPS: usize = 16;

/// No finite position is infinitely far from an origin within this.
pub(super) const FURTHEST: f64 = 1e290;

/// How many of so many bodies a survey takes. Each pair among them stands for a quarter of a pair a body.
pub(crate) fn sample_size(bodies: usize) -> usize {
    (2 * bodies.isqrt()).max(16)
}

/// The working memory of a survey.
#[derive(Default)]
pub(crate) struct Survey<W> {
    positions: Vec<W>,
    sorted: Vec<f64>,
    /// Each sample's place in a sweep, its index, and where it is on a chart.
    charted: Vec<(f64, usize, W)>,
    more_positions: Vec<W>,
}

impl<W: WideOps> Survey<W> {
    /// A chart for so many `bodies` of some `width`, if it is much better than the `present` one.
    ///
    /// `sample` appends positions to a list: of any count of bodies, as many as the function that it gets says.
    pub(crate) fn better_chart(
        &mut self,
        present: &Chart<W>,
        (bodies, width): (usize, f64),
        sample: impl Fn(fn(usize) -> usize, &mut Vec<W>),
    ) -> Option<Chart<W>> {
        self.positions.clear();
        sample(sample_size, &mut self.positions);
        let is_sharp = |&position: &W| blur_at(present, position) <= SHARP * width;
        if self.positions.is_empty() || (!present.has_gaps() && self.positions.iter().all(is_sharp))
        {
            return None;
        }

        let centered = self.centered(present, width);
        let bearable = FEW_FALSE_PAIRS + bodies as f64;
        let of_centered = self.false_pairs(&centered, bodies, width);
        if present.has_gaps() && LEAST_GAIN * of_centered <= bearable {
            return Some(centered);
        }
        if !present.has_gaps() && of_centered <= bearable {
            let blur_on = |chart: &Chart<W>| {
                self.positions
                    .iter()
                    .map(|&position| blur_at(chart, position))
                    .sum::<f64>()
            };
            return (blur_on(present) > LEAST_GAIN * blur_on(&centered)).then_some(centered);
        }

        let of_present = self.false_pairs(present, bodies, width);
        if of_present <= bearable {
            return None;
        }
        self.more_positions.clear();
        sample(
            |bodies| sample_size(bodies).max(bodies / BODIES_A_SAMPLE_FOR_GAPS),
            &mut self.more_positions,
        );
        let squeezed = centered.squeezed(&self.more_positions, &mut self.sorted);
        (of_present > LEAST_GAIN * self.false_pairs(&squeezed, bodies, width)).then_some(squeezed)
    }

    /// The chart around the median of the sample. If an axis has a short period, it has the box that the median lies in,
    /// whose border few bodies cross.
    fn centered(&mut self, present: &Chart<W>, width: f64) -> Chart<W> {
        let lengths = present.period().lengths();
        let is_short =
            |axis: usize| lengths[axis] > 0.0 && lengths[axis] <= WIDTHS_OF_A_SHORT_PERIOD * width;
        let origin = W::from_axes(|axis| {
            self.sorted.clear();
            self.sorted
                .extend(self.positions.iter().map(|position| position[axis]));
            let (_, median, _) = self
                .sorted
                .select_nth_unstable_by(self.positions.len() / 2, f64::total_cmp);
            let median = median.clamp(-FURTHEST, FURTHEST);
            if is_short(axis) {
                median - median.rem_euclid(lengths[axis])
            } else {
                median
            }
        });
        let middle = W::from_axes(|axis| {
            if is_short(axis) {
                (0.5 - LEAD) * lengths[axis]
            } else {
                0.0
            }
        });
        Chart::new(*present.period(), origin, middle, width)
    }

    /// About how many pairs of all `bodies` would have boxes that meet on `chart`, and lie well apart in the world.
    fn false_pairs(&mut self, chart: &Chart<W>, bodies: usize, width: f64) -> f64 {
        // The sweep runs aslant, since bodies often lie along an axis.
        let slant = W::from_axes(|axis| [0.5, 0.31, 0.19][axis]);
        self.charted.clear();
        self.charted
            .extend(self.positions.iter().enumerate().map(|(index, &position)| {
                let at = chart.finite_at(position);
                (at.dot(slant), index, at)
            }));
        self.charted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut count = 0_u64;
        for (place, &(key, index, at)) in self.charted.iter().enumerate() {
            let reach = width + 2.0 * f64::from(chart.rounding(at.largest_magnitude() as f32));
            for &(_, other, other_at) in self.charted[place + 1..]
                .iter()
                .take_while(|next| next.0 - key <= reach)
            {
                let in_world = || {
                    chart
                        .period()
                        .displacement(self.positions[index], self.positions[other])
                };
                count += u64::from(
                    (other_at - at).largest_magnitude() <= reach
                        && in_world().largest_magnitude() > 1.5 * width,
                );
            }
        }
        count as f64 * (bodies as f64 / self.positions.len() as f64).powi(2)
    }
}

/// How far off the box of a body at `position` may be, on a chart without gaps.
fn blur_at<W: WideOps>(chart: &Chart<W>, position: W) -> f64 {
    let relative = chart.relative(position);
    let whole_periods = if chart.period().wraps() {
        (position - chart.origin() - relative).largest_magnitude()
    } else {
        0.0
    };
    chart
        .rounding((relative.largest_magnitude() + FINENESS_OF_F64 * whole_periods) as f32)
        .into()
}
